"""This module checks that a target still holds the rows written last, as it does unless it was emptied or restored.

The ledger keeps a few of those rows, the sentinel rows. The writer looks for them before a load, and picks new ones
after it in the rows' transaction. A delete that spares one goes unnoticed, so old rows may be erased on purpose.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sqlglot import exp

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.nodes import Literal
from planner.parameters import text_of, typed
from planner.sql.queries.digests import digest, has_digest
from planner.types import STRING
from planner.writes import sql
from planner.writes.load import LastRowsCheck, LedgerEntry, Load, MappedColumn, MergeOptions
from planner.writes.merge_sql import MergeSql
from planner.writes.script import LoadScript
from planner.writes.sql import Tree

PREFIX = "last rows of "  # The ledger item of a target's sentinel rows has this before the target's name.
_ROWS_A_SAMPLE = 4
_MOST_COLUMNS = 4

Key = Mapping[str, str | None]  # A key has a row's identifying values as text, by the target's column names.


def check_last_rows(stream: str, entity: str, fix: str, starts_over: bool = False) -> LedgerEntry:
    """Returns an entry that stops the load of `entity` if the rows which `stream` wrote there last are gone.

    `fix` tells the user how to load everything again. With `starts_over` this load does so, and nothing is checked.
    """
    return LedgerEntry(stream, PREFIX + entity, None, check=LastRowsCheck(entity, fix, starts_over))


@dataclass(frozen=True)
class SentinelRow:
    key: Key
    before: int | None = None  # Only a row that the load updated has these two digests.
    after: int | None = None

    def is_intact(self, found: int | None) -> bool:
        return found is not None and self.after in (None, found)

    def is_undone(self, found: int | None) -> bool:
        """A row that another writer has changed is neither intact nor undone."""
        return found in (None, self.before)


@dataclass(frozen=True)
class LastRowsSql:
    """The queries that pick sentinel rows among a load's staged rows, and that look for them in its target."""

    script: LoadScript

    @cached_property
    def fields(self) -> tuple[MappedColumn, ...]:
        """Returns the columns that identify a row. Without a key, numbers and times are the least often edited."""
        load = self.script.load
        filled = {field.target.name: field for field in load.fields}
        for key in (load.key, load.table.primary_key, *load.table.unique_keys):
            if key and filled.keys() >= set(key):
                return tuple(filled[name] for name in key)
        exact = [field for field in load.fields if field.column.type.is_integral or field.column.type.is_temporal]
        texts = [field for field in load.fields if field.column.type == STRING and _is_short_text(field)]
        return tuple((exact or texts)[:_MOST_COLUMNS])

    def samples(self) -> list[exp.Select]:
        """Selects the first rows, and the highest by key and by time, which a purge of old rows spares longest."""
        if not self.fields:
            return []
        script = self.script
        sides = MergeSql(script.load, script.dialect, script.staging, script.names)
        times = [field for field in script.load.fields if field.column.type.is_temporal]
        rows = sql.select((sides.arriving(field.column) for field in self.fields), sides.source()).limit(_ROWS_A_SAMPLE)
        orders = dict.fromkeys(field.column for field in (self.fields[0], *times[:1], *times[-1:]))
        return [rows, *(rows.order_by(*sides.newest_first(column)) for column in orders)]

    def key(self, values: Sequence[Any]) -> Key:
        pairs = zip(self.fields, values, strict=True)
        return {field.target.name: None if value is None else text_of(value) for field, value in pairs}

    def can_find(self, key: Key) -> bool:
        """A sentinel row is lost when one of its columns is no longer filled, or has changed its type."""
        return self._sides(key) is not None

    def conditions(self, keys: Sequence[Key]) -> list[exp.Expr]:
        """Returns, for each key, the condition on a stored row that has it."""
        return [each.same_key() for each in map(self._sides, keys) if each]

    def lookup(self, keys: Sequence[Key]) -> exp.Select:
        """Selects, for each stored row that has one of the keys, the number of that key and the row's digest."""
        load, dialect = self.script.load, self.script.dialect
        sides = [each for each in map(self._sides, keys) if each]
        branches = [exp.If(this=each.same_key(), true=exp.convert(number)) for number, each in enumerate(sides)]
        existing = {column.name for column in load.table.columns} - {column.name for column in load.schema.added}
        values = [sides[0].stored(field.target) for field in load.fields if field.target.name in existing]
        checksum = digest(values, dialect) if has_key(load) and values and has_digest(dialect) else exp.convert(1)
        where = sql.all_of(_prefilter(sides), sql.any_of(each.same_key() for each in sides))
        return sql.select([exp.Case(ifs=branches), checksum], sides[0].target(), where)

    def _sides(self, key: Key) -> _OneRow | None:
        load = self.script.load
        filled = {field.target.name: field.column for field in load.fields}
        known = {name: text for name, text in key.items() if text is not None}
        with suppress(Problem):
            if known and filled.keys() >= known.keys():
                values = {filled[name]: typed(text, filled[name].type) for name, text in known.items()}
                return _OneRow(
                    replace(load, options=MergeOptions(key=tuple(known))), self.script.dialect, "", {}, row=values
                )
        return None


@dataclass(frozen=True)
class _OneRow(MergeSql):
    """The merge SQL of a load whose only arriving row is given as constants."""

    row: Mapping[Column, Literal] = field(default_factory=dict)

    def arriving(self, column: Column) -> Any:
        return self.constant(self.row[column])


def _prefilter(sides: Sequence[_OneRow]) -> Tree | None:
    """A table without an index is searched several times faster by one list than by a chain of conditions."""
    first = sides[0].load.key_fields[0]
    if not first.column.type.is_integral or any(first.column not in each.row for each in sides):
        return None
    return exp.In(this=sides[0].read(first.target), expressions=[each.arriving(first.column) for each in sides])


def _is_short_text(field: MappedColumn) -> bool:
    """A document or a large object cannot be compared in every database."""
    name = field.target.native.name if field.target.native else "text"
    return "char" in name or name in ("text", "longtext", "uuid")


def has_key(load: Load) -> bool:
    return load.mode in ("merge", "scd2")
