"""A step checks itself with a Checker, which sees the names that a run would, as values that have only a type."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from planner.diagnostics import Diagnostic, FieldPath, Problem, suggest
from planner.probing.dialect import ProbedDialect
from planner.types import BOOLEAN, STRING, VOID, DataType, Kind, parse_type
from workbench.base import secrets
from workbench.base.errors import WorkbenchError
from workbench.jobs.pipelines.checking.flows import syntax_errors
from workbench.jobs.pipelines.graph import StepGraph
from workbench.jobs.pipelines.late import Late
from workbench.jobs.pipelines.steps.base import InvalidStep, Outputs, Step
from workbench.jobs.pipelines.templates import exposure, lone_reference, references
from workbench.jobs.pipelines.values import RUN_VALUES, STEP_VALUES, Value, find_name, pick, scalar
from workbench.plugin.discovery import PLUGINS

if TYPE_CHECKING:
    from workbench.jobs.pipelines.callees import Callee
    from workbench.jobs.pipelines.checking.validation import Validation
    from workbench.plugin import Plugin


@dataclass(frozen=True)
class Checker:
    validation: Validation
    graph: StepGraph
    at: FieldPath  # This is the step's path from the top of the file.
    name: str | None  # This is None for a place at which every step of the graph has run.
    parameters: Mapping[str, Value]
    outer: Checker | None = None
    own: Outputs = field(default_factory=dict)  # A step's conditions may read its own SYS values.

    @property
    def root(self) -> Path:
        return self.validation.workspace.root

    def dotted(self, parts: Sequence[str]) -> Value:
        if parts[0].casefold() == "sys":
            known = RUN_VALUES | {name.removeprefix("SYS."): type for name, type in self.own.items()}
            return Value.null(pick(".".join(parts[1:]), known, "SYS has no value"))
        checker: Checker | None = self
        while checker and not (name := find_name(parts[0], checker.graph.steps)):
            checker = checker.outer
        if not checker or not name:
            raise Problem(f"there is no step '{parts[0]}'", suggest(parts[0], self.graph.steps, "steps"))
        if checker.name and not checker.graph.precedes(name, checker.name):
            raise Problem(f"'{name}' does not run before '{checker.name}'", f"Add it to `after` of '{checker.name}'.")
        graph, rest = checker.graph, list(parts[1:])
        while len(rest) > 1 and graph.steps[name].type == "group" and name in graph.inner:
            if not (inside := find_name(rest[0], graph.inner[name].steps)):
                break
            graph, name, rest = graph.inner[name], inside, rest[1:]
        if (outputs := self.validation.outputs.get((graph, name))) is None:
            return Value.null(VOID)  # That step's own problem has been reported.
        known = {**outputs, **{f"SYS.{key}": type for key, type in STEP_VALUES.items()}}
        return Value.null(scalar(pick(".".join(rest), known, f"'{name}' has no output")))

    def report(self, message: str, fix: str | None = None, *field: str | int, warning: bool = False) -> None:
        problem = Diagnostic(message, fix, field=(*self.at, *field), severity="warning" if warning else "error")
        self.validation.problems.append(problem)

    @contextmanager
    def error_context(self, *field: str | int) -> Iterator[None]:
        """Reports what the block raises as a problem of this field."""
        try:
            yield
        except Problem as problem:
            self.validation.problems.append(problem.within(*self.at, *field).diagnostic)
        except WorkbenchError as error:
            at = (*self.at, *field)
            self.validation.problems += (each if each.file else replace(each, field=at) for each in error.diagnostics)

    def one_of(self, step: Step, *keys: str) -> None:
        given = [key for key in keys if getattr(step, key) is not None]
        if len(given) != 1:
            self.report(f"a {step.type} step needs exactly one of: {', '.join(keys)}", None, *given[1:2])

    def expression(self, text: str, *field: str | int, type: DataType | None = None) -> DataType:
        """Checks an expression and returns its type, which must suit `type`."""
        from workbench.jobs.pipelines.expressions import compile_expression

        with self.error_context(*field):
            workspace = self.validation.workspace
            found = compile_expression(text, self, workspace, self.validation.engine, type).type
            require_fit(scalar(found), type or VOID)
            return found
        return VOID

    def condition(self, text: str | None, *field: str | int) -> None:
        if text is not None:
            self.expression(text, *field, type=BOOLEAN)

    def type_named(self, text: str, *field: str | int) -> DataType:
        with self.error_context(*field):
            return scalar(parse_type(text))
        return VOID

    def value(self, template: str | None, type: DataType, *field: str | int) -> None:
        """Checks that a text, once filled in, can be a value of this type."""
        with self.error_context(*field):
            if not references(template or ""):
                Value.of(template, type)
            elif (reference := lone_reference(template or "")) and reference.name:
                require_fit(reference.value(self).literal.type, type)

    def late(self, templates: Late) -> None:
        for path, text in templates.items():
            self._template(text, *path)

    def syntax(self, step: Step) -> None:
        """Checks only the syntax of a step's expressions over tables, whose columns are not known before the run."""
        self.validation.problems += (replace(each, field=(*self.at, *each.field)) for each in syntax_errors(step))

    def connection(self, name: str | None, *kinds: str, field: str = "connection") -> Plugin | None:
        """Checks a connection, and returns its plug-in if that is known before the run.

        `kinds` are `database`, `files`, `tables` or `rest`.
        """
        declared = self.validation.workspace.settings.connections
        if name is None or references(name):
            return None
        if name not in declared:
            message = f"there is no connection '{name}'" if name else "'connection' is missing"
            self.report(message, suggest(name, declared, "connections"), field)
            return None
        type = str(declared[name].get("type"))
        with self.error_context(field):
            if kinds and PLUGINS[type].kind(type) not in kinds:
                raise Problem(f"'{name}' is a {type} connection, and this needs a {' or '.join(kinds)} one")
            return PLUGINS[type]
        return None

    def sql(self, text: str, connection: str | None, *field: str | int, extra: Sequence[str] = ()) -> None:
        from planner.bound_sql import bind_sql

        plugin = self.connection(connection or "", "database")
        with self.error_context(*field):
            for reference in references(text):
                if reference.name is None or reference.name.partition(".")[0] in (*self.parameters, *self.graph.steps):
                    fix = f'Bind it: write :value in the SQL, and add `with: {{value: "{reference.text}"}}`.'
                    fix = f"Write :{reference.name}, without quotes." if reference.name in self.parameters else fix
                    raise Problem(f"{reference.text} is not filled in within SQL", fix)
            if plugin and plugin.dialect:
                dialect = plugin.dialect()
                unconnected = dialect.hoping() if isinstance(dialect, ProbedDialect) else dialect
                bind_sql(text, dict.fromkeys((*self.parameters, *extra), _ANY), unconnected)

    def arguments(self, templates: Sequence[str], *field: str | int) -> None:
        """Reports secrets among a program's arguments, which every user of the machine can read."""
        for reference in (found for template in templates for found in references(template)):
            declared = self.parameters.get(reference.name or "")
            if (declared and declared.secret) or (reference.name is None and secrets.names_secret(reference.text)):
                problem = exposure(reference).diagnostic
                self.report(problem.message, problem.fix, *field)

    def callee(self, reference: str, kind: str, folder: str | None, given: Mapping[str, str | None]) -> Callee | None:
        """Checks the call, and the flow or pipeline itself."""
        if references(reference):
            return None
        with self.error_context(kind):
            callee = self.validation.call(reference, kind, folder)
            self._check_call(callee, given)
            return callee
        return None

    def seeing(self, locals: Outputs, own: Outputs | None = None) -> Checker:
        parameters = {**self.parameters, **{name: Value.null(scalar(type)) for name, type in locals.items()}}
        return replace(self, parameters=parameters, own=own or self.own)

    def inside(self) -> Checker:
        """Checks the steps inside this one, and returns a checker that sees them all."""
        inner = self.graph.inner[self.name or ""]
        return Checker(self.validation, inner, self.at, None, self.parameters, self).checked("steps")

    def checked(self, section: str) -> Checker:
        for name in self.graph.order:
            replace(self, at=(*self.at, section, name), name=name)._check_step(self.graph.steps[name], name)
        return self

    def _check_step(self, step: Step, name: str) -> None:
        if isinstance(step, InvalidStep):
            return
        self.late(self.graph.late[name])
        for path, text, kind in step.texts():
            if references(text) and kind not in ("expression", "sql"):
                self.seeing(step.own_names)._template(text, *path)
        before = len(self.validation.problems)
        outputs = step.check(self)
        if outputs or len(self.validation.problems) == before:
            self.validation.outputs[self.graph, name] = outputs

    def _template(self, text: str, *field: str | int) -> None:
        for reference in references(text):
            with self.error_context(*field):
                if reference.name:
                    reference.value(self)

    def _check_call(self, callee: Callee, given: Mapping[str, str | None]) -> None:
        label, declared = callee.label, callee.parameters
        offered = {name for context in callee.workspace.settings.contexts.values() for name in context.parameters}
        for name in given.keys() - declared.keys():
            self.report(f"'{label}' has no parameter '{name}'", suggest(name, declared, "parameters"), "with", name)
        for name, parameter in declared.items():
            if name in given:
                self.value(given[name], parameter.data_type, "with", name)
            elif name in self.parameters:
                self.value(f"${{{name}}}", parameter.data_type, "with", name)
            elif parameter.default is None and name not in offered:
                self.report(f"'{label}' needs a value for its parameter '{name}'", "Give it under `with`.", "with")


_ANY = Value.of("any").literal


def require_fit(found: DataType, wanted: DataType) -> None:
    """Raises Problem if a type cannot suit another. Text may hold anything, so it is checked during the run."""
    alike = (found.is_numeric and wanted.is_numeric) or (found.is_temporal and wanted.is_temporal)
    if not (alike or found == wanted or STRING in (found, wanted) or Kind.VOID in (found.kind, wanted.kind)):
        raise Problem(f"this is a value of type {found}, where {wanted} is needed")
