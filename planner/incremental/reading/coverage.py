"""This module tracks the positions that some run has covered, where a parameter or the clock bounds the read.

No row outside those ranges has been taken. So a backfill with an earlier `:since` takes the rows there, although they
are below the look-back.
"""

from planner.columns.column import Column
from planner.expressions.logic import all_of, any_of
from planner.expressions.nodes import Expr
from planner.incremental.positions import compared

Range = tuple[int, int]  # Both ends belong to it.
Ranges = tuple[Range, ...]  # They are in order, and do not meet.

LOWEST = -(2**63)
_MOST_RANGES = 100


def including(ranges: Ranges, added: Range) -> Ranges:
    """The ledger keeps a limited number of ranges, so beyond it the narrowest gap counts as covered."""
    joined: list[Range] = []
    for low, high in sorted([*ranges, added]):
        if joined and low <= joined[-1][1] + 1:
            joined[-1] = (joined[-1][0], max(high, joined[-1][1]))
        else:
            joined.append((low, high))
    if len(joined) > _MOST_RANGES:
        at = min(range(1, len(joined)), key=lambda at: joined[at][0] - joined[at - 1][1])
        joined[at - 1 : at + 1] = [(joined[at - 1][0], joined[at][1])]
    return tuple(joined)


def gaps(ranges: Ranges, within: Range) -> Ranges:
    starts, ends = [within[0], *(high + 1 for _, high in ranges)], [*(low - 1 for low, _ in ranges), within[1]]
    clipped = ((max(start, within[0]), min(end, within[1])) for start, end in zip(starts, ends, strict=True))
    return tuple((low, high) for low, high in clipped if low <= high)


def in_ranges(cursor: Column, ranges: Ranges) -> Expr:
    return any_of(all_of([compared(cursor, ">=", low), compared(cursor, "<=", high)]) for low, high in ranges)
