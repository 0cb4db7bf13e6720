"""Lowers flows over tables that are only described, in any engine."""

from datetime import UTC, datetime

from planner.columns.column import Column
from planner.facts import Entity, Facts, Missing, RowsOf, System, SystemOf, Table, TableOf
from planner.flow import parse_flow
from planner.lowering import Bindings, lower
from planner.types import parse_type
from planner.writes.ownership import CommentOf, made_by
from tests.support.dialects import created

NOW = datetime(2024, 5, 17, 23, 30, 15, 250000, tzinfo=UTC)


def table(engine, name, columns, key=(), **fields):
    """Returns the table that a flow would create for these Spark types. A stored column may stand for a type."""
    stored = (
        created(engine, Column(own, parse_type(type)), own in key) if isinstance(type, str) else type
        for own, type in columns.items()
    )
    return Table((name,), tuple(stored), primary_key=key, **fields)


def facts_of(**connections):
    """Each connection is an engine and its tables."""
    facts = Facts()
    for connection, (engine, tables) in connections.items():
        facts.answers[SystemOf(connection)] = System("database", connection, engine)
        facts.answers |= {TableOf(Entity(connection, each.path[-1])): each for each in tables}
    return facts


def answered(facts, work):
    """Other tables do not exist, no database has an estimate, and the flow made the tables that it writes."""
    while True:
        try:
            return work()
        except Missing as missing:
            if not all(isinstance(question, TableOf | RowsOf | CommentOf) for question in missing.questions):
                raise
            for question in missing.questions:
                facts.answers[question] = made_by("test") if isinstance(question, CommentOf) else None


def lowered(operators, facts):
    """Each described table is also a source of its name."""
    entities = (each.entity for each, found in facts.answers.items() if isinstance(each, TableOf) and found)
    sources = {each.name: {"type": "source", "connection": each.connection, "entity": each.name} for each in entities}
    flow = parse_flow("test", {"operators": sources | operators})

    def whole():
        result = lower(flow, facts, Bindings({}, now=NOW))
        facts.require(*result.needs)
        return result

    return answered(facts, whole)


def errors(result):
    return "\n".join(f"PROBLEM {found}" for found in result.diagnostics if found.severity == "error")
