"""No Oracle server is at hand, so whole plans are checked as text."""

from planner.columns.column import NativeType
from planner.facts import Facts, System, SystemOf, Table, TableColumn
from planner.flow import parse_flow
from planner.lowering import Bindings, lower
from planner.planning import plan
from planner.relations import Result, select
from planner.settings import EngineSettings
from planner.sql.expressions.render import to_sql
from planner.types import BIGINT, STRING
from workbench.connectors.oracle.dialect import OracleDialect

ORACLE = OracleDialect((19, 0), frozenset({"utf8"})).hoping()
COLUMNS = (
    TableColumn("ID", BIGINT, False, NativeType("oracle", "number", "NUMBER(18)", precision=18, scale=0)),
    TableColumn("NAME", STRING, True, NativeType("oracle", "varchar2", "VARCHAR2(20)", length=20)),
)


def stages(**operators):
    sources = {name: {"type": "source", "connection": "ora", "entity": name} for name in "ab"}
    flow, facts = parse_flow("flow", {"operators": sources | operators}), Facts()
    facts.answers[SystemOf("ora")] = System("database", "ora", ORACLE)
    while (lowered := lower(flow, facts, Bindings(), "last")).needs:
        for question in lowered.needs:
            facts.answers[question] = Table(("APP", question.entity.name.upper()), COLUMNS, rows=10)
    output = lowered.outputs["last"]
    planned = plan([Result(select(output.relation, output.scope.columns))], facts, EngineSettings(), has_java=True)
    return [(stage.place.dialect.name, to_sql(stage.query, stage.place.dialect)) for stage in planned.stages]


def test_a_top_n_fetches_first_rows():
    assert stages(last={"type": "sort", "input": "a", "by": ["id desc"], "limit": "3"}) == [
        ("oracle", 'SELECT "a"."ID", "a"."NAME" FROM "APP"."A" "a" ORDER BY "a"."ID" DESC FETCH FIRST 3 ROWS ONLY')
    ]


def test_a_join_and_a_grouping_have_no_as_before_a_table_alias():
    joined = {"type": "join", "left": "a", "right": "b", "how": "left", "condition": "a.id = b.id"}
    counted = {"type": "aggregate", "input": "joined", "group_by": ["id"], "aggregates": {"n": "count(*)"}}
    tables = '"APP"."A" "a" LEFT JOIN "APP"."B" "b" ON "a"."ID" = "b"."ID"'
    assert stages(joined=joined, last=counted) == [
        ("oracle", f'SELECT "a"."ID", COUNT(*) AS "n" FROM {tables} GROUP BY "a"."ID"')
    ]


def test_minus_does_without_except_which_came_in_21():
    [(engine, sql)] = stages(last={"type": "minus", "inputs": ["a", "b"]})
    assert engine == "oracle"
    assert "UNION ALL" in sql
    assert "EXCEPT" not in sql


def test_an_anti_join_is_not_exists():
    last = {"type": "join", "left": "a", "right": "b", "how": "anti", "condition": "a.id = b.id"}
    unmatched = 'NOT EXISTS(SELECT 1 FROM "APP"."B" "b" WHERE "a"."ID" = "b"."ID")'
    assert stages(last=last) == [("oracle", f'SELECT "a"."ID", "a"."NAME" FROM "APP"."A" "a" WHERE {unmatched}')]
