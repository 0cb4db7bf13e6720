"""This module starts a new run of a flow or a pipeline by its name."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from planner.diagnostics import Diagnostic
from planner.parameters import text_of
from workbench.base.errors import DefinitionError
from workbench.base.secrets import holds_secret
from workbench.jobs.flow_runs import RunRequest, StepSelection, run_recorded_flow
from workbench.project import OpenProject
from workbench.runtime.history import RunRecord, new_run

if TYPE_CHECKING:
    from workbench.jobs.pipelines import PipelineResult
    from workbench.runtime.results import FlowResult


def run(
    workspace: OpenProject, reference: str, request: RunRequest, steps: StepSelection | None = None
) -> FlowResult | PipelineResult:
    if request.scheduled:  # The scheduler reports a refusal under the name of its schedule.
        return _run(workspace, reference, request, steps or StepSelection())
    kind = "pipeline" if reference.partition("@")[0] in workspace.names("pipeline") else "flow"
    with workspace.reporter.refusals(kind, reference, request.context or workspace.context):
        return _run(workspace, reference, request, steps or StepSelection())


def _run(
    workspace: OpenProject, reference: str, request: RunRequest, steps: StepSelection
) -> FlowResult | PipelineResult:
    request = replace(request, context=workspace.context_name(request.context))
    workspace, name = workspace.resolve(reference)
    kind = workspace.kind_of(name)
    if kind == "feed":
        raise DefinitionError(Diagnostic(f"'{name}' is a feed", f"Run it with `workbench feed run-once {name}`."))
    try:
        if kind == "pipeline":
            from workbench.jobs.pipelines import run_pipeline

            return run_pipeline(workspace, name, request, steps)
        if any(vars(steps).values()):
            raise DefinitionError(Diagnostic(f"'{name}' is a flow, which has no steps, breakpoints or origins"))
        return run_recorded_flow(workspace, name, _flow_record(workspace, name, request), request, (name,))
    finally:
        workspace.prune_history()


def _flow_record(workspace: OpenProject, name: str, request: RunRequest) -> RunRecord:
    """Returns the record of a new run. It withholds the values that are secret, so a resume must ask for them."""
    declared, given = workspace.flow(name).parameters, request.parameters
    kept = {key: value for key, value in given.items() if not (key in declared and declared[key].secret)}
    texts = {key: None if value is None else text_of(value) for key, value in kept.items()}
    texts = {key: text for key, text in texts.items() if text is None or not holds_secret(text)}
    record = new_run("flow", workspace.label(name), context=request.context, parameters=texts)
    record.options = {"engine": request.engine, "pushdown": request.pushdown, "hold": request.hold}
    record.options["withheld"] = sorted(given.keys() - texts)
    record.comment, record.scheduled = request.comment, request.scheduled
    return record
