from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from planner.applicability import RARE
from planner.definition import OneOrMore, TypeName
from planner.types import INT, STRING, parse_type
from workbench.base.errors import RunError
from workbench.base.processes import describe_exit
from workbench.base.scratch import temporary_folder
from workbench.base.secrets import redact
from workbench.jobs.pipelines.steps.base import Outputs, Step
from workbench.jobs.pipelines.values import Value

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class ProgramStep(Step):
    """A step that runs a process."""

    env: dict[str, str] = {}
    """More environment variables. This is the way to hand it a secret."""
    directory: Annotated[str, RARE] = "."
    """Where it runs, relative to the workspace."""
    outputs: dict[str, TypeName] = {}
    """The types of the values that it writes, as `name=value` lines, to the file named by `$WORKBENCH_OUTPUTS`."""
    success_codes: Annotated[OneOrMore[int], RARE] = (0,)
    """The exit codes that mean success."""
    repeatable: Annotated[bool, RARE] = False
    """Says that running it twice does no harm, so a resume runs it again without asking if it was killed."""

    def check(self, checker: Checker) -> Outputs:
        declared = {name: checker.type_named(type, "outputs", name) for name, type in self.outputs.items()}
        return {"SYS.EXIT_CODE": INT, "SYS.OUTPUT": STRING, **declared}

    def launch(self, task: Task, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        from workbench.jobs.pipelines.running.processes import run_process

        environment = {**environment, **{name: task.text(value, name) for name, value in self.env.items()}}
        environment["WORKBENCH_RUN_ID"] = task.run.record.id
        with ExitStack() as stack:
            if self.outputs:
                file = stack.enter_context(temporary_folder()) / "outputs"
                file.touch()
                environment["WORKBENCH_OUTPUTS"] = str(file)
            folder = task.frame.root / task.path_in(self.directory)
            gives = bool(self.outputs) or task.is_wanted("SYS.OUTPUT") or task.is_wanted("SYS.EXIT_CODE")
            evidence = {"success": list(self.success_codes), "gives": gives, "repeatable": self.repeatable}
            ended = run_process(task, arguments, folder, environment, **evidence)
            lines = file.read_text("utf-8-sig", "replace").split("\n") if self.outputs else []
        task.outputs["SYS.EXIT_CODE"] = Value.of(ended.code, INT)
        if task.is_wanted("SYS.OUTPUT"):
            task.outputs["SYS.OUTPUT"] = Value.of(ended.stdout.rstrip("\r\n"))
        if ended.code not in self.success_codes:
            last = self.cause(redact(ended.stderr), redact(ended.stdout))[:500]
            raise RunError(f"{Path(arguments[0]).name} {describe_exit(ended.code)}{last and ': '}{last}")
        written = dict(line.partition("=")[::2] for line in lines)
        task.outputs.update(
            {name: Value.of(written.get(name), parse_type(type)) for name, type in self.outputs.items()}
        )
        task.record.changed = True

    def cause(self, stderr: str, stdout: str) -> str:
        """Returns the line of a failed program's output that is likeliest to say why it failed."""
        return (stderr.strip() or stdout.strip()).rpartition("\n")[2]
