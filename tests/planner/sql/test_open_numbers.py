"""A PostgreSQL `numeric` whose late value has more places than its first rows: exact or an error, never rounded."""

import pytest

from tests.support.workspace import Project
from workbench.base.errors import RunError

LONG = "0.1234567890123456789012345"
pytestmark = pytest.mark.servers


@pytest.fixture(scope="module")
def run(module_scratch, tmp_path_factory):
    database = module_scratch("postgres")
    database.execute(f"""
        CREATE TABLE t AS SELECT id, id::numeric AS x, ARRAY[id::numeric] AS xs FROM generate_series(1, 10000) id
        UNION ALL SELECT 0, {LONG}, ARRAY[{LONG}]""")
    project = Project(tmp_path_factory.mktemp("workspace")).connect(db=database)
    workspace = project.open()

    def run(query, into="numeric", **source):
        database.execute(f"DROP TABLE IF EXISTS result; CREATE TABLE result (x {into})")
        operators = {
            "t": {"type": "source", "connection": "db", "entity": "t", **source},
            "q": {"type": "sql", "inputs": ["t"], "query": query},
            "out": {"type": "target", "input": "q", "connection": "db", "entity": "result", "mode": "append"},
        }
        project.flow("f", operators)
        assert workspace.run("f").rows_moved == 0
        return [value for (value,) in database.rows("SELECT x::text FROM result")]

    yield run
    project.close()


@pytest.mark.parametrize(
    ("query", "into"),
    [
        ("select x from t", "numeric(38,18)"),
        ("select x from t", "text"),
        ("select xs x from t", "numeric(38,18)[]"),
        ("select coalesce(x, 0) x from (select x from t order by id limit 1)", "numeric"),
        ("select sum(x) x from t", "numeric"),
        ("select max(x) over (partition by id) x from t", "numeric"),
        ("select x from t union all select cast(1 as decimal(38,18))", "numeric(38,18)"),
        ("select x + 1 x from (select x from t union all select x from t)", "numeric"),
    ],
)
def test_what_would_round_it_fails(run, query, into):
    with pytest.raises(RunError, match=r"over 18 decimal places.*column .?x"):
        run(query, into)


def test_it_is_compared_and_copied_as_it_is(run):
    assert run("select x from t where x < 0.5") == [LONG]
    assert run("select x from t where x = 0.123456789012345679") == []


def test_it_can_be_rounded_on_purpose_or_declared(run):
    assert run("select round(x, 2) x from t where id = 0") == ["0.12"]
    assert run("select x from t where id = 0", "numeric(38,25)", schema={"x": "decimal(38,25)"}) == [LONG]
    assert run("select x from t where id = 0", "text", schema={"x": "string"}) == [LONG]
