from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, model_validator

from planner.definition import (
    ConnectionName,
    Definition,
    SqlText,
    TypeName,
)
from planner.diagnostics import Problem
from planner.engines import Engine
from planner.types import VOID, parse_type
from workbench.errors import RunError
from workbench.pipelines.steps.base import Outputs, Step
from workbench.pipelines.values import Value

if TYPE_CHECKING:
    from workbench.pipelines.checker import Checker
    from workbench.pipelines.running.task import Task
    from workbench.workspace import Workspace


_WRITING = ("insert", "update", "delete", "merge")
_CONTROL = {"begin", "start", "commit", "rollback", "vacuum", "pragma"}  # such a script sees to its own transaction
_COUNTED = {"insert": "inserts", "update": "updates", "delete": "deletes", "merge": "rows", "select": "rows"}


class Argument(Definition):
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


class Sql(Step):
    """Runs SQL statements or a stored procedure in a database."""

    type: Literal["sql"] = "sql"
    connection: ConnectionName
    """The database."""
    statement: SqlText | None = None
    """One statement or several, in the database's own SQL. `:name` is a parameter, a variable or a name of `with`."""
    file: str | None = None
    """A file of statements, relative to the workspace."""
    procedure: str | None = None
    """A stored procedure to call."""
    arguments: dict[str, Argument] = {}
    """The procedure's parameters, in its order: each a value, or `mode`, `type` and `value`."""
    given: Annotated[dict[str, str | None], Field(alias="with")] = {}
    """More values for the SQL, such as `n: ${load.SYS.ROWS}`."""
    returns: dict[str, TypeName] = {}
    """Makes the statement a query of one row, whose columns become outputs of these names and types."""
    atomic: bool = True
    """Several statements commit together or not at all. Turn it off for those that cannot be in a transaction."""

    @property
    def has_effect(self) -> bool:
        return not (self.returns and (self.statement or "").lstrip().lower().startswith("select"))

    def check(self, checker: Checker) -> Outputs:
        checker.one_of(self, "statement", "file", "procedure")
        outputs = {name: checker.type_named(type, "returns", name) for name, type in self.returns.items()}
        if self.procedure is None:
            if self.arguments:
                checker.report("`arguments` are for a procedure", "Use `with` for a statement.", "arguments")
            with checker.blaming(key := "file" if self.file else "statement"):
                checker.sql(self._script(checker.validation.workspace), self.connection, key, extra=list(self.given))
        elif checker.connection(self.connection, "database") in ("sqlite", "duckdb"):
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
        script = self._script(task.run.workspace)
        extra = {name: task.value(template, name) for name, template in self.given.items()}
        if self.returns:
            rows = task.query(self.connection, script, extra)[1]
            if len(rows) > 1 or (rows and len(rows[0]) != len(self.returns)):
                raise RunError(f"`returns` takes one row of {len(self.returns)}; this is {len(rows)} of {len(rows[0])}")
            for index, (name, type) in enumerate(self.returns.items()):
                task.outputs[name] = Value.of(rows[0][index] if rows else None, parse_type(type))
            task.record.changed = bool(rows) and _verbs(script, task.engine(self.connection))[0] in _WRITING
        else:
            self._execute(task, script, extra)

    def _script(self, workspace: Workspace) -> str:
        try:
            return workspace.file(self.file).read_text("utf-8-sig") if self.file else self.statement or ""
        except (OSError, UnicodeError) as error:
            raise Problem(f"cannot read {self.file}: {getattr(error, 'strerror', 'it is not UTF-8 text')}") from None

    def _execute(self, task: Task, script: str, extra: Mapping[str, Value]) -> None:
        task.log(script, "sql")
        verbs = _verbs(script, task.engine(self.connection))
        wraps = self.atomic and len(verbs) > 1 and not task.frame.transaction and _CONTROL.isdisjoint(verbs)
        if task.frame.transaction and not {"commit", "rollback"}.isdisjoint(verbs):
            raise Problem("the group ends its transaction, so its steps cannot commit or roll back")
        with task.session(self.connection) as session:
            if wraps:
                session.begin()
            rows = max(session.run(script, task.literals(extra)), 0)
            if wraps:
                session.commit()
        kinds = {_COUNTED.get(verb) for verb in verbs}
        task.record.changed = bool(rows) or None in kinds  # what a call or DDL did is not known, so it counts
        task.record.counts = dict.fromkeys(("rows", *filter(None, kinds if len(kinds) == 1 else ())), rows)

    def _call(self, task: Task, procedure: str) -> None:
        from workbench.connectors import base

        types = {name: parse_type(each.type) if each.type else VOID for name, each in self.arguments.items()}
        arguments = [
            base.Argument(
                name, task.value(each.value, name).to(types[name]).literal, each.mode != "out", each.mode != "in"
            )
            for name, each in self.arguments.items()
        ]
        task.log(f"CALL {procedure}({', '.join(self.arguments)})", "sql")
        with task.session(self.connection) as session:
            returned = session.call(procedure, arguments)
        task.outputs.update({name: Value.of(value, types[name]) for name, value in returned.items()})
        task.record.changed = True


def _verbs(script: str, engine: Engine) -> list[str]:
    """The first word of each statement."""
    from sqlglot import TokenType, tokenize
    from sqlglot.errors import TokenError

    try:
        tokens = tokenize(script, read=engine.name)
    except TokenError:
        return [""]  # the database will say what is wrong
    firsts = [*tokens[:1], *(token for before, token in pairwise(tokens) if before.token_type is TokenType.SEMICOLON)]
    return [token.text.lower() for token in firsts if token.token_type is not TokenType.SEMICOLON]
