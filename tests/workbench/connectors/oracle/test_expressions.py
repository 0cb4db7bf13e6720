"""Oracle's SQL, as its documentation has it. No server has run these."""

import pytest
from sqlglot import exp

from planner.expressions.nodes import Ref
from planner.sql.dialect import Refusal
from planner.sql.expressions.render import Renderer, to_sql
from tests.planner.expressions.engines import sql_for
from workbench.connectors.oracle.dialect import OracleDialect
from workbench.testing.conformance import CaseTable

ORACLE = OracleDialect((19,)).hoping()
CLOCK = 'SYS_EXTRACT_UTC(CAST("ts" AS TIMESTAMP(6) WITH TIME ZONE))'  # The column may be a DATE.
COLUMNS = CaseTable.load().columns()


@pytest.mark.parametrize(
    ("text", "sql"),
    [
        ("s <> ''", 'LENGTH("s") <> 0'),
        ("s = 'O''Brien' AND i IS NOT NULL", """"s" = 'O''Brien' AND "i" IS NOT NULL"""),
        ("i <=> j", 'DECODE("i", "j", 1, 0) = 1'),
        ("dt >= '2024-01-01'", """"dt" >= TO_DATE('2024-01-01', 'YYYY-MM-DD')"""),
        ("ts < '2024-01-01'", """"ts" < TO_TIMESTAMP('2024-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.FF6')"""),
        (r"s LIKE 'a\\_%'", """"s" LIKE 'a!_%' ESCAPE '!'"""),
        ("true", "1 = 1"),
    ],
)
def test_conditions(text, sql):
    assert sql_for(text, ORACLE, COLUMNS, "condition") == sql


@pytest.mark.parametrize(
    ("text", "sql"),
    [
        ("sum(d * (1 - e))", 'CAST(SUM("d" * (1 - "e")) AS NUMBER(33, 6))'),
        ("greatest(7, i)", 'GREATEST(7, COALESCE("i", 7))'),
        (
            "count(*) FILTER (WHERE i > 0)",
            """COUNT(CASE WHEN "i" > 0 THEN 'x' ELSE CAST(NULL AS VARCHAR2(4000)) END)""",
        ),
        ("DECODE(j, 2, d, 0)", 'CASE WHEN DECODE("j", 2, 1, 0) = 1 THEN "d" ELSE 0.00 END'),
        ("cast(d AS bigint)", 'CAST(TRUNC("d") AS NUMBER(19))'),
        ("cast(ts AS date)", 'TRUNC("ts")'),
        ("year(dt) * 100 + month(dt)", 'EXTRACT(YEAR FROM "dt") * 100 + EXTRACT(MONTH FROM "dt")'),
        ("date_format(ts, 'yyyy-MM-dd HH:mm')", f"TO_CHAR({CLOCK}, 'YYYY-MM-DD HH24:MI')"),
        ("hour(ts)", f"FLOOR(EXTRACT(HOUR FROM {CLOCK}))"),
        ("rank() OVER (ORDER BY i, j DESC)", 'RANK() OVER (ORDER BY "i" NULLS FIRST, "j" DESC NULLS LAST)'),
        ("last(i, true) OVER (ORDER BY j NULLS LAST)", 'LAST_VALUE("i") IGNORE NULLS OVER (ORDER BY "j")'),
    ],
)
def test_values(text, sql):
    assert sql_for(text, ORACLE, COLUMNS) == sql


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("coalesce(s, '')", "empty string"),
        ("i > 0", "no boolean values"),
        ("if(b, 1, 0)", "no boolean values"),
        ("s || u", "no form"),
        ("substr(s, 2)", "no form"),
        ("i * j", "would not raise"),
        ("add_months(dt, 1)", "last day of a month"),
        ("cast(n AS int)", "language"),
    ],
)
def test_refusals(text, reason):
    with pytest.raises(Refusal, match=reason):
        sql_for(text, ORACLE, COLUMNS)


def test_no_list_has_more_than_a_thousand_items():
    renderer = Renderer(ORACLE, lambda column: exp.column(column.name))
    assert to_sql(renderer.among(Ref(COLUMNS["i"]), range(2001)), ORACLE).count('"i" IN (') == 3
    assert sql_for(f"i IN ({', '.join(map(str, range(1001)))})", ORACLE, COLUMNS, "condition").count('"i" IN (') == 2
