"""This module records how a set of steps, or a whole run, ended."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from planner.diagnostics import Diagnostic
from workbench.base.errors import Canceled, RunError
from workbench.runtime.history import RunRecord, Status, StepRecord
from workbench.runtime.history.records import COUNTS


class Failure(RunError):
    """A failure that has a status of its own."""

    def __init__(self, status: Status, message: str, fix: str | None = None) -> None:
        super().__init__(message, fix)
        self.status = status


class TimedOut(Failure):
    def __init__(self, message: str) -> None:
        super().__init__(Status.TIMEOUT, message)


@dataclass(frozen=True)
class GraphOutcome:
    status: Status
    records: Sequence[StepRecord] = ()
    causes: Sequence[StepRecord] = ()  # These steps made it fail.

    @classmethod
    def of_all(cls, outcomes: Sequence[GraphOutcome]) -> GraphOutcome:
        causes = [cause for outcome in outcomes for cause in outcome.causes]
        statuses = [outcome.status for outcome in outcomes]
        status = unfinished_status(statuses) or (
            common_status(cause.status for cause in causes) if causes else Status.SUCCESS
        )
        return cls(status, [record for outcome in outcomes for record in outcome.records], causes)

    @property
    def counts(self) -> dict[str, int]:
        return {name: sum(record.counts.get(name, 0) for record in self.records) for name in COUNTS}

    @property
    def changed(self) -> bool:
        return any(record.changed for record in self.records)

    def raise_failure(self) -> None:
        if self.status is Status.CANCELED:
            raise Canceled
        if self.causes and self.status.failed:
            failure = Failure(self.status, "")
            failure.diagnostics = tuple(map(_diagnostic, self.causes))
            raise failure


def unfinished_status(statuses: Sequence[Status]) -> Status | None:
    return next((status for status in (Status.CANCELED, Status.HELD, Status.PAUSED) if status in statuses), None)


def common_status(statuses: Iterable[Status]) -> Status:
    """Returns the status that all the failures share, or else ERROR, so that a link can ask for it of a group."""
    kinds = set(statuses)
    return next(iter(kinds)) if len(kinds) == 1 and next(iter(kinds)).failed else Status.ERROR


def _diagnostic(step: StepRecord) -> Diagnostic:
    if step.status.failed:
        return Diagnostic(step.error or step.status, operator=step.name)
    return Diagnostic("succeeded, and `end: all_failed` needs every step to fail", operator=step.name)


@dataclass(frozen=True)
class PipelineResult:
    run: RunRecord
    steps: dict[str, StepRecord]  # A step inside a group or loop is listed by its path.
    values: dict[str, str | None]  # These are the last values of parameters and variables, with secrets masked.

    @property
    def id(self) -> str:
        return self.run.id

    @property
    def status(self) -> Status:
        return self.run.status

    def as_json(self) -> dict[str, Any]:
        steps = {name: step.as_json() for name, step in self.steps.items()}
        return self.run.as_json() | {"steps": steps, "values": self.values}
