"""This module is the one place where a flow is started, whether by a call, a step, a feed, a copy or a resume."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING

from workbench.base.cancellation import Cancellation
from workbench.base.events import Listener, Path, ignore
from workbench.project import OpenProject
from workbench.runtime.history import HistoryListener, RunRecord, record_result, recording
from workbench.runtime.history.recording import new_id
from workbench.runtime.writing.options import WriteOptions
from workbench.runtime.writing.receipts import CommitReceipts

if TYPE_CHECKING:
    from planner.flow import Flow
    from workbench.runtime.execution.runtime import Runtime
    from workbench.runtime.results import FlowResult


@dataclass(frozen=True)
class RunRequest:
    """What a caller asks of one run of a flow or a pipeline."""

    parameters: Mapping[str, object] = field(default_factory=dict, repr=False)
    context: str | None = None
    engine: str | None = None
    pushdown: bool = True
    listener: Listener = ignore
    cancellation: Cancellation = field(default_factory=Cancellation)
    hold: bool = False
    comment: str | None = None
    scheduled: datetime | None = None

    @classmethod
    def of_record(
        cls, record: RunRecord, parameters: Mapping[str, object], listener: Listener, cancellation: Cancellation
    ) -> RunRequest:
        """Returns a request with the context, engine and pushdown that a recorded run was started with."""
        engine, pushdown = record.options.get("engine"), record.options.get("pushdown", True)
        return cls(parameters, record.context, engine, pushdown, listener, cancellation)


@dataclass(frozen=True)
class StepSelection:
    """Which steps of a pipeline a run takes, and where it pauses."""

    only: Collection[str] = ()
    start: Collection[str] = ()
    breakpoints: Collection[str] = ()
    step: bool = False  # The run pauses before every step.
    origin: str | None = None


def run_flow(
    workspace: OpenProject,
    flow: Flow,
    request: RunRequest,
    path: Path,
    writing: WriteOptions | None = None,
    run_id: str | None = None,
    runtime: Runtime | None = None,
) -> FlowResult:
    """Runs a flow, and leaves it to the caller to record the run. A `runtime` brings the caller's own connections."""
    runtime = runtime or workspace.runtime(request.context)
    options = workspace.options(flow, request.parameters, request.context, request.engine, request.pushdown)
    listener, cancellation, run_id = request.listener, request.cancellation, run_id or new_id()
    with workspace.reporter.lineage_events(runtime, flow, options, run_id) as counts:
        result = runtime.run(flow, options, run_id, listener, cancellation, path, writing, workspace.state)
        counts.update(result.targets)
    return result


def run_recorded_flow(
    workspace: OpenProject, name: str, record: RunRecord, request: RunRequest, path: Path
) -> FlowResult:
    """Runs a flow of the workspace under `record` in the history. The record is new, or that of an earlier attempt."""
    # The receipt outlives the commit, so that a run killed before its success is on record is not repeated.
    writing = WriteOptions(hold=bool(record.options.get("hold")), receipt=record.id)
    with recording(workspace.history, record, request.cancellation), workspace.locating(name):
        request = replace(request, listener=HistoryListener(workspace.history, record, request.listener, len(path)))
        result = run_flow(workspace, workspace.flow(name), request, path, writing, record.id)
        record_result(record, result)
    CommitReceipts(workspace.state, record.id, path).discard()
    return result
