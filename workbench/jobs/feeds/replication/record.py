"""This module reads and changes what a replicate feed keeps in its target's ledger."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime

from planner.writes.load import LedgerEntry
from workbench.plugin.cdc import Position
from workbench.runtime.writing.ledger import Ledger

TURN = "turn"  # Every commit raises this item, so that of two runners the one with the older snapshot fails.
_CAPTURE, _AS_OF, _POSITION, _TABLE = "capture", "as of", "position ", "table "

Items = Mapping[str, str | None]  # None removes an item.


@dataclass(frozen=True)
class CaptureRecord:
    method: str
    name: str  # What the capture keeps in the source has this name.
    source: str  # This identifies the source's database.
    reason: str = ""  # This says why `auto` did not choose a better method.

    @property
    def items(self) -> Items:
        return {_CAPTURE: json.dumps(asdict(self))}


@dataclass(frozen=True)
class TableRecord:
    """A target table that the feed may write. The record outlasts a reset, which would otherwise find it filled."""

    source: str
    is_made: bool  # The feed has created the table, and so may make it anew.
    is_level: bool = False  # It has every change before the position.
    key: Sequence[str] = ()
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Each has its family and its declaration.
    unwatched: str | None = None  # The table is compared in each cycle, for this reason.
    checksum: str | None = None

    def items(self, target: str) -> Items:
        return {_TABLE + target: json.dumps(asdict(self))}


class ReplicaRecord:
    def __init__(self, ledger: Ledger, stream: str) -> None:
        self._ledger, self.stream = ledger, stream
        self._items = ledger.read(stream)

    @property
    def capture(self) -> CaptureRecord | None:
        return CaptureRecord(**json.loads(text)) if (text := self._items.get(_CAPTURE)) else None

    @property
    def position(self) -> Position:
        return self._under(_POSITION)

    @property
    def as_of(self) -> datetime | None:
        """Returns the time up to which the target has every change."""
        return datetime.fromisoformat(text) if (text := self._items.get(_AS_OF)) else None

    @property
    def turn(self) -> int:
        return int(self._items.get(TURN, 0))

    @property
    def targets(self) -> list[str]:
        return sorted(self._under(_TABLE))

    def table(self, target: str) -> TableRecord | None:
        return TableRecord(**json.loads(text)) if (text := self._items.get(_TABLE + target)) else None

    def moving_to(self, position: Position) -> Items:
        return {_POSITION + item: position.get(item) for item in (*self.position, *position)}

    def level_at(self, moment: datetime | None) -> Items:
        return {_AS_OF: moment.isoformat() if moment else None}

    def starting_over(self) -> Items:
        items = {_CAPTURE: None, **self.moving_to({}), **self.level_at(None)}
        for target in self.targets:
            items |= self.behind(target)
        return items

    def behind(self, target: str) -> dict[str, str | None]:
        table = self.table(target)
        return dict(replace(table, is_level=False).items(target)) if table else {}

    def entries(self, items: Items) -> list[LedgerEntry]:
        turn = {TURN: str(max(self.turn + 1, time.time_ns()))}
        changed = ((item, value) for item, value in {**items, **turn}.items() if value != self._items.get(item))
        return [LedgerEntry(self.stream, item, value, self._items.get(item)) for item, value in changed]

    def committed(self, entries: Sequence[LedgerEntry]) -> None:
        now = self._items | {entry.item: entry.value for entry in entries}
        self._items = {item: value for item, value in now.items() if value is not None}

    def save(self, items: Items) -> None:
        """Records the items with no rows."""
        self._ledger.record(entries := self.entries(items))
        self.committed(entries)

    def forget(self) -> None:
        self._ledger.forget(self.stream)

    def _under(self, prefix: str) -> dict[str, str]:
        return {item.removeprefix(prefix): value for item, value in self._items.items() if item.startswith(prefix)}
