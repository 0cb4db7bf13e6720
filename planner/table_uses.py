"""This module lists the tables and files that a flow reads and writes, as the flow spells them. It needs no facts."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import sqlglot
from sqlglot.errors import SqlglotError

from planner.facts import Facts
from planner.flow import Flow
from planner.graphs import reachable
from planner.lowering import Bindings, Lowering
from planner.operators.source import SourceOperator
from planner.operators.sql.references import stored_tables
from planner.operators.subflow import FlowOperator
from planner.operators.target import TargetOperator
from planner.sql.identifiers import spell_name, split_name

_PART = r'(?:"(?:[^"]|"")+"|`[^`]+`|[^\W\d][\w$]*)'
_AFTER_FROM = re.compile(rf"(?:\b(?:from|join|only|table)\b|,)[\s(]*(?=({_PART}(?:\.{_PART})*))", re.I)


@dataclass(frozen=True)
class TableUse:
    operator: str
    connection: str
    entity: str
    writes: bool = False
    replaces: bool = False  # The write leaves none of the rows that were there.
    is_guess: bool = False  # The name is from SQL that could not be parsed, so it may be no table.


def table_uses(
    flow: Flow,
    parameters: Mapping[str, Any],
    flow_named: Callable[[str], Flow | None],
    grammar_of: Callable[[str], str],
) -> list[TableUse]:
    """`grammar_of` gives sqlglot's name for a connection's SQL. An operator that is wrong or lacks a value has none."""

    def uses(flow: Flow, given: Mapping[str, Any], names: list[str], callers: tuple[str, ...]) -> Iterator[TableUse]:
        lowering = Lowering(flow, Facts(), Bindings(given)) if flow.templates else None
        for name in names:
            match lowering.filled_in(name) if lowering else flow.operators[name]:
                case SourceOperator(connection=connection, query=str(query)):
                    found, is_guess = _tables_in(query, grammar_of(connection))
                    yield from (TableUse(name, connection, entity, is_guess=is_guess) for entity in found)
                case SourceOperator(connection=connection, entity=str(entity)):
                    yield TableUse(name, connection, entity)
                case TargetOperator() as target if not callers:
                    yield TableUse(name, target.connection, target.entity, True, target.replaces_all)
                case FlowOperator() as used if used.flow not in callers and (inner := flow_named(used.flow)):
                    found_inside = uses(inner, used.with_, _needed(inner, used), (*callers, flow.name))
                    yield from (replace(use, operator=name) for use in found_inside)

    own = {name: value for name, value in parameters.items() if name in flow.parameters}
    return list(dict.fromkeys(uses(flow, own, list(flow.operators), ())))


def _needed(flow: Flow, user: FlowOperator) -> list[str]:
    """Returns the operators of a flow that another flow's operator takes rows from."""
    output = (user.output or "").partition(".")[0]
    starts = [output] if output in flow.operators else [name for name in flow.operators if not flow.downstream(name)]
    found = reachable(starts, lambda name: () if name in user.inputs else flow.upstream(name))
    return [name for name in found if name not in user.inputs]


@lru_cache(4096)
def _tables_in(query: str, grammar: str) -> tuple[tuple[str, ...], bool]:
    """Returns the tables of a database's own SQL, and whether they are only the words that stand where tables may."""
    with suppress(SqlglotError, RecursionError):
        trees = [tree for tree in sqlglot.parse(query, grammar) if tree]
        if trees and isinstance(trees[0], sqlglot.exp.Query | sqlglot.exp.Values):
            return tuple(spell_name(part.name for part in table.parts) for table in stored_tables(trees[0])), False
    return tuple(spell_name(split_name(name)) for name in _AFTER_FROM.findall(query)), True
