"""Everyday jobs over carried types, which no check may refuse."""

import pytest

from workbench.testing.harness import Loads

UUID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a1"
TABLES = {
    "mysql": """CREATE TABLE {} (id smallint unsigned PRIMARY KEY, title varchar(128), about text, made year,
        rate decimal(4,2), rating enum('G','PG-13'), features set('Trailers','Deleted Scenes'), code char(20),
        active tinyint(1), picture blob, changed timestamp, opens time, price decimal(65,30), u char(36), j json)""",
    "postgres": """CREATE TYPE rating AS ENUM ('G', 'PG-13'); CREATE DOMAIN year AS int;
        CREATE TABLE {} (id int PRIMARY KEY, title varchar(128), about text, made year,
        rate numeric(4,2), rating rating, features text, code char(20),
        active boolean, picture bytea, changed timestamptz, opens time, price numeric(65,30), u uuid, j jsonb)""",
}
ROWS = f"""INSERT INTO src VALUES
    (1, 'Alien ', 'x', 2006, 0.99, 'PG-13', 'Trailers,Deleted Scenes', 'English   ', true, 'ab', '2006-02-15 05:03:42',
     '09:00', 9.5, '{UUID}1', '{{"a": [1, 2.5], "at": "10:00"}}'),
    (2, '', NULL, NULL, NULL, 'G', '', '', false, NULL, '2006-02-16 05:03:42', NULL, 10, '{UUID}2', NULL)"""
ROUTES = pytest.mark.parametrize(
    ("source", "target"), [("mysql", "postgres"), ("postgres", "mysql"), ("postgres", "postgres")]
)


@pytest.fixture
def films(project, scratch, source, target):
    loads = Loads(project, scratch(target), scratch(source), "either")
    loads.source.execute(f"{TABLES[source].format('src')}; {ROWS}")
    loads.db.execute(TABLES[target].format("dst"))
    return loads


@ROUTES
def test_a_table_is_copied_and_merged_by_a_uuid_and_an_enum(films):
    for entity in ("dst", "made"):
        fields = {"entity": entity, "key": ["u", "rating"], "create": entity == "made"}
        assert [films.run("merge", **fields) for _ in range(2)] == [(2, 0, 0), (0, 0, 0)]
        assert films.rows(f"SELECT id, rating, rtrim(code) FROM {entity}") == [(1, "PG-13", "English"), (2, "G", "")]


@ROUTES
def test_two_databases_are_joined_and_compared(films):
    films.run("append")
    for query in (
        "select a.id from a join b on a.u = b.u and a.rating = b.rating and a.price = b.price and a.code = b.code",
        "select id from (select distinct * from a)",
        "select id from (select id, rating, j, u from a union select id, rating, j, u from b)",
    ):
        operators = {"a": films.reads(), "b": {"type": "source", "connection": "db", "entity": "dst"}}
        operators["rows"] = {"type": "sql", "inputs": ["a", "b"], "query": query}
        films.define(operators | {"out": films.writes("overwrite", entity="ids", create=True)}).go(engine="duckdb")
        assert films.rows("SELECT * FROM ids") == [(1,), (2,)], query


@pytest.mark.parametrize("target", ["postgres", "mysql"])
def test_iso_text_is_loaded_into_dates_and_timestamps(project, scratch, sqlite, target):
    loads = Loads(project, scratch(target), sqlite, "either")
    moments = ["2024-02-29", "2024-02-29T00:00:00", "2024-02-29T00:00:00.000Z", "2024-02-29 00:00:00+00:00"]
    loads.given(dict.fromkeys(("d", "ts", "tz"), "string"), [(each, each, each) for each in moments])
    naive, zoned = ("timestamp", "timestamptz") if target == "postgres" else ("datetime", "timestamp")
    loads.db.execute(f"CREATE TABLE dst (d date, ts {naive}, tz {zoned})")
    loads.run("append")
    assert loads.rows() == [("2024-02-29", "2024-02-29 00:00:00", "2024-02-29 00:00:00")] * 4


@pytest.mark.parametrize(("source", "target"), [("mysql", "postgres"), ("postgres", "mysql")])
def test_an_incremental_flow_filters_by_a_json_constant(films):
    films.source.execute("""UPDATE src SET j = '{"é": [1.0], "ab": null, "z": {}}' WHERE id = 2""")
    other = {"type": "filter", "input": "new", "condition": """j <> '{"ab":null,"z":{},"é":[1]}'"""}
    new = films.reads(incremental={"column": "changed"})
    films.define({"new": new, "rows": other, "out": films.writes("merge", key="id")}).go(engine="duckdb")
    assert films.rows("SELECT id FROM dst") == [(1,)]
