"""This module finds the problems of a pipeline and of all that it calls, without connecting to anything."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from planner.diagnostics import Diagnostic, Problem
from planner.parameters import Parameter, refuse_unknown
from planner.settings import EngineSettings
from planner.templates import SETTINGS_SYNTAX
from planner.types import STRING
from workbench.jobs.pipelines.callees import Callee, Callees, read_pipeline
from workbench.jobs.pipelines.checking.checker import Checker
from workbench.jobs.pipelines.checking.flows import flow_errors
from workbench.jobs.pipelines.checking.links import link_problems
from workbench.jobs.pipelines.graph import StepGraph
from workbench.jobs.pipelines.model import ON_FAILURE, Pipeline, placed
from workbench.jobs.pipelines.steps.base import Outputs
from workbench.jobs.pipelines.values import Value
from workbench.project import Document, OpenProject

MAX_DEPTH = 32


def validate_pipeline(
    workspace: OpenProject,
    name: str,
    document: Document | None = None,
    parameters: Mapping[str, Any] | None = None,
    context: str | None = None,
) -> list[Diagnostic]:
    """Returns the problems of a pipeline, its `parameters` and its `context`. `document` replaces the saved file."""
    with closing(Callees(workspace)) as callees:
        callee = (
            Callee(workspace, name, document, read_pipeline(document)) if document else callees.get(workspace, name)
        ).accepting((*(parameters or {}), *workspace.context_parameters(context)))
        problems = Validation(callee, callees, partial(workspace.engine, context)).diagnostics()
    offered = {name: text for name, text in workspace.context_parameters(context).items() if name in callee.parameters}
    for key, value in (offered | dict(parameters or {})).items():
        try:
            refuse_unknown(key, callee.parameters)
            callee.parameters[key].literal(None if SETTINGS_SYNTAX.is_template(str(value)) else value)
        except Problem as problem:
            problems.append(callee.document.locate(problem.within("parameters", key).diagnostic))
    return problems


def refuse_recursion(callers: Sequence[Path], called: Path) -> None:
    if called in callers:
        chain = " -> ".join(path.stem for path in (*callers, called))
        raise Problem(f"a pipeline cannot call itself, and this is recursive: {chain}", "Use a `repeat` step.")
    if len(callers) >= MAX_DEPTH:
        raise Problem(f"pipelines may be nested at most {MAX_DEPTH} deep")


class Validation:
    def __init__(
        self, callee: Callee, callees: Callees, engine: Callable[[], EngineSettings], caller: Validation | None = None
    ) -> None:
        assert isinstance(callee.definition, Pipeline)
        self.pipeline = callee.definition
        self.workspace, self.engine = callee.workspace, engine
        self.problems: list[Diagnostic] = list(self.pipeline.diagnostics)
        self.outputs: dict[tuple[StepGraph, str], Outputs] = {}
        self.called: dict[Callee, Outputs] = caller.called if caller else {}  # Each has its outputs here.
        self._callee, self._callees = callee, callees
        self._callers: tuple[Path, ...] = (*(caller._callers if caller else ()), callee.document.path)

    def diagnostics(self) -> list[Diagnostic]:
        file = self.pipeline.file
        top = Checker(self, self.pipeline.graph, (), None, self._parameters()).checked("steps")
        Checker(self, self.pipeline.on_failure, (), None, top.parameters, top).checked(ON_FAILURE)
        self.called[self._callee] = {name: top.expression(text, "outputs", name) for name, text in file.outputs.items()}
        top.late(self.pipeline.late)
        for section, graph in (("steps", self.pipeline.graph), (ON_FAILURE, self.pipeline.on_failure)):
            self.problems += link_problems(graph, (section,), self.workspace.settings.contexts)
        return list(dict.fromkeys(self._callee.document.locate(placed(problem)) for problem in self.problems))

    def call(self, reference: str, kind: str, folder: str | None) -> Callee:
        callee = self._callees.get(self.workspace, reference, folder)
        if kind not in (found := callee.kind, "name"):
            raise Problem(f"'{reference}' is a {found}, not a {kind}", f"Write `type: {found}, {found}: {reference}`.")
        refuse_recursion(self._callers, callee.document.path)
        if callee not in self.called:
            self.called[callee] = {}
            if found == "pipeline":
                self.problems += Validation(callee, self._callees, self.engine, self).diagnostics()
            else:
                self.problems += flow_errors(callee)
        return callee

    def _parameters(self) -> dict[str, Value]:
        file, written = self.pipeline.file, self._callee.document.data
        values: dict[str, Value] = {}
        for section, declared in (("parameters", file.parameters), ("variables", file.variables)):
            for name in written[section] if isinstance(written.get(section), dict) else ():
                if name in values or not name.isidentifier():
                    fix = "Use letters, digits and underscores, and each name once."
                    self.problems.append(Diagnostic(f"'{name}' cannot be used here", fix, field=(section, name)))
                found = declared.get(name)
                values[name] = _stand_in(found) if found else Value.null(STRING)
        values = {name: _stand_in(parameter) for name, parameter in file.parameters.items()} | values
        for name, variable in file.variables.items():
            if variable.secret and variable.stored:
                message = "a secret variable cannot be stored"
                self.problems.append(Diagnostic(message, field=("variables", name, "stored")))
        return values


def _stand_in(parameter: Parameter) -> Value:
    """Returns a parameter's value for validation. Some functions need to see a text, but a secret one is not known."""
    if parameter.secret or parameter.data_type != STRING or SETTINGS_SYNTAX.is_template(parameter.default or ""):
        return Value.null(parameter.data_type, parameter.secret)
    return Value.of(parameter.default)
