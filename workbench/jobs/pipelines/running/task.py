"""A task is one attempt at a step. It holds what the step may use, and takes the step's results."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from planner.diagnostics import Problem
from planner.expressions import nodes
from planner.sql.dialect import Dialect
from planner.templates import SETTINGS_SYNTAX
from workbench.base.events import Event, Message, Started
from workbench.base.secrets import redact
from workbench.jobs.pipelines import templates
from workbench.jobs.pipelines.callees import Callee
from workbench.jobs.pipelines.running.frame import RunFrame
from workbench.jobs.pipelines.running.outcome import Failure, GraphOutcome
from workbench.jobs.pipelines.running.scripts import SqlScript
from workbench.jobs.pipelines.values import Value
from workbench.plugin.files import FileSystem
from workbench.runtime.history import RunRecord, Status, StepRecord
from workbench.runtime.history.records import COUNTS

if TYPE_CHECKING:
    from workbench.plugin.connector import Connector, Session


class Task:
    def __init__(self, frame: RunFrame, name: str, record: StepRecord) -> None:
        self.outputs: dict[str, Value] = {}
        self.frame = replace(frame, own=self.outputs, attempt=record.attempts)
        self.name, self.record, self.run = name, record, frame.run
        self.cancellation = frame.cancellation
        self.path = (*frame.path, name)

    def text(self, template: str, field: str = "") -> str:
        return templates.fill(template, self.frame, field)

    def path_in(self, template: str) -> str:
        return templates.fill_path(template, self.frame)

    def value(self, template: str | None, field: str = "") -> Value:
        return templates.value_of(template, self.frame, field)

    def is_wanted(self, output: str) -> bool:
        """Returns whether the pipeline reads this output of this step. A large output is kept only then."""
        return self.run.pipeline.reads(self.name, output)

    def log(self, text: str, kind: Literal["note", "warning", "drift", "sql", "output"] = "note") -> None:
        self.run.execution.history.log(self.run.record.id, self.record.name, kind, text)
        self.run.execution.listener(Message(self.path, redact(text), kind))

    def listen(self, event: Event) -> None:
        """Logs the SQL and messages of a flow that the step builds, which has no run of its own to keep them."""
        history, run = self.run.execution.history, self.run.record.id
        if isinstance(event, Started) and event.sql:
            history.log(run, self.record.name, "sql", event.sql)
        elif isinstance(event, Message):
            history.log(run, self.record.name, event.kind, event.text)
        self.run.execution.listener(event)

    def declarations(self) -> dict[str, Any]:
        """Returns the values that the step sees, as the parameters of a flow that it builds."""
        return {
            name: {"type": str(value.literal.type), "default": SETTINGS_SYNTAX.escape(value.text)}
            for name, value in self.frame.parameters.items()
            if value.text is not None
        }

    def remember(self, **memo: Any) -> None:
        """Keeps what a retry or a resume needs, even if the process is killed next."""
        self.record.memo |= memo
        self.run.save(self.record)

    def connector(self, connection: str) -> Connector:
        return self.run.workspace.runtime(self.run.record.context).connectors[self.text(connection)]

    @contextmanager
    def session(self, connection: str) -> Iterator[Session]:
        """Yields the session of the transaction that the step is in, or else a new one."""
        from workbench.plugin.connector import Database

        if self.frame.transaction and self.frame.transaction[0] == self.text(connection):
            yield self.frame.transaction[1]
        elif isinstance(connector := self.connector(connection), Database):
            with connector.session(self.cancellation) as session:
                yield session
        else:
            raise Problem(f"'{self.text(connection)}' is not a database")

    def engine(self, connection: str) -> Dialect:
        engine = self.connector(connection).system().dialect
        if engine is None:
            raise Problem(f"'{self.text(connection)}' is not a database")
        return engine

    def literals(self, extra: Mapping[str, Value] | None = None) -> dict[str, nodes.Literal]:
        """Returns the values that `:name` can stand for in SQL."""
        return {name: value.literal for name, value in {**self.frame.parameters, **(extra or {})}.items()}

    def query(
        self, connection: str, sql: str, enough: int, extra: Mapping[str, Value] | None = None, logged: bool = True
    ) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Returns the columns' names and the rows. Rows past `enough` may be left out."""
        if logged:
            self.log(sql, "sql")
        sql = SqlScript(sql, self.engine(connection)).limited(enough)
        with self.session(connection) as session:
            return session.query(sql, self.literals(extra))

    def files(self, connection: str, pattern: str) -> list[tuple[str, int]]:
        """Returns the names and sizes of the files that match, in order."""
        if not isinstance(connector := self.connector(connection), FileSystem):
            raise Problem(f"'{self.text(connection)}' is not a files connection")
        return sorted((file.path, file.size) for file in connector.files(self.text(pattern)))

    def arguments(self, callee: Callee, given: Mapping[str, str | None]) -> dict[str, Value]:
        """Returns a child's parameters: those in `given`, and the values that it declares under the same name."""
        inherited = {name: value for name, value in self.frame.parameters.items() if name in callee.parameters}
        values = inherited | {name: self.value(template, name) for name, template in given.items()}
        hidden = [name for name in values if name in callee.parameters and callee.parameters[name].secret]
        return values | {name: Value(values[name].literal, secret=True) for name in hidden}

    def inside(self, label: str | None = None, locals: Mapping[str, Value] | None = None, **changes: Any) -> RunFrame:
        """Returns the frame of the steps inside this one. `label` tells the passes of a loop apart."""
        frame, labels = self.frame, (label,) if label else ()
        changes["graph"] = changes.get("graph") or frame.graph.inner[self.name]  # A build makes its own steps.
        return replace(
            frame,
            path=(*self.path, *labels),
            prefix="/".join((self.record.name, *labels, "")),
            address=f"{frame.address}{self.name}/",
            outer=frame,
            start=replace(frame.start, fresh=False),
            locals={**frame.locals, **(locals or {})},
            **changes,
        )

    def add_counts(self, counts: Mapping[str, int]) -> None:
        total = self.record.counts = {name: self.record.counts.get(name, 0) + counts.get(name, 0) for name in COUNTS}
        self.record.changed = any(total[name] for name in ("inserts", "updates", "deletes"))

    def refuse_rejected(self, child: RunRecord) -> None:
        """Fails the step if its child was rejected. Only a resume after that failure stages the rows anew."""
        if child.status is Status.REJECTED and not self.frame.retries_failed:
            raise Failure(Status.REJECTED, f"the held run {child.id} was rejected")

    def conclude(self, outcome: GraphOutcome) -> None:
        """Ends this step as the steps inside it ended."""
        self.record.counts, self.record.changed = outcome.counts, outcome.changed
        self.record.memo["secret"] = any(record.memo.get("secret") for record in outcome.records)
        outcome.raise_failure()
        self.record.status = Status(outcome.status)
