"""A dialect that has declared nothing gets only a plain scan. All other work runs elsewhere, with a reason."""

import subprocess
import sys

import pytest

from planner.facts import Table, TableColumn
from planner.placement.partitions import partitioned
from planner.planning import plan
from planner.relations import Result
from planner.settings import EngineSettings
from planner.sql.capabilities import STANDARD
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.sql.meanings import Meaning
from planner.types import BOOLEAN, INT, STRING, Kind, parse_type
from tests.support.described import answered, errors, facts_of, lowered


class Bare(Dialect):
    name = sqlglot = "clickhouse"
    title = "ClickHouse"


class WithRelations(Bare):
    capabilities = STANDARD


COLUMNS = (TableColumn("n", INT), TableColumn("s", STRING), TableColumn("flag", BOOLEAN), TableColumn("other", BOOLEAN))
TABLES = [Table((name,), COLUMNS, rows=1000, size=10**6) for name in ("a", "b")]


def planned(query, dialect):
    facts = facts_of(db=(dialect, TABLES))
    result = lowered({"q": {"type": "sql", "inputs": ["a", "b"], "query": query}}, facts)
    assert not errors(result)
    return answered(facts, lambda: plan([Result(result.outputs["q"].relation)], facts, EngineSettings(), False))


def test_a_scan_of_some_columns_is_pushed():
    [stage] = planned("select s as label, n from a", Bare()).stages
    assert to_sql(stage.query, Bare()) == 'SELECT "a"."s" AS "label", "a"."n" FROM "a" AS "a"'
    assert partitioned(stage, stage.query, 1000) == [stage.query]


@pytest.mark.parametrize(
    "query",
    [
        "select length(s) k from a",
        "select n + 1 k from a",
        "select n, 'x' k from a",
        "select n, 1 k from a",
        "select n, true k from a",
        "select n from a where flag",
        "select n from a where s = 'café'",
        "select n from a where s is null",
        "select distinct n from a",
        "select count(*) k from a",
        "select n from a order by n",
        "select n from a limit 3",
        "select row_number() over (order by n) k from a",
        "select a.n, b.s from a cross join b",
        "select a.n, b.s from a join b on a.n = b.n",
        "select n from a union all select n from b",
        "select n from a except select n from b",
        "with c as (select n from a) select x.n from c x join c y on x.n < y.n",
    ],
)
def test_all_else_is_refused_with_a_reason(query):
    made = planned(query, Bare())
    assert made.stages[-1].place.connection is None
    for stage in (stage for stage in made.stages if stage.place.connection):
        assert {clause for clause, value in stage.query.args.items() if value} == {"expressions", "from_"}
        assert {each.unalias().key for each in stage.query.expressions} == {"column"}
    assert any("ClickHouse" in reason.reason and reason.is_held_back for reason in made.reasons)


@pytest.mark.parametrize("query", ["select distinct {} from a", "select {0} from a union select {0} from b"])
def test_a_dialect_with_relations_still_compares_no_text(query):
    assert planned(query.format("n"), WithRelations()).stages[-1].place.connection == "db"
    made = planned(query.format("s"), WithRelations())
    assert made.stages[-1].place.connection is None
    assert any("not known to compare text" in reason.reason for reason in made.reasons)


def test_a_dialect_with_relations_joins_no_conditions_without_a_form():
    assert planned("select n from a where flag", WithRelations()).stages[-1].place.connection == "db"
    assert planned("select n from a where flag or other", WithRelations()).stages[-1].place.connection is None


def test_no_type_is_exact_or_held_and_nothing_is_written():
    types = Bare().types
    for declaration in ("String", "Int32", "varchar(5)"):
        type, native = types.describe(declaration)
        assert (type, native.meaning, native.exact_text) == (STRING, Meaning.OPAQUE, False)
    assert not any(types.holds(parse_type(kind)) for kind in (Kind.INT, Kind.STRING, Kind.DATE))
    assert Bare().writes is None


def test_importing_the_planner_leaves_the_recursion_limit_alone():
    code = "import sys; old = sys.getrecursionlimit(); import planner.planning; assert sys.getrecursionlimit() == old"
    subprocess.run([sys.executable, "-c", code], check=True)
