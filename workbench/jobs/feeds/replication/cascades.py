"""This module finds the rows that a foreign key's cascade has changed, where the capture cannot see that.

They are the rows that referred to a vacated key, which the target still shows, and those that refer to one now.
"""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, cast

import pyarrow as pa

from planner.columns.mapping import find_column
from planner.facts import Table
from planner.sql.dialect import Dialect
from planner.sql.identifiers import Path
from workbench.base.cancellation import Cancellation
from workbench.jobs.feeds.replication.reading import rows_by, tuples_of
from workbench.jobs.feeds.replication.tables import ReplicatedTable
from workbench.plugin.arrow import arrow_type
from workbench.plugin.cdc import Cascade, Snapshot
from workbench.plugin.connector import Connector, Database, Reader
from workbench.plugin.sql.keys import KEYS_AT_ONCE

_MOST_KEYS = 200_000  # Beyond this many, reading the whole child table is quicker, and needs no memory.

Key = tuple[Any, ...]


def blind_children(cascades: Sequence[Cascade], watched: set[Path]) -> dict[Path, str]:
    """Returns the watched tables that a cascade from an unwatched one can reach, each with the reason."""
    blind: dict[Path, str] = {}
    while found := {
        each.child: f"a foreign key cascades from '{each.parent[-1]}', whose changes are not captured"
        for each in cascades
        if each.child in watched - blind.keys() and each.parent not in watched - blind.keys()
    }:
        blind |= found
    return blind


@dataclass
class CascadeFollower:
    cascades: Sequence[Cascade]
    tables: Mapping[Path, ReplicatedTable]  # These are the watched tables.
    snapshot: Snapshot
    dialect: Dialect
    target: Connector
    cancellation: Cancellation

    def follow(self) -> None:
        """Adds the children's keys to the snapshot's."""
        keys, seen = self.snapshot.keys, defaultdict[Path, set[Key]](set)
        cascades = [each for each in self.cascades if each.child in self.tables and each.parent in self.tables]
        parents = {each.parent for each in cascades}
        pending = deque((path, self._noted(path, only_vacated=True)) for path in parents if path in keys)
        pending += ((path, None) for path in parents if path in keys.whole)
        while pending:
            parent, vacated = pending.popleft()
            for cascade in (each for each in cascades if each.parent == parent and each.child not in keys.whole):
                child = self.tables[cascade.child]
                if (found := self._children(cascade, vacated)) is None:
                    keys.add_whole(cascade.child, f"a foreign key cascades from '{parent[-1]}'")
                elif found:
                    columns = zip(child.watched.noted, zip(*found, strict=True), strict=True)
                    keys.add(child.watched, [pa.array(values, arrow_type(each.type)) for each, values in columns])
                if found is None or (vacated and cascade.child in parents and self._spreads(cascade)):
                    # A row may have been given its last parent and have gone with it, which only its own key shows.
                    every = None if found is None else self._noted(cascade.child, only_vacated=False)
                    if every is None or (every := every - seen[cascade.child]):
                        seen[cascade.child] |= every or set()
                        pending.append((cascade.child, every))

    def _noted(self, path: Path, only_vacated: bool) -> set[Key] | None:
        """Returns the table's changed keys, or None if they do not tell which of its rows were referred to."""
        table = self.tables[path]
        if not table.key or any(
            each.parent == path and set(each.referenced) - set(table.key) for each in self.cascades
        ):
            return None
        batches = self.snapshot.keys.batches(path, KEYS_AT_ONCE, only_vacated)
        found = set(islice((key for batch in batches for key in tuples_of(batch.columns)), _MOST_KEYS))
        return found if len(found) < _MOST_KEYS else None

    def _spreads(self, cascade: Cascade) -> bool:
        referenced = {name for each in self.cascades if each.parent == cascade.child for name in each.referenced}
        return cascade.deletes or not referenced.isdisjoint(cascade.columns)

    def _children(self, cascade: Cascade, vacated: set[Key] | None) -> set[Key] | None:
        """Returns None where only reading the whole table finds them all."""
        child, parent = self.tables[cascade.child], self.tables[cascade.parent]
        if not vacated:
            return vacated
        if not (child.key and child.watched.noted and child.stored and isinstance(self.target, Database)):
            return None
        places = [parent.key.index(name) for name in cascade.referenced]
        values = sorted({tuple(key[place] for place in places) for key in vacated})
        with self.target.reader(self.cancellation) as reader:
            before = self._referring(cascade, values, child.stored, reader, cast(Dialect, self.target.system().dialect))
        now = self._referring(cascade, values, child.watched.table, self.snapshot.reader, self.dialect)
        return None if before is None or now is None else before | now

    def _referring(
        self, cascade: Cascade, values: Sequence[Key], table: Table, reader: Reader, dialect: Dialect
    ) -> set[Key] | None:
        """Only whole numbers are looked up, since the source may find two texts equal that the target tells apart."""
        noted = self.tables[cascade.child].watched.noted
        searched = [column for name in cascade.columns if (column := find_column(table.columns, name))]
        key = [column for each in noted if (column := find_column(table.columns, each.name))]
        if (len(searched), len(key)) != (len(cascade.columns), len(noted)):
            return None
        pairs = zip(key, noted, strict=True)
        is_alike = all(own.type == each.type or (own.type.is_integral and each.type.is_integral) for own, each in pairs)
        if not (is_alike and all(column.type.is_integral for column in searched)):
            return None
        found: set[Key] = set()
        for at in range(0, len(values), KEYS_AT_ONCE):
            arrays = [pa.array(each) for each in zip(*values[at : at + KEYS_AT_ONCE], strict=True)]
            for rows in rows_by(table.path, searched, arrays, key, reader, dialect):
                found.update(tuples_of(rows.columns))
                if len(found) >= _MOST_KEYS:
                    return None
        return found
