"""Values that a target would change without a word, merges by carried keys, and invisible columns."""

from decimal import Decimal

import pytest

from tests.acceptance.types.natives import WIDE
from workbench.testing.harness import Loads

APPEND, MERGE = {"mode": "append"}, {"mode": "merge", "key": "id"}


@pytest.fixture
def between(project, scratch):
    def make(source, target):
        database = scratch(source)
        return Loads(project, database if target == "itself" else scratch(target), database, "either")

    return make


@pytest.mark.parametrize(
    ("source", "declared", "literal", "target", "into"),
    [
        ("postgres", "int", "1", "mysql", "enum('low','high')"),
        ("mysql", "int", "1", "itself", "enum('low','high')"),
        ("postgres", "text", "'hello'", "itself", '"char"'),
        ("sqlite", "text", "'hello'", "postgres", '"char"'),
        ("postgres", "jsonb", "'1234567890123456.78'", "mysql", "json"),
        ("postgres", "json", """'{"a": 1, "a": 2}'""", "postgres", "jsonb"),
        ("mysql", "time", "'25:30:00'", "postgres", "time"),
        ("sqlite", "text", "'a' || char(0) || 'b'", "postgres", "text"),
        ("duckdb", "text", "'x'", "itself", "uuid"),
        ("mariadb", "date", "'0000-00-00'", "sqlite", "datetime"),
        ("mariadb", "datetime", "'0000-00-00'", "sqlite", "date"),
        ("postgres", "numeric(8,2)", "'NaN'", "mariadb", "decimal(65,30)"),
        ("mariadb", "date", "'0000-00-00'", "postgres", "macaddr"),
        ("postgres", "int", "24", "mysql", "year"),
        ("postgres", "time", "'10:00'", "duckdb", "timestamp"),
    ],
)
def test_a_value_that_would_change_names_the_users_column(between, source, declared, literal, target, into):
    loads = between(source, target)
    loads.source.execute(f"CREATE TABLE src (id int, odd {declared}, n int); INSERT INTO src VALUES (1, {literal}, 2)")
    loads.db.execute(f"CREATE TABLE dst (id int, odd {into}, n int)")
    for fields in (APPEND, MERGE):
        assert "column 'odd'" in loads.failure(**fields)
    assert loads.rows() == []


def test_bits_and_the_year_zero_arrive_exactly(between, postgres, mysql):
    loads = Loads(between("postgres", "mysql").project, mysql, postgres, "either")
    postgres.execute("CREATE TABLE src (b bit(4)); INSERT INTO src VALUES ('0010')")
    mysql.execute("CREATE TABLE dst (b bit(4))")
    loads.run("append")
    assert mysql.rows("SELECT b + 0 FROM dst") == [(2,)]
    loads = between("mysql", "mysql")
    loads.source.execute("CREATE TABLE src (y year); INSERT INTO src VALUES ('0000'), (2024)")
    loads.run("append", create=True)
    assert loads.rows("SELECT y + 0 FROM dst") == [(0,), (2024,)]


@pytest.mark.parametrize("target", ["mysql", "mariadb", "postgres"])
def test_a_merge_matches_carried_keys_by_their_values(between, target):
    loads = between("duckdb", target)
    loads.source.execute("CREATE TABLE src AS SELECT 1.5 AS n, TIME '10:00:00.5' AS t, 7 AS v")
    loads.db.execute(
        "CREATE TABLE dst (n decimal(65,30), t time(6), v int); INSERT INTO dst VALUES (1.5, '10:00:00.5', 1)"
    )
    assert loads.run("merge", key=["n", "t"]) == (0, 1, 0)


@pytest.mark.parametrize("target", ["itself", "postgres", "sqlite"])
def test_a_wide_decimal_is_copied_exactly_and_decides_the_latest_row(between, target):
    loads = between("mysql", target)
    loads.source.execute(
        f"CREATE TABLE src (id int, n decimal(65,30)); INSERT INTO src VALUES (1, 9), (1, 10), (2, {WIDE})"
    )
    loads.run("merge", key="id", latest_by="n", create=True)
    loads.source.execute("DELETE FROM src WHERE n = 10")
    loads.run("merge", key="id", latest_by="n")
    assert [Decimal(n) for (n,) in loads.db.rows("SELECT n FROM dst ORDER BY id")] == [10, Decimal(WIDE)]


def test_a_struct_is_merged_into_a_text_column(between):
    loads = between("duckdb", "postgres")
    loads.source.execute("CREATE TABLE src AS SELECT 1 AS id, {'a': 1} AS record")
    loads.db.execute("CREATE TABLE dst (id int, record text)")
    assert [loads.run("merge", key="id") for _ in range(2)] == [(1, 0, 0), (0, 0, 0)]
    assert loads.rows() == [(1, '{"a":1}')]


def test_an_invisible_column_is_left_out_unless_it_is_named(between):
    loads = between("mysql", "itself")
    loads.source.execute("""SET SESSION sql_generate_invisible_primary_key = ON;
        CREATE TABLE src (a int); CREATE TABLE placed (b int); INSERT INTO src VALUES (7), (7)""")
    loads.run("append", create=True)
    assert loads.rows() == [(7,), (7,)]
    loads.run("append", entity="placed", map=[{"by": "position"}])
    assert loads.rows("SELECT * FROM placed") == [(7,), (7,)]
    assert loads.run("merge", entity="keyed", key="my_row_id", create=True) == (2, 0, 0)
    assert loads.rows("SELECT * FROM keyed") == [(1, 7), (2, 7)]


@pytest.mark.parametrize("target", ["itself", "duckdb"])
def test_a_float_gains_no_digits_in_a_decimal(between, target):
    loads = between("postgres", target)
    loads.source.execute("CREATE TABLE src (n real); INSERT INTO src VALUES (0.1), (12345.67), (1234567.875), (NULL)")
    loads.db.execute("CREATE TABLE dst (n decimal(20,10))")
    loads.way = "pushed" if target == "itself" else "either"
    loads.run("append")
    expected = [(Decimal(text),) for text in ("0.1", "12345.669921875", "1234567.875")]
    assert loads.db.rows("SELECT n FROM dst WHERE n > 0 ORDER BY n") == expected
