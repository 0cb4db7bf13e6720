from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from planner.definition import OneOrMore
from planner.diagnostics import suggest
from workbench.jobs.pipelines.steps.base import Concurrency, Outputs, Step
from workbench.jobs.pipelines.templates import references

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task
    from workbench.project import OpenProject


class BuildStep(Step):
    """Runs flows in the order that their tables imply, as `workbench build` does."""

    type: Literal["build"] = "build"
    select: OneOrMore[str] = ()
    """Names, patterns or `tag:NAME`; `+` before one adds what it needs, and after it what needs it. By default, all."""
    given: Annotated[dict[str, str | None], Field(alias="with")] = {}
    """Values for the flows that declare these parameters. The others take the pipeline's values of the same name."""
    concurrency: Concurrency | None = None
    """How many flows may run at once."""

    takes_slot = False

    def flows(self, workspace: OpenProject) -> list[str]:
        """Returns the flows that a run may choose, without connecting to anything."""
        from workbench.jobs.pipelines.building import chosen_flows
        from workbench.project.flow_graph import flow_graph

        graph = flow_graph(workspace, ask=lambda question: None)
        return list(graph.flows if self.is_open else chosen_flows(workspace, graph, self.select))

    @property
    def is_open(self) -> bool:
        """Tells whether only a run knows the selectors."""
        return any(map(references, self.select))

    def check(self, checker: Checker) -> Outputs:
        workspace = checker.validation.workspace
        with checker.error_context("select"):
            declared = {name: workspace.flow(name).parameters for name in self.flows(workspace)}
            for name, own in () if self.is_open else declared.items():
                checker.callee(name, "flow", None, {key: text for key, text in self.given.items() if key in own})
            known = {key for own in declared.values() for key in own}
            for key in self.given.keys() - known:
                checker.report(
                    f"no chosen flow has the parameter '{key}'", suggest(key, known, "parameters"), "with", key
                )
        return {}

    def run(self, task: Task) -> None:
        from workbench.jobs.pipelines.building import build_steps, chosen_flows
        from workbench.project.flow_graph import flow_graph

        workspace = task.run.workspace
        given = {name: task.value(template, name) for name, template in self.given.items()}
        values = {name: value.literal.value for name, value in {**task.frame.parameters, **given}.items()}
        graph = flow_graph(workspace, task.run.record.context, values)
        needs = chosen_flows(workspace, graph, [task.text(each) for each in self.select])
        slots = task.frame.slots.limited(self.concurrency)
        task.conclude(task.inside(locals=given, graph=build_steps(needs), slots=slots).run_steps())
