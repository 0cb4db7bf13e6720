from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from planner.diagnostics import Problem
from workbench.jobs.pipelines.steps.base import Step
from workbench.runtime.history import RunRecord, new_run

if TYPE_CHECKING:
    from workbench.jobs.pipelines.callees import Callee
    from workbench.jobs.pipelines.running.task import Task


class ChildRunStep(Step):
    """A step that starts a run of its own."""

    given: Annotated[dict[str, str | None], Field(alias="with")] = {}
    """Values for its parameters. Those not given here take the pipeline's values of the same name."""
    workspace: str | None = None
    """The folder of the workspace that has it, if that is another. It runs on that workspace's connections."""
    context: str | None = None
    """The context to run it in, if not that of this run."""
    comment: str | None = None
    """A note for its run in the history."""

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
