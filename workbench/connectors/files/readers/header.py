"""Finds the row that names the columns, below any title, and notices rows that are no data."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import takewhile

Cells = Sequence[str | None]

HEAD_ROWS, FOOT_ROWS = 200, 12
_MOST_TITLE_ROWS = 40
_VALUE = re.compile(r"[-+(]?\d[\d\s.,:/T+-]*[)Z]?|true|false", re.I)
_REMARK = re.compile(r"# .*|.*\D:")  # a comment, or a label such as `Period:`
_NO_VALUE = re.compile(r"\W*|#?n/?a|nan|null|none|nil|unknown|missing|\\N", re.I)
_NUMBER = re.compile(r"[-(]?\d[\d\s.,]*\)?")
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum:?|summe:?|gesamt:?", re.I)


def filled(cells: Cells) -> list[str]:
    return [text for cell in cells if cell and (text := cell.strip())]


def find_header(rows: Sequence[Cells]) -> int:
    """The header's position among the first rows. A row is taken for a title only on good evidence."""
    present = [at for at, row in enumerate(rows) if filled(row)]
    if not present:
        return len(rows)
    first = rows[present[0]]
    fullest = max(len(filled(rows[at])) for at in present)
    widest = 0
    for at in present[:_MOST_TITLE_ROWS]:
        names = filled(rows[at])
        if at > present[0] and len(names) > widest and 3 * len(names) >= 2 * fullest and _are_names(names):
            below = [rows[later] for later in present if later > at]
            apart = not filled(rows[at - 1])
            padded = len(first) >= len(rows[at]) and bool(filled(first[:1]))
            sparse = widest == 1 or 2 * widest <= len(names) or _are_group_names(rows[at - 1])
            if _extent(first) >= _extent(rows[at]):  # a header with gaps, or the upper of two
                is_title = sparse and _heads_values(rows[at], below)
            else:
                is_title = apart or (sparse and (padded or _heads_values(rows[at], below)))
            if is_title and (not below or _usual_width(below) <= len(rows[at])):
                return at
        widest = max(widest, 1 if _REMARK.fullmatch(names[0]) else len(names))
    return present[0]


def is_data(header: Cells) -> bool:
    """Whether a row cannot name columns. A cross table's names are values too, but all of one kind."""
    texts = filled(header)
    values = [text for text in texts if _has_values([text]) and not text.isalpha()]
    kinds = {re.sub(r"\d+", "0", text.lstrip("-")) for text in values}
    return len(kinds) > 1 or (bool(values) and values[0] == texts[0] and len(values) < len(texts))


def is_title(header: Cells, below: Sequence[Cells]) -> bool:
    """Whether the name of a single column is a phrase, or stands apart, above one word and then only values."""
    texts = [text for row in below for text in filled(row)]
    if len(header) != 1 or len(texts) < 3 or _VALUE.fullmatch(texts[0]) or not all(map(_VALUE.fullmatch, texts[1:])):
        return False
    return not _NO_VALUE.fullmatch(texts[0]) and (" " in "".join(filled(header)) or not filled(below[0]))


def repeats(header: Cells, cells: Cells) -> bool:
    """As where files were joined end to end, or a report has pages."""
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
    """Without blanks around them. A missing name is `column3`, and a repeated one gets `_2`."""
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
    name = name.encode(errors="replace").decode()  # JSON can spell half a character
    return unicodedata.normalize("NFC", name).replace("\u00a0", " ").replace("\0", "").strip(" \t\r\n\ufeff\u200b")


def footer_rows(last: Sequence[Cells], first: Sequence[Cells], every: Callable[[], Iterable[Cells]]) -> int:
    """How many filled rows at the end look like totals, or like notes below an empty row."""
    present = [at for at, row in enumerate(last) if filled(row)]
    notes = list(takewhile(lambda at: _is_note(last[at]), reversed(present)))
    rest = present[: len(present) - len(notes)]
    above = [row for row in first if filled(row)][: -len(notes) - 1]
    if rest and (_is_total(last[rest[-1]], above) or _holds_sums(last[rest[-1]], above, every)):
        return len(notes) + 1
    is_table = bool(rest) and all(len(filled(row)) > 1 for row in (*above, last[rest[-1]]))
    return len(notes) if notes and is_table and notes[-1] > rest[-1] + 1 else 0


