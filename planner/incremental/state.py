"""How far an incremental source has got, as a target's ledger tells it.

Every row below the floor has been taken. From the floor up, the ledger remembers each row that has been, so ties and
late commits are found.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from planner.definition import ColumnName, Definition, OneOrMore
from planner.facts import Table
from planner.incremental.origin import StateQuestion
from planner.incremental.positions import microseconds
from planner.incremental.reading.coverage import Range, Ranges
from planner.incremental.stored_form import json_of
from planner.writes.ledger import stream_key

CATALOGUE = "incremental streams"  # The items of this stream of the ledger describe the others.
WATERMARK_ITEM = "head"  # The ledger item that holds the Watermark.
NOTES_FOLDER = ".workbench-ledger"


class Incremental(Definition):
    column: ColumnName
    """A time, a date or a whole number that rises when a row is added or changed."""
    lookback: str | None = None
    """How late a row may commit and still be taken: `1h` by default. A number gets 10000, and an hour as well."""
    key: OneOrMore[ColumnName] = ()
    """What tells rows apart. The default is the primary key, or else all the columns."""
    backfill: bool = True
    """A target that is new to the flow gets the earlier rows, or stops the run. With `false` it gets only new ones."""
    ignore_parameters: OneOrMore[str] = ()
    """Parameters whose values all share one mark, although a condition uses them."""


@dataclass(frozen=True)
class SampleRow:
    """A row of a source that goes by a number. A later run looks whether its id still belongs to it."""

    id: int
    digests: Mapping[str, int]  # Each column has one, under a key that stands for the column's name and type.


@dataclass(frozen=True)
class IdHistory:
    """What the runs so far have seen of a source that goes by a number."""

    marks: tuple[tuple[int, int | None], ...]  # The times of the last hour's runs, each with the highest id until then.
    next_floor: int | None
    highest_below: int | None  # The highest id below `next_floor`.
    first: SampleRow | None = None  # The row with the lowest id when the source last had rows.
    last: SampleRow | None = None  # The row with the highest id that any run has seen.
    is_last_gone: bool = False
    storage: str = ""  # It changes when the table is truncated or made anew.


@dataclass(frozen=True)
class Checksum:
    """The source's rows between two positions, as a run has read them."""

    rows: int
    total: int
    lowest: int
    highest: int


@dataclass(frozen=True)
class Watermark:
    """What the last run went by. The fields from `set_floor` on are new in format 2 of the ledger."""

    at: str  # When the run began, which also tells one run's watermark from another's.
    column: str
    is_time: bool
    lookback: int
    floor: int | None = None
    key: tuple[str, ...] = ()  # The columns that the remembered rows are told apart by.
    is_set: bool = False  # The floor was set by hand since the last run, so no rows are remembered.
    set_floor: int | None = None  # The user has chosen to go without the rows below this position.
    identity: str = ""  # How the key is spelt in the ledger. It is empty in format 1.
    digest: str = ""  # Names the way in which the rows' digests were computed.
    knows_files: bool = False
    ids: IdHistory | None = None
    covered: Ranges | None = None  # The positions that lay within some run's bounds. None stands for all.
    bounds: Mapping[str, str | None] = field(default_factory=dict)  # The values of the parameters that bounded the run.
    span: Range | None = None  # The lowest and the highest position within those bounds.
    landmarks: tuple[Checksum, ...] = ()  # Some rows from below the look-back, by which an old copy is recognised.

    @property
    def ceiling(self) -> int | None:
        """One row dated in the future must not carry the floor past all the rows that are yet to come."""
        return microseconds(datetime.fromisoformat(self.at)) if self.is_time else None

    @property
    def text(self) -> str:
        return json_of(Watermark).dump_json(self).decode()


@dataclass(frozen=True)
class IncrementalState:
    stream: str
    items: Mapping[str, str] = field(default_factory=dict)
    highest: int | None = None  # The highest position of the remembered rows.
    table: Table | None = None  # The table that holds the remembered rows, if there are any.
    checksums: tuple[Checksum, ...] = ()
    is_void: bool = False  # The targets have none of the rows that were taken.
    format_1_mark: int | None = None  # In format 1, a query with this run's parameters has taken the rows up to here.

    @cached_property
    def watermark(self) -> Watermark | None:
        text = None if self.is_void else self.items.get(WATERMARK_ITEM)
        return json_of(Watermark).validate_json(text) if text else None

    def floor(self, lookback: int | None = None) -> int | None:
        """Where the next run starts. A longer lookback takes effect gradually: older rows were not remembered."""
        watermark = self.watermark
        if watermark is None:
            return None
        if watermark.ids:
            return watermark.ids.next_floor
        if self.highest is None:
            return watermark.floor
        mark = min(self.highest, watermark.ceiling or self.highest)
        floor = mark - min(watermark.lookback, watermark.lookback if lookback is None else lookback)
        return floor if watermark.floor is None else max(floor, watermark.floor)


@dataclass(frozen=True)
class IncrementalStateOf(StateQuestion[IncrementalState]):
    connection: str
    stream: str


@dataclass(frozen=True)
class LedgerOf(StateQuestion[Table]):
    """The ledger's table as it is, or as it will be created."""

    connection: str


def rows_stream(stream: str) -> str:
    return f"rows {stream}"


def checksums_stream(stream: str) -> str:
    return f"checksums {stream}"


def rows_file(stream: str) -> str:
    """Where a folder keeps the remembered rows and their checksums."""
    return f"{NOTES_FOLDER}/{stream_key(stream)}.parquet"
