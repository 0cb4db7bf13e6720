from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, model_validator

from planner.applicability import RARE, Unless, When
from planner.definition import DatabaseName, Definition, SqlText, TypeName
from planner.diagnostics import Problem
from planner.types import VOID, parse_type
from workbench.base.errors import RunError
from workbench.jobs.pipelines.running import effects
from workbench.jobs.pipelines.running.scripts import WRITING, SqlScript
from workbench.jobs.pipelines.steps.base import Outputs, Step
from workbench.jobs.pipelines.templates import fill_path, references
from workbench.jobs.pipelines.values import Value
from workbench.project import OpenProject

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.frame import RunFrame
    from workbench.jobs.pipelines.running.task import Task


class ArgumentDefinition(Definition):
    """One parameter of a stored procedure."""

    mode: Literal["in", "out", "in_out"] = "in"
    """An `out` or `in_out` one becomes an output of the step."""
    type: TypeName | None = None
    """Its type. By default that of the value."""
    value: str | None = None
    """A constant or a `${value}`. Without one it is null."""

    @model_validator(mode="before")
    @classmethod
    def _from_value(cls, data: Any) -> Any:
        return data if isinstance(data, Mapping | cls) else {"value": data}


class SqlStep(Step):
    """Runs SQL statements or a stored procedure in a database."""

    type: Literal["sql"] = "sql"
    connection: DatabaseName
    """The database."""
    statement: Annotated[SqlText | None, Unless("file", "procedure")] = None
    """One statement or several, in the database's own SQL. `:name` is a parameter, a variable or a name of `with`."""
    file: Annotated[str | None, Unless("statement", "procedure")] = None
    """A file of statements, relative to the workspace."""
    procedure: Annotated[str | None, Unless("statement", "file")] = None
    """A stored procedure to call."""
    arguments: Annotated[dict[str, ArgumentDefinition], When("procedure")] = {}
    """The procedure's parameters, in its order: each a value, or `mode`, `type` and `value`."""
    given: Annotated[dict[str, str | None], Field(alias="with")] = {}
    """More values for the SQL, such as `n: ${load.SYS.ROWS}`."""
    returns: Annotated[dict[str, TypeName], Unless("procedure")] = {}
    """Makes the statement a query of one row, whose columns become outputs of these names and types."""
    atomic: Annotated[bool, RARE] = True
    """Several statements commit together or not at all. Turn it off for those that cannot be in a transaction."""

    @property
    def has_effect(self) -> bool:
        return not (self.returns and (self.statement or "").lstrip().lower().startswith("select"))

    def intent(self, frame: RunFrame) -> dict[str, Any]:
        with suppress(Problem):  # The run will report the problem.
            if self.file:
                return super().intent(frame) | {
                    "statement": self._text(frame.run.workspace, fill_path(self.file, frame))
                }
        return super().intent(frame)

    def check(self, checker: Checker) -> Outputs:
        checker.one_of(self, "statement", "file", "procedure")
        outputs = {name: checker.type_named(type, "returns", name) for name, type in self.returns.items()}
        if self.procedure is None:
            if self.arguments:
                checker.report("`arguments` are for a procedure", "Use `with` for a statement.", "arguments")
            with checker.error_context(key := "file" if self.file else "statement"):
                text = "" if references(self.file or "") else self._text(checker.validation.workspace, self.file)
                checker.sql(text, self.connection, key, extra=list(self.given))
        elif (plugin := checker.connection(self.connection, "database")) and not plugin.scripts.has_procedures:
            checker.report(f"'{self.connection}' has no stored procedures", None, "procedure")
        for name, argument in self.arguments.items():
            type = checker.type_named(argument.type, "arguments", name, "type") if argument.type else VOID
            checker.value(argument.value, type, "arguments", name)
            if argument.mode != "in":
                outputs[name] = type
        return outputs

    def run(self, task: Task) -> None:
        if self.procedure is not None:
            self._call(task, task.text(self.procedure))
            return
        text = self._text(task.run.workspace, task.path_in(self.file or ""))
        script = SqlScript(text, task.engine(self.connection))
        extra = {name: task.value(template, name) for name, template in self.given.items()}
        if self.returns:
            self._fetch(task, script, extra)
        else:
            self._execute(task, script, extra)

    def _text(self, workspace: OpenProject, file: str | None) -> str:
        try:
            return workspace.file(file).read_text("utf-8-sig") if file else self.statement or ""
        except (OSError, UnicodeError) as error:
            raise Problem(f"cannot read {file}: {getattr(error, 'strerror', 'it is not UTF-8 text')}") from None

    def _fetch(self, task: Task, script: SqlScript, extra: Mapping[str, Value]) -> None:
        with self._effect(task, script.verbs == {"select"}):
            rows = task.query(self.connection, script.text, 2, extra)[1]
        if len(rows) > 1:
            raise RunError("`returns` takes one row, and the query gave more")
        if rows and len(rows[0]) != len(self.returns):
            raise RunError(f"`returns` names {len(self.returns)} columns, and the query gave {len(rows[0])}")
        for index, (name, type) in enumerate(self.returns.items()):
            task.outputs[name] = Value.of(rows[0][index] if rows else None, parse_type(type))
        task.record.changed = bool(rows) and not script.verbs.isdisjoint(WRITING)

    def _execute(self, task: Task, script: SqlScript, extra: Mapping[str, Value]) -> None:
        task.log(script.text, "sql")
        if (shared := bool(task.frame.transaction)) and not script.verbs.isdisjoint(("commit", "rollback")):
            raise Problem("the group ends its transaction, so its steps cannot commit or roll back")
        wraps, counts = self.atomic and script.suits_transaction and not (shared or script.only_reads), Counter[str]()
        changed = not script.is_counted
        with (
            task.session(self.connection) as session,
            self._effect(task, script.only_reads or (wraps and script.rolls_back)),
        ):
            if wraps:
                session.begin()
            for verb, text in script.parts(wraps or shared):
                rows = max(session.run(text, task.literals(extra)), 0)
                counts.update(dict.fromkeys(("rows", WRITING.get(verb, "rows")), rows))
                changed |= bool(rows and verb in WRITING)
            if wraps:
                effects.commit(task, session, self.connection, dict(counts))
        task.record.counts, task.record.changed = dict(counts), changed

    def _effect(self, task: Task, leaves_nothing: bool = False) -> AbstractContextManager[None]:
        """Records the step as in doubt during the block, unless a kill in the middle would leave nothing behind."""
        return nullcontext() if leaves_nothing or task.frame.transaction else effects.in_doubt(task)

    def _call(self, task: Task, procedure: str) -> None:
        from workbench.plugin import connector as base

        types = {name: parse_type(each.type) if each.type else VOID for name, each in self.arguments.items()}
        arguments = []
        for name, each in self.arguments.items():
            # A null of no type lets the database choose the procedure by the other arguments.
            value = Value.null(types[name]) if each.value is None else task.value(each.value, name).to(types[name])
            arguments.append(base.ProcedureArgument(name, value.literal, each.mode != "out", each.mode != "in"))
        task.log(f"CALL {procedure}({', '.join(self.arguments)})", "sql")
        with task.session(self.connection) as session, self._effect(task):
            returned = session.call(procedure, arguments)
        task.outputs.update({name: Value.of(value, types[name]) for name, value in returned.items()})
        task.record.changed = True
