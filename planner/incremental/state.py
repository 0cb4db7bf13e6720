"""How far an incremental source has got, as a target's ledger tells it.

A position is a whole number: the column's own value, or microseconds since 1970. Every row below the floor has been
taken. From the floor up, the ledger remembers each row that has been, so ties and late commits are found.
"""

import json
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property

from planner.definition import ColumnName, Definition, OneOrMore
from planner.facts import Question, Table
from planner.incremental.targets import LoadedTargets
from planner.writes.ledger import stream_key

HEAD = "head"  # The ledger item that holds the Watermark.
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)


class Incremental(Definition):
    column: ColumnName
    """A time, a date or a whole number that rises when a row is added or changed."""
    lookback: str | None = None
    """How late a row may commit and still be taken: `1h` by default, or 10000 for a number."""
    key: OneOrMore[ColumnName] = ()
    """What tells rows apart. The default is the primary key, or else all the columns."""
    backfill: bool = True
    """A target that is new to the flow gets the earlier rows, or stops the run. With `false` it gets only new ones."""


@dataclass(frozen=True)
class Watermark:
    """What the last run went by."""

    at: str  # when it began, which also tells one run's watermark from another's
    column: str
    is_time: bool
    lookback: int
    floor: int | None = None
    key: tuple[str, ...] = ()  # the columns that its remembered rows were told apart by
    is_set: bool = False  # by hand, so no rows are remembered

    @property
    def ceiling(self) -> int | None:
        """One row dated in the future must not carry the floor past all the rows that are yet to come."""
        return (datetime.fromisoformat(self.at) - EPOCH) // MICROSECOND if self.is_time else None

    @property
    def text(self) -> str:
        return json.dumps(asdict(self))


@dataclass(frozen=True)
class IncrementalState:
    text: str | None = None  # of the Watermark; None before the first run
    highest: int | None = None  # of the remembered rows
    remembered: int = 0
    table: Table | None = None  # that holds them
    targets: LoadedTargets = field(default_factory=LoadedTargets)
    is_void: bool = False  # the targets have none of those rows

    @cached_property
    def watermark(self) -> Watermark | None:
        if not self.text or self.is_void:
            return None
        stored = json.loads(self.text)
        watermark = Watermark(**{each.name: stored[each.name] for each in fields(Watermark)})
        return replace(watermark, key=tuple(watermark.key))

    def floor(self, lookback: int | None = None) -> int | None:
        """For the next run. A longer lookback takes effect gradually: older rows were not remembered."""
        if self.watermark is None or self.highest is None:
            return self.watermark.floor if self.watermark else None
        mark = min(self.highest, self.watermark.ceiling or self.highest)
        floor = mark - min(self.watermark.lookback, self.watermark.lookback if lookback is None else lookback)
        return floor if self.watermark.floor is None else max(floor, self.watermark.floor)


@dataclass(frozen=True)
class IncrementalStateOf(Question[IncrementalState]):
    connection: str
    stream: str


def rows_stream(stream: str) -> str:
    return f"rows {stream}"


def rows_file(stream: str) -> str:
    """Where a folder keeps the remembered rows."""
    return f".workbench-ledger/{stream_key(stream)}.parquet"
