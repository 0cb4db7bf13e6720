"""This module runs one pipeline, outermost or nested: its lock, its steps, its `on_failure` and its record."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial

from planner.diagnostics import Problem
from workbench.base.errors import RunError
from workbench.base.events import Finished, Message, Started, ignore
from workbench.base.locks import wait_for_lock
from workbench.jobs.pipelines.late import with_late_values
from workbench.jobs.pipelines.model import ON_FAILURE
from workbench.jobs.pipelines.running.frame import RunFrame
from workbench.jobs.pipelines.running.limits import deadline
from workbench.jobs.pipelines.running.outcome import Failure, GraphOutcome, TimedOut
from workbench.jobs.pipelines.running.runner import run_graph
from workbench.jobs.pipelines.values import Value
from workbench.runtime.history import Status, recording


def execute_pipeline(frame: RunFrame) -> tuple[GraphOutcome, dict[str, Value]]:
    """Runs a pipeline, and returns how its steps ended and its outputs. A failed run raises."""
    state = frame.run
    record = state.record
    listener = ignore if record.parent else state.execution.listener  # A nested run is reported as its step.
    listener(Started(frame.path, "pipeline", record.name))
    try:
        with recording(state.execution.history, record, frame.cancellation), ExitStack() as turn:
            if not _take_turn(frame, turn):
                record.status, record.error = Status.SKIPPED, "another run of this pipeline was under way"
                return GraphOutcome(Status.SKIPPED), {}
            try:
                return _run_steps(frame)
            except Failure as failure:
                is_own = isinstance(failure, TimedOut) or failure.status is Status.REJECTED
                record.status = failure.status if is_own else Status.ERROR
                _handle(frame, failure)
                raise
    finally:
        listener(Finished(frame.path, record.status, record.counts.get("rows") or None, record.error))


def _take_turn(frame: RunFrame, turn: ExitStack) -> bool:
    state, overlap = frame.run, frame.run.pipeline.file.overlap
    store = state.execution.history.store
    key = f"{store.relative(state.workspace.root)}/{state.callee.name}/{state.record.context}"
    take = partial(state.execution.take_turn, key, turn)
    if overlap == "skip" and not state.steps:  # A run that has begun is never dropped.
        return take()
    if overlap != "allow":
        waiting = Message(frame.path, "waiting for another run of this pipeline to end")
        wait_for_lock(take, frame.cancellation, partial(state.execution.listener, waiting), store.poll_seconds)
    return True


def _run_steps(frame: RunFrame) -> tuple[GraphOutcome, dict[str, Value]]:
    state = frame.run
    with _failing("variables"):
        state.read_variables()
    with _failing(None):
        file = with_late_values(state.pipeline.file, state.pipeline.late, frame)
    with deadline(frame.cancellation, file.timeout) as cancellation:
        outcome = run_graph(replace(frame, cancellation=cancellation, slots=frame.slots.limited(file.concurrency)))
        state.record.counts = outcome.counts
        stopped = (step for step in outcome.records if step.status is Status.CANCELED and step.started)
        state.failure = next(((step.name, step.error) for step in (*outcome.causes, *stopped)), None)
        outcome.raise_failure()
    if outcome.status.suspended:
        state.record.status = outcome.status
        return outcome, {}
    with _failing("outputs"):
        return outcome, {name: frame.evaluate(text) for name, text in file.outputs.items()}


@contextmanager
def _failing(section: str | None) -> Iterator[None]:
    """Turns an error outside the steps into the run's failure, so that `on_failure` runs for it too."""
    try:
        yield
    except (Problem, RunError) as error:
        raise Failure(Status.ERROR, f"{section}: {error}" if section else str(error)) from None


def _handle(frame: RunFrame, failure: Failure) -> None:
    state = frame.run
    if state.pipeline.on_failure.steps:
        step, message = state.failure or (None, None)
        state.failure = step, str(failure) if isinstance(failure, TimedOut) or not message else message
        state.undo(ON_FAILURE, "to be run again")
        prefix = f"{ON_FAILURE}/"
        handling = replace(frame, graph=state.pipeline.on_failure, outer=frame, retries_failed=True, prefix=prefix)
        run_graph(replace(handling, path=(*frame.path, ON_FAILURE), address=frame.address + prefix, handling=True))