def _is_note(cells: Cells) -> bool:
    texts = filled(cells)
    return len(texts) == 1 and texts == filled(cells[:1]) and " " in texts[0] and not _VALUE.fullmatch(texts[0])


def _is_total(cells: Cells, above: Sequence[Cells]) -> bool:
    """Whether a last row starts with a word such as Total, and is unlike the rows above it."""
    texts = filled(cells)
    if len(texts) < 2 or not _TOTAL.fullmatch(texts[0]) or not all(map(_VALUE.fullmatch, texts[1:])):
        return False
    at = next(at for at, cell in enumerate(cells) if filled([cell]))
    column = filled([row[at] for row in above if len(row) > at])
    numbered = bool(column) and all(map(_VALUE.fullmatch, column))
    return numbered or (bool(above) and all(len(filled(row)) > len(texts) for row in above))


def _holds_sums(cells: Cells, above: Sequence[Cells], every: Callable[[], Iterable[Cells]]) -> bool:
    """Whether a last row has no label, or one such as Total, and a number that is the sum of those above it."""
    label, *others = ((cell or "").strip() for cell in cells)
    is_unlabelled = not label and all(filled(row[:1]) for row in above)
    if not (is_unlabelled or _TOTAL.fullmatch(re.sub(r" (\d.*|all|of .*)", "", label))) or not all(
        map(_NUMBER.fullmatch, filled(others))
    ):
        return False
    totals = {at: _numbers(text) for at, text in enumerate(others, 1) if text}
    sums = {at: [Decimal(0), Decimal(0)] for at in totals}
    counts: Counter[int] = Counter()
    for row in every() if totals else ():
        for at in totals:
            if at < len(row) and _NUMBER.fullmatch(text := (row[at] or "").strip()):
                sums[at] = [before + number for before, number in zip(sums[at], _numbers(text), strict=True)]
                counts[at] += 1
    fewest = 3 if is_unlabelled else 2  # rows above it: 10, 20 and 30 are ordinary data
    return any(  # the sums hold the last row too
        counts[at] > fewest and total and abs(both - 2 * total) <= abs(total) / 10**12
        for at in totals
        for both, total in zip(sums[at], totals[at], strict=True)
    )


def _numbers(text: str) -> list[Decimal]:
    """With a point for its decimal mark, and with a comma."""
    parts = (text.partition(mark) for mark in ".,")
    sign = "-" if text[0] in "-(" else ""
    return [Decimal(sign + ".".join(re.sub(r"\D", "", part) for part in each[::2])) for each in parts]


def _are_names(texts: Sequence[str]) -> bool:
    """Years and months may name columns, but never most of the first two."""
    return not any(map(_VALUE.fullmatch, texts[:1])) and len(set(texts)) * 2 > len(texts) and not _has_values(texts)


def _has_values(texts: Sequence[str]) -> bool:
    return any(_VALUE.fullmatch(text) and not re.fullmatch(r"(?:19|20)\d\d(?:-\d\d)?", text) for text in texts)


def _are_group_names(row: Cells) -> bool:
    return len(filled(row)) < len(row) - 1


def _heads_values(header: Cells, below: Sequence[Cells]) -> bool:
    """Whether some column has a word in this row, and only numbers or dates below it."""
    for at, name in enumerate(header):
        values = filled([row[at] for row in below[:20] if len(row) > at])
        if name and not _VALUE.fullmatch(name.strip()) and values and all(map(_VALUE.fullmatch, values)):
            return True
    return False


def _extent(row: Cells) -> int:
    return max((at for at, cell in enumerate(row, 1) if filled([cell])), default=0)


def _usual_width(rows: Sequence[Cells]) -> int:
    return Counter(map(_extent, rows)).most_common(1)[0][0]
