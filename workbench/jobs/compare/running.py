"""This module finds a comparison's tables, and compares them side by side. A table that fails holds back no other."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from planner.diagnostics import Problem
from planner.flow import parse_flow
from planner.formats import is_folder
from workbench.base.errors import Canceled, DefinitionError, WorkbenchError
from workbench.base.events import Finished, Message, Path, Started
from workbench.base.threads import thread_pool
from workbench.jobs.compare.definition import Comparison
from workbench.jobs.compare.results import ComparisonResult, TableComparison
from workbench.jobs.compare.tables import TableComparer
from workbench.jobs.copy.definition import Loader
from workbench.jobs.copy.matching import EntityMatch, EntityMatcher, describe_table
from workbench.jobs.flow_runs import RunRequest
from workbench.plugin.files import FileSystem
from workbench.project import OpenProject
from workbench.runtime.history.recording import message_of

_CHOOSING = ("source", "entities", "exclude", "format", "target", "to", "target_format")


def run_comparison(
    workspace: OpenProject,
    comparison: Comparison,
    request: RunRequest,
    path: Path = ("compare",),
    parameters: Mapping[str, Any] = {},
) -> ComparisonResult:
    """Compares the tables, and raises only for a wrong call or a cancel. `parameters` are declared as in a flow."""
    runtime = workspace.runtime(request.context)
    flow = parse_flow("compare", {"operators": {}, "parameters": parameters})
    options = workspace.options(flow, request.parameters, request.context)
    comparer = TableComparer(runtime, options, comparison, request.cancellation, parameters)
    reads_files = isinstance(runtime.connectors[comparison.source], FileSystem)

    def compare(target: str, group: list[EntityMatch]) -> TableComparison:
        first = group[0]
        is_listed = reads_files and (first.pattern != first.name or len(group) > 1) and not is_folder(first.entity)
        request.listener(Started((*path, first.entity), "stage", f"compare with {comparison.target}: {target}"))
        try:
            found = comparer.compare(first.entity, target, [match.entity for match in group if is_listed])
        except WorkbenchError as error:
            error.diagnostics = tuple(replace(each, operator=None, field=()) for each in error.diagnostics)
            if isinstance(error, Canceled) or (isinstance(error, DefinitionError) and len(groups) == 1):
                raise
            found = TableComparison(first.entity, target, error=message_of(error))
        status = "ERROR" if found.error else "SUCCESS"
        request.listener(Finished((*path, first.entity), status, found.source_rows, found.error))
        return found

    groups = _groups(workspace, comparison, request, path)
    with thread_pool(comparison.parallel) as pool:
        return ComparisonResult({found.source: found for found in pool.map(compare, groups, groups.values())})


def _groups(
    workspace: OpenProject, comparison: Comparison, request: RunRequest, path: Path
) -> dict[str, list[EntityMatch]]:
    """Names pair as they do in a copy. A wildcard passes over a view that has no copy, since a migration makes none."""
    connectors = workspace.runtime(request.context).connectors
    source, target = connectors[comparison.source], connectors[comparison.target]
    loader = Loader.model_construct(mode="overwrite", **{name: getattr(comparison, name) for name in _CHOOSING})

    def tell(text: str) -> None:
        request.listener(Message(path, text))

    try:
        groups = EntityMatcher(loader, source, target, tell).groups(to_write=False)
    except Problem as problem:
        raise DefinitionError(problem.diagnostic) from None
    for name, (first, *_) in list(groups.items()):
        table = None if first.is_named else describe_table(source, comparison.source, first.entity)
        is_view = table and table.is_view
        if is_view and not isinstance(target, FileSystem) and not describe_table(target, comparison.target, name):
            tell(f"'{first.entity}' is left out, because it is a view that {comparison.target} lacks")
            del groups[name]
    if not groups:
        raise DefinitionError(Problem(f"no table of '{comparison.source}' is left to compare").diagnostic)
    return groups
