"""This module checks the flows that a pipeline runs against their tables, as the pipeline's own validation does not."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from planner.diagnostics import Diagnostic
from workbench.base.errors import WorkbenchError
from workbench.jobs.pipelines.model import Pipeline
from workbench.jobs.pipelines.steps.child_runs import FlowStep
from workbench.jobs.pipelines.templates import references
from workbench.jobs.validation import validate
from workbench.project import OpenProject


def called_flow_problems(workspace: OpenProject, pipeline: Pipeline) -> Iterator[Diagnostic]:
    """Yields each flow's errors. They are only warnings if an earlier step may yet change the flow's tables."""
    top, inherited = pipeline.graph, {*pipeline.parameters, *pipeline.file.variables}
    for address, step in (*top.walk(), *pipeline.on_failure.walk("on_failure/")):
        if not isinstance(step, FlowStep) or step.workspace or references(step.flow + (step.context or "")):
            continue
        with suppress(WorkbenchError):  # The pipeline's validation reports a flow that cannot be read.
            holder, name = workspace.resolve(step.flow)
            flow = holder.flow(name)
            given = {key: text for key, text in step.given.items() if text is not None and not references(text)}
            if flow.templates and flow.parameters.keys() & {*step.given, *inherited} - given.keys():
                continue  # Only the run can tell which tables it reads.
            is_first = address in top.steps and not any(
                earlier.changes_data and top.precedes(other, address) for other, earlier in top.steps.items()
            )
            for found in validate(workspace, step.flow, given, step.context or workspace.context):
                if found.severity == "error":
                    fix = f"{found.fix or ''} The run fails unless an earlier step mends this.".strip()
                    yield found if is_first else replace(found, severity="warning", fix=fix)
