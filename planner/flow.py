"""This module parses a flow. Parsing never fails: what is wrong becomes diagnostics, and the rest stays usable."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from planner.definition import Definition, OneOrMore, salvaged, validated
from planner.diagnostics import Diagnostic, FieldPath, suggest
from planner.graphs import reachable
from planner.operators import OPERATORS
from planner.operators.base import Operator, texts_in
from planner.parameters import Parameter
from planner.settings import EngineSettings
from planner.templates import FLOW_SYNTAX


class FlowFile(Definition):
    description: str | None = None
    """What the flow is for."""
    tags: OneOrMore[str] = ()
    """Words by which `workbench build` selects flows."""
    parameters: dict[str, Any] = {}
    """Values that a run may set, by name."""
    operators: dict[str, Any] = {}
    """The operators, by name and in any order."""
    engine: EngineSettings | None = None
    """Overrides the workspace's engine settings."""
    layout: Any = None
    """Positions on the canvas."""


class UncheckedOperator(Operator):
    """An operator whose fields are wrong, or cannot be checked until its parameters have values."""

    data: dict[str, Any] = {}

    @property
    def links(self) -> list[tuple[FieldPath, str]]:
        if self.type in OPERATORS:
            return OPERATORS[self.type].links_in(self.data)
        return list(dict.fromkeys(link for model in OPERATORS.values() for link in model.links_in(self.data)))


@dataclass(frozen=True, eq=False)
class Flow:
    name: str
    operators: Mapping[str, Operator]
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    engine: EngineSettings | None = None  # Its `model_fields_set` tells which settings the flow gave.
    description: str | None = None
    diagnostics: tuple[Diagnostic, ...] = ()
    templates: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # These operators have a ${name}.
    broken_parameters: frozenset[str] = frozenset()
    tags: tuple[str, ...] = ()

    def upstream(self, name: str) -> list[str]:
        """Returns the operators that this one reads directly."""
        names = (link.partition(".")[0] for _, link in self.operators[name].links)
        return [name for name in dict.fromkeys(names) if name in self.operators]

    def readers(self, link: str) -> list[str]:
        """Returns the operators that read this NAME or NAME.PORT, once for each time that they do."""
        return self._readers.get(link, [])

    def downstream(self, name: str) -> list[str]:
        """Returns every operator that this one's rows reach."""
        return reachable(self._followers.get(name, ()), lambda reader: self._followers.get(reader, ()))

    @cached_property
    def _readers(self) -> dict[str, list[str]]:
        readers: dict[str, list[str]] = {}
        for name, operator in self.operators.items():
            for _, link in operator.links:
                readers.setdefault(link, []).append(name)
        return readers

    @cached_property
    def _followers(self) -> dict[str, list[str]]:
        followers: dict[str, list[str]] = {}
        for link, readers in self._readers.items():
            followers.setdefault(link.partition(".")[0], []).extend(readers)
        return followers


def parse_flow(name: str, data: Any) -> Flow:
    diagnostics: list[Diagnostic] = []
    file = _parse_file(data or {}, diagnostics)
    parameters = {}
    for key, entry in file.parameters.items():
        if not key.isidentifier():
            diagnostics.append(Diagnostic(f"'{key}' cannot name a parameter", _NAME_FIX, field=("parameters", key)))
        elif parameter := validated(Parameter, entry, diagnostics, "parameters", key):
            parameters[key] = parameter
    operators, templates, spellings = {}, {}, dict[str, str]()
    for key, entry in file.operators.items():
        operators[key], problems = parse_operator(key, entry)
        if isinstance(entry, Mapping) and (
            open := {path for path, text in texts_in(entry) if FLOW_SYNTAX.is_template(text)}
        ):
            templates[key] = entry
            problems = [problem for problem in problems if not _waits_for_values(problem, open)]
        if not re.fullmatch(r"[^.`\s]([^.`]*[^.`\s])?", key):
            problems.append(Diagnostic(f"'{key}' cannot name an operator", _NAME_FIX, key))
        elif (first := spellings.setdefault(key.casefold(), key)) != key:
            problems.append(Diagnostic(f"'{first}' and '{key}' differ only in case", "Rename one of them.", key))
        diagnostics += problems
    broken = frozenset(file.parameters.keys() - parameters.keys())
    found = tuple(diagnostics)
    return Flow(name, operators, parameters, file.engine, file.description, found, templates, broken, file.tags)


def parse_operator(name: str, data: Any) -> tuple[Operator, list[Diagnostic]]:
    if not isinstance(data, Mapping):
        return UncheckedOperator(type=""), [
            Diagnostic("an operator is a mapping", "Start with `type: source`, for one.", name)
        ]
    data = {key: value for key, value in data.items() if value is not None}  # A key may have nothing after it.
    kind, problems = str(data.get("type") or ""), list[Diagnostic]()
    if kind not in OPERATORS:
        message = f"unknown operator type '{kind}'" if kind else "'type' is missing"
        problems.append(Diagnostic(message, suggest(kind, OPERATORS, "types"), field=("type",)))
    elif operator := validated(OPERATORS[kind], data, problems):
        return operator, []
    draft = UncheckedOperator(type=kind, data={str(key): value for key, value in data.items()})
    return draft, [replace(problem, operator=name) for problem in problems]


_NAME_FIX = "Use letters, digits and underscores."


def _waits_for_values(problem: Diagnostic, open: set[FieldPath]) -> bool:
    about_a_key = problem.message.startswith(("unknown ", "expected ")) and problem.field not in open
    return not about_a_key and any(path[: len(problem.field)] == problem.field for path in open)


def _parse_file(data: Any, diagnostics: list[Diagnostic]) -> FlowFile:
    if not isinstance(data, Mapping):
        diagnostics.append(Diagnostic("a flow is a mapping", "Start with `operators:`."))
        return FlowFile()
    return salvaged(FlowFile, data, diagnostics)
