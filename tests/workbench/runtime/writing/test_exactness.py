"""A value arrives exactly, or the run names the column and stops. Tables are created and grown to fit."""

import re
from datetime import date, datetime
from decimal import Decimal

import pytest

from tests.support.loads import everywhere, places, widely
from workbench.base.errors import RunError
from workbench.testing.harness import Loads

SERVERS = ("postgres", "mysql", "mariadb")
NOON = datetime(2024, 1, 1, 12)

# The source's type, the target's, a value that fits, what is stored for it, and values that do not fit.
NARROWING = [
    ("decimal(12,3)", "decimal(8,2)", Decimal("-999999.990"), -999999.99, [Decimal("1.005"), Decimal(1000000)]),
    ("decimal(5,1)", "int", Decimal("2.0"), 2, [Decimal("1.5")]),
    ("bigint", "int", -(2**31), -(2**31), [2**31]),
    ("double", "bigint", 3.0, 3, [1.5, 1e19]),
    ("double", "decimal(8,2)", 0.1, 0.1, [0.1 + 0.2]),
    ("bigint", "double", 2**53, 2.0**53, [2**53 + 1]),
    ("int", "boolean", 1, True, []),
    ("timestamp_ntz", "date", datetime(2024, 1, 1), "2024-01-01", [NOON]),
    ("date", "timestamp_ntz", date(2024, 1, 1), "2024-01-01 00:00:00", []),
    ("int", "string", 7, "7", []),
    ("string", "int", "42", 42, ["4.5", "x", "99999999999"]),
    ("string", "decimal(8,2)", "1.50", 1.5, ["1.505"]),
    ("string", "date", "2024-01-01", "2024-01-01", ["2024-01-01 10:00:00", "2024-02-30"]),
    ("string", "timestamp_ntz", "2024-01-01 12:00:00", str(NOON), ["2024-01-01 12:00:00+02:00"]),
]


def attempt(loads, mode="append", **fields):
    loads.define({"rows": loads.reads(), "out": loads.writes(mode, **fields)})
    try:
        return loads.go().notes
    except RunError as error:
        return str(error)


@widely
def test_narrowing_is_checked_value_by_value(loads):
    names = [f"v{at}" for at in range(len(NARROWING))]
    sources, targets, fitting, stored, misfits = zip(*NARROWING, strict=True)
    loads.given(dict(zip(names, sources, strict=True)), [fitting, [None] * len(names)])
    loads.db.create("dst", dict(zip(names, targets, strict=True)))
    assert isinstance(attempt(loads), list)
    for at, values in enumerate(misfits):
        for value in values:
            loads.only([fitting, (*fitting[:at], value, *fitting[at + 1 :])])
            assert f"out: column 'v{at}': " in attempt(loads), value
    assert loads.rows() == [(None,) * len(names), stored]


@places("pushed", "streamed", kinds=SERVERS)
def test_limits_that_only_the_database_has_are_checked_there(loads):
    second, real = ("timestamp(0)", "real") if loads.db.kind == "postgres" else ("datetime", "float")
    loads.db.execute(f"CREATE TABLE dst (code varchar(3), at {second}, x {real}, n int, amount decimal(8,2))")
    fitting = ("äöü", NOON, 0.5, 1, Decimal("1.5"))
    columns = {"code": "string", "at": "timestamp_ntz", "x": "double", "n": "bigint", "amount": "decimal(20,4)"}
    loads.given(columns, [fitting])
    assert isinstance(attempt(loads), list)
    misfits = ["abc ", datetime(2024, 1, 1, 23, 59, 59, 700000), 0.1, 2**40, Decimal("1.005")]
    for at, (name, value) in enumerate(zip(columns, misfits, strict=True)):
        loads.only([(*fitting[:at], value, *fitting[at + 1 :])])
        assert f"column '{name}': " in attempt(loads)
        assert f"column '{name}': " in attempt(loads, "overwrite")
    assert loads.rows() == [("äöü", str(NOON), 0.5, 1, 1.5)]


@places("streamed", kinds=SERVERS)
def test_a_created_table_keeps_lengths_precision_and_the_key(loads, postgres):
    postgres.execute("""CREATE TABLE src (id uuid, code varchar(7), amount numeric(9,3), doc jsonb);
        INSERT INTO src VALUES ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'x', 1.5, '{"a": [1]}')""")
    loads.project.connect(source=postgres)
    loads.workspace = loads.project.open()
    assert loads.run("merge", key="id", create=True) == (1, 0, 0)
    assert loads.run("merge", key="id", create=True) == (0, 0, 0)
    table = loads.describe()
    assert table.primary_key == ("id",)
    assert (table.columns[1].native.length, str(table.columns[2].type)) == (7, "decimal(9,3)")
    if loads.db.kind == "postgres":
        assert [table.columns[at].native.name for at in (0, 3)] == ["uuid", "jsonb"]


