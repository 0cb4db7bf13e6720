"""This module runs a replica's flows, each together with the change of its record in the target's ledger."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

from planner.facts import Guarantee
from planner.incremental.ledger.last_rows import check_last_rows
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.sql.identifiers import spell_name
from planner.writes.load import LedgerEntry
from planner.writes.sql import name_digest
from planner.writes.statements import required_writes, sink_capabilities
from workbench.base.errors import WorkbenchError
from workbench.base.events import Event, Message
from workbench.jobs.feeds.replication import flows
from workbench.jobs.feeds.replication.flows import TableLoad
from workbench.jobs.feeds.replication.record import TURN, Items, ReplicaRecord
from workbench.jobs.feeds.replication.tables import ReplicatedTable
from workbench.jobs.feeds.results import FeedResult
from workbench.jobs.flow_runs import RunRequest, run_flow
from workbench.plugin.connector import Connector, Database
from workbench.project import OpenProject
from workbench.runtime.execution.runtime import Runtime
from workbench.runtime.writing.ledger import Ledger, LedgerConflict
from workbench.runtime.writing.options import WriteOptions


@dataclass
class ReplicaWriter:
    workspace: OpenProject
    runtime: Runtime  # It has the replica's own two connections.
    connection: str
    record: ReplicaRecord
    request: RunRequest
    result: FeedResult

    @property
    def target(self) -> Connector:
        return self.runtime.connectors[self.connection]

    def write(self, loads: Sequence[TableLoad], items: Items) -> None:
        """Commits the loads and the items together, or else each table in turn, and the items after them."""
        sink = sink_capabilities(self.target.system())
        if not loads:
            self.record.save(items)
        elif sink is None or sink.guarantee is not Guarantee.TABLE:
            self._run(loads, entries := self.record.entries(items))
            self.record.committed(entries)
        else:
            self.record.save({})
            for load in loads:
                self._run([load], [self._own_turn(load.table.target)])
            self.record.save(items)

    def replace_table(self, table: ReplicatedTable, items: Items) -> None:
        """Fills a new table beside the old one, which readers keep until the new one takes its name."""
        assert table.stored
        database, path = cast(Database, self.target), table.stored.path
        dialect = cast(Dialect, database.system().dialect)
        writes, beside = required_writes(dialect), (*path[:-1], f"workbench_{name_digest(path).hex()[:12]}")

        def alter(*statements: str) -> None:
            with database.session(self.request.cancellation) as session:
                session.begin()
                for statement in statements:
                    session.execute(statement)
                session.commit()

        clear = to_sql(writes.drop(beside), dialect)
        alter(clear)
        self.write([flows.new_table(table, spell_name(beside))], {})
        try:
            alter(to_sql(writes.drop(path), dialect), to_sql(writes.rename(beside, path), dialect))
        except WorkbenchError as error:
            found = error.diagnostics[0]
            message = f"'{table.target}' must be made anew for another key or type, and cannot be: {found.message}"
            error.diagnostics = (replace(found, message=message, fix="Drop what depends on it, and run again."),)
            raise
        self.record.save(items)

    def _own_turn(self, table: str) -> LedgerEntry:
        """Each table has a ledger of its own here, in which a later turn keeps out a runner with an older snapshot."""
        stored = Ledger(self.target, table).read(self.record.stream).get(TURN)
        if stored and int(stored) > self.record.turn:
            raise LedgerConflict(table)
        return LedgerEntry(self.record.stream, TURN, str(self.record.turn), stored)

    def _run(self, loads: Sequence[TableLoad], entries: Sequence[LedgerEntry]) -> None:
        name = self.result.feed
        path = (name, loads[0].table.target if len(loads) == 1 and loads[0].is_whole else "changes")
        fix = f"`workbench feed reset {name}` makes the next run bring every table level."
        checks = [
            check_last_rows(self.record.stream, each.table.target, fix, each.is_whole or each.condition == "false")
            for each in loads
            if each.table.key
        ]

        def listen(event: Event) -> None:
            """The feed itself tells of a source's drift, by its table's name and not by an operator's number."""
            if not (isinstance(event, Message) and event.path == path and event.kind == "drift"):
                self.request.listener(event)

        flow, request = flows.flow_of(name, loads, self.connection), replace(self.request, listener=listen)
        try:
            done = run_flow(
                self.workspace, flow, request, path, WriteOptions((*entries, *checks)), runtime=self.runtime
            )
        except WorkbenchError as error:
            tables = {str(at): load.table.source for at, load in enumerate(loads)}
            named = ((each, tables.get((each.operator or "").rpartition("_")[2])) for each in error.diagnostics)
            error.diagnostics = tuple(replace(each, operator=table, field=()) for each, table in named)
            error.result = None
            raise
        for at, load in enumerate(loads):
            self.result.count(load.table.target, done.targets[f"target_{at}"])
