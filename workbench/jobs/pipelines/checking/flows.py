"""This module checks a flow without its tables, which an earlier step may yet create."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from planner.definition import Definition, holds
from planner.diagnostics import Diagnostic, Problem, suggest
from planner.operators.base import texts_in
from planner.templates import FLOW_SYNTAX

if TYPE_CHECKING:
    from workbench.jobs.pipelines.callees import Callee

_KEYS = {"by", "order_by", "group_by"}  # These fields may hold patterns and directions besides expressions.


def flow_errors(callee: Callee) -> list[Diagnostic]:
    from planner.facts import Facts
    from planner.flow import Flow
    from planner.lowering import Bindings, lower

    flow, settings = callee.definition, callee.workspace.settings
    assert isinstance(flow, Flow)
    problems = list(flow.diagnostics)
    if not flow.templates:
        lowered = lower(flow, Facts(), Bindings(functions=settings.functions))
        problems += (problem for problem in lowered.diagnostics if problem not in lowered.unbound)
    for name, operator in flow.operators.items():
        connection = getattr(operator, "connection", None)
        if connection and not FLOW_SYNTAX.is_template(connection) and connection not in settings.connections:
            fix = suggest(connection, settings.connections, "connections")
            problems.append(Diagnostic(f"there is no connection '{connection}'", fix, name, ("connection",)))
        if not any(problem.operator == name for problem in problems):
            problems += (replace(problem, operator=name) for problem in syntax_errors(operator))
    return [callee.document.locate(problem) for problem in problems if problem.severity == "error"]


def syntax_errors(definition: Definition) -> Iterator[Diagnostic]:
    from planner.expressions.parse import parse_expression

    for path, text in texts_in(definition.model_dump(by_alias=True, exclude_defaults=True, exclude=_KEYS)):
        if holds(type(definition), path) == "expression" and not FLOW_SYNTAX.is_template(text):
            try:
                parse_expression(text)
            except Problem as problem:
                yield problem.within(*path).diagnostic
