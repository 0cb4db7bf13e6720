"""Loads on databases whose abilities are found by trial. The plain drivers read the results."""

from datetime import datetime
from decimal import Decimal

import pytest

from workbench import RunError
from workbench.testing.harness import ConnectorHarness, Loads, changes

ROWS = {"id": "int", "name": "string"}


@pytest.fixture
def loads(project, database, duckdb_file):
    return Loads(project, database, duckdb_file, "streamed")


def on(*kinds):
    return pytest.mark.parametrize("database", kinds, indirect=True)


@on("clickhouse")
def test_without_transactions_only_a_new_table_is_written_unasked(project, database, duckdb_file):
    del database.settings["guarantee"]
    loads = Loads(project, database, duckdb_file, "streamed")
    loads.given(ROWS, [(1, "50%% off"), (2, None)])
    assert loads.run("append", create=True) == (2, 0, 0)
    for mode in ("append", "overwrite"):
        assert "`guarantee: none`" in loads.failure(mode)
    database.settings["guarantee"] = "none"
    loads = Loads(project, database, duckdb_file, "streamed")
    assert loads.run("overwrite") == (2, 0, 2)
    assert loads.rows() == [(1, "50%% off"), (2, None)]
    assert loads.workspace.query("select id from db.dst where name = '50%% off'").table.to_pylist() == [{"id": 1}]
    assert database.rows("SHOW TABLES") == [("dst",)]


@on("sqlalchemy+sqlite")
def test_a_value_that_the_database_would_change_stops_the_load(loads):
    loads.given({"id": "int", "amount": "decimal(30,2)"}, [(1, Decimal("1234567890123456789012.34"))])
    assert "column 'amount' has a value that SQLite does not keep" in loads.failure("append", create=True)
    assert loads.db.rows("SELECT name FROM sqlite_master") == []


@on("sqlalchemy+mysql", "clickhouse")
def test_a_time_is_not_cut_to_its_column(loads):
    loads.db.execute("CREATE TABLE dst (at DATETIME)")
    loads.given({"at": "timestamp_ntz"}, [(datetime(2024, 1, 1, 0, 0, 0, 700000),)])
    assert "column 'at'" in loads.failure("append")
    assert loads.rows() == []


@on("sqlalchemy+postgres", "sqlalchemy+sqlite", "sqlalchemy+mysql")
def test_an_incremental_load_takes_each_row_once(loads):
    loads.given(ROWS, [(1, "a"), (2, "b")])
    loads.define({"rows": loads.reads(incremental={"column": "id"}), "out": loads.writes("append", create=True)}).go()
    loads.source.insert("src", [(3, "c")])
    assert [loads.go().rows_written for _ in range(2)] == [1, 0]
    assert loads.rows() == [(1, "a"), (2, "b"), (3, "c")]


@on("sqlalchemy+postgres")
def test_types_that_spark_lacks_travel_as_exact_text(loads):
    key, document = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", '{"n": 1234567890123456.78}'
    loads.db.execute(f"""
        CREATE TABLE src (k uuid PRIMARY KEY, j jsonb, n numeric, t time, c char(4), a int[]);
        INSERT INTO src VALUES ('{key}', '{document}', 1e-30, '01:02:03', 'x', '{{1,2}}');
        CREATE TABLE dst (k uuid PRIMARY KEY, j jsonb, n numeric, t time, c char(4))""")
    [row] = loads.workspace.query("select * from db.src").table.to_pylist()
    assert list(row.values()) == [key, document, "0." + "0" * 29 + "1", "01:02:03", "x", "[1, 2]"]
    loads.define({"rows": loads.reads() | {"connection": "db"}, "out": loads.writes("merge")})
    assert [changes(loads.go()) for _ in range(2)] == [(1, 0, 0), (0, 0, 0)]
    assert loads.db.rows("SELECT k, j::text, n, t, c FROM src EXCEPT SELECT k, j::text, n, t, c FROM dst") == []


@on("sqlalchemy+sqlite")
def test_a_sql_step_takes_parameters(project, database):
    database.create("t", ROWS, [(1, "it's"), (2, "50%")])
    step = {"type": "sql", "connection": "db", "statement": "delete from t where name = :name"}
    project.connect(db=database).write(
        "pipelines/p.yaml", {"parameters": {"name": {"type": "string"}}, "steps": {"x": step}}
    )
    assert project.cli("run", "p", "-p", "name=it's").status == 0
    assert database.rows("SELECT id FROM t") == [(2,)]


@on("sqlalchemy+sqlite", "trino")
def test_the_doctor_tries_each_type_and_mode_and_leaves_no_table(project, database):
    project.connect(db=database)
    report = project.cli("doctor", "db", "--write", getattr(database, "name", "main"), "--json").json
    statuses = {each["subject"]: each["status"] for each in report["checks"]}
    assert "error" not in statuses.values(), report
    assert {statuses[each] for each in ("type bigint", "append", "merge with deletes", "scd2")} == {"ok"}, report
    assert database.rows("SHOW TABLES" if hasattr(database, "name") else "SELECT name FROM sqlite_master") == []


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("snowflake://me:hunter22@account/db", "pip install snowflake-sqlalchemy"),
        ("mssql+pymssql://me:hunter22@127.0.0.1/db", "pip install pymssql"),
        ("hunter22", "cannot be read"),
    ],
)
def test_a_missing_driver_gets_its_pip_line_and_no_password_shows(url, message):
    with pytest.raises(RunError, match=message) as raised:
        ConnectorHarness({"type": "sqlalchemy", "url": url}).connector.system()
    assert "hunter22" not in str(raised.value)