@everywhere
def test_a_new_column_is_added_ignored_or_refused_and_none_is_dropped(loads):
    loads.given({"id": "int", "name": "string"}, [(1, "Ann")])
    attempt(loads, create=True)
    loads.given({"id": "int", "full_name": "string"}, [(2, "Bo B")])
    assert attempt(loads)[-1] == "out: 'dst' has no place for 'full_name': left out"
    assert "no place for 'full_name'" in loads.failure("append", create=True, on_drift={"added": "fail"})
    assert attempt(loads, "merge", key="id", create=True)[-1] == "out: 'dst' gains the column 'full_name'"
    assert loads.rows() == [(1, "Ann", None), (2, None, "Bo B")]


@places("pushed", "streamed", kinds=("duckdb", *SERVERS))
def test_a_column_widens_only_when_a_value_needs_it(loads):
    loads.db.execute("CREATE TABLE dst (id int, n int NOT NULL DEFAULT 7, amount decimal(4,1), code varchar(2))")
    loads.given({"id": "int", "n": "bigint", "amount": "decimal(9,3)", "code": "string"}, [(1, 1, Decimal(1), "a")])
    before = loads.describe().columns
    attempt(loads, create=True)
    assert loads.describe().columns == before
    loads.only([(1, 2**40, Decimal("12345.678"), "longer")])
    assert "column 'n': 1099511627776 does not fit" in attempt(loads)
    assert "out: 'dst' has the column 'n' widened" in attempt(loads, "merge", key="id", create=True)
    assert loads.rows() == [(1, 2**40, 12345.678, "longer")]
    widened = loads.describe().columns[1]
    assert (str(widened.type), widened.nullable, widened.has_default) == ("bigint", False, True)
    loads.given({"id": "int", "n": "smallint", "amount": "decimal(2,1)", "code": "string"}, [(2, 1, Decimal(1), "a")])
    attempt(loads, create=True)
    assert [str(column.type) for column in loads.describe().columns[1:3]] == ["bigint", "decimal(9,3)"]


@places("pushed", "streamed", kinds=("sqlite",))
def test_sqlite_widens_the_columns_that_a_flow_creates(loads):
    loads.given({"id": "int", "the price": "bigint", "at": "date"}, [(1, 2, date(2024, 1, 1))])
    attempt(loads, "merge", key="id", create=True)
    loads.db.execute('CREATE INDEX by_price ON dst ("the price")')
    rows = [(1, Decimal(2), datetime(2024, 1, 1)), (2**40, Decimal("2.25"), NOON)]
    loads.given({"id": "bigint", "the price": "decimal(4,2)", "at": "timestamp_ntz"}, rows)
    assert len(attempt(loads, "merge", key="id", create=True)) >= 3
    assert loads.rows() == [(1, 2, "2024-01-01"), (2**40, 2.25, str(NOON))]
    assert [str(column.type) for column in loads.describe().columns] == ["bigint", "decimal(21,2)", "timestamp_ntz"]
    assert loads.db.rows("PRAGMA integrity_check") == [("ok",)]


@places("pushed", "streamed", kinds=("postgres",))
def test_an_identity_column_takes_a_value_only_when_it_is_named(loads):
    loads.db.execute(
        "CREATE TABLE dst (id int GENERATED ALWAYS AS IDENTITY, n int, m int GENERATED ALWAYS AS (n) STORED)"
    )
    loads.given({"id": "int", "n": "int", "m": "int"}, [(7, 8, 9)])
    assert "numbers 'id' itself" in loads.failure("append")
    loads.run("append", on_drift={"added": "ignore"})
    assert loads.run("merge", key="id") == (1, 0, 0)
    assert loads.rows() == [(1, 8, 8), (7, 8, 8)]


@places("streamed", kinds=("postgres", "mysql"))
def test_a_name_that_would_be_cut_is_refused(loads):
    loads.given({"x" * 70 + "a": "int", "x" * 70 + "b": "int"}, [(1, 2)])
    assert "is too long" in loads.failure("append", create=True)
    assert loads.tables() == []


