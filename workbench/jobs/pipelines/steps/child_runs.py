"""These steps start a flow or a pipeline as a run of its own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from planner.applicability import RARE
from planner.definition import FlowName, PipelineName
from planner.diagnostics import Problem
from workbench.base.errors import raise_errors
from workbench.jobs.pipelines.steps.base import Outputs, Step
from workbench.jobs.pipelines.templates import references
from workbench.runtime.history import RunRecord, Status, new_run

if TYPE_CHECKING:
    from workbench.jobs.pipelines.callees import Callee
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class ChildRunStep(Step):
    """A step that starts a run of its own."""

    given: Annotated[dict[str, str | None], Field(alias="with")] = {}
    """Values for its parameters. Those not given here take the pipeline's values of the same name."""
    workspace: Annotated[str | None, RARE] = None
    """The folder of the workspace that has it, if that is another. It runs on that workspace's connections."""
    context: Annotated[str | None, RARE] = None
    """The context to run it in, if not that of this run."""
    comment: Annotated[str | None, RARE] = None
    """A note for its run in the history."""
    reads_previous: Annotated[bool, RARE] = False
    """It is meant to read tables before a later step writes them, so `validate` does not object."""

    def callee(self, task: Task, reference: str, kind: str) -> Callee:
        callee = task.run.execution.callees.get(task.run.workspace, task.text(reference), self.workspace)
        if callee.kind != kind:
            raise Problem(f"'{callee.label}' is a {callee.kind}, not a {kind}")
        return callee

    def child(self, task: Task, callee: Callee) -> RunRecord:
        """Returns the run that an earlier attempt began, or a new one."""
        earlier = task.run.execution.history.find(task.record.child or "")
        # The step may have been edited.
        if earlier and earlier.name.partition("@")[0] == callee.label.partition("@")[0]:
            earlier.name = callee.label if earlier.status.failed else earlier.name
            return earlier
        parent = task.run.record
        record = new_run(
            callee.kind,
            callee.label,
            parent=parent.id,
            context=task.text(self.context) if self.context else parent.context,
            options={key: parent.options.get(key) for key in ("engine", "pushdown", "hold")},
            comment=self.comment and task.text(self.comment),
            scheduled=parent.scheduled,
        )
        task.record.child = record.id
        task.remember()
        return record


class FlowStep(ChildRunStep):
    """Runs a flow."""

    type: Literal["flow"] = "flow"
    flow: FlowName
    """`NAME`, or a published version: `NAME@3` or `NAME@latest`."""

    @property
    def has_effect(self) -> bool:
        return False

    def check(self, checker: Checker) -> Outputs:
        checker.callee(self.flow, "flow", self.workspace, self.given)
        return {}

    def run(self, task: Task) -> None:
        from workbench.jobs.flow_runs import RunRequest, run_recorded_flow

        callee = self.callee(task, self.flow, "flow")
        child = self.child(task, callee)
        task.refuse_rejected(child)
        if child.status not in (Status.SUCCESS, Status.HELD):
            values = task.arguments(callee, self.given)
            child.parameters = {name: value.text for name, value in values.items() if not value.is_private}
            given = {name: value.literal.value for name, value in values.items()}
            request = RunRequest.of_record(child, given, task.run.execution.listener, task.cancellation)
            run_recorded_flow(callee.workspace, callee.name, child, request, (*task.path, callee.name))
        task.record.status, task.record.counts = child.status, {}
        task.add_counts(child.counts)


class PipelineStep(ChildRunStep):
    """Runs another pipeline, whose `outputs` become this step's."""

    type: Literal["pipeline"] = "pipeline"
    pipeline: PipelineName
    """`NAME`, or a published version: `NAME@3` or `NAME@latest`."""
    origin: str | None = None
    """The origin to run it for. By default that of this run, if it was given one."""

    takes_slot = False

    def check(self, checker: Checker) -> Outputs:
        callee = checker.callee(self.pipeline, "pipeline", self.workspace, self.given)
        return checker.validation.called[callee] if callee else {}

    def run(self, task: Task) -> None:
        from workbench.jobs.pipelines.checking.validation import Validation, refuse_recursion
        from workbench.jobs.pipelines.running.frame import RunFrame
        from workbench.jobs.pipelines.running.lifecycle import execute_pipeline
        from workbench.jobs.pipelines.running.state import RunState

        outer, execution = task.frame, task.run.execution
        callee = self.callee(task, self.pipeline, "pipeline")
        callers = (*outer.callers, task.run.callee.document.path)
        if references(self.pipeline):  # Validation could not know which pipeline this is.
            raise_errors(Validation(callee, execution.callees, task.run.engine).diagnostics())
        refuse_recursion(callers, callee.document.path)
        child = self.child(task, callee)
        child.options["origin"] = task.text(self.origin) if self.origin else task.run.record.options.get("origin")
        state = RunState(execution, callee, child, task.arguments(callee, self.given))
        frame = RunFrame(
            state,
            state.pipeline.graph,
            task.cancellation,
            outer.slots,
            task.path,
            address=f"{outer.address}{task.name}/",
            retries_failed=outer.retries_failed,
            handling=outer.handling,
            callers=callers,
        )
        try:
            outcome, outputs = execute_pipeline(frame)
        finally:
            task.record.counts = child.counts
        task.outputs.update(outputs)
        task.conclude(outcome)


class RunStep(ChildRunStep):
    """Runs the flow or the pipeline of a name, whichever it is."""

    type: Literal["run"] = "run"
    name: PipelineName
    """`NAME`, or a published version: `NAME@3` or `NAME@latest`."""
    origin: str | None = None
    """For a pipeline, the origin to run it for."""

    takes_slot = False

    def check(self, checker: Checker) -> Outputs:
        callee = checker.callee(self.name, "name", self.workspace, self.given)
        return checker.validation.called[callee] if callee else {}

    def run(self, task: Task) -> None:
        shared = {key: getattr(self, key) for key in ChildRunStep.model_fields if key != "type"}
        if task.run.execution.callees.get(task.run.workspace, task.text(self.name), self.workspace).kind == "flow":
            with task.frame.slots.taken(task.cancellation):
                FlowStep(flow=self.name, **shared).run(task)
        else:
            PipelineStep(pipeline=self.name, origin=self.origin, **shared).run(task)
