"""A value that is carried as text is compared, ordered and computed on as its own database does, or is refused."""

from decimal import Decimal

import pytest

from tests.support.workspace import Project
from workbench.base.errors import DefinitionError, RunError

UUID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a1"
HUGE = "1" * 35 + "." + "1" * 30
DECLARATIONS = {
    "postgres": "n numeric(65,30), big numeric(65,30), t time, e level, u uuid, j jsonb, i interval, a inet",
    "mysql": "n decimal(65,30), big decimal(65,30), t time(3), e enum('low','high'), u char(36), j json",
}
ROWS = [
    ("9", "-9.5", "09:00:00", "low", f"{UUID}1", '{"a": 1.0}', "9 days", "9.0.0.1"),
    ("10", HUGE, "10:00:00.5", "high", f"{UUID}2", '{"a": 1}', "1 mon", "10.0.0.1"),
    ("100", "-10", "23:00:00", "high", f"{UUID}3", '{"a": "1.0"}', "720:00:00", "::1"),
    ("-0.33333333333333333333", "2", "00:00:01", "low", f"{UUID}4", '{"a": "1"}', "-1 days +01:00:00", "10.0.0.1"),
]
PUSHED, LOCAL, SPARK = {}, {"pushdown": False, "engine": "duckdb"}, {"pushdown": False, "engine": "spark"}

# Each query means the same in the databases' own SQL, whose answer is the oracle.
QUERIES = [
    "select max(n) x from t",
    "select min(n) x from t",
    "select sum(n) x from t",
    "select id x from t where n > 50",
    "select id x from t where n = 10 or n in (9, 7.5) or n between 99 and 101",
    "select id x from t where big > 0",
    "select id x from t where n > big",
    "select id x from t where n < 9.000000000000000000000000001",
    "select n + 1 x from t where id = 1",
    "select round(n, 2) x from t",
    "select coalesce(n, 0) x from t where id < 3",
    "select id x from t order by n desc limit 2",
    "select id x from t order by big limit 2",
    "select id x from t where big = (select max(big) from t)",
    "select a.id x from t a join t b on a.n = b.id + 8",
    "select id * 10 + rank() over (order by n) x from t",
    "select count(*) x from (select n from t union select id + 8 from t) s",
    "select count(*) x from (select n from t except select id + 8 from t) s",
    "select id x from t where t > '9:30'",
    "select id x from t where t = '10:00:00.50'",
    "select id x from t where t = (select max(t) from t)",
    "select id x from (select id, coalesce(t, '00:00:00') c from t) s order by c desc limit 1",
    "select id x from t where e = 'high'",
    "select count(*) x from t group by e",
    "select count(*) x from t group by j",
    "select count(*) x from (select distinct j from t) s",
]
OF_POSTGRES = [
    f"select id x from t where u = '{UUID.upper()}2'",
    "select id x from t order by i, id limit 2",
    "select id x from t where i > '10 days'",
    "select id x from t where i = interval '30 days'",
    "select count(distinct i) x from t",
    "select id x from t where a = '0:0::1'",
    """select id x from t where j = '{ "a":1 }'""",
]


@pytest.fixture(scope="module", params=["postgres", "mysql"])
def tables(request, module_scratch, tmp_path_factory):
    database, declared = module_scratch(request.param), DECLARATIONS[request.param]
    width = 8 if database.kind == "postgres" else 6
    rows = ", ".join(str((id, *row[:width])) for id, row in enumerate(ROWS, 1))
    if database.kind == "postgres":
        database.execute("CREATE TYPE level AS ENUM ('low', 'high')")
    database.execute(f"CREATE TABLE t (id int, {declared}); INSERT INTO t VALUES {rows}")
    if database.kind == "mysql":
        database.execute("UPDATE t SET t = '100:00:00' WHERE id = 3; UPDATE t SET t = '-20:00:00' WHERE id = 4")
    project = Project(tmp_path_factory.mktemp("workspace")).connect(db=database)
    workspace = project.open()

    def run(*queries, **call):
        """Gives each query's values. All run in one flow."""
        database.execute("DROP TABLE IF EXISTS result; CREATE TABLE result (q int, x decimal(65,30))")
        whole = " union all ".join(f"select {at} q, string(x) x from ({each}) s" for at, each in enumerate(queries))
        operators = {
            "t": {"type": "source", "connection": "db", "entity": "t"},
            "q": {"type": "sql", "inputs": ["t"], "query": whole},
            "out": {"type": "target", "input": "q", "connection": "db", "entity": "result", "mode": "append"},
        }
        project.flow("f", operators)
        workspace.run("f", **call)
        found = database.rows("SELECT q, x FROM result")
        return {query: sorted(x for q, x in found if q == at) for at, query in enumerate(queries)}

    yield database, run
    project.close()


