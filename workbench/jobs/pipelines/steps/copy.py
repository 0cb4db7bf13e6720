from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from planner.columns.patterns import verbatim
from workbench.base.events import Event, Finished
from workbench.jobs.copy.definition import Loader
from workbench.jobs.flow_runs import RunRequest
from workbench.jobs.pipelines.steps.base import Outputs, Step
from workbench.jobs.pipelines.templates import fill
from workbench.runtime.history import RunRecord, Status, new_run
from workbench.runtime.history.records import COUNTS

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class CopyStep(Step, Loader):
    """The data loader: copies many tables or groups of files, each wholly or not at all."""

    type: Literal["copy"] = "copy"

    @property
    def has_effect(self) -> bool:
        return False

    def check(self, checker: Checker) -> Outputs:
        checker.connection(self.source, field="source")
        checker.connection(self.target, "database", "files", field="target")
        checker.syntax(self)
        return {}

    def run(self, task: Task) -> None:
        from workbench.jobs.copy import run_loader

        run, done = task.run.record, task.record.memo.setdefault("loaded", [])
        held = self._still_held(task)

        def hold(target: str) -> RunRecord:
            child = new_run("flow", f"{task.name}/{target}", parent=run.id, context=run.context)
            with task.run.lock:
                task.remember(held=task.record.memo.get("held", {}) | {target: child.id})
            return child

        def listen(event: Event) -> None:
            if isinstance(event, Finished) and event.status == Status.SUCCESS and event.path[:-1] == task.path:
                with task.run.lock:
                    done.append(event.path[-1])
                    task.remember()
            task.listen(event)

        texts = {key: task.text(getattr(self, key)) for key in ("source", "target")}
        patterns = {key: tuple(map(task.text, getattr(self, key))) for key in ("entities", "exclude")}
        to = fill(self.to, task.frame, quote=verbatim)
        result = run_loader(
            task.run.workspace,
            self.model_copy(update=texts | patterns | {"to": to}),
            RunRequest.of_record(run, {}, listen, task.cancellation),
            f"{task.run.callee.name}/{task.name}",
            task.path,
            skip=[*done, *held],
            parameters=task.declarations(),
            holding=hold if run.options.get("hold") else None,
            receipt=run.id,
        )
        for load in result.loads:
            task.add_counts({name: getattr(load.counts, name) for name in COUNTS})
        if result.failed:
            task.cancellation.check()
            result.raise_failures()
        if held or any(load.status == Status.HELD for load in result.loads):
            task.record.status = Status.HELD

    def _still_held(self, task: Task) -> list[str]:
        """Returns the targets of an earlier attempt that are still held. Those committed since count as loaded."""
        staged, held = task.record.memo.get("held", {}), []
        for target, id in list(staged.items()):
            if (child := task.run.execution.history.find(id)) and child.status is Status.HELD:
                held.append(target)
            elif child and child.status is Status.SUCCESS:
                task.record.memo["loaded"].append(target)
                task.add_counts(child.counts)
                del staged[target]
            elif child:
                task.refuse_rejected(child)
        return held
