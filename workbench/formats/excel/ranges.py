"""This module parses cells and ranges as a spreadsheet names them, such as B3 and B3:F20."""

from functools import reduce

from planner.diagnostics import Problem
from planner.formats import CELL_RANGE


def slices_of(range: str | None) -> tuple[slice, slice]:
    """Returns the rows and the columns. What a range leaves out is open: `B3` is everything from that cell on."""
    found = CELL_RANGE.fullmatch(range or "A1")
    assert found
    left, top, right, bottom = found.groups()
    rows = slice(int(top or 1) - 1, int(bottom) if bottom else None)
    columns = slice(_number_of(left) - 1, _number_of(right) if right else None)
    if any(each.stop is not None and each.stop <= each.start for each in (rows, columns)):
        raise Problem(f"the range {range} ends before it starts", "Name its top left cell first, as in B3:F20.")
    return rows, columns


def position_of(cell: str) -> tuple[int, int]:
    rows, columns = slices_of(cell)
    return rows.start, columns.start


def name_of(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"


def _number_of(letters: str) -> int:
    return reduce(lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, letters.upper(), 0)
