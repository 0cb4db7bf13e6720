"""This module writes the targets of a connection that is not a database, through its Sink."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from sqlglot import exp

from planner.writes.load import LedgerEntry
from planner.writes.modes import emptying
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.plugin.connector import Connector
from workbench.plugin.sink import CheckpointUpdate, MergingSink, StagedMerge, StagedWrite
from workbench.runtime.writing.last_rows import checking_last_rows
from workbench.runtime.writing.ledger import checkpoint_update, sink_of
from workbench.runtime.writing.review import StoredRows, verify
from workbench.runtime.writing.target import Requirement, TargetWrite
from workbench.runtime.writing.value_checks import Rows, checked_rows

if TYPE_CHECKING:
    from workbench.runtime.writing.embedded_merge import EmbeddedMerge


class SinkTransaction:
    def __init__(self, connector: Connector, resources: ExitStack, cancellation: Cancellation) -> None:
        self._connector, self._resources, self._cancellation = connector, resources, cancellation
        self._sink = sink_of(connector)
        self.targets: list[TargetWrite] = []
        self._merges: dict[TargetWrite, EmbeddedMerge] = {}
        self._staged: dict[TargetWrite, StagedWrite] = {}
        self._merged_by_sink: dict[TargetWrite, StagedMerge] = {}
        self._checkpoints = CheckpointUpdate()

    def stage(self, target: TargetWrite, rows: exp.Query | Rows, sole: bool) -> None:
        assert not isinstance(rows, exp.Query)
        load = target.load
        if load.rewrites_files:
            (merge := self._open_merge(target)).staging.receive(rows)
            self._merges[target] = merge
            self.targets.append(target)
        else:
            self.adopt(target, self._sink.stage(load, load.values, checked_rows(load, rows, []), self._cancellation))

    def adopt(self, target: TargetWrite, staged: StagedWrite) -> None:
        self._staged[target] = staged
        target.row_counts.update(dict.fromkeys(("rows", "inserts"), staged.rows))
        self.targets.append(target)

    def lock(self, entries: Sequence[LedgerEntry]) -> None:
        self._resources.enter_context(self._sink.locked())

    def check(self, requirements: Sequence[Requirement] = ()) -> None:
        for target in self.targets:
            load, merge = target.load, self._merges.get(target)
            if merge:
                merge.staging.check()
            removes_rows = (load.mode == "overwrite" and not load.only_partitions) or load.merge.missing != "keep"
            is_emptied = removes_rows and not (target.row_counts["rows"] or load.allow_empty)
            # The embedded merge has a check of its own, which also looks at `where`.
            with target.error_context():
                if is_emptied and (not merge or self._merging_sink(target)) and self._sink.has_rows(load):
                    raise RunError(*emptying(load.entity, load.where is not None))

    def touched(self, target: TargetWrite) -> StoredRows | None:
        if not target.load.depends_on_stored_rows:
            return None
        return (self._merges.get(target) or self._open_merge(target)).touched()

    def apply(self, entries: Sequence[LedgerEntry]) -> None:
        last_rows: list[LedgerEntry] = []
        for target in self.targets:
            if target.reviewed:
                verify(target.reviewed, self.touched(target))
            if (merge := self._merges.get(target)) and target not in self._staged:
                with target.error_context():
                    last_rows += self._merge(target, merge, entries)
        with self.targets[0].error_context():
            self._checkpoints = checkpoint_update(self._sink.checkpoints, [*entries, *last_rows])

    def commit(self) -> None:
        # From here on the staged rows are the sink's, which may finish a failed commit in the next run.
        staged, self._staged = list(self._staged.values()), {}
        with self.targets[0].error_context():
            self._sink.commit(staged, self._checkpoints)
        for target, merged in self._merged_by_sink.items():
            target.row_counts.update(merged.counts)

    def abandon(self, keep: Sequence[TargetWrite] = ()) -> None:
        for target in [target for target in self._staged if target not in keep]:
            self._staged.pop(target).discard()
        self.targets = [target for target in self.targets if target in keep]

    def _merge(self, target: TargetWrite, merge: EmbeddedMerge, entries: Sequence[LedgerEntry]) -> list[LedgerEntry]:
        """Stages the merge. Returns the entries that record which rows it has written last."""
        if sink := self._merging_sink(target):
            staged = sink.stage_merge(target.load, merge.input_rows(), self._cancellation)
            self._staged[target] = self._merged_by_sink[target] = staged
            return []
        merge.read_stored()
        with checking_last_rows([merge.staging], entries, lambda stream, _: self._sink.checkpoints.read(stream)) as new:
            merge.change()
        if rows := merge.result():
            self._staged[target] = self._sink.stage(target.load, merge.columns, rows, self._cancellation)
        return new

    def _merging_sink(self, target: TargetWrite) -> MergingSink | None:
        sink, load = self._sink, target.load
        return sink if isinstance(sink, MergingSink) and not load.is_ledger and sink.can_merge(load) else None

    def _open_merge(self, target: TargetWrite) -> EmbeddedMerge:
        from workbench.runtime.writing.embedded_merge import EmbeddedMerge

        return self._resources.enter_context(EmbeddedMerge(target, self._connector, self._cancellation))
