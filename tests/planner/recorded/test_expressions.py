"""The SQL of each conformance case and of each function's example stays as it was recorded."""

import json
from functools import cache
from pathlib import Path

import pytest
from sqlglot import exp

from planner.columns.column import Column
from planner.functions import FUNCTIONS
from planner.sql.expressions.render import Renderer, to_sql
from planner.types import BOOLEAN, parse_type
from tests.planner.expressions.engines import resolved
from tests.support.dialects import ENGINES
from tests.support.recording import assert_recorded, outcome
from workbench.project.support_matrix import EXAMPLE_COLUMNS, example
from workbench.testing.conformance import CASES_FOLDER, CaseTable

COLUMNS = {
    "case": CaseTable.load().columns(),
    "example": {name: Column(name, parse_type(type)) for name, type in EXAMPLE_COLUMNS.items()},
}
CASES = [json.loads(line)["expr"] for line in (CASES_FOLDER / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
TEXTS = {"case": CASES, "example": sorted(set(map(example, FUNCTIONS.values())))}


@cache
def expression(kind, text):
    return resolved(text, COLUMNS[kind])


def sql_of(kind, text, engine):
    """A condition may have another form in WHERE, which is then recorded too."""
    expr, renderer = expression(kind, text), Renderer(engine, lambda column: exp.column(column.name))
    value = outcome(lambda: to_sql(renderer.value(expr), engine))
    condition = outcome(lambda: to_sql(renderer.condition(expr), engine)) if expr.type == BOOLEAN else value
    return value if condition == value else f"{value}\nWHERE {condition}"


@pytest.mark.parametrize("name", ENGINES)
def test_expressions_have_their_recorded_sql(name):
    entries = [
        (f"{kind}: {text}", outcome(sql_of, kind, text, ENGINES[name])) for kind in TEXTS for text in TEXTS[kind]
    ]
    assert_recorded(Path(__file__).parent / "expressions" / f"{name}.sql", entries)
