"""Where an engine left to itself gives another answer without a word, whole runs still give the right one."""

import subprocess
import sys
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow.parquet as pq
import pytest

from tests.planner.placement.shop import derive, source, target, where
from tests.support.databases import ScratchMySql
from tests.support.servers import MySqlServer
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError

pytestmark = pytest.mark.slow

AWKWARD = "a\\b%c_d'e"


def run(project, last, **operators):
    """The rows that reach a file, and the engines that ran `last`."""
    project.connect(files={"type": "files", "path": "."})
    project.flow("job", {"t": source("db", "t"), **operators, "out": target(last)})
    stages = project.open().run("job").plan.stages
    engines = {stage.place.dialect.name for stage in stages if last in stage.operators}
    return pq.read_table(project.root / "out.parquet").to_pylist(), engines


def test_everyday_expressions_have_sparks_values(project, database):
    columns = {"x": "decimal(3,1)", "n": "int", "none": "int", "day": "date", "s": "string"}
    database.create("t", columns, [(Decimal("2.7"), 7, None, date(2024, 1, 28), "\u00a0ß ")])
    expected = {
        "cast(x AS int)": 2,
        "cast(-x AS int)": -2,
        "n / 3": 7 / 3,
        "x / 7": Decimal("0.385714"),
        "greatest(n, none)": 7,
        "day + n": date(2024, 2, 4),
        "dayofweek(day)": 1,
        "trim(s)": "\u00a0ß",
        "upper(s)": "\u00a0SS ",
        "md5(string(n))": "8f14e45fceea167a5a36dedd4bea2543",
    }
    computed = derive("t", **{f"c{at}": text for at, text in enumerate(expected)})
    [row], _ = run(project.connect(db=database), "it", it=computed)
    assert {text: row[f"c{at}"] for at, text in enumerate(expected)} == expected
    for failing in ("cast(s AS int)", "n / (n - 7)", "x / (n - 7)"):
        with pytest.raises(RunError):
            run(project, "it", it=derive("t", c=failing))


def assert_the_servers_settings_change_nothing(project, database):
    moment = datetime(2024, 3, 10, 2, 30)
    rows = [(text, moment, moment.replace(tzinfo=UTC), 0.1 + 0.2) for text in (AWKWARD, "a\\bXc_d'e", "ab%c_d'e")]
    types = {"s": "string", "plain": "timestamp_ntz", "zoned": "timestamp", "x": "double"}
    database.create("t", types)
    with database.connect() as connection, connection.cursor() as cursor:
        cursor.executemany("INSERT INTO t VALUES (%s, %s, %s, %s)", [tuple(map(database.adapt, row)) for row in rows])
    constant = f'r"{AWKWARD}"'
    for test in (f"s = {constant}", f"startswith(s, {constant})"):
        kept = where("t", f"{test} AND hour(zoned) = 2 AND zoned = TIMESTAMP '2024-03-10 02:30:00'")
        found = run(project.connect(db=database), "kept", kept=kept)
        assert found == ([dict(zip(types, rows[0], strict=True))], {database.engine})


def test_a_postgres_database_with_settings_of_its_own(project, postgres):
    settings = {"TimeZone": "Asia/Kathmandu", "DateStyle": "German", "extra_float_digits": -3}
    for name, value in (settings | {"standard_conforming_strings": "off"}).items():
        postgres.execute(f"ALTER DATABASE {postgres.name} SET {name} = '{value}'")
    assert_the_servers_settings_change_nothing(project, postgres)


@pytest.mark.servers
def test_a_mysql_server_with_settings_of_its_own(project):
    with MySqlServer("--default-time-zone=+05:45", "--sql-mode=NO_BACKSLASH_ESCAPES,ANSI") as server:
        assert_the_servers_settings_change_nothing(project, ScratchMySql("mysql", server.url))


