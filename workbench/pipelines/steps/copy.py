from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from planner.columns.patterns import verbatim
from workbench.events import Event, Finished
from workbench.history import Status
from workbench.history.records import COUNTS
from workbench.loaders.definition import Loader
from workbench.pipelines.steps.base import Outputs, Step
from workbench.pipelines.templates import fill

if TYPE_CHECKING:
    from workbench.pipelines.checker import Checker
    from workbench.pipelines.running.task import Task


class Copy(Step, Loader):
    """The data loader: copies many tables or groups of files, each wholly or not at all."""

    type: Literal["copy"] = "copy"

    loads_unreviewed = True

    def check(self, checker: Checker) -> Outputs:
        checker.connection(self.source, field="source")
        checker.connection(self.target, "database", "files", field="target")
        return {}

    def run(self, task: Task) -> None:
        from workbench.loaders import run_loader

        run, done = task.run.record, task.record.memo.setdefault("loaded", [])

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
            f"{task.run.callee.name}/{task.name}",
            run.context,
            run.options.get("engine"),
            run.options.get("pushdown", True),
            listen,
            task.cancellation,
            task.path,
            skip=list(done),
            parameters=task.declarations(),
        )
        for name in COUNTS:
            loaded = sum(getattr(load.counts, name) for load in result.loads)
            task.record.counts[name] = task.record.counts.get(name, 0) + loaded
        task.record.changed = any(task.record.counts[name] for name in ("inserts", "updates", "deletes"))
        if result.failed:
            task.cancellation.check()
            result.raise_failures()
