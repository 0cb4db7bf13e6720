"""Servers and tables as administrators really set them up."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from planner.sql.expressions.render import to_sql
from planner.writes.tables import wait_for
from tests.support.databases import ScratchMySql
from tests.support.loads import places
from tests.support.servers import SERVERS, obtainable
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.testing.harness import Loads, batches_of, columns_of

PEOPLE = {"id": "int", "name": "string"}
on_postgres = places("pushed", "streamed", kinds=("postgres",))

_STRICT = (
    *("--max-allowed-packet=65536", "--local-infile=0", "--wait-timeout=1", "--max-error-count=0"),
    *("--default-storage-engine=MyISAM", "--explicit-defaults-for-timestamp=0", "--completion-type=CHAIN"),
    *("--log-bin=binary", "--server-id=1", "--character-set-server=latin1", "--transaction-isolation=SERIALIZABLE"),
)
_OWN = {
    "mysql": ("--sql-require-primary-key=1", "--gtid-mode=ON", "--enforce-gtid-consistency=ON"),
    "mariadb": ("--innodb-force-primary-key=1", "--idle-transaction-timeout=1"),
}


def each_mode_works(loads):
    loads.given(PEOPLE, [(1, "a"), (2, "b")])
    assert loads.run("append") == (2, 0, 0)
    loads.only([(2, "c"), (3, "d")])
    assert loads.run("merge", key="id", missing="delete") == (1, 1, 1)
    assert loads.run("overwrite") == (2, 0, 2)
    assert loads.rows("SELECT id, name FROM dst") == [(2, "c"), (3, "d")]


@pytest.mark.parametrize(
    "definition",
    [
        """CREATE TABLE dst (id int PRIMARY KEY, name text) PARTITION BY RANGE (id);
        CREATE TABLE low PARTITION OF dst FOR VALUES FROM (0) TO (3); CREATE TABLE high PARTITION OF dst DEFAULT""",
        "CREATE TABLE base (id int PRIMARY KEY, name text); CREATE VIEW dst AS SELECT * FROM base",
        """CREATE TABLE dst (n bigint GENERATED ALWAYS AS IDENTITY, id serial, name text,
        loud text GENERATED ALWAYS AS (upper(name)) STORED)""",
        """CREATE TABLE base (id int, name text); CREATE EXTENSION postgres_fdw;
        CREATE SERVER own FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '{host}', port '{port}', dbname '{database}');
        CREATE USER MAPPING FOR CURRENT_USER SERVER own OPTIONS (user '{user}', password '{password}');
        CREATE FOREIGN TABLE dst (id int, name text) SERVER own OPTIONS (table_name 'base')""",
    ],
    ids=["partitioned", "view", "generated", "foreign"],
)
@on_postgres
def test_postgresqls_kinds_of_table(loads, definition):
    loads.db.execute(definition.format(**loads.db.settings))
    each_mode_works(loads)


@pytest.fixture
def as_user(project, sqlite):
    """Gives Loads into a database by a new user, who has these grants."""
    made = []

    def make(database, *grants):
        user, is_postgres = f"loader_{uuid.uuid4().hex[:8]}", database.kind == "postgres"
        database.execute(f"CREATE USER {user} {'PASSWORD' if is_postgres else 'IDENTIFIED BY'} 'loader-secret'")
        made.append((database, f"DROP OWNED BY {user};" * is_postgres + f"DROP USER {user}"))
        database.execute("; ".join(f"GRANT {grant} TO {user}" for grant in grants))
        database.settings |= {"user": user, "password": "loader-secret"}
        return Loads(project, database, sqlite, "streamed")

    yield make
    for database, removal in made:
        database.execute(removal)


def test_row_security_confines_each_mode_to_the_users_rows(postgres, as_user):
    postgres.execute("""
        CREATE TABLE dst (id int, name text); INSERT INTO dst VALUES (100, 'hidden');
        ALTER TABLE dst ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON dst USING (id < 100)""")
    loads = as_user(postgres, "SELECT, INSERT, UPDATE, DELETE ON dst")
    loads.given(PEOPLE, [(1, "a")])
    assert [loads.run("append"), loads.run("overwrite")] == [(1, 0, 0), (1, 0, 1)]
    loads.only([(101, "b")])
    assert "row-level security" in loads.failure("overwrite")
    assert loads.rows() == [(1, "a"), (100, "hidden")]


@pytest.mark.parametrize("database", ["postgres", "mysql", "mariadb"], indirect=True)
def test_an_append_needs_only_the_right_to_insert_and_a_merge_names_the_one_it_lacks(database, as_user):
    database.create("dst", PEOPLE)
    if database.kind == "postgres":
        database.execute(f"REVOKE TEMP ON DATABASE {database.name} FROM public")
    loads = as_user(database, "INSERT ON dst")
    loads.given(PEOPLE, [(1, "a")])
    assert loads.run("append") == (1, 0, 0)
    assert "temporary table" in loads.failure("merge", key="id").lower()


def test_postgresqls_limits_on_idling_do_not_end_a_run_that_waits(postgres, project):
    for limit in ("idle_in_transaction_session_timeout", "idle_session_timeout"):
        postgres.execute(f"ALTER DATABASE {postgres.name} SET {limit} = '1min'")
    with (
        Loads(project, postgres, postgres, "pushed")
        .workspace.runtime()
        .connectors["db"]
        .session(Cancellation()) as session
    ):
        assert session.fetch("SELECT DISTINCT setting FROM pg_settings WHERE name LIKE 'idle%session%'") == [("0",)]


def test_a_read_only_source_serves_joins_and_shared_steps(postgres, sqlite, project):
    postgres.execute("CREATE TABLE src AS SELECT n AS id FROM generate_series(1, 50000) n; ANALYZE src")
    postgres.execute(f"ALTER DATABASE {postgres.name} SET default_transaction_read_only = on")
    sqlite.create("few", PEOPLE, [(1, "a"), (2, "b")])
    loads = Loads(project, sqlite, postgres, "streamed")
    operators = {
        "rows": loads.reads(),
        "drawn": {"type": "expression", "input": "rows", "derive": {"draw": "rand()"}},
        "few": loads.reads("few", connection="db"),
        "joined": {"type": "join", "left": "drawn", "right": "few", "condition": "drawn.id = few.id"},
        "out": loads.writes("append", "joined", create=True),
        "total": {"type": "aggregate", "input": "drawn", "aggregates": {"n": "count(draw)"}},
        "too": loads.writes("append", "total", "total", create=True),
    }
    loads.define(operators).go()
    assert (loads.rows("SELECT id FROM dst"), loads.rows("SELECT * FROM total")) == ([(1,), (2,)], [(50000,)])


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_postgresql_in_another_encoding_is_exact_or_refuses(postgres, sqlite, project, encoding):
    postgres.drop()
    postgres.administer(f"CREATE DATABASE {postgres.name} TEMPLATE template0 ENCODING {encoding} LOCALE_PROVIDER libc")
    loads = Loads(project, postgres, sqlite, "streamed")
    loads.given(PEOPLE, [(1, "José")])
    loads.run("append", create=True)
    loads.only([(2, "5 €")])
    if encoding == "LATIN1":
        assert "column 'name'" in loads.failure("append")
    back = Loads(project, sqlite, postgres, "streamed")
    back.define({"rows": back.reads("dst"), "out": back.writes("overwrite", create=True)}).go()
    assert back.rows() == [(1, "José")]
    if encoding == "SQL_ASCII":
        postgres.execute(r"INSERT INTO dst VALUES (3, E'Jos\351')")
        assert "invalid byte sequence" in back.failure()


@pytest.fixture(scope="module", params=list(filter(obtainable, _OWN)))
def strict_server(request):
    with SERVERS[request.param](*_STRICT, *_OWN[request.param]) as server:
        yield request.param, server.url


@pytest.fixture
def strict(strict_server, project, sqlite):
    return Loads(project, ScratchMySql(*strict_server), sqlite, "streamed")


@pytest.mark.servers
class TestAStrictMySql:
    def test_each_mode(self, strict):
        strict.db.execute("CREATE TABLE dst (id int PRIMARY KEY, name text) ENGINE InnoDB")
        each_mode_works(strict)
        assert strict.run("scd2", entity="history", key="id", create=True) == (2, 0, 0)
        assert strict.describe("history").transactional
        rows = strict.reads(incremental={"column": "id"})
        strict.define({"rows": rows, "out": strict.writes("merge", entity="new", key="id", create=True)})
        assert [strict.go().rows_written, strict.go().rows_written] == [2, 0]

    def test_a_journal_and_a_small_input_that_is_sent_over(self, strict):
        strict.db.execute("CREATE TABLE t (id int PRIMARY KEY) ENGINE InnoDB; INSERT INTO t VALUES (1)")
        started = strict.project.cli("journal", "start", "db", "t", "--subscriber", "s")
        assert started.status == 0, started.err
        with strict.workspace.runtime().connectors["db"].session(Cancellation()) as session:
            columns = columns_of(n="int")
            session.load_temporary("sent", columns, batches_of(columns, [(1,), (1,)]))
            assert session.fetch("SELECT * FROM sent") == [(1,), (1,)]

    def test_rows_are_sent_within_the_packets_limit(self, strict):
        strict.given(PEOPLE, [(n, "'" * 100) for n in range(5000)])
        assert strict.run("merge", key="id", create=True) == (5000, 0, 0)
        strict.only([(1, "x" * 100_000)])
        assert "max_allowed_packet" in strict.failure("merge", key="id")

    def test_a_null_timestamp_stays_null(self, strict):
        strict.db.execute("CREATE TABLE t (id int PRIMARY KEY, at timestamp NULL); INSERT INTO t VALUES (1, NULL)")
        rows = strict.reads("t", connection="db")
        strict.define({"rows": rows, "out": strict.writes("merge", key="id", create=True)}).go()
        assert strict.rows() == [(1, None)]

    def test_a_value_that_is_made_up_stops_the_run(self, strict):
        rows = {"type": "source", "connection": "db", "query": "SELECT 1 AS id, CAST('x' AS SIGNED) AS n"}
        strict.define({"rows": rows, "out": strict.writes("append", entity="dst.csv", connection="out")})
        assert "Truncated incorrect" in strict.failure()

    def test_its_limits_on_idling_do_not_apply(self, strict):
        with strict.workspace.runtime().connectors["db"].session(Cancellation()) as session:
            limits = dict(session.fetch("SHOW VARIABLES LIKE '%timeout'"))
        assert int(limits["wait_timeout"]) > 3600 and limits.get("idle_transaction_timeout", "0") == "0"


@pytest.mark.slow
@pytest.mark.servers
@pytest.mark.parametrize("kind", list(filter(obtainable, ["mysql"])))
def test_a_wide_merge_where_myisam_is_disabled(project, sqlite, kind):
    names = [f"c{n}" for n in range(300)]
    with SERVERS[kind]("--disabled-storage-engines=MyISAM") as server:
        loads = Loads(project, ScratchMySql(kind, server.url), sqlite, "streamed")
        loads.db.execute(f"CREATE TABLE dst ({', '.join(f'{name} varchar(2)' for name in names)})")
        loads.db.insert("dst", [["a"] * 300])
        loads.given(dict.fromkeys(names, "string"), [["a"] * 299 + ["A"], ["c"] * 300])
        assert loads.run("merge", key="c0") == (1, 1, 0)
        assert "MyISAM is disabled" in loads.failure("merge", key="c0", entity="new", create=True)
        assert loads.tables() == ["dst"]


@places("streamed", kinds=("mysql", "mariadb"))
def test_a_null_is_not_replaced_in_a_required_timestamp(loads):
    loads.db.execute("CREATE TABLE dst (at timestamp(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6))")
    loads.given({"at": "timestamp"}, [(None,)])
    assert "'at'" in loads.failure("append")


@places("streamed", kinds=("mysql", "mariadb"))
def test_a_wait_for_another_run_that_is_cut_short_is_no_turn(loads):
    loads.db.create("dst", PEOPLE, [(0, "old")])
    loads.given(PEOPLE, [(1, "a")])
    engine = loads.workspace.runtime().connectors["db"].system().dialect
    with ThreadPoolExecutor() as pool, closing(loads.db.connect()) as other:
        other.query(to_sql(wait_for((loads.db.name, "dst"), engine.writes).query, engine))
        run = pool.submit(loads.run, "overwrite")
        waiting = "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User lock'"
        while not (found := loads.db.rows(waiting)):
            assert not run.done()
        loads.db.execute(f"KILL QUERY {found[0][0]}")
        with pytest.raises(RunError):
            run.result(timeout=20)
    assert loads.rows() == [(0, "old")]
