"""This module tracks a source's files, so that a new file's rows load however old their dates are.

The ledger describes each file as it was read. By that a file which was touched, renamed, extended or exported again is
told from one that holds other rows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.build import aggregate, call, literal
from planner.expressions.logic import FALSE, all_of, any_of
from planner.expressions.nodes import Expr, Ref
from planner.formats import Reading
from planner.incremental.commands import recovery_advice
from planner.incremental.origin import FilesOf
from planner.incremental.positions import compared, position_of
from planner.incremental.reading.coverage import Range, in_ranges
from planner.incremental.reading.measures import measures_of, query_measures
from planner.incremental.reading.row_versions import with_scanned_column
from planner.incremental.state import IncrementalState
from planner.incremental.stored_form import digest_of, json_of
from planner.operators.base import Output
from planner.operators.context import Context
from planner.relations import Relation, scan_of, where
from planner.types import STRING

_PREFIX = "file "
_COLUMN = "workbench_file_name"


@dataclass(frozen=True)
class FileVersion:
    """A file as a run has read it."""

    version: str
    digest_way: str
    range: Range | None = None  # This spans its rows' positions, and those of the versions that it continues.
    rows: int = 0  # This counts its rows that have a position.
    samples: tuple[str, ...] = ()  # These are the lowest and the highest digest of its rows.

    def has_rows_of(self, other: FileVersion) -> bool:
        return (self.rows, self.samples) == (other.rows, other.samples)

    def overlaps(self, other: FileVersion) -> bool:
        return bool(self.range and other.range and self.range[0] <= other.range[1] and other.range[0] <= self.range[1])


@dataclass(frozen=True)
class SourceFiles:
    """The source's files as they are now."""

    context: Context
    rows: Relation  # These are all rows of the files, whatever bounds the flow has.
    column: Column  # It holds the path of each row's file.
    cursor: Column
    digest: Expr
    digest_way: str

    @property
    def versions(self) -> Mapping[str, str]:
        """A file that arrives after this list was made waits for the next run."""
        return self.context.facts[FilesOf(scan_of(self.rows).entity)]

    def among(self, paths: Iterable[str]) -> Expr:
        return _is_among(Ref(self.column), paths)

    def unknown_to(self, state: IncrementalState) -> list[str]:
        """A state that has no list of files yet, as after `state set`, counts all that are there as known."""
        if not (state.watermark and state.watermark.knows_files):
            return []
        return [path for path in self.versions if _item(path) not in state.items]


