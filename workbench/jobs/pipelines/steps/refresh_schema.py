from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from planner.definition import FlowName, OneOrMore
from planner.diagnostics import Problem, suggest
from planner.flow import Flow, parse_flow
from workbench.base.errors import raise_errors
from workbench.jobs.pipelines.steps.base import Outputs, Step
from workbench.jobs.pipelines.templates import references

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class RefreshSchemaStep(Step):
    """Stores the present columns of a flow's locked sources as their `schema`, in the flow's file."""

    type: Literal["refresh_schema"] = "refresh_schema"
    flow: FlowName
    """The flow."""
    sources: OneOrMore[str] = ()
    """Its sources to refresh. By default, all that have `drift: false`."""

    def check(self, checker: Checker) -> Outputs:
        with checker.error_context("flow"):
            if checker.validation.workspace.label(self.flow) != self.flow or "@" in self.flow:
                raise Problem("a published version cannot change", "Refresh the design, and publish it again.")
            if not references(self.flow):
                self._chosen(checker.validation.workspace.flow(self.flow))
        return {}

    def run(self, task: Task) -> None:
        from planner.columns.drift import diff
        from workbench.project.editing.requests import Put, applied
        from workbench.project.editing.saving import rewritten, save

        workspace, name = task.run.workspace, task.text(self.flow)
        with task.run.lock:  # Parallel steps may edit one file.
            document = workspace.document(name)
            data = document.data
            for source in self._chosen(workspace.flow(name)):
                stored = data["operators"][source].get("schema") or {}
                found = self._shape(task, name, document.data, source)
                for change in diff(list(stored.items()), list(found.items())):
                    task.log(f"{source}: {change}", "drift")
                data = applied(data, Put(("operators", source, "schema"), found))
            task.record.changed = data != document.data
            if task.record.changed:
                save(rewritten(document, data))

    def _chosen(self, flow: Flow) -> Sequence[str]:
        sources = [name for name, operator in flow.operators.items() if operator.type == "source"]
        if unknown := [name for name in self.sources if name not in sources]:
            raise Problem(f"'{flow.name}' has no source '{unknown[0]}'", suggest(unknown[0], sources, "sources"))
        locked = [name for name in sources if getattr(flow.operators[name], "drift", True) is False]
        if not (self.sources or locked):
            raise Problem(f"'{flow.name}' has no source with `drift: false`", "Name the `sources`.")
        return self.sources or locked

    def _shape(self, task: Task, name: str, data: Mapping[str, Any], source: str) -> dict[str, str]:
        """Returns a source's columns. Files have no types of their own, so their columns keep the declared ones."""
        workspace, context, written = task.run.workspace, task.run.record.context, data["operators"][source]
        unlocked = {key: value for key, value in written.items() if key not in ("schema", "drift", "incremental")}
        flow = parse_flow(name, {**data, "operators": {source: unlocked}})
        given = {key: value.literal.value for key, value in task.frame.parameters.items() if key in flow.parameters}
        options = workspace.options(flow, given, context)
        lowered = workspace.runtime(context).lower_flow(flow, options, only=source, refresh=True)
        raise_errors(problem for problem in lowered.diagnostics if problem not in lowered.unbound)
        declared = {key.casefold(): type for key, type in (written.get("schema") or {}).items()}
        return {
            column.name: str(column.type) if column.native else declared.get(column.name.casefold(), str(column.type))
            for column in lowered.outputs[source].scope.columns
        }
