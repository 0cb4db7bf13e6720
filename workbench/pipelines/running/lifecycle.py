"""One pipeline from start to end, outermost or nested: its turn, its steps, its `on_failure` and its record."""

from contextlib import ExitStack
from dataclasses import replace

from workbench.events import Finished, Message, Started, ignore
from workbench.history import Status, recording
from workbench.pipelines.model import ON_FAILURE
from workbench.pipelines.running.frame import Frame
from workbench.pipelines.running.limits import POLL_SECONDS, deadline
from workbench.pipelines.running.outcome import Failure, Verdict
from workbench.pipelines.running.runner import run_graph
from workbench.pipelines.values import Value


def conduct(frame: Frame) -> tuple[Verdict, dict[str, Value]]:
    """How the steps ended, and the pipeline's outputs. A failed run raises."""
    state = frame.run
    record = state.record
    listener = ignore if record.parent else state.execution.listener  # a nested one is told of as its step
    listener(Started(frame.path, "pipeline", record.name))
    try:
        with recording(state.execution.history, record), ExitStack() as turn:
            if not _take_turn(frame, turn):
                record.status, record.error = Status.SKIPPED, "another run of this pipeline was under way"
                return Verdict(Status.SKIPPED), {}
            try:
                return _run_steps(frame)
            except Failure as failure:
                record.status = Status.REJECTED if failure.status is Status.REJECTED else Status.ERROR
                _handle(frame, failure)
                raise
    finally:
        listener(Finished(frame.path, record.status, record.counts.get("rows") or None, record.error))


def _take_turn(frame: Frame, turn: ExitStack) -> bool:
    state, overlap = frame.run, frame.run.pipeline.file.overlap
    key = f"{state.workspace.root}/{state.callee.name}/{state.record.context}"
    if overlap == "allow" or state.execution.take_turn(key, turn):
        return True
    if overlap == "skip" and not state.steps:  # a run that has begun is never dropped
        return False
    state.execution.listener(Message(frame.path, "waiting for another run of this pipeline to end"))
    while not state.execution.take_turn(key, turn):
        frame.cancellation.sleep(POLL_SECONDS)
    return True


def _run_steps(frame: Frame) -> tuple[Verdict, dict[str, Value]]:
    state, file = frame.run, frame.run.pipeline.file
    state.read_variables()
    with deadline(frame.cancellation, file.timeout) as cancellation:
        verdict = run_graph(replace(frame, cancellation=cancellation, slots=frame.slots.limited(file.concurrency)))
        state.record.counts = verdict.counts
        state.failure = next(((cause.name, cause.error) for cause in verdict.causes), None)
        verdict.raise_failure()
    if verdict.status.suspended:
        state.record.status = verdict.status
        return verdict, {}
    return verdict, {name: frame.evaluate(text) for name, text in file.outputs.items()}


def _handle(frame: Frame, failure: Failure) -> None:
    state = frame.run
    if state.pipeline.on_failure.steps:
        state.failure = state.failure or (None, str(failure))
        state.undo(ON_FAILURE, "to be run again")
        prefix = f"{ON_FAILURE}/"
        handling = replace(frame, graph=state.pipeline.on_failure, outer=frame, retries_failed=True, prefix=prefix)
        run_graph(replace(handling, path=(*frame.path, ON_FAILURE), address=frame.address + prefix, handling=True))
