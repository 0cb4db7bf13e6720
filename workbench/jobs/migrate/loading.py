"""This module loads a migration's tables by ordinary flows, and compares them with the snapshot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from planner.columns.patterns import exactly
from planner.flow import parse_flow
from planner.templates import FLOW_SYNTAX
from workbench.base.errors import Canceled, RunError, WorkbenchError
from workbench.base.events import Finished, Started
from workbench.jobs.compare.definition import Comparison
from workbench.jobs.compare.results import TableComparison
from workbench.jobs.compare.tables import TableComparer
from workbench.jobs.copy.running import identity_rules
from workbench.jobs.flow_runs import RunRequest, run_flow
from workbench.jobs.migrate.definition import Migration
from workbench.jobs.migrate.ends import PATH
from workbench.jobs.migrate.records import Records
from workbench.jobs.migrate.snapshot import SnapshotConnectors, SnapshotDatabase
from workbench.jobs.migrate.tables import MigratingTable
from workbench.project import OpenProject
from workbench.runtime.execution.runtime import Runtime
from workbench.runtime.writing.options import WriteOptions

_TYPE_FIX = "`--type TABLE.COLUMN=TYPE` gives a column another type."


@dataclass
class TableLoader:
    workspace: OpenProject
    migration: Migration
    request: RunRequest
    records: Records
    exact: SnapshotDatabase
    spare: SnapshotDatabase

    def __post_init__(self) -> None:
        given, own = self.migration, self.workspace.runtime(self.request.context)
        self.request = replace(self.request, engine="duckdb")  # Spark's executors would not read this snapshot.
        self._source = f"{given.source} (snapshot)" if given.source == given.target else given.source
        self._exact, self._spare = (
            Runtime(SnapshotConnectors(own.connectors, self._source, each), own.root, self.workspace)
            for each in (self.exact, self.spare)
        )
        comparison = Comparison.model_construct(source=self._source, target=given.target, examples=1)
        options = self.workspace.options(parse_flow("migrate", {"operators": {}}), context=self.request.context)
        self._comparer = TableComparer(self._exact, options, comparison, self.request.cancellation, expects_equal=True)

    def close(self) -> None:
        self._exact.close()
        self._spare.close()

    def bring_level(self, tables: Sequence[MigratingTable]) -> None:
        """Loads one empty table, or several whose foreign keys form a cycle."""
        if self.spare is not self.exact:
            try:
                self._load(tables, self._spare)
                return self._verify(tables)
            except Canceled:
                raise
            except WorkbenchError:  # The spare connection's snapshot may be to blame, by one commit.
                pass
        self._load(tables, self._exact)
        if self.migration.compare:
            self._verify(tables)
        return None

    def compare(self, table: MigratingTable) -> TableComparison:
        path, outcome = (*PATH, table.name, "compare"), table.outcome
        self.request.listener(Started(path, "stage", f"compare with {self.migration.source}"))
        try:
            found = self._comparer.compare(outcome.source, table.name)
        except WorkbenchError:
            self.request.listener(Finished(path, "ERROR"))
            raise
        self.request.listener(Finished(path, "SUCCESS" if found.is_equal else "INVALID", found.source_rows))
        outcome.compared = found.is_equal
        return found

    def _verify(self, tables: Sequence[MigratingTable]) -> None:
        for table in tables:
            found = self.compare(table)
            self.records.save({table.path: self.records.changed(table.path, checksum=found.checksum)})
            if not (found.is_equal or (table.is_foreign and not (found.differences or found.columns_only_in_source))):
                fix = f"`workbench compare` shows examples. {_TYPE_FIX}"
                raise RunError(f"the loaded table differs from its source: {found.summary}", fix)
            table.outcome.compared = True

    def _load(self, tables: Sequence[MigratingTable], runtime: Runtime) -> None:
        operators: dict[str, Any] = {}
        for at, table in enumerate(tables):
            source, target = (f"{name}_{at + 1}" if at else name for name in ("source", "target"))
            operators |= {source: self._reading(table), target: self._writing(table) | {"input": source}}
        flow = parse_flow(f"migrate/{tables[0].name}", {"operators": operators})
        records = {table.path: self.records.changed(table.path, stage="loaded", checksum=None) for table in tables}
        writing = WriteOptions(self.records.entries(records), is_first_load=True)
        result = run_flow(self.workspace, flow, self.request, (*PATH, tables[0].name), writing, runtime=runtime)
        self.records.committed(records)
        for table, name in zip(tables, list(operators)[1::2], strict=True):
            table.outcome.rows, table.outcome.loaded = result.targets[name].rows, True

    def _reading(self, table: MigratingTable) -> dict[str, Any]:
        """The columns are named, since a flow would leave out an invisible one."""
        assert table.stored
        computed = {each.name.casefold() for each in table.stored.columns if each.generated and not each.is_identity}
        names = [each.name for each in table.original.columns if each.name.casefold() not in computed]
        return {
            "type": "source",
            "connection": self._source,
            "entity": FLOW_SYNTAX.escape(table.outcome.source),
            "columns": [{"include": [FLOW_SYNTAX.escape(exactly(name)) for name in names]}],
        }

    def _writing(self, table: MigratingTable) -> dict[str, Any]:
        return {
            "type": "target",
            "connection": self.migration.target,
            "entity": FLOW_SYNTAX.escape(table.name),
            "map": identity_rules(table.stored),
            "on_drift": {"added": "fail"},
            **({"mode": "overwrite", "allow_empty": True} if table.outcome.loaded else {"mode": "append"}),
        }
