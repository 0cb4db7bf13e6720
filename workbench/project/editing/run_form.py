"""This module declares the form before a run, which asks for its parameters and, if wanted, its options."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from pydantic import ValidationError

from planner.definition import Definition
from planner.diagnostics import Diagnostic, Problem
from planner.parameters import Parameter
from workbench.project import OpenProject
from workbench.project.editing.models import problems_of, shape_of
from workbench.project.editing.requests import Data
from workbench.project.editing.shapes import Shape

_PREFIX = "--"  # This keeps an option apart from a parameter of the same name.


class RunOptions(Definition):
    engine: Literal["auto", "spark", "duckdb"] | None = None
    """Which engine takes the work that no database does."""
    pushdown: bool = True
    """With false, the databases are only read."""
    hold: bool = False
    """Stages the rows for review, and publishes nothing."""
    comment: str | None = None
    """A note for the history."""


class RunForm:
    def __init__(self, workspace: OpenProject, data: Data, with_options: bool) -> None:
        self._declared: dict[str, Parameter] = {}
        for name, entry in written.items() if isinstance(written := data.get("parameters"), dict) else ():
            with suppress(ValidationError):  # The run will report an invalid parameter.
                self._declared[name] = Parameter.model_validate(entry)
        offered = workspace.context_parameters()
        self._members = {name: _shape(each, offered.get(name, each.default)) for name, each in self._declared.items()}
        if with_options:
            self._members |= {_PREFIX + key: shape for key, shape in shape_of(RunOptions).members().items()}
        self.shape = Shape("record", members=lambda: self._members)

    def known(self, values: Mapping[str, str]) -> Data:
        return {name: text for name, text in values.items() if name in self._declared}

    def problems(self, given: Data) -> list[Diagnostic]:
        found = [
            replace(each, field=(f"{_PREFIX}{each.field[0]}",)) for each in problems_of(RunOptions, _options(given))
        ]
        for name, parameter in self._declared.items():
            try:
                if self._members[name].required and name not in given:
                    raise Problem("it needs a value")
                parameter.literal(given.get(name))
            except Problem as problem:
                found.append(problem.within(name).diagnostic)
        return found

    def split(self, given: Data) -> tuple[dict[str, str], dict[str, Any]]:
        """Splits the form's values into the parameters and the options."""
        return self.known(given), RunOptions.model_validate(_options(given)).model_dump(exclude_unset=True)


def _options(given: Data) -> Data:
    return {key.removeprefix(_PREFIX): text for key, text in given.items() if key.startswith(_PREFIX)}


def _shape(parameter: Parameter, default: str | None) -> Shape:
    return Shape(
        holds="secret" if parameter.secret else "connection" if parameter.type == "connection" else None,
        choices=("true", "false") if parameter.type == "boolean" else (),
        help=f"{parameter.type}. {parameter.description or ''}",
        required=default is None,
        default="" if parameter.secret else default or "",
    )
