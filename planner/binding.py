"""This module binds a flow's parameters for one lowering, and fills in the fields that use them."""

from collections.abc import Iterator, Mapping
from typing import Any

from planner.definition import holds
from planner.diagnostics import Diagnostic, FieldPath, Problem
from planner.expressions.nodes import Literal
from planner.facts import SystemOf
from planner.flow import Flow, parse_operator
from planner.operators import OPERATORS
from planner.operators.base import Operator
from planner.operators.context import Blocked, Context
from planner.operators.source import SourceOperator
from planner.parameters import bind_one, interpolate, refuse_unknown
from planner.templates import FLOW_SYNTAX


class BoundParameters(Mapping[str, Literal]):
    """The parameters' values. A wrong value is reported once, here, and blocks each operator that uses it."""

    def __init__(self, flow: Flow, given: Mapping[str, Any]) -> None:
        self._flow, self._broken = flow, set(flow.broken_parameters)
        self.literals: dict[str, Literal] = {}
        self.problems: list[Diagnostic] = []
        self.unbound: dict[str, Diagnostic] = {}
        self.used: set[str] = set()  # A preview needs values only for these parameters.
        for name in dict.fromkeys([*flow.parameters, *given]):
            try:
                if name not in self._broken:
                    refuse_unknown(name, flow.parameters)
                    self.literals[name] = bind_one(name, flow.parameters[name], given)
            except Problem as problem:
                if name in given:
                    self.problems.append(problem.diagnostic)
                    self._broken |= flow.parameters.keys() & {name}
                else:
                    # A typed null lets the expressions that use it be checked all the same.
                    self.unbound[name] = problem.diagnostic
                    self.literals[name] = flow.parameters[name].literal(None)

    def __getitem__(self, name: str) -> Literal:
        if name in self._broken:
            raise Blocked
        self.used.add(name)
        return self.literals[name]

    def __contains__(self, name: object) -> bool:
        return name in self.literals or name in self._broken

    def __iter__(self) -> Iterator[str]:
        return iter([*self.literals, *self._broken])

    def __len__(self) -> int:
        return len(self.literals) + len(self._broken)

    def fill_in(self, context: Context) -> Operator:
        """Returns the context's operator, with each ${name} replaced and its fields checked again."""
        operator = self._flow.operators[context.key]
        if context.key not in self._flow.templates:
            return operator

        def fill(data: Any, path: FieldPath) -> Any:
            if isinstance(data, Mapping):
                return {key: fill(value, (*path, key)) for key, value in data.items()}
            if isinstance(data, list | tuple):
                return [fill(value, (*path, at)) for at, value in enumerate(data)]
            if isinstance(data, str) and path != ("description",) and FLOW_SYNTAX.is_template(data):
                with context.attempt(*path):
                    return self._text(data, holds(OPERATORS[operator.type], path))
            return data

        template = self._flow.templates[context.key]
        data = fill(template, ())
        context.settle()
        filled, problems = parse_operator(context.key, data)
        context.diagnostics += problems
        if problems:
            raise Blocked
        if isinstance(filled, SourceOperator) and filled.entity:
            url = interpolate(template["entity"], self, is_url=True)
            with context.at("connection"):
                if url != filled.entity and context.facts[SystemOf(filled.connection)].kind == "rest":
                    return filled.model_copy(update={"entity": url})
        return filled

    def _text(self, text: str, what: str | None) -> str:
        references = FLOW_SYNTAX.placeholders(text)
        if references and what == "input":
            raise Problem("a parameter cannot choose an input", "Name the operator.")
        if references and what in ("expression", "sql"):
            first, declared = references[0], self._flow.parameters.get(references[0].name)
            is_text = declared is None or declared.type in ("condition", "string")
            if not (is_text and first.text == text.strip()):
                fix = f"Write :{first.name}, without quotes, which passes it as a typed value."
                span = (first.start, first.start + len(first.text))
                raise Problem(f"{first.text} cannot be part of SQL", fix, span=span)
        if waiting := {found.name for found in references} & self.unbound.keys():
            self.used |= waiting
            raise Blocked
        return interpolate(text, self)
