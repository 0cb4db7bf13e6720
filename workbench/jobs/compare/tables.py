"""This module compares one table with its copy: first the columns, then checksums, and last the rows that differ."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import wait
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from planner.columns.patterns import exactly, pattern
from planner.comparison.pairs import ColumnPair, pair_columns
from planner.comparison.ranges import Checksum, Narrowing, Region, Split, first_split, narrowed
from planner.diagnostics import Diagnostic, suggest
from planner.facts import Entity
from planner.flow import parse_flow
from planner.formats import FileFormat, Reading
from planner.templates import FLOW_SYNTAX
from workbench.base.cancellation import Cancellation
from workbench.base.errors import DefinitionError, RunError
from workbench.base.threads import in_background
from workbench.jobs.compare.definition import Comparison
from workbench.jobs.compare.differences import RowDifferences
from workbench.jobs.compare.results import TableComparison
from workbench.jobs.compare.sides import PlannedSide, Side, embedded_session
from workbench.plugin.connector import Database
from workbench.runtime.execution.runtime import Options, Runtime

if TYPE_CHECKING:
    import pyarrow as pa

Answer = TypeVar("Answer")
KeyReceiver = Callable[["pa.RecordBatchReader"], object]


@dataclass(frozen=True)
class TableComparer:
    """Compares tables of the comparison's two connections. It ignores the fields that choose the tables."""

    runtime: Runtime
    options: Options
    comparison: Comparison
    cancellation: Cancellation = field(default_factory=Cancellation)
    parameters: Mapping[str, Any] = field(default_factory=dict)  # These are declared as in a flow's file.
    expects_equal: bool = False  # The first checksum then covers the whole table, which costs a database less.

    def compare(
        self, source: str, target: str, files: Sequence[str] = (), on_keys: KeyReceiver | None = None
    ) -> TableComparison:
        """`files` make up the source, if it is several. `on_keys` gets the kind and the key of every difference."""
        found, started, given = TableComparison(source, target), time.monotonic(), self.comparison
        ours = self._planned(given.source, source, given.format, files)
        if self._exists(given.target, target):
            self._compare(ours, self._planned(given.target, target, given.target_format), found, on_keys)
        else:
            pairs = pair_columns(ours.columns, ours.columns)
            with ours.opened([(pair.source, pair) for pair in pairs], (), self.cancellation) as side:
                found.source_rows = found.only_in_source = side.count()
            found.is_missing, found.rows_moved = True, side.moved
        found.seconds = time.monotonic() - started
        return found

    def _exists(self, connection: str, name: str) -> bool:
        connector = self.runtime.connectors[connection]
        reading = None if isinstance(connector, Database) else Reading(self.comparison.target_format, inherits=True)
        return connector.describe(Entity(connection, name, reading=reading)) is not None

    def _planned(self, connection: str, name: str, format: FileFormat | None, files: Sequence[str] = ()) -> PlannedSide:
        source: dict[str, Any] = {"type": "source", **whole_table(self.runtime, connection, name)}
        source |= {"format": format.model_dump(exclude_defaults=True)} if format else {}
        source |= {"files": list(map(FLOW_SYNTAX.escape, files))} if files else {}
        operators = {"source": source}
        if condition := self.comparison.condition:
            operators["filter"] = {"type": "filter", "input": "source", "condition": condition}
        flow = parse_flow(f"compare/{name}", {"operators": operators, "parameters": self.parameters})
        options = replace(self.options, engine=self.options.engine.model_copy(update={"use": "duckdb"}))
        return PlannedSide.of(self.runtime, options, flow, self.cancellation)

    def _compare(
        self, source: PlannedSide, target: PlannedSide, found: TableComparison, on_keys: KeyReceiver | None
    ) -> None:
        dropped = list(map(pattern, self.comparison.drop))
        ours, theirs = (
            [column for column in side.columns if not any(each.matches(column.name) for each in dropped)]
            for side in (source, target)
        )
        pairs = pair_columns(ours, theirs)
        paired = {column for pair in pairs for column in pair.columns}
        found.columns_only_in_source = [column.name for column in ours if column not in paired]
        found.columns_only_in_target = [column.name for column in theirs if column not in paired]
        if not pairs:
            raise RunError(f"'{found.source}' and '{found.target}' have no column to compare", "Columns pair by name.")
        key = self._key(pairs, source, target)
        found.key = [pair.name for pair in key]
        with ExitStack() as opened:
            sides = [
                opened.enter_context(side.opened([(p.columns[at], p) for p in pairs], key, self.cancellation))
                for at, side in enumerate((source, target))
            ]
            left = self._narrow(sides, key, found)
            if any(left.rows):
                self._fetch(sides, left, pairs, key, found, on_keys)
        found.rows_moved = sum(side.moved for side in sides)

    def _key(self, pairs: Sequence[ColumnPair], source: PlannedSide, target: PlannedSide) -> list[ColumnPair]:
        by_name = {name: pair for fold in (str.casefold, str) for pair in pairs for name in [fold(pair.name)]}

        def find(names: Sequence[str]) -> list[ColumnPair | None]:
            return [by_name.get(name) or by_name.get(name.casefold()) for name in names]

        for name, pair in zip(self.comparison.key, find(self.comparison.key), strict=True):
            if pair is None:
                fix = suggest(name, (each.name for each in pairs), "columns")
                raise DefinitionError(Diagnostic(f"the key's column '{name}' is not compared on both sides", fix))
        tables = source.table, target.table
        keys = [self.comparison.key, *(table.primary_key for table in tables)]
        keys += (key for table in tables for key in table.unique_keys)
        usable = (dict.fromkeys(filter(None, find(key))) for key in keys if key and all(find(key)))
        return list(next(usable, ()))

    def _narrow(self, sides: Sequence[Side], key: Sequence[ColumnPair], found: TableComparison) -> Narrowing:
        rows = max(side.estimated_rows for side in sides)
        region, split = Region(), Split() if self.expects_equal else _first_split(sides, key, rows)
        while True:
            checksums = _on_both(sides, lambda side: side.checksums(region, split))  # noqa: B023
            if found.checksum is None:
                ours, found.checksum = (Checksum(*map(sum, zip(*each.values(), strict=True))) for each in checksums)
                found.source_rows, found.target_rows = ours.rows, found.checksum.rows
                rows = max(found.source_rows, found.target_rows)
            if not any(split) and checksums[0] != checksums[1]:
                split = _first_split(sides, key, rows)
                continue
            left = narrowed(region, split, checksums, int(rows))
            if left.split is None:
                return left
            region, split = left.region, left.split

    def _fetch(
        self,
        sides: Sequence[Side],
        left: Narrowing,
        pairs: Sequence[ColumnPair],
        key: Sequence[ColumnPair],
        found: TableComparison,
        on_keys: KeyReceiver | None,
    ) -> None:
        """Where only one side has rows, the checksums have counted them, and a few serve as examples."""
        most = None if all(left.rows) or on_keys else self.comparison.examples
        with embedded_session(self.options, self.cancellation) as session:
            for name, side, expected in zip(("source", "target"), sides, left.rows, strict=True):
                rows = session.load_temporary(name, side.queries.fetched, side.texts(left.region, most))
                side.moved += rows * side.is_remote
                if rows != (expected if most is None else min(expected, most)):
                    message = f"'{getattr(found, name)}' changed while it was compared, and it keeps no snapshot"
                    raise RunError(message, "Compare it when nothing writes to it.")
            differences = RowDifferences(session, pairs, key)
            differences.describe(found, self.comparison.examples)
            if most is not None:
                found.only_in_source, found.only_in_target = left.rows
            if on_keys:
                on_keys(differences.keys())


def whole_table(runtime: Runtime, connection: str, name: str) -> dict[str, Any]:
    """Returns the fields of a source that reads every column. A flow reads an invisible one only if it names it."""
    fields: dict[str, Any] = {"connection": connection, "entity": FLOW_SYNTAX.escape(name)}
    connector = runtime.connectors[connection]
    table = connector.describe(Entity(connection, name)) if isinstance(connector, Database) else None
    if table and any(column.native and column.native.invisible for column in table.columns):
        fields["columns"] = [{"include": [FLOW_SYNTAX.escape(exactly(column.name)) for column in table.columns]}]
    return fields


def _first_split(sides: Sequence[Side], key: Sequence[ColumnPair], rows: float) -> Split:
    is_numbered = key and all(column.type.is_integral for column in key[0].columns)
    ends = [end for span in _on_both(sides, Side.span) for end in span] if is_numbered else []
    return first_split(rows, (min(ends), max(ends)) if ends else None)


def _on_both(sides: Sequence[Side], work: Callable[[Side], Answer]) -> list[Answer]:
    wait(futures := [in_background(work, side) for side in sides])
    return [future.result() for future in futures]
