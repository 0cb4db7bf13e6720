"""This module narrows two tables down to the ranges of keys in which their checksums differ.

The first split is by ranges of the key's first column, if that is a whole number, since an index then serves all later
queries. Other splits are by the key's hash, which is even for any key and owes nothing to a collation.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

_ROWS_A_RANGE = 2000  # At this size the checksums are a thousandth of the rows.
_FEWEST_RANGES, _MOST_RANGES = 64, 4096
_LEAST_SPLIT = 16
_MANY = 32
_MOST_MODULUS = 2**40


class Checksum(NamedTuple):
    rows: int = 0
    total: int = 0


@dataclass(frozen=True)
class Region:
    """Some of a table's rows. With the defaults, it is all of them."""

    width: int = 0  # The first column of the key, divided by this, is one of `quotients`.
    quotients: tuple[int | None, ...] = ()
    modulus: int = 1  # The key's hash, divided by this, leaves one of `remainders`.
    remainders: tuple[int, ...] = ()


class Split(NamedTuple):
    """A way to divide a region: by a width, by a modulus, or with neither not at all."""

    width: int = 0
    modulus: int = 0


Checksums = Mapping[int | None, Checksum]


@dataclass(frozen=True)
class Narrowing:
    region: Region  # All rows that differ lie here.
    rows: tuple[int, int]  # The source and the target have this many rows in the region.
    split: Split | None  # This is the next step, or None if the region's rows should now be fetched.


def first_split(rows: float, span: tuple[int, int] | None) -> Split:
    """`span` has the lowest and the highest value of the key's first column, if that is a whole number."""
    count = int(min(max(rows / _ROWS_A_RANGE, min(_FEWEST_RANGES, rows / 500 + 2)), _MOST_RANGES))
    return Split(width=min((span[1] - span[0]) // count + 1, 2**62)) if span else Split(modulus=count)


def narrowed(region: Region, split: Split, sides: Sequence[Checksums], all_rows: int) -> Narrowing:
    """Returns the part of the region in which the source's and the target's checksums differ."""
    source, target = sides
    differing = [part for part in {*source, *target} if source.get(part) != target.get(part)]
    numbers = sorted(part for part in differing if part is not None)
    left = [sum(side[part].rows for part in differing if part in side) for side in sides]
    before = sum(each.rows for side in sides for each in side.values())
    if split.width:
        region = Region(split.width, (*numbers, *[None] * (None in differing)))
    else:
        region = replace(region, modulus=split.modulus, remainders=tuple(numbers))
    # A split of the hash divides each remainder, but all the ranges together.
    count = min(max(_LEAST_SPLIT * len(differing), all_rows // _ROWS_A_RANGE), _LEAST_SPLIT * _MOST_RANGES)
    modulus = region.modulus * max(count // max(len(region.remainders), 1), 2)
    is_stuck = 2 * sum(left) > before and (len(differing) >= _MANY or region.modulus >= _MANY)
    is_worth_it = min(left) > 3 * count and not is_stuck and modulus <= _MOST_MODULUS
    return Narrowing(region, (left[0], left[1]), Split(modulus=modulus) if is_worth_it else None)


def bounds(width: int, quotients: Sequence[int]) -> list[tuple[int, int]]:
    """Returns the ranges of the bigints that have these quotients, which are in order. Neighbours become one range."""
    found: list[tuple[int, int]] = []
    for quotient in quotients:
        low = max(quotient * width - (width - 1) * (quotient <= 0), -(2**63))
        high = min(quotient * width + (width - 1) * (quotient >= 0), 2**63 - 1)
        found.append((found.pop()[0] if found and found[-1][1] + 1 == low else low, high))
    return found
