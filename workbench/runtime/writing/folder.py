"""The targets of one files connection: written as hidden files, then renamed under one recorded intent."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from sqlglot import exp

from planner.writes.load import LedgerEntry
from planner.writes.modes import emptying
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.runtime.writing.last_rows import checking_last_rows
from workbench.runtime.writing.ledger import FolderLedger
from workbench.runtime.writing.review import Stored, verify
from workbench.runtime.writing.target import Requirement, TargetWrite
from workbench.runtime.writing.value_checks import Stream, checked_rows

if TYPE_CHECKING:
    import pyarrow as pa

    from workbench.connectors.files.connector import FilesConnector
    from workbench.connectors.files.writing.staging import StagedFiles
    from workbench.runtime.writing.embedded_merge import EmbeddedMerge


class FolderTransaction:
    def __init__(self, folder: FilesConnector, resources: ExitStack, cancellation: Cancellation) -> None:
        self.folder, self.resources, self.cancellation = folder, resources, cancellation
        self.targets: list[TargetWrite] = []
        self.rewrites: dict[TargetWrite, EmbeddedMerge] = {}
        self._staged: dict[TargetWrite, StagedFiles] = {}
        self._notes: dict[str, bytes | None] = {}

    def stage(self, target: TargetWrite, rows: exp.Query | Stream, sole: bool) -> None:
        assert not isinstance(rows, exp.Query)
        load = target.load
        if load.rewrites_files:
            from workbench.runtime.writing.embedded_merge import EmbeddedMerge

            rewrite = self.resources.enter_context(EmbeddedMerge(target, self.folder, self.cancellation))
            rewrite.staging.receive(rows)
            self.rewrites[target] = rewrite
            self.targets.append(target)
        else:
            self.adopt(target, self._write(target, checked_rows(load, rows, []), replace=load.mode == "overwrite"))

    def adopt(self, target: TargetWrite, staged: StagedFiles) -> None:
        self._staged[target] = staged
        target.tally.update(dict.fromkeys(("rows", "inserts"), staged.rows))
        self.targets.append(target)

    def lock(self, entries: Sequence[LedgerEntry]) -> None:
        self.resources.enter_context(self.folder.locked())

    def check(self, requirements: Sequence[Requirement] = ()) -> None:
        for target in self.targets:
            load = target.load
            if target in self.rewrites:
                self.rewrites[target].staging.check()
            elif load.mode == "overwrite" and not (target.tally["rows"] or load.allow_empty or load.only_partitions):
                with target.blamed():
                    if self.folder.has_rows(load.entity, load.format):
                        raise RunError(*emptying(load.entity))

    def touched(self, target: TargetWrite) -> Stored | None:
        from workbench.runtime.writing.embedded_merge import EmbeddedMerge

        if target.load.mode == "append" and not target.load.reads_itself:
            return None
        rewrite = self.rewrites.get(target)
        return (
            rewrite or self.resources.enter_context(EmbeddedMerge(target, self.folder, self.cancellation))
        ).touched()

    def apply(self, entries: Sequence[LedgerEntry]) -> None:
        ledger, checked = FolderLedger(self.folder), list[LedgerEntry]()
        for target in self.targets:
            if target.reviewed:
                verify(target.reviewed, self.touched(target))
            if (rewrite := self.rewrites.get(target)) and target not in self._staged:
                with target.blamed():
                    rewrite.read_stored()
                    with checking_last_rows([rewrite.staging], entries, ledger.read) as changes:
                        rewrite.change()
                    checked += changes
                    if rows := rewrite.result():
                        self._staged[target] = self._write(target, rows, replace=True)
        with self.targets[0].blamed():
            self._notes = ledger.notes([*entries, *checked])

    def commit(self) -> None:
        # Once the intent is recorded the files belong to it: the next run finishes what a failure leaves.
        staged, self._staged = list(self._staged.values()), {}
        with self.targets[0].blamed():
            self.folder.publish(staged, self._notes)

    def abandon(self, keep: Sequence[TargetWrite] = ()) -> None:
        for target in [target for target in self._staged if target not in keep]:
            self._staged.pop(target).discard()
        self.targets = [target for target in self.targets if target in keep]

    def _write(self, target: TargetWrite, rows: pa.RecordBatchReader, replace: bool) -> StagedFiles:
        load = target.load
        return self.folder.stage(
            load.entity,
            self.rewrites[target].columns if target in self.rewrites else load.values,
            rows,
            mode="overwrite" if replace else "append",
            format=self.folder.format_as_stored(load.entity, load.format) if target in self.rewrites else load.format,
            partition_by=load.partition_by,
            only_partitions=load.only_partitions,
            cancellation=self.cancellation,
        )