@dataclass(frozen=True)
class FileChanges:
    """The files that are new, or were written again, since a state was stored."""

    files: SourceFiles
    state: IncrementalState
    floor: int | None
    merges: bool
    remembered: Callable[[], Relation]  # It gives the source's rows that the ledger remembers.

    @property
    def older_rows(self) -> Expr | None:
        """Returns the condition for the rows that were never taken, although they may lie below the floor."""
        files, whole, parts = self.files, [], []
        for path, earlier in self._continued.items():
            ranges = tuple(each.range for each in earlier or () if each.range)
            if ranges:
                parts.append(all_of([files.among([path]), call("not", in_ranges(files.cursor, ranges))]))
            elif earlier is not None:
                whole.append(path)
        return any_of([files.among(whole), *parts]) if whole or parts else None

    @property
    def items(self) -> dict[str, str]:
        """Returns the changes to the ledger. A version that other rows have replaced is kept, as it may come back."""
        versions = {}
        for path, current in self._fresh.items():
            stored, earlier = self._stored.get(_item(path)), self._continued.get(path)
            if earlier is None:
                earlier = [stored] if stored and stored.overlaps(current) else []
            if stored and stored.range and stored not in earlier:
                versions[f"{_item(path)} {digest_of(stored.version)}"] = stored
            ends = [end for each in (current, *earlier) for end in each.range or ()]
            versions[_item(path)] = replace(current, range=(min(ends), max(ends)) if ends else None)
        return {item: json_of(FileVersion).dump_json(current).decode() for item, current in versions.items()}

    @cached_property
    def _stored(self) -> dict[str, FileVersion]:
        items = {} if self.state.is_void else file_items(self.state.items)
        return {item: json_of(FileVersion).validate_json(text) for item, text in items.items()}

    @cached_property
    def _fresh(self) -> dict[str, FileVersion]:
        """Returns the versions that the ledger does not describe yet."""
        files = self.files
        described = {item: FileVersion(old.version, old.digest_way) for item, old in self._stored.items()}
        present = {path: FileVersion(version, files.digest_way) for path, version in files.versions.items()}
        fresh = {path: current for path, current in present.items() if described.get(_item(path)) != current}
        position = position_of(files.cursor)
        extremes = [aggregate(name, value) for value in (position, files.digest) for name in ("min", "max")]
        rows = where(files.rows, [files.among(fresh)], files.context.name)
        found = self._by_file(rows, [aggregate("count", position), *extremes]) if fresh else ()
        for path, count, lowest, highest, *samples in found:
            span = (lowest, highest) if count else None
            fresh[path] = replace(fresh[path], range=span, rows=count, samples=tuple(samples))
        return fresh

    @cached_property
    def _continued(self) -> dict[str, list[FileVersion] | None]:
        """Maps each written file that has rows below the floor to the versions whose rows it repeats.

        None means that it repeats rows of a version that is not known, so that it goes by the look-back alone.
        """
        files, floor, watermark = self.files, self.floor, self.state.watermark
        if floor is None or not (watermark and watermark.knows_files):
            return {}
        same = {_item(path) for path in files.versions if self._is_unchanged(path)}
        written = {
            path: current
            for path, current in self._fresh.items()
            if _item(path) not in same and current.range and current.range[0] < floor
        }
        if not written:
            return {}
        left = (old for item, old in self._stored.items() if item not in same)
        gone = [old for old in left if any(map(old.overlaps, written.values()))]
        samples = _is_among(files.digest, sorted({sample for old in gone for sample in old.samples}))
        rows = where(files.rows, [files.among(written), samples], files.context.name)
        held = set(self._by_file(rows, [], files.digest) if gone else ())
        known = self._by_file(self.remembered(), []) if self.state.table else ()
        return {path: self._versions_in(path, gone, held, (path,) in known, floor) for path in written}

    def _versions_in(
        self, path: str, gone: Iterable[FileVersion], held: set[tuple[str, str]], is_remembered: bool, floor: int
    ) -> list[FileVersion] | None:
        """`held` has the samples that each file holds. `is_remembered` says that this one has remembered rows."""
        current, name = self._fresh[path], _item(path)
        own = [old for item, old in self._stored.items() if item.startswith(name) and old.overlaps(current)]
        earlier = [old for old in gone if all((path, sample) in held for sample in old.samples)]
        for old in (each for each in own if each not in earlier):
            is_edited = old.digest_way != current.digest_way  # An edit of the flow has changed all digests.
            if is_remembered or is_edited or any((path, sample) in held for sample in old.samples):
                earlier.append(old)
        if own and not earlier:
            return self._all_or_stop(f"'{path}' was replaced by other rows of the same period")
        if any(map(current.has_rows_of, earlier)):
            return earlier
        if not earlier:
            return None if is_remembered else []
        files, ranges = self.files, tuple(old.range for old in earlier if old.range)
        within = [files.among([path]), in_ranges(files.cursor, ranges)]
        below = self._count(files.rows, [*within, compared(files.cursor, "<", floor)])
        above = self._count(self.remembered(), within) if below and is_remembered else 0
        if below + above > sum(old.rows for old in earlier):
            return self._all_or_stop(f"'{path}' has gained rows among those that were taken, below the look-back")
        return earlier

    def _all_or_stop(self, cause: str) -> list[FileVersion]:
        """Targets that go by a key can take the whole file again."""
        if not self.merges:
            raise Problem(f"it cannot be told which rows are new: {cause}", recovery_advice(self.files.context))
        return []

    def _count(self, rows: Relation, conditions: list[Expr]) -> int:
        context = self.files.context
        return int(query_measures(context.facts, where(rows, conditions, context.name), aggregate("count"))[0])

    def _by_file(self, rows: Relation, measures: Iterable[Expr], *keys: Expr) -> Sequence[Any]:
        return self.files.context.facts[measures_of(rows, measures, [Ref(self.files.column), *keys])]

    def _is_unchanged(self, path: str) -> bool:
        """A file that was only touched, as by a fresh checkout, has the rows that it had."""
        old, new = self._stored.get(_item(path)), self._fresh.get(path)
        return bool(old and (not new or old.version == new.version or old.has_rows_of(new)))


def with_file_names(rows: Output) -> tuple[Output, Column]:
    scan = scan_of(rows.relation)
    reading = Reading.of(scan.entity)
    if named := next((column for column in scan.columns if column.name == reading.file_name_column), None):
        return rows, named
    entity = replace(scan.entity, reading=replace(reading, file_name_column=_COLUMN))
    relation, column = with_scanned_column(rows.relation, Column(_COLUMN, STRING), replace(scan, entity=entity))
    return Output(relation, rows.scope), column


def _is_among(value: Expr, texts: Iterable[str]) -> Expr:
    listed = [literal(text) for text in texts]
    return call("in", value, *listed) if listed else FALSE


def file_items(items: Mapping[str, str]) -> dict[str, str]:
    return {item: value for item, value in items.items() if item.startswith(_PREFIX)}


def _item(path: str) -> str:
    """A path is hashed, because it may be longer than the name of a ledger item may be."""
    return _PREFIX + digest_of(path)
