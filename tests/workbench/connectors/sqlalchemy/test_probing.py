"""A server proves each form before it is pushed. Spark is the oracle, over rows that the probes never saw."""

from random import Random

import pytest

from planner.probing.candidates import CANDIDATES
from planner.probing.candidates.templates import typed
from planner.sql.dialect import Refusal
from tests.planner.expressions import generating
from tests.planner.expressions.test_generated import ROUNDS, SEED, Scalars, awkward_data
from workbench.connectors.sqlalchemy.session import SqlAlchemySession
from workbench.plugin.probing import verdicts
from workbench.testing.conformance import TABLE, ExpressionHarness, resolve_over

ON_SQLITE = pytest.mark.parametrize("database", ["sqlalchemy+sqlite"], indirect=True)


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def sent(monkeypatch):
    statements, send = [], SqlAlchemySession._send
    monkeypatch.setattr(
        SqlAlchemySession, "_send", lambda *args, **rest: statements.append(args[1]) or send(*args, **rest)
    )
    return statements


def pushed(table, text):
    return table.sql(table.renderer.value(resolve_over(text, table.columns)))


@ON_SQLITE
@pytest.mark.parametrize(
    ("function", "form", "text", "reason"),
    [
        ("length", "LENGTH(CAST(:text AS BLOB))", "length(s)", "gives 5 where Spark gives 4"),
        ("abs", typed("ABS(:value)"), "abs(i)", "of -2147483648 does not raise"),
        ("<", ":a <= :b", "i < j", "where Spark gives False"),
        ("instr", "NO_SUCH_FUNCTION(:text, :part)", "instr(s, u)", "no such function"),
    ],
)
def test_a_wrong_form_is_caught_by_its_probe(database, monkeypatch, function, form, text, reason):
    monkeypatch.setitem(CANDIDATES, function, [form])
    with ExpressionHarness(database, TABLE) as table, pytest.raises(Refusal, match=reason):
        pushed(table, text)


@ON_SQLITE
def test_the_first_candidate_that_agrees_is_taken(database, monkeypatch):
    monkeypatch.setitem(CANDIDATES, "length", ["LENGTH(CAST(:text AS BLOB))", "LENGTH(:text)"])
    with ExpressionHarness(database, TABLE) as table:
        assert pushed(table, "length(s)") == 'CAST(LENGTH("s") AS INTEGER)'


@ON_SQLITE
def test_probes_only_read_and_are_cached_until_they_expire(database, sent, monkeypatch):
    database.create("t", {"id": "int", "s": "string"})

    def queries():
        sent.clear()
        with ExpressionHarness(database) as table:
            pushed(table, "length(s)")
        assert all(statement.startswith(("SELECT", "WITH")) for statement in sent)
        return sum("LENGTH" in statement for statement in sent)

    assert (queries(), queries()) == (1, 0)
    monkeypatch.setattr(verdicts, "KEEP_SECONDS", 0)
    assert queries() == 1


@ON_SQLITE
def test_a_column_with_a_collation_of_its_own_is_compared_exactly(database, project):
    database.execute(
        "CREATE TABLE t (loose text COLLATE NOCASE, plain text); INSERT INTO t VALUES ('a', 'a'), ('A', 'A')"
    )
    workspace = project.connect(db=database).open()
    for column in ("loose", "plain"):
        result = workspace.query(f"select {column} as c from db.t where {column} = 'a'")
        assert (result.table.to_pylist(), result.rows_moved) == ([{"c": "a"}], 1)
        assert len(workspace.query(f"select distinct {column} from db.t").table) == 2


@ON_SQLITE
@pytest.mark.slow
@pytest.mark.extended
def test_the_command_prints_the_matrix(database, project):
    project.connect(db=database)
    forms = {each["signature"]: each for each in project.cli("probe", "db", "--json").json["forms"]}
    assert forms["left join"]["pushed"]
    assert forms["<(int, int)"]["pushed"]
    assert "where Spark gives" in forms["upper(string)"]["reason"]


@pytest.mark.extended
@pytest.mark.timeout(3000)
@pytest.mark.parametrize("kind", ["clickhouse", "trino", "sqlalchemy+postgres", "sqlalchemy+mysql"])
def test_random_expressions_agree_or_are_refused(scalars, scratch, kind):
    faults = scalars.faults_on(scratch(kind), least_share=0.25)
    assert not faults, "\n".join(f"{text}: {found}" for text, found in faults.items())


@pytest.fixture(scope="module")
def scalars(spark):
    random = Random(SEED)
    return Scalars(spark, awkward_data(), generating.scalars(random, ROUNDS, 0) + generating.scalars(random, ROUNDS, 1))
