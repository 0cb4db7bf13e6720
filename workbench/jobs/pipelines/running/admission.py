"""This module decides whether a step that is due runs, keeps what it did before a resume, or is passed over."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workbench.base.events import Message
from workbench.jobs.pipelines.review import REVIEW, review_of
from workbench.jobs.pipelines.rules import LinkState, is_merge_met, is_when_met, passed_on, skipped
from workbench.jobs.pipelines.running.frame import RunFrame
from workbench.jobs.pipelines.steps.base import Step
from workbench.jobs.pipelines.steps.pure import MergeStep
from workbench.runtime.history import Status, StepRecord


class NotRun(NamedTuple):
    status: Status
    signal: LinkState  # The step's followers receive this.


@dataclass(frozen=True)
class Admission:
    frame: RunFrame
    name: str
    arrivals: Sequence[LinkState]
    forced: bool = False  # `--only` or `--from` has left out all the steps that it follows.

    @property
    def step(self) -> Step:
        return self.frame.graph.steps[self.name]

    @property
    def earlier(self) -> StepRecord | None:
        return self.frame.run.steps.get(self.frame.prefix + self.name)

    @property
    def is_met(self) -> bool:
        if isinstance(self.step, MergeStep):
            return self.forced or is_merge_met(self.step.condition, self.arrivals)
        return self.forced or is_when_met(self.step.when, self.arrivals)

    @property
    def handles_failure(self) -> bool:
        failed = any(signal.failed for signal in self.arrivals)
        return self.frame.handling or (failed and "always" not in self.step.when)

    def decide(self) -> NotRun | StepRecord | None:
        """Returns None if the step is to run, its earlier record if that still holds, or else why it does not run."""
        run = self.frame.run
        if any(signal.status.suspended for signal in self.arrivals):
            return _passed(Status.WAITING)
        if self.frame.cancellation.requested:
            return _passed(Status.CANCELED)
        if not self.step.applies(run.record.context, run.origin):
            return NotRun(Status.SKIPPED, self._in_absence())
        if not self.is_met:
            return NotRun(Status.SKIPPED, skipped(self.arrivals))
        if self.earlier and self._is_still_valid(self.earlier):
            return self.earlier
        if self.frame.transaction:  # A transaction cannot stay open while the run is suspended.
            return None
        return _passed(status) if (status := self._paused() or self._held()) else None

    def _in_absence(self) -> LinkState:
        """Returns the state after a step of another context or origin, which acts as if it were not there."""
        [first, *others], on_main_path = self.arrivals, {"success", "changed"} & set(self.step.when)
        is_single = not others and not first.closed
        # This holds even for a handler, as in xMart's sequences.
        if is_single and not self.step.is_for(self.frame.run.origin):
            return first
        if self.is_met:
            return passed_on(self.arrivals)
        return first if on_main_path and is_single else skipped(self.arrivals)

    def _is_still_valid(self, earlier: StepRecord) -> bool:
        if earlier.status is not Status.SUCCESS:
            return earlier.status.failed and (self.step.may_fail or not self.frame.retries_failed)
        if earlier.memo.get("secret") and earlier.name not in self.frame.run.outputs and self._may_be_read():
            return False  # Its secret outputs were never stored.
        if self.step.is_pure:
            return not any(signal.fresh for signal in self.arrivals)
        return "always" in self.step.when or not any(each.status.failed and each.fresh for each in self.arrivals)

    def _may_be_read(self) -> bool:
        frame = self.frame
        later = (frame.run.steps.get(frame.prefix + name) for name in frame.graph.onwards([self.name]))
        is_done = all(record and record.status is Status.SUCCESS for record in later)
        return bool(frame.outer or frame.run.pipeline.file.outputs or not is_done)

    def _paused(self) -> Status | None:
        execution = self.frame.run.execution
        goes_on = self.earlier and self.earlier.status in (Status.PAUSED, Status.HELD)
        stops = execution.stepping or self.frame.address + self.name in execution.breakpoints
        return Status.PAUSED if stops and not goes_on else None

    def _held(self) -> Status | None:
        """Holds a step with an effect until its run's first commit. Only the handlers of failures do not wait."""
        execution = self.frame.run.execution
        if not (self.frame.run.record.options.get("hold") and self.step.has_effect):
            return None
        if self.earlier and self.earlier.status is Status.HELD:
            if execution.ending == "commit" and self._was_edited(self.earlier):
                text = "it has been edited since it was held, so it is held for another review"
                execution.listener(Message((*self.frame.path, self.name), text, "warning"))
                return Status.HELD
            return {"commit": None, "reject": Status.REJECTED}.get(execution.ending or "", Status.HELD)
        return None if self.handles_failure or execution.released else Status.HELD

    def _was_edited(self, held: StepRecord) -> bool:
        return REVIEW in held.memo and held.memo[REVIEW]["digest"] != review_of(self.frame, self.name)["digest"]


def _passed(status: Status) -> NotRun:
    return NotRun(status, LinkState(status, fresh=True))
