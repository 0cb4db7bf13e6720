"""This module runs one step until it succeeds or its retries are spent, and keeps its record."""

from contextlib import nullcontext
from dataclasses import replace

from planner.diagnostics import Problem
from workbench.base.errors import Canceled
from workbench.base.events import Finished, Started
from workbench.jobs.pipelines.late import with_late_values
from workbench.jobs.pipelines.running.effects import DOUBT, refuse_doubted
from workbench.jobs.pipelines.running.frame import RunFrame
from workbench.jobs.pipelines.running.limits import deadline
from workbench.jobs.pipelines.running.outcome import Failure
from workbench.jobs.pipelines.running.task import Task
from workbench.jobs.pipelines.steps.base import Step
from workbench.runtime.history import Status, StepRecord
from workbench.runtime.history.recording import message_of, status_of
from workbench.runtime.history.records import now

MAX_DELAY_SECONDS = 3600


def run_with_retries(frame: RunFrame, name: str) -> StepRecord:
    step, run = frame.graph.steps[name], frame.run
    record = run.steps.get(frame.prefix + name) or StepRecord(name=frame.prefix + name, type=step.type)
    if record.status is Status.SUCCESS and not record.memo.get("secret"):  # A handler runs again for a new failure.
        run.undo(record.name, "to be run again")
        record.child, record.memo = None, {}
    record.started, record.finished = record.started if record.status.suspended else None, None
    try:
        task = _attempts(frame, name, with_late_values(step, frame.graph.late[name], frame), record)
    except Problem as problem:
        task, record.status, record.error = Task(frame, name, record), Status.INVALID, message_of(problem)
    run.outputs[record.name] = task.outputs
    record.outputs = {key: value.stored() for key, value in task.outputs.items()}
    withheld = (value.is_private if step.is_pure else value.secret for value in task.outputs.values())
    record.memo["secret"] = record.memo.get("secret") or any(withheld)
    record.hidden = step.log == "never" or (step.log == "errors" and record.status is Status.SUCCESS)
    record.finished = now() if record.started else None
    run.save(record)
    if record.hidden:
        run.execution.history.drop_logs(run.record.id, record.name)
    run.execution.listener(Finished(task.path, record.status, record.counts.get("rows") or None, record.error))
    return record


def _attempts(frame: RunFrame, name: str, step: Step, record: StepRecord) -> Task:
    delay = step.retry_delay.total_seconds()
    for retries_left in range(step.retries, -1, -1):
        task = _attempt(frame, name, step, record)
        if not retries_left or not record.status.failed or record.status is Status.REJECTED or DOUBT in record.memo:
            break
        task.log(f"attempt {record.attempts} failed: {record.error}; the next is in {delay:g} s", "warning")
        try:
            frame.cancellation.sleep(delay)
        except Canceled:
            record.status = Status.CANCELED
            break
        delay = max(delay, min(delay * step.backoff, MAX_DELAY_SECONDS))
        frame = replace(frame, retries_failed=True)
    return task


def _attempt(frame: RunFrame, name: str, step: Step, record: StepRecord) -> Task:
    task = Task(frame, name, record)
    try:
        with frame.slots.taken(frame.cancellation) if step.takes_slot else nullcontext():
            frame.cancellation.check()
            refuse_doubted(task)
            first = record.started is None or record.status.suspended
            # Going on after a pause is no new attempt.
            record.attempts += not (record.status.suspended and record.started)
            record.status, record.started, record.error = Status.RUNNING, record.started or now(), None
            frame.run.save(record)
            if first:
                frame.run.execution.listener(Started(task.path, "step", step.type))
            with deadline(frame.cancellation, step.timeout) as cancellation, cancellation.governing():
                step.run(task := Task(replace(frame, cancellation=cancellation), name, record))
        if record.status is Status.RUNNING:
            record.status = Status.SUCCESS
    except BaseException as error:
        record.status = error.status if isinstance(error, Failure) else status_of(error)
        record.error = message_of(error)
        if not isinstance(error, Exception):  # A program that calls the Python API has had Ctrl+C.
            frame.run.save(record)
            raise
    return task
