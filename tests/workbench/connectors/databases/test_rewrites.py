"""Sources that another program truncates, rewrites or replaces while a run is under way."""

import threading
import time

import pymysql
import pytest

from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.base.events import Finished, Started
from workbench.base.threads import in_background
from workbench.testing.harness import columns_of, rows_of

_POSTGRES = """
    CREATE TABLE plain (n int); INSERT INTO plain VALUES (1), (2);
    CREATE TABLE fresh (n int);
    CREATE VIEW seen AS SELECT * FROM plain;
    CREATE MATERIALIZED VIEW stored AS SELECT * FROM plain;
    CREATE TABLE parted (n int) PARTITION BY RANGE (n);
    CREATE TABLE part PARTITION OF parted FOR VALUES FROM (0) TO (9); INSERT INTO parted VALUES (1), (2);
    CREATE FUNCTION hidden() RETURNS TABLE (n int) STABLE LANGUAGE plpgsql AS 'BEGIN RETURN QUERY TABLE plain; END'"""
_RELOAD = "TRUNCATE {0}; INSERT INTO {0} VALUES (1), (2)"
_SWAP = "INSERT INTO fresh VALUES (1), (2); ALTER TABLE plain RENAME TO old; ALTER TABLE fresh RENAME TO plain"
REWRITES = [
    ("plain", _RELOAD.format("plain")),
    ("plain", "DROP VIEW seen; DROP MATERIALIZED VIEW stored; ALTER TABLE plain ALTER n TYPE int USING n + 0"),
    ("plain", _SWAP),
    ("plain", "DROP TABLE plain CASCADE; CREATE TABLE plain AS SELECT generate_series(1, 2) AS n"),
    ("seen", _RELOAD.format("plain")),
    ("stored", "REFRESH MATERIALIZED VIEW stored"),
    ("parted", _RELOAD.format("part")),
]
N = columns_of(n="int")


def wait_for_a_lock_wait(postgres, future):
    waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
    while not (future.done() or postgres.rows(waiting)):
        time.sleep(0.01)


def two_sources(project, database, second):
    """Both are read from one snapshot, one after the other."""
    database.create("first", {"n": "int"}, [(0,)])
    source = {"type": "source", "connection": "db"}
    target = {"type": "target", "connection": "out", "mode": "overwrite", "create": True}
    operators = {"a": source | {"entity": "first"}, "b": source | second}
    operators |= {f"to_{name}": target | {"input": name, "entity": name} for name in "ab"}
    project.flow("load", operators)


def between_the_reads(action):
    once = threading.Lock()

    def listen(event):
        if isinstance(event, Finished) and once.acquire(blocking=False):
            action()

    return listen


@pytest.mark.parametrize(("entity", "rewrite"), [*REWRITES, ("SELECT n FROM seen", _RELOAD.format("plain"))])
def test_a_rewrite_waits_for_the_run(project, postgres, sqlite, entity, rewrite):
    postgres.execute(_POSTGRES)
    two_sources(project.connect(db=postgres, out=sqlite), postgres, {"query" if " " in entity else "entity": entity})
    rewriting = []

    def rewrite_it():
        rewriting.append(in_background(postgres.execute, rewrite))
        wait_for_a_lock_wait(postgres, rewriting[0])

    project.open().run("load", listener=between_the_reads(rewrite_it))
    rewriting[0].result()
    assert sqlite.rows("SELECT n FROM b ORDER BY n") == [(1,), (2,)]


@pytest.mark.parametrize(("table", "rewrite"), REWRITES)
@pytest.mark.parametrize("way", ["snapshot", "session", "temporary table"])
def test_a_read_that_waited_behind_a_rewrite_sees_the_new_rows(postgres, connect, table, rewrite, way):
    postgres.execute(_POSTGRES)
    link, sql = connect(postgres), f"SELECT n FROM {table} ORDER BY n"

    def read():
        with link.connector.reader(Cancellation(), [sql]) if way == "snapshot" else link.session() as reader:
            if way == "temporary table":
                reader.create_temporary_as("kept", sql)
            return rows_of(reader.read("TABLE kept" if way == "temporary table" else sql, N))

    with postgres.connect() as other, other.transaction():
        other.execute(rewrite)
        wait_for_a_lock_wait(postgres, reading := in_background(read))
    assert reading.result() == [(1,), (2,)]


def test_a_table_that_only_a_function_reads_stops_the_run(project, postgres, sqlite):
    postgres.execute(_POSTGRES)
    two_sources(project.connect(db=postgres, out=sqlite), postgres, {"query": "SELECT n FROM hidden()"})
    with postgres.connect() as other:
        other.execute("BEGIN; " + _RELOAD.format("plain"))
        wait_for_a_lock_wait(postgres, run := in_background(project.open().run, "load"))
        other.execute("COMMIT")
    with pytest.raises(RunError, match=r"public\.plain was truncated"):
        run.result()
    assert sqlite.rows("SELECT name FROM sqlite_master") == []


