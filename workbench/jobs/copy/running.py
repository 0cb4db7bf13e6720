"""This module runs a loader's flows in parallel. Each load succeeds or fails by itself, and as a whole."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from planner.columns.mapping import find_column
from planner.columns.rules import apply_rules
from planner.diagnostics import Diagnostic, Problem
from planner.facts import Table, TableColumn
from planner.flow import parse_flow
from planner.formats import is_folder
from planner.templates import FLOW_SYNTAX
from planner.writes import references
from workbench.base.errors import DefinitionError, RunError, WorkbenchError
from workbench.base.events import Message, Path
from workbench.base.threads import thread_pool
from workbench.jobs.copy.definition import Loader
from workbench.jobs.copy.matching import EntityMatch, EntityMatcher, describe_table
from workbench.jobs.flow_runs import RunRequest, run_flow
from workbench.plugin.files import FileSystem
from workbench.project import OpenProject
from workbench.runtime.history import RunRecord, record_result, recording
from workbench.runtime.history.recording import message_of, status_of
from workbench.runtime.results import Counts
from workbench.runtime.writing.options import WriteOptions
from workbench.runtime.writing.receipts import CommitReceipts

if TYPE_CHECKING:
    from workbench.plugin.connector import Connector


@dataclass
class CopyLoad:
    source: str
    target: str
    flow: dict[str, Any] = field(repr=False)
    status: str = "PENDING"
    counts: Counts = field(default_factory=Counts)
    seconds: float = 0.0
    error: str | None = None

    @property
    def rows(self) -> int:
        return self.counts.rows


@dataclass
class LoaderResult:
    loads: list[CopyLoad]

    @property
    def rows_written(self) -> int:
        return sum(load.rows for load in self.loads)

    @property
    def failed(self) -> list[CopyLoad]:
        return [load for load in self.loads if load.error]

    def raise_failures(self) -> None:
        if failed := self.failed:
            error = RunError(f"{len(failed)} of {len(self.loads)} loads failed")
            error.diagnostics += tuple(Diagnostic(load.error or "", operator=load.target) for load in failed)
            raise error


def plan_loads(
    workspace: OpenProject,
    loader: Loader,
    context: str | None = None,
    tell: Callable[[str], object] = lambda text: None,
) -> list[CopyLoad]:
    """Returns the loads without running them. `tell` is told which matches are left out, and why."""
    connectors = workspace.runtime(context).connectors
    source, target = connectors[loader.source], connectors[loader.target]
    is_one_system = source.system().identity == target.system().identity
    try:
        groups = EntityMatcher(loader, source, target, tell).groups()
        read = {match.entity.casefold() for group in groups.values() for match in group}
        taken = [name for name in groups if name.casefold() in read]
        if taken and is_one_system:
            raise Problem(f"'{taken[0]}' would be both read and written", "Give the targets other names with `to`.")
        return [_load(loader, source, target, name, group) for name, group in groups.items()]
    except Problem as problem:
        raise DefinitionError(problem.diagnostic) from None


def run_loader(
    workspace: OpenProject,
    loader: Loader,
    request: RunRequest,
    name: str = "copy",
    path: Path = ("copy",),
    skip: Collection[str] = (),
    parameters: Mapping[str, Any] = {},
    holding: Callable[[str], RunRecord] | None = None,
    receipt: str | None = None,
) -> LoaderResult:
    """Runs the loads, except those of the targets in `skip`. `parameters` are declared as in a flow's file.

    With `holding`, each load is only staged, as the held run that this gives for its target. With `receipt`, a load
    that an earlier attempt committed but never reported is not repeated.
    """
    loads = plan_loads(workspace, loader, request.context, lambda text: request.listener(Message(path, text)))

    def run(group: Sequence[CopyLoad]) -> None:
        """Runs several loads as one flow, so that they commit together."""
        started, first = time.monotonic(), group[0]
        flow = parse_flow(f"{name}/{first.target}", {"operators": _operators(group), "parameters": parameters})
        try:
            request.cancellation.check()
            start = partial(run_flow, workspace, flow, request, (*path, first.target))
            if holding:
                with recording(workspace.history, holding(first.target)) as held:
                    record_result(held, result := start(WriteOptions(hold=True), held.id))
            else:
                result = start(WriteOptions(receipt=receipt))
            for at, load in enumerate(group):
                load.status, load.error = result.status, None
                load.counts = result.targets.get(_numbered("target", at), Counts())
        except Exception as error:  # The other loads may have committed, so they must still be reported.
            if isinstance(error, WorkbenchError):
                error.diagnostics = tuple(replace(found, operator=None) for found in error.diagnostics)
            for load in (load for load in group if load.status == "PENDING"):
                load.status, load.error = status_of(error).value, message_of(error)
        for load in group:
            load.seconds += time.monotonic() - started

    workspace.engine(request.context, use=request.engine)  # Wrong settings are the call's error, not each load's.
    for load in loads:
        load.status = "SKIPPED" if load.target in skip else load.status
    with thread_pool(loader.parallel) as pool:
        due = [load for load in loads if load.target not in skip]
        parents = _parents(loader, workspace.runtime(request.context).connectors[loader.target], due)
        for wave in references.waves(due, parents):
            list(pool.map(run, wave))
        # An overwrite can lose a row that others referred to only if it changes together with their tables.
        if loader.mode == "overwrite" and not holding and len(family := _failed_with_children(due, parents)) > 1:
            run(family)
    for load in loads:
        if receipt and not load.error:
            CommitReceipts(workspace.state, receipt, (*path, load.target)).discard()
    return LoaderResult(loads)


def _load(
    loader: Loader, connector: Connector, destination: Connector, name: str, group: list[EntityMatch]
) -> CopyLoad:
    entities = [match.entity for match in group]
    source: dict[str, Any] = {"entity": FLOW_SYNTAX.escape(entities[0])}
    if (group[0].pattern != group[0].name or len(group) > 1) and not is_folder(entities[0]):
        source |= {"files": list(map(FLOW_SYNTAX.escape, entities))} if isinstance(connector, FileSystem) else {}
    target: dict[str, Any] = {"entity": FLOW_SYNTAX.escape(name)}
    if key := loader.key or (loader.mode in ("merge", "scd2") and _primary_key(loader, connector, entities[0])):
        target["key"] = list(key)
    if loader.mode != "scd2" and (rules := identity_rules(describe_table(destination, loader.target, name))):
        target["map"] = rules
    if loader.target_format:
        target["format"] = loader.target_format.model_dump(exclude_defaults=True)
    shown = entities[0] if len(entities) == 1 else f"{entities[0]} and {len(entities) - 1} more"
    return CopyLoad(shown, name, loader.flow(source, target))


def identity_rules(table: Table | None, given: Sequence[TableColumn] | None = None) -> list[dict[str, Any]]:
    """Returns the rules that copy the values of identity columns, which a target takes only if a rule names them."""
    stored = (column.name for column in (table.columns if table else ()) if column.is_identity)
    names = [name for name in stored if given is None or find_column(given, name)]
    return [
        {"from": FLOW_SYNTAX.escape(re.escape(each)), "regex": True, "to": FLOW_SYNTAX.escape(each)} for each in names
    ]


def _primary_key(loader: Loader, connector: Connector, entity: str) -> tuple[str, ...]:
    """Returns the columns of the source's primary key, under the names that the loader's rules give them."""
    if not (table := describe_table(connector, loader.source, entity)):
        return ()
    renames = [rule for rule in loader.columns if rule.rename and not rule.type]
    return tuple(name for _, name in apply_rules(renames, table.primary_key))


def _parents(loader: Loader, target: Connector, loads: Sequence[CopyLoad]) -> dict[int, set[int]]:
    """Maps the index of each load to the indexes of the loads whose tables its foreign keys refer to."""
    tables = (describe_table(target, loader.target, load.target) if len(loads) > 1 else None for load in loads)
    return references.parents_of([table or Table((str(at),), ()) for at, table in enumerate(tables)])


def _failed_with_children(loads: Sequence[CopyLoad], parents: Mapping[int, set[int]]) -> list[CopyLoad]:
    """Returns the failed loads that others refer to, and all the loads that depend on those."""
    family = {at for referred in parents.values() for at in referred if loads[at].error}
    while children := {at for at, referred in parents.items() if referred & family} - family:
        family |= children
    return [loads[at] for at in sorted(family)]


def _operators(group: Sequence[CopyLoad]) -> dict[str, Any]:
    return {
        _numbered(name, at): operator | ({"input": _numbered(operator["input"], at)} if "input" in operator else {})
        for at, load in enumerate(group)
        for name, operator in load.flow["operators"].items()
    }


def _numbered(operator: str, at: int) -> str:
    return f"{operator}_{at + 1}" if at else operator