@places("streamed", kinds=("duckdb", "postgres"))
def test_lists_reach_json_and_other_integers_without_spark(loads):
    loads.db.execute("CREATE TABLE dst (id int, doc json, list int[], x real)")
    loads.source.execute("CREATE TABLE src AS SELECT 1 AS id, ['a'] AS doc, [2]::bigint[] AS list, '0.25' AS x")
    assert [loads.run(mode, **({"key": "id"} if mode == "merge" else {})) for mode in ("append", "merge")] == [
        (1, 0, 0),
        (0, 0, 0),
    ]
    assert loads.rows("SELECT doc::text, list, x FROM dst") == [('["a"]', [2], 0.25)]
    loads.source.execute("UPDATE src SET x = '16777217'")
    assert "column 'x'" in loads.failure("append")


@places("streamed")
def test_nested_values_are_stored_and_merged(loads):
    loads.source.execute("CREATE TABLE src AS SELECT 1 AS id, [1, 2] AS list, {'a': 'x'} AS record")
    assert loads.run("merge", key="id", create=True) == (1, 0, 0)
    assert loads.run("merge", key="id") == (0, 0, 0)
    loads.source.execute("UPDATE src SET list = [3]")
    assert loads.run("merge", key="id") == (0, 1, 0)
    assert str(loads.rows()[0][1]) == "[3]"


@pytest.mark.parametrize(
    ("rows", "fields", "complaint"),
    [
        ([], {"mode": "overwrite"}, "would lose all its rows"),
        ([(2, None, 5)], {"mode": "append"}, "'name' cannot be null"),
        ([(2, "too long", 5)], {"mode": "overwrite"}, "refers to"),
        ([(2, "too long", 5), (2, "b", 5)], {"mode": "merge", "key": "id"}, "repeated"),
        ([(2, "b", 0)], {"mode": "append"}, "zero|by 0"),
    ],
)
@places("pushed", kinds=("mysql",))
def test_mysql_alters_a_table_only_after_all_checks(loads, rows, fields, complaint):
    loads.db.execute("""
        CREATE TABLE dst (id int PRIMARY KEY, name varchar(3) NOT NULL); INSERT INTO dst VALUES (1, 'a');
        CREATE TABLE child (id int, FOREIGN KEY (id) REFERENCES dst (id)); INSERT INTO child VALUES (1)""")
    before = loads.db.rows("SHOW CREATE TABLE dst")
    loads.given({"id": "int", "name": "string", "n": "int"}, rows)
    divided = {"type": "expression", "input": "rows", "derive": {"n": "10 div n"}}
    loads.define({"rows": loads.reads(), "more": divided, "out": loads.writes(input="more", create=True, **fields)})
    assert re.search(complaint, loads.failure())
    assert loads.db.rows("SHOW CREATE TABLE dst") == before


@pytest.mark.parametrize(
    "call",
    [
        {},
        {"pushdown": False, "engine": "duckdb"},
        pytest.param({"pushdown": False, "engine": "spark"}, marks=pytest.mark.spark),
    ],
)
def test_mysqls_boolean_is_a_tinyint_everywhere_unless_declared(project, mysql, postgres, call):
    loads = Loads(project, postgres, mysql, "streamed")
    loads.given({"id": "int", "flag": "boolean"}, [(1, True), (2, False), (3, None)])
    postgres.create("dst", {"id": "int", "flag": "boolean", "text": "string"})
    spelt = {"type": "expression", "input": "rows", "derive": {"text": "cast(flag as string)"}}

    def run(**source):
        loads.define({"rows": loads.reads(**source), "spelt": spelt, "out": loads.writes("overwrite", "spelt")}).go(
            **call
        )
        return loads.rows()

    assert run() == [(1, True, "1"), (2, False, "0"), (3, None, None)]
    assert run(schema={"flag": "boolean"}) == [(1, True, "true"), (2, False, "false"), (3, None, None)]
    mysql.insert("src", [(4, 4)])
    with pytest.raises(RunError, match="column 'flag': 4 does not fit boolean"):
        run()
    with pytest.raises(RunError, match="flag"):
        run(schema={"flag": "boolean"})


@places("streamed")
def test_a_tinyint_of_mysql_loads_into_any_boolean(loads, mysql):
    loads = Loads(loads.project, loads.db, mysql, "streamed")
    loads.given({"flag": "boolean"}, [(True,), (False,), (None,)])
    loads.db.create("dst", {"flag": "boolean"})
    loads.run("append")
    assert loads.rows() == [(None,), (False,), (True,)]
