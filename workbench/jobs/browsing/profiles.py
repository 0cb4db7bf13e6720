"""This module counts a column's values and profiles it, over all the rows of a view and where they are stored."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Context, Decimal, localcontext
from typing import Any

from planner.columns.column import Column
from planner.columns.preparation import Preparation
from planner.expressions.carried.tracing import meaning
from planner.expressions.nodes import Ref
from planner.sql.meanings import Meaning
from planner.types import BIGINT, DOUBLE, DataType, Kind
from workbench.base.cancellation import Cancellation
from workbench.jobs.browsing.conditions import Condition, comparable, constant, equal_to, name_of
from workbench.jobs.browsing.rows import Rows
from workbench.jobs.browsing.values import value_text

BINS = 10
MOST_VALUES = 1000

_LARGEST_DOUBLE = "1.7976931348623157e308"
# Text of which most values have one of these shapes is a column of that type with a few bad values.
_SHAPES = {
    "a number": "^ *[-+]?([0-9][0-9,.]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$",
    "a date": "^ *([0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4})",
}
_SHAPE_SAMPLE = 200


@dataclass(frozen=True)
class Bucket:
    """Some of the rows, with the condition that picks them."""

    label: str
    count: int
    condition: Condition


@dataclass(frozen=True)
class ColumnProfile:
    rows: int
    distinct: int | None  # Nested values are not compared, so they have neither this nor a range.
    range: tuple[Any, Any] | None
    notable: list[Bucket]  # These are the nulls, the empty texts, and the values that are unlike the others.
    histogram: list[Bucket]  # Text is binned by its length.


@dataclass(frozen=True)
class Effect:
    """What a preparation does to the values of one column."""

    column: str
    rows: int
    changed: int
    turned_null: int


def value_counts(
    rows: Rows, column: Column, rarest: bool, cancellation: Cancellation, most: int = MOST_VALUES
) -> list[tuple[Any, int]]:
    """Returns the most frequent values with their counts, or else the rarest. Equal counts go by value."""
    grouped = {"type": "aggregate", "group_by": f"{comparable(column)} as _value", "aggregates": {"_rows": "count(*)"}}
    ranked = {"type": "sort", "by": ["_rows" if rarest else "_rows desc", "_value"]}
    found = rows.summary([("counts", grouped), ("ranked", ranked)], most, cancellation)
    return [(value, count) for value, count in found]


def profile(rows: Rows, column: Column, cancellation: Cancellation) -> ColumnProfile:
    name, type = name_of(column), column.type
    notable = {"Null": equal_to(column, None)} | _oddities(rows, column, cancellation)
    aggregates = ["count(*)", *map(_count_of, notable.values())]
    measure, measure_type = _measure(column)
    if not type.is_nested:
        value = comparable(column)
        aggregates += [f"count(DISTINCT {value})", f"min({value})", f"max({value})"]
    if measure:
        finite = f"CASE WHEN {_is_finite(name)} THEN {measure} END" if type.is_floating else measure
        aggregates += [f"min({finite})", f"max({finite})"]
    total, *found = rows.totals(aggregates, cancellation)
    counts, (distinct, least, greatest, low, high) = found[: len(notable)], (*found[len(notable) :], *[None] * 5)[:5]
    buckets = [Bucket(label, count, each) for (label, each), count in zip(notable.items(), counts, strict=True)]
    bins = _bins(measure, measure_type, low, high, "length" if type.kind is Kind.STRING else column.name)
    sizes = rows.totals([_count_of(each) for _, each in bins], cancellation) if bins else ()
    return ColumnProfile(
        total,
        distinct,
        None if least is None else (least, greatest),
        [bucket for bucket in buckets if bucket.count or bucket is buckets[0]],
        [Bucket(label, size, each) for (label, each), size in zip(bins, sizes, strict=True)],
    )


def effects(rows: Rows, preparation: Preparation, columns: Sequence[Column], stop: Cancellation) -> list[Effect]:
    """Counts the values that a preparation of values would change, and those among them that it would make null."""
    derived = {column: preparation.content(column.name).derive for column in columns if preparation.takes_group}
    if not (texts := {column: text for column, each in derived.items() for text in each.values()}):
        return []
    then = [("prepared", {"type": "expression", "derive": {f"_new_{n}": t for n, t in enumerate(texts.values())}})]
    aggregates = ["count(*)"]
    for old, new in zip(texts, rows.columns(then)[-len(texts) :], strict=True):
        alike = old.type == new.type or (old.type.is_numeric and new.type.is_numeric)
        is_plain = alike and not any(meaning(Ref(each)) for each in (old, new))
        before, after = (name_of(each) if is_plain else f"cast({name_of(each)} AS string)" for each in (old, new))
        tests = (f"{before} IS DISTINCT FROM {after}", f"{name_of(old)} IS NOT NULL AND {new.name} IS NULL")
        aggregates += (_count_of(Condition(test, "")) for test in tests)
    total, *counts = rows.totals(aggregates, stop, then)
    return [Effect(column.name, total, *counts[2 * at : 2 * at + 2]) for at, column in enumerate(texts)]


def _count_of(condition: Condition) -> str:
    return f"count(CASE WHEN {condition.text} THEN 1 END)"


def _is_finite(name: str) -> str:
    return f"abs({name}) <= {_LARGEST_DOUBLE}"  # NaN is greater than every number.


def _oddities(rows: Rows, column: Column, cancellation: Cancellation) -> dict[str, Condition]:
    """Returns the conditions for the values that are likely to be mistakes, by their labels."""
    name = name_of(column)
    if column.type.is_floating:
        return {"NaN or infinite": Condition(f"NOT {_is_finite(name)}", f"{column.name} is not finite")}
    if column.type.kind is not Kind.STRING or meaning(Ref(column)):
        return {}
    found = {
        "Empty": equal_to(column, ""),
        "Space at an end": Condition(f"{name} LIKE ' %' OR {name} LIKE '% '", f"{column.name} has a space at an end"),
    }
    present = [("present", {"type": "filter", "condition": f"{name} <> ''"})]
    alone = ("alone", {"type": "expression", "derive": {"_value": name}, "columns": [{"include": "_value"}]})
    sample = [value for (value,) in rows.summary([*present, alone], _SHAPE_SAMPLE, cancellation)]
    for shape, pattern in _SHAPES.items():
        if 2 * sum(bool(re.search(pattern, value)) for value in sample) > len(sample):
            found[f"Not {shape}"] = Condition(f"NOT {name} RLIKE '{pattern}'", f"{column.name} is not {shape}")
    return found


def _measure(column: Column) -> tuple[str, DataType]:
    """Returns the expression that a histogram bins, and its type. It is empty if the column has no histogram."""
    name, type = name_of(column), column.type
    if type.is_floating or meaning(Ref(column)) is Meaning.NUMBER:
        return name if type.kind is Kind.DOUBLE else f"cast({name} AS double)", DOUBLE
    if type.kind is Kind.STRING:
        return f"length({name})", BIGINT
    return name if type.is_numeric or type.is_temporal else "", type


def _bins(measure: str, type: DataType, low: Any, high: Any, subject: str) -> list[tuple[str, Condition]]:
    """Returns each bin's label and condition. A bin runs from its own start to just before the next one's."""
    if low is None or low == high or isinstance(low, str):
        return []
    starts, bins = _starts(low, high), []
    for start, following in zip(starts, [*starts[1:], None], strict=True):
        end = f"<= {constant(high, type)}" if following is None else f"< {constant(following, type)}"
        first, last = (_bound(each) for each in (start, high if following is None else following))
        label = f"{first} ≤ {subject} {'≤' if following is None else '<'} {last}"
        bins.append((f"from {first}", Condition(f"{measure} >= {constant(start, type)} AND {measure} {end}", label)))
    return bins


def _bound(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else value_text(value)


def _starts(low: Any, high: Any) -> list[Any]:
    with localcontext(Context(prec=80)):
        if isinstance(low, float):
            starts = [low * (1 - at / BINS) + high * (at / BINS) for at in range(BINS)]  # `high - low` may overflow.
            return sorted({start for start in starts if low <= start <= high})
        # The width is a whole number of steps, or some bins would hold one more possible value than others.
        if isinstance(low, Decimal):
            unit: Any = Decimal(1).scaleb(int(low.as_tuple().exponent))
        else:
            unit = timedelta(seconds=1) if isinstance(low, datetime) else timedelta(1) if isinstance(low, date) else 1
        width = unit * (int((high - low) // unit) // BINS + 1)
        return [low + width * at for at in range(int((high - low) // width) + 1)]
