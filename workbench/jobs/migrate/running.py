"""This module runs a migration's phases in order. A table that fails holds back only the foreign keys that need it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TypeVar

from planner.diagnostics import Problem
from planner.facts import Table
from planner.sql.identifiers import spell_name
from planner.writes import references
from workbench.base.errors import DefinitionError, RunError
from workbench.base.events import Message
from workbench.base.threads import thread_pool
from workbench.jobs.flow_runs import RunRequest
from workbench.jobs.migrate.building import Builder
from workbench.jobs.migrate.definition import Migration
from workbench.jobs.migrate.ends import PATH, End
from workbench.jobs.migrate.loading import TableLoader
from workbench.jobs.migrate.records import Records
from workbench.jobs.migrate.results import MigratedTable, MigrationResult
from workbench.jobs.migrate.selection import Selection
from workbench.jobs.migrate.snapshot import open_snapshot
from workbench.jobs.migrate.tables import MigratingTable, working_on
from workbench.project import OpenProject
from workbench.runtime.history import HistoryListener, Status, new_run, recording
from workbench.runtime.writing.ledger import Ledger

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def run_migration(workspace: OpenProject, migration: Migration, request: RunRequest) -> MigrationResult:
    """Raises if the migration cannot begin. From then on, each table's failure is in the result."""
    if migration.dry_run:
        return _run(workspace, migration, request)
    title = f"{migration.source}:{','.join(migration.entities)} → {migration.target}"
    with recording(
        workspace.history, run := new_run("migrate", title, context=workspace.context_name(request.context))
    ):
        listener = HistoryListener(workspace.history, run, request.listener)
        result = _run(workspace, migration, replace(request, listener=listener))
        result.id, run.counts = run.id, {"rows": result.rows_written, "inserts": result.rows_written}
        if result.failed:
            run.status, run.error = Status(result.status), f"{len(result.failed)} of {len(result.tables)} tables failed"
    return result


def _run(workspace: OpenProject, migration: Migration, request: RunRequest) -> MigrationResult:
    try:
        return MigrationRun(workspace, migration, request).run()
    except Problem as problem:
        raise DefinitionError(problem.diagnostic) from None


class MigrationRun:
    def __init__(self, workspace: OpenProject, migration: Migration, request: RunRequest) -> None:
        self.workspace, self.migration, self.request = workspace, migration, request
        connectors = workspace.runtime(request.context).connectors
        self.source, self.target = (
            End(name, connectors, workspace.state, request.cancellation, request.listener)
            for name in (migration.source, migration.target)
        )
        self.records = Records(Ledger(self.target.database))
        self.builder = Builder(self.target, self.records, migration.replace)
        self.parallel = 1 if self.target.writes.has_one_writer else migration.parallel
        self.tables: list[MigratingTable] = []

    def run(self) -> MigrationResult:
        migration, ddl, cancellation = self.migration, self.target.ddl, self.request.cancellation
        (selection := Selection(migration, self.source, self.target)).choose()
        stored = {path: self.target.describe(spell_name(path)) for path in selection.paths.values()}
        self._refuse_own_source(list(selection.tables.values()), list(filter(None, stored.values())))
        spares = min(self.parallel, len(stored)) if migration.compare and not migration.dry_run else 0
        opening = open_snapshot(
            self.source.database, self.source.ddl, selection.tables, spares * (spares > 1), cancellation
        )
        with opening as (exact, spare):
            with exact.reader(cancellation) as reader:
                translation = selection.translate(reader, self.records)
            sources = {path: name for name, path in selection.paths.items()}
            for path, structure in translation.tables.items():
                outcome = MigratedTable(sources[path], spell_name(path))
                self.tables.append(MigratingTable(selection.tables[outcome.source], structure, outcome, stored[path]))
            preparations = [*map(ddl.create_schema, selection.new_schemas)]
            preparations += (ddl.create_enum(*each) for each in translation.enums.items())
            outcomes = {
                name: each.outcome for name in selection.tables for each in self.tables if each.outcome.source == name
            }
            result = MigrationResult(
                outcomes, selection.left_out, [*preparations, *ddl.script(translation.tables.values())]
            )
            if migration.dry_run:
                for table in (table for table in self.tables if table.stored):
                    self.request.listener(Message(PATH, f"{migration.target} has '{table.name}' already", "warning"))
                return result
            with closing(TableLoader(self.workspace, migration, self.request, self.records, exact, spare)) as loader:
                self._prepare(loader, preparations)
                self._load(loader)
        self._complete()
        kept = (table.name for table in self.tables if table.is_foreign)
        result.left_out += (f"structure of {name}: the target's own table is used as it stands" for name in kept)
        return result

    def _refuse_own_source(self, originals: Sequence[Table], stored: Sequence[Table]) -> None:
        if self.target.writes.has_one_writer and self.source.database.system() == self.target.database.system():
            raise Problem(
                "the source and the target are one file", "Migrate into another file, or use `workbench copy`."
            )
        if view := next((table for table in stored if table.is_view), None):
            raise Problem(
                f"'{view.path[-1]}' is a view in {self.target.name}", "Drop it, or leave it out with `--exclude`."
            )
        if stored and self.source.ddl.dialect.name == self.target.ddl.dialect.name:
            theirs = self.target.places(stored)
            for place in self.source.places(originals).keys() & theirs.keys():
                message = f"'{theirs[place].path[-1]}' would be both read and written"
                raise Problem(message, f"Give the new tables other names, as in '{self.target.name}:new_$0'.")

    def _prepare(self, loader: TableLoader, preparations: Sequence[str]) -> None:
        there = [table for table in self.tables if table.stored]
        if there:
            with self.target.changing([table.name for table in there]):
                pass  # A killed run's last statement has now ended.
        self.builder.make_room(there, self._each(lambda table: self.builder.is_to_drop(table, loader.compare), there))
        self.builder.create(self.tables, preparations)
        for table in (table for table in self.tables if table.is_sound):
            table.stored = self.target.describe(table.name)

    def _load(self, loader: TableLoader) -> None:
        """The largest tables start first. A table waits for the parents that it refers to already."""

        def load(group: Sequence[MigratingTable]) -> None:
            with working_on(group):
                self.request.cancellation.check()
                loader.bring_level(group)
                for table in group:
                    table.is_level = True

        due = [table for table in self.tables if table.stored and not table.is_level]
        due.sort(key=lambda table: -(table.original.size or 0))
        for wave in references.waves(due, references.parents_of([table.stored for table in due if table.stored])):
            self._each(load, wave)

    def _complete(self) -> None:
        def index(table: MigratingTable) -> None:
            with working_on([table]):
                self.builder.index(table)

        own = [table for table in self.tables if table.is_level and not table.is_foreign]
        self._each(index, sorted(own, key=lambda table: -table.outcome.rows))
        unloaded = {table.path for table in self.tables if not table.is_level}
        for table in own:  # A foreign key locks two tables, so the keys take turns.
            keys = self.target.ddl.later_references(table.structure)
            with working_on([table]):
                if ready := [key for key in keys if key.parent not in unloaded]:
                    self.builder.link(table, ready)
                for key in (key for key in keys if key not in ready):
                    raise RunError(f"the foreign key {key.name} waits for '{key.parent[-1]}', which has failed")
        if all(table.is_sound for table in self.tables):
            self.records.save({table.path: self.records.changed(table.path, stage="done") for table in self.tables})
        for table in (table for table in self.tables if table.is_sound):
            table.outcome.status = "SUCCESS"

    def _each(self, work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
        with thread_pool(self.parallel) as pool:
            return list(pool.map(work, items))
