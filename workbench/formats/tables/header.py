"""This module finds the rows that name the columns, below any title, and makes names of them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from planner.formats import FileFormat
from workbench.formats.tables.cells import Cells, are_names, cell_at, filled, has_values, is_value

HEAD_ROWS = 200
MOST_TITLE_ROWS = 40
_REMARK = re.compile(r"# .*|.*\D:")  # It matches a comment, or a label such as `Period:`.


def place_header(rows: Sequence[Cells], format: FileFormat) -> range:
    """Returns the positions of the header's rows. Without a header the range is empty, and starts at the data."""
    first = next((at for at, row in enumerate(rows) if filled(row)), len(rows))
    count = (format.header_rows or 1) if format.header else 0
    if not count or format.skip is not None or first == len(rows):
        return range(first, first + count)
    start = found = _find_header(rows)
    data = next((at for at in range(found + 1, len(rows)) if has_values(filled(rows[at]))), None)
    while start > max(first, found - count + 1) and filled(rows[start - 1]):  # The lower row was found.
        if start + count <= data if data else not filled(rows[start - 1][1:]):
            break
        start -= 1
    return range(start, start + count)


def joined(rows: Sequence[Cells]) -> list[str | None]:
    """Joins a header of several rows into one name for each column. A name spans the gaps to its right."""
    if len(rows) == 1:
        return list(rows[0])
    names: list[str | None] = []
    left: list[str] = []
    for at in range(max(map(len, rows))):
        own = [cell_at(row, at).strip("-=") and cell_at(row, at) for row in rows]  # A rule of dashes is no name.
        depth = next((depth for depth, text in enumerate(own) if text), 0)
        left = [*left[:depth], *own[depth:]] if left else own
        names.append(" ".join(dict.fromkeys(filter(None, left))) or None)
    return names


def _find_header(rows: Sequence[Cells]) -> int:
    """Returns the header's position among the first rows. A row is taken for a title only on good evidence."""
    if len(names := filled(rows[0])) == max(map(len, rows)) and not _REMARK.fullmatch(names[0]):
        return 0  # No later row can have more names.
    present = [at for at, row in enumerate(rows) if filled(row)]
    first = rows[present[0]]
    fullest = max(len(filled(rows[at])) for at in present)
    widest = 0
    for at in present[:MOST_TITLE_ROWS]:
        names = filled(rows[at])
        if at > present[0] and len(names) > widest and 3 * len(names) >= 2 * fullest and are_names(names):
            below = [rows[later] for later in present if later > at]
            apart = not filled(rows[at - 1])
            padded = len(first) >= len(rows[at]) and bool(filled(first[:1]))
            sparse = widest == 1 or 2 * widest <= len(names) or _are_group_names(rows[at - 1])
            if _extent(first) >= _extent(rows[at]):  # It is a header with gaps, or the upper of two.
                is_title = sparse and _heads_values(rows[at], below)
            else:
                is_title = apart or (sparse and (padded or _heads_values(rows[at], below)))
            if is_title and (not below or _usual_width(below) <= len(rows[at])):
                return at
        widest = max(widest, 1 if _REMARK.fullmatch(names[0]) else len(names))
    return present[0]


def repeats(header: Cells, cells: Cells) -> bool:
    """Returns whether a row repeats the header, as where files were joined end to end or a report has pages."""
    return (
        len(cells) == len(header) > 1
        and cells[1] == header[1]
        and all(
            clean_name(cell or "").strip('"') == clean_name(name or "")
            for cell, name in zip(cells, header, strict=True)
        )
        and len(filled(header)) > 1
    )


def column_names(header: Cells) -> list[str]:
    """Returns trimmed, unique names. A missing name is `column3`, and a repeated one gets `_2`."""
    names: dict[str, str] = {}
    for at, cell in enumerate(header, 1):
        name = base = re.sub(r"\s*[\r\n]\s*", " ", clean_name(cell or "")) or f"column{at}"
        count = 1
        while name.casefold() in names:
            count += 1
            name = f"{base}_{count}"
        names[name.casefold()] = name
    return list(names.values())


def clean_name(name: str) -> str:
    name = name.encode(errors="replace").decode()  # JSON can spell half a character.
    return unicodedata.normalize("NFC", name).replace("\u00a0", " ").replace("\0", "").strip(" \t\r\n\ufeff\u200b")


def _are_group_names(row: Cells) -> bool:
    return len(filled(row)) < len(row) - 1


def _heads_values(header: Cells, below: Sequence[Cells]) -> bool:
    """Returns whether some column has a word in this row, and only numbers or dates below it."""
    for at, name in enumerate(header):
        values = filled([row[at] for row in below[:20] if len(row) > at])
        if name and not is_value(name.strip()) and values and all(map(is_value, values)):
            return True
    return False


def _extent(row: Cells) -> int:
    return max((at for at, cell in enumerate(row, 1) if filled([cell])), default=0)


def _usual_width(rows: Sequence[Cells]) -> int:
    return Counter(map(_extent, rows)).most_common(1)[0][0]
