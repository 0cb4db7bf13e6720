"""This module starts a pipeline, and resumes a run that failed, was killed, or was paused or held."""

from __future__ import annotations

import logging
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from planner.diagnostics import Diagnostic, Problem, suggest
from planner.parameters import Parameter, refuse_unknown
from workbench.base.cancellation import Cancellation
from workbench.base.errors import DefinitionError, WorkbenchError, raise_errors
from workbench.base.events import Listener, Message, ignore
from workbench.base.log import log
from workbench.jobs.flow_runs import RunRequest, StepSelection, run_recorded_flow
from workbench.jobs.pipelines.building import BUILD, build_steps, chosen_flows
from workbench.jobs.pipelines.callees import Callee, Callees
from workbench.jobs.pipelines.checking.validation import Validation
from workbench.jobs.pipelines.graph import StepGraph
from workbench.jobs.pipelines.model import Pipeline, PipelineFile
from workbench.jobs.pipelines.running.effects import settle
from workbench.jobs.pipelines.running.execution import Execution
from workbench.jobs.pipelines.running.frame import RunFrame
from workbench.jobs.pipelines.running.lifecycle import execute_pipeline
from workbench.jobs.pipelines.running.limits import Slots
from workbench.jobs.pipelines.running.outcome import PipelineResult
from workbench.jobs.pipelines.running.state import RunState
from workbench.jobs.pipelines.steps.child_runs import PipelineStep
from workbench.jobs.pipelines.templates import references
from workbench.jobs.pipelines.values import Value
from workbench.project import Document, OpenProject
from workbench.runtime.history import RunRecord, Status, new_run

if TYPE_CHECKING:
    from workbench.runtime.results import FlowResult


def run_pipeline(workspace: OpenProject, name: str, request: RunRequest, steps: StepSelection) -> PipelineResult:
    """Starts a pipeline. A failed run raises an error whose `result` is the run's PipelineResult."""
    return _start(workspace, name, request, steps)


def run_build(
    workspace: OpenProject, selectors: Sequence[str], request: RunRequest, concurrency: int | None
) -> PipelineResult:
    """Starts the pipeline that has a step for each chosen flow."""
    request = replace(request, context=workspace.context_name(request.context))
    try:
        return _start(
            workspace, BUILD, request, StepSelection(), build={"select": list(selectors), "concurrency": concurrency}
        )
    finally:
        workspace.history.prune(workspace.settings.history.keep)


def _start(
    workspace: OpenProject, name: str, request: RunRequest, steps: StepSelection, **options: Any
) -> PipelineResult:
    record = new_run("pipeline", name, context=request.context, comment=request.comment, scheduled=request.scheduled)
    record.options = {
        "engine": request.engine,
        "pushdown": request.pushdown,
        "hold": request.hold,
        "origin": steps.origin,
        **options,
    }
    record.options |= {"only": list(steps.only), "start": list(steps.start), "breakpoints": list(steps.breakpoints)}
    return _run(workspace, record, request.parameters, request.listener, request.cancellation, steps.step)


def resume(
    workspace: OpenProject,
    run_id: str,
    values: Mapping[str, Any] | None = None,
    listener: Listener = ignore,
    cancellation: Cancellation | None = None,
    *,
    breakpoints: Collection[str] | None = None,
    step: bool = False,
    ending: Literal["commit", "reject"] | None = None,
    done: Collection[str] = (),
    again: Collection[str] = (),
) -> PipelineResult | FlowResult:
    """Resumes a run under the same id. `values` gives secret parameters again, and may set variables.

    `ending` decides for the held steps that have no rows staged, and `done` and `again` for those in doubt.
    """
    record = workspace.history.outermost(workspace.history.run(run_id))
    _require_resumable(workspace, record)
    values, cancellation = dict(values or {}), cancellation or Cancellation()
    if missing := [name for name in record.options.get("withheld", ()) if name not in values]:
        raise DefinitionError(Diagnostic(f"the secret '{missing[0]}' was not stored", f"Pass -p {missing[0]}=VALUE."))
    if fixed := [name for name in values if name in record.parameters]:
        raise DefinitionError(Diagnostic(f"a resumed run keeps its parameter '{fixed[0]}'", "Start a new run."))
    for warning in settle(workspace.history, record, done, again):
        listener(Message((record.name,), warning, "warning"))
    if record.kind == "flow":
        holder, name = workspace.resolve(record.name)
        request = RunRequest.of_record(record, record.parameters | values, listener, cancellation)
        return run_recorded_flow(holder, name, record, request, (name,))
    if breakpoints is not None:
        record.options["breakpoints"] = list(breakpoints)
    with workspace.reporter.refusals(record.kind, record.name, record.context):
        return _run(workspace, record, values, listener, cancellation, step, ending)


def _require_resumable(workspace: OpenProject, record: RunRecord) -> None:
    if record.kind == "feed":
        raise DefinitionError(Diagnostic(f"run {record.id} is of a feed", "Use `workbench feed run-once`."))
    if record.options.get("unrun"):
        raise DefinitionError(Diagnostic(f"run {record.id} never began", f"Start one: workbench run {record.name}"))
    if record.status is Status.RUNNING:
        raise DefinitionError(Diagnostic(f"run {record.id} is still running"))
    if record.status is Status.HELD and record.kind == "flow":
        raise DefinitionError(Diagnostic(f"run {record.id} is held", "Commit or reject it."))
    steps = workspace.history.steps(record.id, hidden=True) if record.kind == "pipeline" else ()
    if record.status is Status.SUCCESS and not any(step.status.failed and "/" not in step.name for step in steps):
        raise DefinitionError(Diagnostic(f"run {record.id} succeeded, so there is nothing to resume"))


def _run(
    workspace: OpenProject,
    record: RunRecord,
    given: Mapping[str, Any],
    listener: Listener,
    cancellation: Cancellation,
    stepping: bool,
    ending: str | None = None,
) -> PipelineResult:
    with closing(Callees(workspace)) as callees:
        offered = (*given, *record.parameters, *workspace.context_parameters(record.context))
        if BUILD in record.options:
            callee = _build(workspace, record, {**record.parameters, **given})
        else:
            callee = callees.get(workspace, record.name).accepting(offered)
        if not isinstance(pipeline := callee.definition, Pipeline):
            raise DefinitionError(Diagnostic(f"'{record.name}' is not a pipeline"))
        engine = partial(workspace.engine, record.context, use=record.options["engine"])
        raise_errors(problems := Validation(callee, callees, engine).diagnostics())
        log(f"pipeline {record.name}: valid", record.id, logging.DEBUG, status=Status.RUNNING)
        for warning in problems:
            listener(Message((callee.name,), str(warning), "warning"))
        record.name = callee.label
        breakpoints = frozenset(record.options["breakpoints"])
        given = {name: text for name, text in record.parameters.items() if name in pipeline.parameters} | dict(given)
        released = record.options["released"] = bool(
            record.options.get("released") or ending == "commit" or _has_committed(workspace, record)
        )
        execution = Execution(workspace.history, callees, listener, breakpoints, stepping, ending, released)
        try:
            _require_steps(callees, callee, [*record.options["only"], *record.options["start"]], nested=False)
            _require_steps(callees, callee, breakpoints, nested=True)
            state = RunState(execution, callee, record, _without_variables(pipeline, record, given))
        except Problem as problem:
            raise callee.document.error(problem.diagnostic) from None
        retries = not record.status.suspended
        try:
            with execution.files:
                execute_pipeline(
                    RunFrame(state, pipeline.graph, cancellation, Slots(), (callee.name,), retries_failed=retries)
                )
        except WorkbenchError as error:
            error.result = state.result()
            raise
        return state.result()


def _build(workspace: OpenProject, record: RunRecord, given: Mapping[str, Any]) -> Callee:
    """Returns the pipeline of a build. It is made again for a resume, so it follows the flows as they are mended."""
    from workbench.project.flow_graph import flow_graph

    options = record.options[BUILD]
    needs = chosen_flows(workspace, flow_graph(workspace, record.context, given), options["select"])
    declared = [each for name in needs for each in workspace.flow(name).parameters.items()]
    offered = workspace.context_parameters(record.context)
    for name, parameter in declared:
        if parameter.default is None and name not in given and name not in offered:
            flow = next(flow for flow in needs if name in workspace.flow(flow).parameters)
            message = f"the flow {flow} needs a value for its parameter '{name}'"
            raise DefinitionError(Diagnostic(message, f"Pass -p {name}=VALUE, or give it a default."))
    for name in given.keys() - dict(declared).keys():
        raise DefinitionError(Diagnostic(f"no chosen flow has the parameter '{name}'", suggest(name, dict(declared))))
    parameters = {name: Parameter(secret=any(each.secret for key, each in declared if key == name)) for name in given}
    file = PipelineFile(parameters=parameters, concurrency=options["concurrency"])
    pipeline = Pipeline(BUILD, file, build_steps(needs), StepGraph(), {})
    return Callee(workspace, BUILD, Document.parse("", workspace.settings_document.path), pipeline)


def _has_committed(workspace: OpenProject, record: RunRecord) -> bool:
    if record.kind == "flow":
        return record.status is Status.SUCCESS
    return bool(record.options["hold"]) and any(
        _has_committed(workspace, run) for run in workspace.history.children(record.id)
    )


def _without_variables(pipeline: Pipeline, record: RunRecord, given: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the given parameters. The given variables are noted as assignments, which a resume reads back."""
    variables = pipeline.file.variables
    for name, value in given.items():
        refuse_unknown(name, {**pipeline.parameters, **variables})
        if name in variables:
            if (typed := Value.of(value, variables[name].data_type, variables[name].secret)).is_private:
                raise Problem(f"'{name}' is a secret variable, which only a step can set", "Make it a parameter.")
            record.options.setdefault("assigned", []).append([time.time_ns(), name, typed.text])
    return {name: value for name, value in given.items() if name not in variables}


def _require_steps(callees: Callees, callee: Callee, named: Collection[str], nested: bool) -> None:
    known = _addresses(callees, callee, nested) if named else []
    for address in named:
        if address not in known:
            raise Problem(f"there is no step '{address}'", suggest(address, known, "steps"))


def _addresses(callees: Callees, callee: Callee, nested: bool) -> list[str]:
    assert isinstance(callee.definition, Pipeline)
    found = []
    for address, step in callee.definition.graph.walk():
        found.append(address)
        if nested and isinstance(step, PipelineStep) and not references(step.pipeline):
            child = callees.get(callee.workspace, step.pipeline, step.workspace)
            found += (f"{address}/{inner}" for inner in _addresses(callees, child, nested))
    return found