def test_sqlite_takes_more_steps_than_it_can_nest_and_draws_a_random_value_once(project, sqlite):
    sqlite.create("t", {"n": "int"}, [(n,) for n in range(50)])
    steps = {"s0": derive("t", drawn="rand()", again="drawn")}
    for at in range(1, 25):
        steps[f"s{at}"] = {"type": "sort", "input": f"s{at - 1}", "by": ["n desc" if at % 2 else "n"], "limit": 50 - at}
    rows, engines = run(project.connect(db=sqlite), "s24", **steps)
    assert ([row["n"] for row in rows], engines) == (list(range(12, 38)), {"sqlite"})
    assert all(row["drawn"] == row["again"] for row in rows)


@pytest.mark.parametrize("database", ["postgres", "mysql", "duckdb"], indirect=True)
def test_copied_bytes_are_never_read_as_another_type(project, database, postgres):
    database.create("t", {"a": "bigint", "b": "int", "c": "int", "d": "date"}, [(5, 5, 5, date(2024, 1, 2))])
    postgres.execute("CREATE TABLE copied (a float8, b real, c numeric(6,2), d timestamp)")
    project.connect(db=database, other=postgres)
    project.flow("job", {"t": source("db", "t"), "out": target("t", "other", "copied")}).open().run("job")
    assert postgres.rows("SELECT * FROM copied") == [(5.0, 5.0, Decimal(5), datetime(2024, 1, 2))]


def test_an_overwrite_of_its_own_source_keeps_triggers_grants_indexes_and_lengths(project, postgres):
    postgres.execute("""CREATE TABLE t AS SELECT CAST('a long text' AS varchar(30)) AS s; CREATE INDEX by_s ON t (s);
        GRANT SELECT ON t TO PUBLIC; CREATE TABLE seen (s text);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN INSERT INTO seen VALUES (NEW.s); RETURN NEW; END';
        CREATE TRIGGER noting AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION note()""")
    kept = """SELECT relacl::text, to_regclass('by_s'), format_type(atttypid, atttypmod)
        FROM pg_class JOIN pg_attribute ON attrelid = oid WHERE relname = 't' AND attname = 's'"""
    before = postgres.rows(kept)
    operators = {"t": source("db", "t"), "cut": derive("t", s="left(s, 1)"), "out": target("cut", "db", "t")}
    project.connect(db=postgres).flow("job", operators).open().run("job")
    assert (postgres.rows(kept), postgres.rows("SELECT * FROM seen")) == (before, [("a",)])


def test_a_duckdb_file_is_locked_for_as_long_as_it_is_used_and_no_longer(project, duckdb_file):
    def is_free():
        code = "import duckdb, sys; duckdb.connect(sys.argv[1])"
        return not subprocess.run([sys.executable, "-c", code, duckdb_file.path], capture_output=True).returncode

    duckdb_file.create("t", {"n": "int"}, [(1,)])
    workspace = project.connect(db=duckdb_file, same=duckdb_file).flow("job", {"t": source("same", "t")}).open()
    with workspace.runtime().connectors.database("db").session(Cancellation()):
        assert workspace.preview("job", at="t").table.num_rows == 1  # which opens and closes the same file
        assert not is_free()
    assert is_free()


def test_hundreds_of_columns_become_rows(project, duckdb_file):
    names = [f"c{at}" for at in range(700)]
    duckdb_file.create("t", dict.fromkeys(names, "int"), [range(700)])
    rows, _ = run(project.connect(db=duckdb_file), "long", long={"type": "unpivot", "input": "t", "values": "c*"})
    assert {row["name"]: row["value"] for row in rows} == dict(zip(names, range(700), strict=True))


@pytest.mark.parametrize("database", ["mysql", "mariadb"], indirect=True)
def test_long_texts_that_start_alike_are_told_apart(project, database):
    database.execute("CREATE TABLE t (id int, s longtext)")
    database.insert("t", [(id, "é" * 70_000 + end) for id, end in enumerate("cabca")])
    firsts = {"type": "distinct", "input": "t", "by": "s", "order_by": "id"}
    rows, engines = run(project.connect(db=database), "firsts", firsts=firsts)
    assert (sorted(row["id"] for row in rows), engines) == ([0, 1, 2], {"mysql"})
    rows, _ = run(project, "top", top={"type": "sort", "input": "t", "by": ["s", "id"], "limit": 3})
    assert [row["id"] for row in rows] == [1, 4, 2]