@pytest.mark.servers
@pytest.mark.parametrize("call", [PUSHED, LOCAL, pytest.param(SPARK, marks=pytest.mark.spark)], ids=str)
def test_they_go_by_their_own_meaning(tables, call):
    database, run = tables
    queries = QUERIES + OF_POSTGRES * (database.kind == "postgres")
    assert run(*queries, **call) == {query: sorted(Decimal(x) for (x,) in database.rows(query)) for query in queries}


@pytest.mark.servers
@pytest.mark.parametrize(
    "query",
    [
        "select id x from t order by e limit 1",
        "select length(max(e)) x from t",
        "select id x from t where e < 'low'",
        "select id x from t where e = 1",
        "select id x from t order by j limit 1",
        "select sum(t) x from t",
        "select id x from t where t = 'noon'",
        "select max(id) x from t group by id grouping sets ((id)) order by max(e) limit 1",
    ],
)
def test_a_use_that_could_only_go_by_the_text_is_refused_with_the_cast(tables, query):
    with pytest.raises(DefinitionError, match=r"write cast\([ejt] AS string\)"):
        tables[1](query)


@pytest.mark.servers
def test_a_cast_gives_the_text_or_the_number(tables):
    queries = ("select id x from t order by cast(e as string), id limit 1", "select cast(n as int) x from t")
    assert list(tables[1](*queries).values()) == [[2], [0, 9, 10, 100]]


@pytest.mark.servers
@pytest.mark.parametrize("call", [PUSHED, LOCAL], ids=str)
def test_a_number_that_does_not_fit_names_its_column(tables, call):
    with pytest.raises(RunError, match=r"column 'big' has a value that is no decimal\(38,18\)"):
        tables[1]("select sum(big) x from t", **call)


def test_unary_plus_makes_a_number_of_text(project, duckdb_file):
    duckdb_file.execute("CREATE TABLE t AS SELECT unnest(['9', '10']) AS s")
    operators = {
        "t": {"type": "source", "connection": "db", "entity": "t"},
        "q": {"type": "sql", "inputs": ["t"], "query": "select max(+s) x, 1 - +2 y from t"},
        "out": {"type": "target", "input": "q", "connection": "db", "entity": "o", "mode": "append", "create": True},
    }
    project.connect(db=duckdb_file).flow("f", operators).open().run("f")
    assert duckdb_file.rows("SELECT * FROM o") == [(10.0, -1)]


def test_mariadb_does_not_sort_a_computed_text_by_its_start(project, mariadb):
    mariadb.execute("CREATE TABLE t (id int, s varchar(3)); INSERT INTO t VALUES (1, 'b'), (2, 'a'), (3, 'c')")
    query = "select id from (select id, repeat('x', 70000) || s k from t) order by k limit 1"
    operators = {
        "t": {"type": "source", "connection": "db", "entity": "t"},
        "q": {"type": "sql", "inputs": ["t"], "query": query},
        "out": {"type": "target", "input": "q", "connection": "db", "entity": "o", "mode": "append", "create": True},
    }
    project.connect(db=mariadb).flow("f", operators).open().run("f")
    assert mariadb.rows("SELECT * FROM o") == [(2,)]
