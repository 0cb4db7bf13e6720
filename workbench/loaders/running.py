"""Runs a loader's flows side by side. Each load succeeds or fails by itself, and as a whole."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from planner.columns.rules import apply_rules
from planner.diagnostics import Diagnostic, Problem
from planner.dialects.native import split_name
from planner.facts import Entity
from planner.flow import parse_flow
from planner.formats import is_folder
from planner.parameters import as_text
from workbench.cancellation import Cancellation
from workbench.errors import DefinitionError, RunError, WorkbenchError
from workbench.events import Listener, Message, Path, ignore
from workbench.execution.results import Counts
from workbench.execution.threads import thread_pool
from workbench.history import RunRecord, note_result, recording
from workbench.history.recording import message_of, new_id, status_of
from workbench.loaders.choosing import Chooser, Match, described
from workbench.loaders.definition import Loader
from workbench.writing.options import WriteOptions
from workbench.writing.receipts import Receipts

if TYPE_CHECKING:
    from workbench.connectors.base import Connector
    from workbench.workspace import Workspace


@dataclass
class Load:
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
    loads: list[Load]

    @property
    def rows_written(self) -> int:
        return sum(load.rows for load in self.loads)

    @property
    def failed(self) -> list[Load]:
        return [load for load in self.loads if load.error]

    def raise_failures(self) -> None:
        if failed := self.failed:
            error = RunError(f"{len(failed)} of {len(self.loads)} loads failed")
            error.diagnostics += tuple(Diagnostic(load.error or "", operator=load.target) for load in failed)
            raise error


def plan_loads(
    workspace: Workspace, loader: Loader, context: str | None = None, tell: Callable[[str], object] = lambda text: None
) -> list[Load]:
    """Returns the loads without running them. `tell` hears which matches are left out, and why."""
    connectors = workspace.runtime(context).connectors
    source, target = connectors[loader.source], connectors[loader.target]
    try:
        groups = Chooser(loader, source, target, tell).groups()
        read = {match.entity.casefold() for group in groups.values() for match in group}
        taken = [name for name in groups if name.casefold() in read]
        if taken and source.system().identity == target.system().identity:
            raise Problem(f"'{taken[0]}' would be both read and written", "Give the targets other names with `to`.")
        return [_load(loader, source, name, group) for name, group in groups.items()]
    except Problem as problem:
        raise DefinitionError(problem.diagnostic) from None


def run_loader(
    workspace: Workspace,
    loader: Loader,
    name: str = "copy",
    context: str | None = None,
    engine: str | None = None,
    pushdown: bool = True,
    listener: Listener = ignore,
    cancellation: Cancellation | None = None,
    path: Path = (),
    skip: Collection[str] = (),
    parameters: Mapping[str, Any] = {},
    holding: Callable[[str], RunRecord] | None = None,
    receipt: str | None = None,
) -> LoaderResult:
    """`skip` are the targets that an earlier attempt has loaded. `parameters` are as a flow declares them.

    With `holding`, each load is only staged, as the held run that this gives for its target. With `receipt`, a load
    that an earlier attempt committed but never reported is not repeated.
    """
    runtime, stop = workspace.runtime(context), cancellation or Cancellation()
    loads = plan_loads(workspace, loader, context, lambda text: listener(Message(path, text)))

    def run(load: Load) -> None:
        started = time.monotonic()
        flow = parse_flow(f"{name}/{load.target}", {**load.flow, "parameters": parameters})
        options = workspace.options(flow, None, context, engine, pushdown)
        try:
            stop.check()
            start = partial(runtime.run, flow, options, listener=listener, cancellation=stop, path=(*path, load.target))
            if holding:
                with recording(workspace.history, holding(load.target)) as held:
                    note_result(held, result := start(run_id=held.id, writing=WriteOptions(hold=True)))
            else:
                result = start(run_id=new_id(), writing=WriteOptions(receipt=receipt))
            load.status, load.counts = result.status, result.targets.get("target", Counts())
        except Exception as error:  # whatever it is, the other loads may have committed, and must be reported
            if isinstance(error, WorkbenchError):
                error.diagnostics = tuple(replace(found, operator=None) for found in error.diagnostics)
            load.status, load.error = status_of(error).value, message_of(error)
        load.seconds = time.monotonic() - started

    for load in loads:
        load.status = "SKIPPED" if load.target in skip else load.status
    with thread_pool(loader.parallel) as pool:
        due = [load for load in loads if load.target not in skip]
        for wave in _parents_first(loader, runtime.connectors[loader.target], due):
            list(pool.map(run, wave))
    for load in loads:
        if receipt and not load.error:
            Receipts(workspace.state_dir, receipt, (*path, load.target)).discard()
    return LoaderResult(loads)


def _load(loader: Loader, connector: Connector, name: str, group: list[Match]) -> Load:
    entities = [match.entity for match in group]
    source: dict[str, Any] = {"entity": as_text(entities[0])}
    if (group[0].pattern != group[0].name or len(group) > 1) and not is_folder(entities[0]):
        source |= {"files": list(map(as_text, entities))} if connector.system().kind == "files" else {}
    target: dict[str, Any] = {"entity": as_text(name)}
    if key := loader.key or (loader.mode in ("merge", "scd2") and _primary_key(loader, connector, entities[0])):
        target["key"] = list(key)
    if loader.target_format:
        target["format"] = loader.target_format.model_dump(exclude_defaults=True)
    shown = entities[0] if len(entities) == 1 else f"{entities[0]} and {len(entities) - 1} more"
    return Load(shown, name, loader.flow(source, target))


def _primary_key(loader: Loader, connector: Connector, entity: str) -> tuple[str, ...]:
    """Under its names after the rules."""
    if connector.system().kind != "database" or not (table := described(connector, Entity(loader.source, entity))):
        return ()
    renames = [rule for rule in loader.columns if rule.rename and not rule.type]
    return tuple(name for _, name in apply_rules(renames, table.primary_key))


def _parents_first(loader: Loader, target: Connector, loads: list[Load]) -> list[list[Load]]:
    """A table waits for those that its foreign keys point to."""
    if len(loads) < 2 or target.system().kind != "database":
        return [loads]
    children = {}
    for load in loads:
        table = described(target, Entity(loader.target, load.target))
        keys = table.referenced_by if table else ()
        children[load.target] = {key.path[-1].casefold() for key in keys} - {_short(load.target)}
    waves = []
    while loads:
        waiting = set[str]().union(*(children[load.target] for load in loads))
        waves.append([load for load in loads if _short(load.target) not in waiting] or loads)
        loads = [load for load in loads if not any(load is taken for taken in waves[-1])]
    return waves


def _short(table: str) -> str:
    return split_name(table)[-1].casefold()
