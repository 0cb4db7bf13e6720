"""This module profiles a column of sample rows: its nulls, distinct values, range, top values and histogram."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from planner.parameters import text_of

TOP_VALUES = 8
BINS = 10


@dataclass(frozen=True)
class SampleProfile:
    rows: int
    nulls: int
    empty: int
    distinct: int
    range: tuple[str, str] | None
    top: list[tuple[str, int]]
    histogram: list[tuple[str, int]]  # Each bin has its least value and its count. Text is binned by length.


def value_text(value: Any) -> str:
    """Returns a value as text, with all its digits."""
    if isinstance(value, list | dict | tuple):
        return json.dumps(value, default=text_of, ensure_ascii=False)
    return text_of(value)


def profile(values: Sequence[Any]) -> SampleProfile:
    """Profiles a column of a preview. A sample is small, so Python values will do, and they keep decimals exact."""
    present = [value for value in values if value is not None]
    counts = Counter(map(value_text, present))
    ordered = sorted(value for value in present if not isinstance(value, list | dict) and value == value)
    return SampleProfile(
        rows=len(values),
        nulls=len(values) - len(present),
        empty=counts[""],
        distinct=len(counts),
        range=(value_text(ordered[0]), value_text(ordered[-1])) if ordered else None,
        top=counts.most_common(TOP_VALUES),
        histogram=_histogram(sorted(map(len, ordered)) if ordered and isinstance(ordered[0], str | bytes) else ordered),
    )


def _histogram(ordered: list[Any]) -> list[tuple[str, int]]:
    ordered = [value for value in ordered if not (isinstance(value, float) and math.isinf(value))]
    if not ordered or isinstance(ordered[0], bool) or ordered[0] == ordered[-1]:
        return []
    low, high = ordered[0], ordered[-1]
    if isinstance(low, int | Decimal) or type(low) is date:
        # The width is a whole number of steps, or some bins would hold one more possible value than others.
        unit = Decimal(1).scaleb(low.as_tuple().exponent) if isinstance(low, Decimal) else getattr(low, "resolution", 1)  # type: ignore[arg-type]
        width = unit * (int((high - low) / unit) // BINS + 1)
    else:
        width = high / BINS - low / BINS if isinstance(low, float) else (high - low) / BINS
    if not width:
        return []
    bins = Counter(int(min((value - low) / width, BINS - 1)) for value in ordered)
    starts = (low + width * index for index in range(max(bins) + 1))
    return [
        (f"{start:.6g}" if isinstance(start, float) else value_text(start), bins[index])
        for index, start in enumerate(starts)
    ]
