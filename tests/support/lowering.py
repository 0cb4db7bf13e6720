"""Lowers flows over tables that are described rather than stored."""

from planner.dialects.duckdb import DUCKDB
from planner.facts import EntitiesOf, Entity, Facts, System, SystemOf, Table, TableColumn, TableOf
from planner.flow import parse_flow
from planner.lowering import Bindings, lower
from planner.types import parse_type

TABLES = {
    "orders": {"id": "int", "customer_id": "int", "amount": "decimal(9,2)", "day": "date", "note": "string"},
    "customers": {"id": "int", "name": "string", "region_id": "int"},
    "regions": {"id": "int", "name": "string"},
}


def source(entity, **fields):
    return {"type": "source", "connection": "db", "entity": entity, **fields}


def facts_of(tables):
    answers = {SystemOf("db"): System("database", "db", DUCKDB), EntitiesOf("db"): tuple(tables)}
    for name, columns in tables.items():
        described = tuple(TableColumn(column, parse_type(type)) for column, type in columns.items())
        answers[TableOf(Entity("db", name))] = Table((name,), described)
    return Facts(answers)


def lowered(operators, tables=TABLES, given=None, only=None, answers=None, **rest):
    """Each table is also a source of its name."""
    flow = parse_flow("test", {"operators": {name: source(name) for name in tables} | operators, **rest})
    facts = facts_of(tables)
    facts.answers |= answers or {}
    return lower(flow, facts, Bindings(given or {}), only)


def shape(operators, at=None, **options):
    """The names and types of the last operator's columns, in a flow that must be right."""
    result = lowered(operators, **options)
    assert [str(found) for found in result.diagnostics if found.severity == "error"] == []
    return {column.name: str(column.type) for column in result.outputs[at or [*operators][-1]].scope.columns}


def names(operators, **options):
    return list(shape(operators, **options))


def problems(operators, **options):
    return [str(found) for found in lowered(operators, **options).diagnostics]


def problem(operators, **options):
    (only,) = problems(operators, **options)
    return only