def test_a_new_partition_does_not_stop_a_read(postgres, connect):
    postgres.execute(_POSTGRES)
    with connect(postgres).connector.reader(Cancellation(), [sql := "SELECT n FROM parted ORDER BY n"]) as reader:
        postgres.execute("CREATE TABLE late (n int); ALTER TABLE parted ATTACH PARTITION late DEFAULT")
        assert rows_of(reader.read(sql, N)) == [(1,), (2,)]


@pytest.mark.parametrize(
    "rewrite", ["TRUNCATE plain", "RENAME TABLE plain TO old", "ALTER TABLE plain MODIFY n bigint"]
)
@pytest.mark.parametrize("database", ["mysql", "mariadb"], indirect=True)
def test_mysql_holds_its_metadata_locks_from_the_start(project, database, sqlite, rewrite):
    database.create("plain", {"n": "int"}, [(1,), (2,)])
    database.execute("CREATE VIEW seen AS SELECT * FROM plain")
    two_sources(
        project.connect(db=database, out=sqlite), database, {"query": "WITH w AS (SELECT n FROM seen) SELECT n FROM w"}
    )
    refused = []

    def rewrite_it():
        with pytest.raises(pymysql.OperationalError, match="Lock wait timeout"):
            database.execute(f"SET lock_wait_timeout = 0; {rewrite}")
        refused.append(rewrite)

    project.open().run("load", listener=between_the_reads(rewrite_it))
    assert refused and sqlite.rows("SELECT n FROM b ORDER BY n") == [(1,), (2,)]


@pytest.mark.parametrize("database", ["mysql", "mariadb"], indirect=True)
def test_mysql_takes_its_snapshot_after_every_lock_and_runs_no_query_for_them(database, link):
    for name in "ab":
        database.create(name, {"n": "int primary key"}, [(1,)])
    queries = ["SELECT max(n) AS n FROM a WHERE n = 1", sql := "SELECT n FROM b ORDER BY n"]
    queries.append("SELECT sum(SLEEP(600)) AS n FROM a")
    waiting = f"SELECT 1 FROM information_schema.processlist WHERE db = '{database.name}' AND state LIKE '%lock'"

    def read():
        with link.connector.reader(Cancellation(), queries) as reader:
            first = rows_of(reader.read(sql, N))
            database.insert("b", [(3,)])
            return first, rows_of(reader.read(sql, N))

    with database.connect() as other, other.cursor() as cursor:
        cursor.execute("LOCK TABLES b WRITE")
        reading = in_background(read)
        while not (reading.done() or database.rows(waiting)):
            time.sleep(0.01)
        cursor.execute("TRUNCATE b")
        cursor.execute("INSERT INTO b VALUES (1), (2)")
    assert reading.result() == ([(1,), (2,)], [(1,), (2,)])


@pytest.mark.timeout(120)
@pytest.mark.parametrize("mode", ["append", "overwrite"])
@pytest.mark.parametrize("added", [{}, {"twice": "n * 2"}])
@pytest.mark.parametrize("database", ["postgres", "mysql"], indirect=True)
def test_a_flow_may_write_and_alter_the_table_that_it_reads(project, database, mode, added):
    database.create("t", {"n": "int"}, [(1,)])
    operators = {
        "old": {"type": "source", "connection": "db", "entity": "t", "pushdown": False},
        "new": {"type": "expression", "input": "old", "derive": {"n": "n + 1", **added}},
        "out": {"type": "target", "input": "new", "connection": "db", "entity": "t", "mode": mode},
    }
    project.connect(db=database).flow("load", operators).open().run("load", engine="duckdb")
    assert database.rows("SELECT n FROM t ORDER BY n") == [(1,), (2,)][mode == "overwrite" :]


@pytest.mark.parametrize("targets", ["a", "ab"])
@pytest.mark.parametrize(("table", "rewrite"), REWRITES[-3:])
def test_a_load_within_the_database_that_waited_behind_a_rewrite_gets_the_new_rows(
    project, postgres, table, rewrite, targets
):
    postgres.execute(f"{_POSTGRES}; CREATE TABLE a (n int PRIMARY KEY); CREATE TABLE b (n int PRIMARY KEY)")
    merge = {"type": "target", "input": "rows", "connection": "db", "mode": "merge", "key": ["n"]}
    operators = {name: merge | {"entity": name} for name in targets}
    operators["rows"] = {"type": "source", "connection": "db", "entity": table}
    workspace, planned = project.connect(db=postgres).flow("load", operators).open(), threading.Event()

    def begin_the_rewrite(event):
        if isinstance(event, Started) and event.kind == "target" and not planned.is_set():
            other.execute(f"BEGIN; {rewrite}")
            planned.set()

    with postgres.connect() as other:
        run = in_background(workspace.run, "load", listener=begin_the_rewrite)
        wait_for_a_lock_wait(postgres, run)
        planned.wait()
        other.execute("COMMIT")
    run.result()
    assert [postgres.rows(f"SELECT n FROM {name} ORDER BY n") for name in targets] == [[(1,), (2,)]] * len(targets)
