"""This module lowers flows in the order of a build. Each sees the tables as those before it will leave them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from planner.diagnostics import Diagnostic
from planner.facts import Entity, Facts, Question, SystemOf, Table, TableOf
from planner.flow import Flow
from planner.formats import Reading
from planner.future_tables import query_over_stand_ins, table_after
from planner.graphs import reachable
from planner.lowering import Lowered, lower
from planner.operators.questions import RowsIn
from planner.operators.source import SourceOperator
from planner.operators.target import TargetOperator
from planner.relations import Scan, nodes
from planner.sql.identifiers import spell_name
from workbench.base.errors import Canceled, WorkbenchError
from workbench.jobs.forecast.answers import NOT_SAVED, Answers, Fetch
from workbench.jobs.forecast.implied_flows import ImpliedFlow, implied_flows
from workbench.project import OpenProject
from workbench.project.flow_graph import FlowGraph, flow_graph
from workbench.project.table_names import TableName
from workbench.project.workspace import ParameterValues

_PLAIN = Reading(inherits=True)
_OF_THE_TABLE = (("entity",), ("connection",), ("query",))
_NOT_WRITTEN = Diagnostic("this depends on a table that has yet to be written, so what follows it is not checked")


@dataclass(frozen=True)
class FlowForecast:
    flow: Flow
    problems: tuple[Diagnostic, ...]  # What cannot be known yet is only a warning here.
    lowered: Lowered | None = None
    facts: Facts | None = None


class Forecast:
    def __init__(
        self,
        workspace: OpenProject,
        context: str | None,
        answers: Answers,
        only: str | None = None,
        parameters: ParameterValues = None,
        columns_only: bool = False,
    ) -> None:
        """With `only`, just that flow is asked for, and it gets the parameters."""
        self._workspace, self._context, self._answers = workspace, context, answers
        self._only, self._parameters = only, parameters
        self._columns_only = columns_only or not answers.is_live
        self._flows: dict[str, FlowForecast] = {}
        self._tables: dict[TableName, Table] = {}  # These will not have the columns that they have now.
        self.graph = self._graph({})
        flows = self.graph.flows
        needed = self.graph.upstream([only]) if only and only in flows else None
        into = {use.connection for name in needed for use in flows[name].reads.values()} if needed else None
        self.implied: Mapping[str, ImpliedFlow] = implied_flows(workspace, answers.loads, into)
        if self.implied:
            self.graph = self._graph({name: each.flow for name, each in self.implied.items()})

    def of(self, names: Iterable[str]) -> dict[str, FlowForecast]:
        """Returns the forecasts of these flows of the graph."""
        names = list(names)
        needed = reachable(names, lambda name: () if name in self._flows else self.graph.needs[name])
        for name in sorted(set(needed) - self._flows.keys(), key=self.graph.order.index):
            self._flows[name] = self._forecast(name)
        return {name: self._flows[name] for name in names}

    def _graph(self, more: Mapping[str, Flow]) -> FlowGraph:
        fetch = self._answers.fetcher()

        def ask(question: Question[Any]) -> Any:
            [answer] = fetch([question])
            return None if isinstance(answer, Diagnostic) else answer

        return flow_graph(self._workspace, self._context, self._parameters, ask, more)

    def _forecast(self, name: str) -> FlowForecast:
        tables = self.graph.flows[name]
        flow = tables.flow
        if name in self.implied and not self.implied[name].has_columns:
            return FlowForecast(flow, ())
        # What an incremental source has taken from a table says nothing about the table that will replace it.
        columns_only = self._columns_only or not self._tables.keys().isdisjoint(tables.reads)
        try:
            options = self._workspace.options(flow, self._parameters if name == self._only else None, self._context)
            with self._answers.for_flow(flow, options) as fetch:
                facts = self._facts(fetch)
                uses = (*tables.reads.values(), *tables.writes.values())
                facts.require(*(SystemOf(use.connection) for use in uses))  # Several servers are reached side by side.
                lowered = lower(flow, facts, replace(options.bindings(), columns_only=columns_only))
                problems = [self._judged(name, lowered, each) for each in lowered.diagnostics]
                self._leave_tables(lowered, facts)
        except Canceled:
            raise
        except WorkbenchError as error:
            return FlowForecast(flow, error.diagnostics)
        return FlowForecast(flow, tuple(each for each in problems if each not in lowered.unbound), lowered, facts)

    def _facts(self, fetch: Fetch) -> Facts:
        def fill(questions: Sequence[Question[Any]]) -> None:
            foreseen = {question: self._foreseen(question, facts, fetch) for question in questions}
            others = [question for question, answer in foreseen.items() if answer is None]
            facts.answers |= foreseen | dict(zip(others, fetch(others), strict=True))

        facts = Facts(fetch=fill)
        return facts

    def _foreseen(self, question: Question[Any], facts: Facts, fetch: Fetch) -> Table | Diagnostic | None:
        """Returns the answer, unless today's answer will still hold."""
        match question:
            case TableOf(Entity(connection, query=str(query))) if self._tables:
                return self._future_query(connection, query, facts, fetch)
            case TableOf(entity):
                return self._future_table(entity)
            case RowsIn(relation):
                scans = (node for node in nodes(relation) if isinstance(node, Scan))
                return _NOT_WRITTEN if any(self._future_table(scan.entity) for scan in scans) else None
        return None

    def _future_table(self, entity: Entity) -> Table | None:
        # A source's rules and declared types give files other columns than were written.
        is_plain = replace(Reading.of(entity), format=None, inherits=False) == Reading()
        if not (self._tables and entity.name and is_plain):
            return None
        return self._tables.get(self.graph.names.of(entity.connection, entity.name))

    def _future_query(self, connection: str, query: str, facts: Facts, fetch: Fetch) -> Table | Diagnostic | None:
        """Lets the server describe its own SQL, with an empty stand-in for each table that will change."""
        if not (dialect := facts[SystemOf(connection)].dialect):
            return None
        rewritten = query_over_stand_ins(
            query, dialect, lambda path: self._future_table(Entity(connection, spell_name(path)))
        )
        if rewritten is None:
            return None
        *stand_ins, answer = fetch([TableOf(Entity(connection, query=each)) for each in (*rewritten[1], rewritten[0])])
        is_told = isinstance(answer, Table) or (self._answers.is_live and all(isinstance(s, Table) for s in stand_ins))
        return answer if is_told else _NOT_WRITTEN

    def _leave_tables(self, lowered: Lowered, facts: Facts) -> None:
        for write in lowered.full_writes:
            load, target = write.load, lowered.operators.get(write.operator)
            if isinstance(target, TargetOperator):
                name, after = self.graph.names.of(load.connection, load.entity), table_after(load, target)
                question = TableOf(Entity(load.connection, load.entity, reading=_PLAIN if load.files else None))
                if _shape(facts.outcomes([question])[0], bool(load.files)) != _shape(after, bool(load.files)):
                    self._tables[name] = after

    def _judged(self, name: str, lowered: Lowered, problem: Diagnostic) -> Diagnostic:
        """Returns a warning in place of an error that only says that something cannot be known yet."""
        if problem.message.endswith((_NOT_WRITTEN.message, NOT_SAVED.message)):
            return replace(problem, severity="warning")
        operator = lowered.operators.get(problem.operator or "")
        if not isinstance(operator, SourceOperator | TargetOperator) or problem.field not in _OF_THE_TABLE:
            return problem
        reads = self.graph.flows[name].reads
        used = [self.graph.names.of(operator.connection, operator.entity)] if operator.entity else list(reads)
        for table in (table for table in used if table not in self._tables):
            if (maker := self._maker(name, table)) and self._is_absent(table):
                message = f"'{table.entity}' does not exist until {maker} has run, so what follows it is not checked"
                return replace(problem, message=message, fix=None, severity="warning")
        return problem

    def _maker(self, name: str, table: TableName) -> str | None:
        """Returns another definition that creates the table if it is missing."""
        for written in self.graph.written_for(table):
            for other in self.graph.writers[written]:
                own = self.graph.flows[other]
                target = own.flow.operators[own.writes[written].operator]
                creates = written.is_path or getattr(target, "create", False) or getattr(target, "mode", "") == "view"
                if other != name and creates:
                    return self.implied[other].definition if other in self.implied else other
        return None

    def _is_absent(self, table: TableName) -> bool:
        """Tells this apart from a table that cannot be read, or whose server is down."""
        question = TableOf(Entity(table.connection, table.entity, reading=_PLAIN if table.is_path else None))
        return self._answers.fetcher()([question]) == [None]


def _shape(table: object, is_files: bool) -> object:
    """Text files do not keep their types, so only the names of their columns count."""
    if not isinstance(table, Table):
        return None
    return [(column.name, None if is_files else column.type) for column in table.columns]
