"""This module gives the flows that `copy` steps and feeds amount to, so that they take part in the graph of flows."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from planner.diagnostics import Problem
from planner.flow import Flow, parse_flow
from workbench.base.errors import Canceled, WorkbenchError
from workbench.project import OpenProject

if TYPE_CHECKING:
    from workbench.jobs.copy.definition import Loader

Ends = dict[str, dict[str, Any]]  # These are the fields of the `source` and `target` that differ from load to load.
ListLoads = Callable[["Loader"], list[Ends]]

_OF_A_FEEDS_SOURCE = ("format", "columns", "schema", "file_name_column", "row_number_column")


@dataclass(frozen=True)
class ImpliedFlow:
    definition: str  # This names the pipeline or the feed.
    flow: Flow
    step: str = ""
    has_columns: bool = True  # Otherwise only its tables are right.


def implied_flows(
    workspace: OpenProject, list_loads: ListLoads, into: Collection[str] | None = None
) -> dict[str, ImpliedFlow]:
    """Returns those that write the connections `into`, or all. A definition that has errors gives none."""
    found: dict[str, ImpliedFlow] = {}
    for names, flows_of in ((workspace.names("pipeline"), _of_pipeline), (workspace.names("feed"), _of_feed)):
        for name in names:
            with suppress(WorkbenchError):
                found |= {each.flow.name: each for each in flows_of(workspace, name, list_loads, into)}
    return found


def listed_loads(workspace: OpenProject, context: str | None, loader: Loader) -> list[Ends]:
    """Asks the loader's source which tables or files match."""
    from workbench.jobs.copy.running import plan_loads

    kept = {"source": ("entity", "files"), "target": ("entity", "key", "format", "map")}
    flows = (load.flow["operators"] for load in plan_loads(workspace, loader, context))
    return [{end: {key: own[end][key] for key in kept[end] if key in own[end]} for end in kept} for own in flows]


def _of_pipeline(
    workspace: OpenProject, name: str, list_loads: ListLoads, into: Collection[str] | None
) -> Iterator[ImpliedFlow]:
    from workbench.jobs.pipelines.callees import read_pipeline
    from workbench.jobs.pipelines.steps.copy import CopyStep
    from workbench.jobs.pipelines.templates import references

    document = workspace.document(name)
    for address, step in read_pipeline(document).graph.walk():
        if isinstance(step, CopyStep) and (into is None or step.target in into):
            texts = (step.source, step.target, step.to, *step.entities, *step.exclude)
            if not any(map(references, texts)):  # Otherwise only a run knows the tables.
                declared = {"parameters": document.data.get("parameters") or {}}
                yield from _of_loader(name, address, step, list_loads, declared)


def _of_loader(
    name: str, step: str, loader: Loader, list_loads: ListLoads, declared: dict[str, Any]
) -> Iterator[ImpliedFlow]:
    try:
        loads = list_loads(loader)
    except Canceled:
        raise
    except (WorkbenchError, Problem):  # The step's own run says why its tables cannot be listed.
        return
    for ends in loads:
        flow = parse_flow(f"{name}/{step}/{ends['target']['entity']}", loader.flow(**ends) | declared)
        yield ImpliedFlow(name, flow, step)


def _of_feed(
    workspace: OpenProject, name: str, list_loads: ListLoads, into: Collection[str] | None
) -> Iterator[ImpliedFlow]:
    from workbench.jobs.feeds.definition import Feed, Replication, feed_model

    document = workspace.document(name)
    if feed_model(document.data) is Replication:
        loader = document.read(Replication).loader
        if into is None or loader.target in into:
            yield from _of_loader(name, "feed", loader, list_loads, {})
        return
    feed = document.read(Feed)
    files, table = feed.location.model_dump(), feed.table.model_dump(exclude_none=True)

    def written(*keys: str) -> dict[str, Any]:
        return {key: document.data[key] for key in keys if key in document.data}

    if feed.type == "load":
        source, target = files | written(*_OF_A_FEEDS_SOURCE), table | written("map", "create", "on_drift")
    else:
        source, target = table | written("columns"), files | written("format")
    if into is None or target["connection"] in into:
        operators = {
            "source": {"type": "source", **source},
            "target": {"type": "target", "input": "source", "mode": "append", **target},
        }
        yield ImpliedFlow(name, parse_flow(f"{name}/feed", {"operators": operators}), has_columns=not feed.flow)
