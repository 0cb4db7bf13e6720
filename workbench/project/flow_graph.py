"""This module relates a workspace's flows to each other, by the tables that they read and write."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Any

from planner.diagnostics import Diagnostic, Problem, suggest
from planner.facts import Question
from planner.flow import Flow
from planner.graphs import reachable
from planner.table_uses import TableUse, table_uses
from workbench.base.errors import Canceled, DefinitionError, WorkbenchError
from workbench.project.table_names import Ask, TableName, TableNames, dialect_of

if TYPE_CHECKING:
    from workbench.project.workspace import OpenProject


@dataclass(frozen=True)
class FlowTables:
    """What one flow reads and writes. Each table has the first operator that names it."""

    flow: Flow
    reads: Mapping[TableName, TableUse]
    writes: Mapping[TableName, TableUse]

    def replaces(self, table: TableName) -> bool:
        return table in self.writes and self.writes[table].replaces


@dataclass(frozen=True)
class FlowGraph:
    flows: Mapping[str, FlowTables]
    names: TableNames  # `names.of(connection, entity)` gives any spelling's table.
    unreadable: Mapping[str, tuple[Diagnostic, ...]]  # Nothing is known of these flows' tables.

    @cached_property
    def writers(self) -> Mapping[TableName, list[str]]:
        found = defaultdict(list)
        for name, tables in self.flows.items():
            for table in tables.writes:
                found[table].append(name)
        return dict(found)

    def written_for(self, read: TableName) -> list[TableName]:
        """Returns the tables that flows write and that this name reads. A pattern of files may read several."""
        if read.is_path:
            return [table for table in self.writers if read.overlaps(table)]
        return [read] if read in self.writers else []

    @cached_property
    def needs(self) -> Mapping[str, Mapping[str, TableName]]:
        """Maps each flow to those that must run before it, each with a table that is the reason.

        A flow follows all that write what it reads. Of those that write one table, the one that replaces it is first.
        """
        found: dict[str, dict[str, TableName]] = {}
        for name, own in self.flows.items():
            read = (table for each in own.reads for table in self.written_for(each) if table not in own.writes)
            found[name] = {other: table for table in read for other in self.writers[table]}
            for table in (table for table in own.writes if not own.replaces(table)):
                found[name] |= {other: table for other in self.writers[table] if self.flows[other].replaces(table)}
        return found

    @cached_property
    def followers(self) -> Mapping[str, list[str]]:
        found: dict[str, list[str]] = {name: [] for name in self.flows}
        for name, needs in self.needs.items():
            for other in needs:
                found[other].append(name)
        return found

    def upstream(self, names: Iterable[str]) -> list[str]:
        """Returns these flows and all that they need."""
        return reachable(names, self.needs.__getitem__)

    def downstream(self, names: Iterable[str]) -> list[str]:
        """Returns these flows and all that need them."""
        return reachable(names, self.followers.__getitem__)

    @cached_property
    def order(self) -> list[str]:
        """Returns every flow after those that it needs. One on a cycle comes too early."""
        done: dict[str, None] = {}
        for start in self.flows:
            path = {} if start in done else {start: iter(self.needs[start])}
            while path:
                if (earlier := next(path[next(reversed(path))], None)) is None:
                    done[path.popitem()[0]] = None
                elif earlier not in done and earlier not in path:
                    path[earlier] = iter(self.needs[earlier])
        return list(done)

    def needs_among(self, names: Collection[str]) -> dict[str, list[str]]:
        """Maps each of these flows to those of them that come first, also by way of flows that are left out."""

        def nearest(name: str) -> list[str]:
            found = reachable(self.needs[name], lambda other: () if other in names else self.needs[other])
            return [other for other in found if other in names and other != name]

        return {name: nearest(name) for name in self.order if name in names}

    def select(self, selectors: Collection[str]) -> set[str]:
        """Returns the flows with a target that the selectors choose. Raises Problem for one that chooses none."""
        chosen: set[str] = set()
        for selector in selectors or ("*",):
            found = self._matching(selector.removeprefix("+").removesuffix("+"), is_related="+" in selector)
            chosen.update(found, self.upstream(found) if selector.startswith("+") else ())
            chosen.update(self.downstream(found) if selector.endswith("+") else ())
        if not (writing := {name for name in chosen if self._has_target(name)}):
            raise Problem("there is no flow with a target to build", "Write one as flows/NAME.sql.")
        return writing

    def conflicts(self, names: Collection[str]) -> Iterator[tuple[list[str], Diagnostic]]:
        """Yields what keeps these flows from being built together: the flows at fault, and a problem of the first."""
        for table, writers in self.writers.items():
            if len(replacing := [name for name in writers if name in names and self.flows[name].replaces(table)]) > 1:
                message = f"the flows {' and '.join(replacing)} each replace all of {table}"
                fix = "Only the last one's rows would stay. Give each a table of its own, or its own rows with `where`."
                operator = self.flows[replacing[0]].writes[table].operator
                yield replacing, Diagnostic(message, fix, operator, ("entity",))
        remaining = {name: set(needs) for name, needs in self.needs_among(names).items()}
        while cycle := _cycle(remaining):
            first, second = self.flows[cycle[0]], cycle[1]
            reason = self.needs[cycle[0]].get(second)
            use = next((use for read, use in first.reads.items() if reason and read.overlaps(reason)), None)
            message = f"these flows form a cycle, in which each reads what the next writes: {' → '.join(cycle)}"
            fix = "Let one of them read another table, or run them from a pipeline in the order that you mean."
            yield cycle[:-1], Diagnostic(message, fix, use.operator if use else None)
            remaining[cycle[0]].discard(second)

    def _has_target(self, name: str) -> bool:
        flow = self.flows[name].flow
        return bool(flow.diagnostics) or any(each.type == "target" for each in flow.operators.values())

    def _matching(self, text: str, is_related: bool) -> list[str]:
        tag = text.removeprefix("tag:") if text.startswith("tag:") else None
        for name, problems in self.unreadable.items():
            if is_related or tag is not None or fnmatchcase(name, text):  # It may be among the flows that are meant.
                raise DefinitionError(*problems)
        if tag is None:
            found = [name for name in self.flows if name == text or fnmatchcase(name, text)]
            if not found and text != "*":
                raise Problem(f"no flow matches '{text}'", suggest(text, self.flows, "flows"))
        elif not (found := [name for name, each in self.flows.items() if tag in each.flow.tags]):
            tags = (tag for each in self.flows.values() for tag in each.flow.tags)
            raise Problem(f"no flow has the tag '{tag}'", suggest(tag, tags, "tags"))
        return found


def flow_graph(
    workspace: OpenProject,
    context: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    ask: Ask | None = None,
    more: Mapping[str, Flow] | None = None,
) -> FlowGraph:
    """Returns the graph of all flows. With `ask=lambda question: None` it connects to nothing, and goes by spelling.

    `more` has flows that are in no file, such as those of a `copy` step.
    """
    connections, flows, unreadable = workspace.connections(context), dict(more or {}), {}
    for name in workspace.names("flow"):
        try:
            flows[name] = workspace.flow(name)
        except DefinitionError as error:
            unreadable[name] = error.diagnostics

    def grammar_of(connection: str) -> str:
        return dialect.sqlglot if (dialect := dialect_of(connections, connection)) else ""

    def values_of(flow: Flow) -> Mapping[str, Any]:
        with suppress(DefinitionError):  # The flow's own run says which reference cannot be looked up.
            return workspace.options(flow, parameters, context).parameters if flow.templates else {}
        return {}

    uses = {name: table_uses(flow, values_of(flow), flows.get, grammar_of) for name, flow in flows.items()}
    names = TableNames(connections, (use for own in uses.values() for use in own), ask or _asking(workspace, context))
    written = {names.of(use.connection, use.entity) for own in uses.values() for use in own if use.writes}

    def tables(name: str) -> FlowTables:
        reads, writes = dict[TableName, TableUse](), dict[TableName, TableUse]()
        for use in uses[name]:
            table = names.of(use.connection, use.entity)
            if use.writes:
                first = writes.setdefault(table, use)
                writes[table] = replace(first, replaces=first.replaces or use.replaces)
            elif table in written or not use.is_guess:
                reads.setdefault(table, use)
        return FlowTables(flows[name], reads, writes)

    return FlowGraph({name: tables(name) for name in flows}, names, unreadable)


def _asking(workspace: OpenProject, context: str | None) -> Ask:
    def ask(question: Question[Any]) -> Any:
        try:
            return workspace.runtime(context).answer(lambda facts: facts[question])
        except Canceled:
            raise
        except (Problem, WorkbenchError):  # The flows that use the connection will report it.
            return None

    return ask


def _cycle(needs: Mapping[str, Collection[str]]) -> list[str]:
    """Returns flows of which each needs the next, with the first again at the end."""
    try:
        TopologicalSorter({name: sorted(each) for name, each in needs.items()}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []
