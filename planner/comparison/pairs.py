"""This module pairs the columns of two tables by name, and decides as what each pair is compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from planner.columns.column import Column
from planner.sql.meanings import Meaning, TypeTrait, has_trait
from planner.sql.native_types import meaning_of
from planner.types import STRING, Kind


class Basis(Enum):
    """What a column's values are compared as."""

    TEXT = auto()
    BYTES = auto()
    NUMBER = auto()
    FLOAT = auto()
    BOOLEAN = auto()
    BITS = auto()
    MOMENT = auto()
    DURATION = auto()  # A time of day is one too, since some databases let it pass 24 hours.
    UUID = auto()
    JSON = auto()


_OF_KINDS = {
    **dict.fromkeys((Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT, Kind.DECIMAL), Basis.NUMBER),
    **dict.fromkeys((Kind.FLOAT, Kind.DOUBLE), Basis.FLOAT),
    **dict.fromkeys((Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMP_NTZ), Basis.MOMENT),
    **dict.fromkeys((Kind.MONTH_INTERVAL, Kind.DAY_INTERVAL), Basis.DURATION),
    **dict.fromkeys((Kind.ARRAY, Kind.MAP, Kind.STRUCT), Basis.JSON),
    Kind.BOOLEAN: Basis.BOOLEAN,
    Kind.BINARY: Basis.BYTES,
}
_OF_MEANINGS = {
    Meaning.NUMBER: Basis.NUMBER,
    Meaning.TIME: Basis.DURATION,
    Meaning.INTERVAL: Basis.DURATION,
    Meaning.UUID: Basis.UUID,
    Meaning.BITS: Basis.BITS,
    Meaning.JSON: Basis.JSON,
    Meaning.JSON_TEXT: Basis.JSON,
}
_NUMBERS = {Basis.NUMBER, Basis.FLOAT, Basis.BOOLEAN, Basis.BITS}


def basis_of(column: Column) -> Basis:
    meaning = meaning_of(column)
    return _OF_MEANINGS.get(meaning, Basis.TEXT) if meaning else _OF_KINDS.get(column.type.kind, Basis.TEXT)


@dataclass(frozen=True)
class ColumnPair:
    source: Column
    target: Column

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def columns(self) -> tuple[Column, Column]:
        return self.source, self.target

    @cached_property
    def bases(self) -> frozenset[Basis]:
        return frozenset(map(basis_of, self.columns))

    @cached_property
    def basis(self) -> Basis:
        """Text that meets another type is read as that type. Types that have nothing in common go by their text."""
        if len(self.bases) == 1:
            return basis_of(self.source)
        if Basis.BYTES in self.bases:
            return Basis.BYTES
        if self.bases <= _NUMBERS or self.bases == {Basis.FLOAT, Basis.TEXT}:
            return Basis.NUMBER
        if Basis.TEXT in self.bases and Basis.BITS not in self.bases:
            return next(iter(self.bases - {Basis.TEXT}))
        return Basis.JSON if Basis.JSON in self.bases else Basis.TEXT

    @property
    def is_free_text(self) -> bool:
        """Tells whether a value's text may be empty or hold a comma, so that a row's text must put it in quotes."""
        return any(c.type == STRING or basis_of(c) not in (*_NUMBERS, Basis.MOMENT) for c in self.columns)

    @property
    def has_same_places(self) -> bool:
        """Tells whether both columns print every number with the same number of decimal places."""
        loose = (TypeTrait.OPEN_SCALE, TypeTrait.LOOSELY_TYPED)
        is_fixed = all(
            column.type.is_integral
            or column.type.kind is Kind.BOOLEAN
            or (column.type.kind is Kind.DECIMAL and not any(has_trait(column.native, each) for each in loose))
            for column in self.columns
        )
        return is_fixed and self.source.type.scale == self.target.type.scale


def pair_columns(source: Sequence[Column], target: Sequence[Column]) -> list[ColumnPair]:
    """Pairs the columns that have one name, in the source's order. The exact spelling wins over another case."""
    partners: dict[Column, Column] = {}
    for fold in (str, str.casefold):
        free = {fold(column.name): column for column in target if column not in partners.values()}
        for column in source:
            if column not in partners and fold(column.name) in free:
                partners[column] = free.pop(fold(column.name))
    return [ColumnPair(column, partners[column]) for column in source if column in partners]
