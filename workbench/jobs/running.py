"""Starts a run by name, and records a flow's run in the history."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from planner.diagnostics import Diagnostic
from planner.parameters import text_of
from workbench.base.cancellation import Cancellation
from workbench.base.errors import DefinitionError
from workbench.base.events import Listener, Path
from workbench.base.secrets import holds_secret
from workbench.runtime.history import RunRecord, journal, new_run, note_result, recording
from workbench.runtime.writing.options import WriteOptions
from workbench.runtime.writing.receipts import CommitReceipts

if TYPE_CHECKING:
    from workbench.project.workspace import Workspace
    from workbench.runtime.execution.results import FlowResult


def run(workspace: Workspace, reference: str, **call: Any) -> Any:
    workspace, name = workspace.resolve(reference)
    kind = workspace.kind_of(name)
    if kind == "feed":
        raise DefinitionError(Diagnostic(f"'{name}' is a feed", f"Run it with `workbench feed run-once {name}`."))
    try:
        if kind == "pipeline":
            from workbench.jobs.pipelines import run_pipeline

            return run_pipeline(workspace, name, **call)
        return _start_flow(workspace, name, **call)
    finally:
        workspace.history.prune(workspace.settings.history.keep)


def _start_flow(
    workspace: Workspace,
    name: str,
    parameters: dict[str, Any],
    context: str | None,
    engine: str | None,
    pushdown: bool,
    hold: bool,
    comment: str | None,
    listener: Listener,
    cancellation: Cancellation,
    scheduled: datetime | None = None,
    **for_pipelines: Any,
) -> FlowResult:
    if any(for_pipelines.values()):
        raise DefinitionError(Diagnostic(f"'{name}' is a flow, which has no steps, breakpoints or origins"))
    declared = workspace.flow(name).parameters
    kept = {key: value for key, value in parameters.items() if not (key in declared and declared[key].secret)}
    texts = {key: None if value is None else text_of(value) for key, value in kept.items()}
    texts = {key: text for key, text in texts.items() if text is None or not holds_secret(text)}
    options = {"engine": engine, "pushdown": pushdown, "hold": hold, "withheld": sorted(parameters.keys() - texts)}
    record = new_run("flow", workspace.label(name), context=context, parameters=texts, options=options)
    record.comment, record.scheduled = comment, scheduled
    return run_flow(workspace, name, record, parameters, WriteOptions(hold=hold), listener, cancellation, (name,))


def run_flow(
    workspace: Workspace,
    name: str,
    run: RunRecord,
    parameters: dict[str, Any],
    writing: WriteOptions,
    listener: Listener,
    cancellation: Cancellation,
    path: Path,
) -> FlowResult:
    """Starts `run`, or takes it up again. Its record holds the context and the options."""
    # The receipt outlives the commit, so that a run killed before its success is on record is not repeated.
    receipt = writing.receipt or run.id
    with recording(workspace.history, run), workspace.locating(name):
        flow = workspace.flow(name)
        engine, pushdown = run.options.get("engine"), run.options.get("pushdown", True)
        result = workspace.runtime(run.context).run(
            flow,
            workspace.options(flow, parameters, run.context, engine, pushdown),
            run_id=run.id,
            listener=journal(workspace.history, run, listener, len(path)),
            cancellation=cancellation,
            path=path,
            writing=replace(writing, receipt=receipt),
        )
        note_result(run, result)
    CommitReceipts(workspace.state_dir, receipt, path).discard()
    return result
