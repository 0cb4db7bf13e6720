"""This module refuses a table whose first rows can be read in two ways, and names the setting that decides."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile

from planner.diagnostics import Problem
from planner.formats import FileFormat
from workbench.formats.tables.cells import (
    Cells,
    are_names,
    cell_at,
    filled,
    has_values,
    is_value,
    is_word,
)
from workbench.formats.tables.header import MOST_TITLE_ROWS
from workbench.formats.tables.text_table import TextRow, shown

_UNIT = re.compile(
    r"[(\[].*[)\]]|in .+|[^0-9]*[%°µ²³$€£¥][^0-9]*|[a-zA-Z]+/[a-zA-Z]+[23]?"
    r"|[kmcn]?[gmsl]|h|min|sec|hours|days|years|[kM]?Wh?|[hkM]?Pa|ppm|pcs"
    r"|lbs?|ft|mph|deg ?[CF]?|EUR|USD|GBP|CHF|int(?:eger)?|float|double|decimal|numeric|number"
    r"|(?i:(?:kilo|centi|milli)?(?:met(?:er|re)|gram|lit(?:er|re)|second|volt|watt)s|tonne?s|minutes|celsius|percent"
    r"|degrees(?: \w+)?|yyyy\W.*|.*\Wyyyy)"
)
_USUAL_NAME = re.compile(
    r"(?:\w+[ _])?(?:id|name|e-?mail|address|city|country|code|date|amount|price|value|customer"
    r"|product|phone|sku|url)s?",
    re.I,
)
_NAME_ENDING = re.compile(r".*\b(?:no|nr|number|term|type|title|label|key|ref|status|category|description)\.?", re.I)
_TRAITS = tuple(map(re.compile, (r".*\d", ".*@", "[A-ZÀ-Þ]")))  # All values may share a trait that their name lacks.


def check_header(format: FileFormat, top: Sequence[TextRow], below: Sequence[TextRow], typed: Collection[int]) -> None:
    """The header is the last row of `top`. A word in one of the `typed` columns fails by itself, with its line."""
    header = top[-1]
    rows = [row for row in below if filled(row.cells)]
    cells = [row.cells for row in rows]
    if format.skip is None and (format.header_rows or 1) == 1 and _is_data(header.cells):
        fix = "Set `format: {header: false}`, or if these are the names, `format.skip` to the lines above them."
        raise Problem(f"the first row looks like data, not like names: {_quoted(header)}", fix)
    if format.skip is None and format.header_rows is None:
        if (at := _other_header(header, below, rows)) is not None:
            raise _title(header, rows[at])
        if len(top) > 1 and _is_lower_heading(top[-2].cells, header.cells, cells):
            raise Problem(
                f"the header seems to have two rows: {_quoted(top[-2])} above {_quoted(header)}",
                f"Set `format: {{skip: {top[-2].line - 1}, header_rows: 2}}` to join them, "
                f"or `format: {{skip: {header.line - 1}}}` to take the lower one alone.",
            )
    if format.header_rows is None and (count := _rows_of_names(header.cells, cells, typed)):
        last = rows[count - 1]
        fixes = [
            f"`format: {{header_rows: {last.line - header.line + 1}}}` if it is part of the header",
            f"`format: {{skip: {last.line - 1}}}` if it is the header below a title",
        ]
        likeliest_first = fixes[:1] if format.range else fixes if count == 1 else fixes[::-1]
        raise Problem(
            f"row {last.line} looks like names or units, not like data: {_quoted(last)}",
            f"Set {', '.join(likeliest_first)}, or `format: {{header_rows: 1}}` if it is data.",
        )


def refuse_second_table(below: Sequence[TextRow]) -> None:
    """Raises if another header stands below an empty row, in columns that held numbers or dates so far."""
    gap = next(
        (at for at, (row, after) in enumerate(pairwise(below)) if filled(row.cells) and not filled(after.cells)), 0
    )
    if gap < 1:
        return
    above = [row.cells for row in below[: gap + 1] if filled(row.cells)]
    valued = [at for at in range(len(above[0])) if all(is_value(cell_at(row, at)) for row in above)]
    later = [row for row in below[gap + 1 :] if filled(row.cells)][:4]
    for row, after in pairwise(later):
        names = filled(row.cells)
        is_header = len(names) > 1 and are_names(names) and has_values(filled(after.cells))
        if is_header and any(is_word(cell_at(row.cells, at)) for at in valued):
            raise Problem(
                f"a second table seems to start in row {row.line}: {_quoted(row)}",
                "Choose one with `format.skip` and `format.footer`, or in a workbook with `format.range`. "
                "`format: {footer: 0}` reads all rows as data.",
            )


def is_remark(cells: Cells, others: Sequence[Cells]) -> bool:
    """Returns whether a row that starts with # is more likely a comment than data like the others."""
    first = cell_at(cells, 0)
    if not is_word(first) or re.fullmatch(r"# of .*|#\S*\d\S*", first) or any(map(is_value, filled(cells))):
        return False
    plain = [row for row in others if filled(row) and not cell_at(row, 0).startswith("#")]
    return bool(plain) and (first.startswith("# ") or all(any(map(is_value, filled(row))) for row in plain))


def _title(title: TextRow, header: TextRow) -> Problem:
    comment = '`format: {comment: "#"}` or ' if cell_at(title.cells, 0).startswith("#") else ""
    return Problem(
        f"the first row looks like a title, not like the header: {_quoted(title)}",
        f"Set {comment}`format: {{skip: {header.line - 1}}}` if the header is {_quoted(header)}, "
        f"or `format: {{skip: {title.line - 1}}}` if the first row is.",
    )


def _quoted(row: TextRow) -> str:
    return shown(", ".join(filled(row.cells)))


def _is_data(header: Cells) -> bool:
    """Returns whether a row cannot name columns. A cross table's names are values too, but all of one kind."""
    texts = filled(header)
    values = [text for text in texts if has_values([text]) and not text.isalpha()]
    kinds = {re.sub(r"\d+", "0", text.lstrip("-")) for text in values}
    return len(kinds) > 1 or (bool(values) and values[0] == texts[0] and len(values) < len(texts))


def _other_header(header: TextRow, below: Sequence[TextRow], rows: Sequence[TextRow]) -> int | None:
    """Returns the position among `rows` of a likelier header, if the row that was taken for it reads like a title."""
    if not rows or has_values(filled(rows[0].cells)):
        return None
    names = filled(header.cells)
    used = [at for at in range(len(header.cells)) if any(cell_at(row.cells, at) for row in (header, *rows))]
    wordy = list(takewhile(lambda row: not has_values(filled(row.cells)), rows[:MOST_TITLE_ROWS]))
    full = [at for at, row in enumerate(wordy) if len(filled(row.cells)) == len(used)]
    if not full:
        return None
    usual = next((at for at in full if _are_usual_names(filled(rows[at].cells))), None)
    if re.match(r"#(?! of )(?: |\S+ )", names[0]):
        return next((at for at in full if not cell_at(rows[at].cells, 0).startswith("#")), None)
    if len(used) == 1:
        return _name_of_one_column(names[0], below, rows, usual)
    is_prose = any(len(name.split()) > 2 for name in names)
    unnamed = [at for at in used if not cell_at(header.cells, at)]
    if (is_prose and unnamed and len(names) == 1) or (len(set(unnamed) - {used[0]}) > len(names)):
        return full[0] if usual is None else usual
    is_spaced = ", " in str(header.written) and '"' not in str(header.written) and ", " not in str(rows[-1].written)
    if is_prose and is_spaced and usual is None and len(wordy) == len(rows[:MOST_TITLE_ROWS]):
        return next((at for at in full if ", " not in str(rows[at].written)), None)
    if usual is None or any(_are_usual_names(filled(row.cells)) for row in rows[usual + 1 : usual + 2]):
        return None  # It is a table of names, such as a mapping of columns.
    return usual if is_prose and not any(map(_USUAL_NAME.fullmatch, names)) else None


def _name_of_one_column(first: str, below: Sequence[TextRow], rows: Sequence[TextRow], usual: int | None) -> int | None:
    texts = [filled(row.cells)[0] for row in rows]
    is_apart = not filled(below[0].cells) and all(filled(row.cells) for row in below[below.index(rows[0]) :][:-1])
    if len(texts) < 2 or ((_USUAL_NAME.fullmatch(first) or _NAME_ENDING.fullmatch(first)) and not is_apart):
        return None
    if usual is not None and (not usual or all(" " in text for text in (first, *texts[:usual]))):
        return None if any(map(_USUAL_NAME.fullmatch, texts[usual + 1 : usual + 2])) else usual
    if not is_word(texts[0]) or any(character.isdigit() for character in texts[0]):
        return None
    is_unlike = len(texts) > 2 and any(
        not trait.match(texts[0]) and all(map(trait.match, texts[1:])) for trait in _TRAITS
    )
    return 0 if (" " in first and (is_apart or is_unlike)) or (is_apart and is_unlike) else None


def _are_usual_names(texts: Sequence[str]) -> bool:
    return are_names(texts) and 2 * sum(bool(_USUAL_NAME.fullmatch(text)) for text in texts) > len(texts)


def _is_lower_heading(upper: Cells, header: Cells, below: Sequence[Cells]) -> bool:
    """Returns whether the names need the row above them, because they repeat or leave a column without one."""
    if not filled(upper[1:]) or len(upper) != len(header):
        return False
    names = filled(header)
    lacking = (at for at in range(len(header)) if cell_at(upper, at) and not cell_at(header, at))
    return len(set(names)) < len(names) or any(cell_at(row, at) for at in lacking for row in below[:1])


def _rows_of_names(header: Cells, rows: Sequence[Cells], typed: Collection[int]) -> int:
    """Counts the rows below the header that look like more of it, or like prose above the real one."""
    if len(rows) > 1 and _is_under_merged_cells(header, rows[0], rows[1:]):
        return 1
    if rows and not typed and _has_units(rows[0], rows[1:]):
        return 1
    count = sum(1 for _ in takewhile(lambda row: not has_values(filled(row)), rows[:MOST_TITLE_ROWS]))
    if not 0 < count < len(rows):
        return 0
    last, data = rows[count - 1], rows[count:]
    has_key = is_word(cell_at(last, 0)) and len(header) > 1
    words = [
        word
        for at in range(len(header))
        if at not in typed and is_word(word := cell_at(last, at))
        if not (has_key and cell_at(header, at).lower().endswith("value"))  # Settings have values of any kind.
        if is_value(cell_at(data[0], at)) and not any(is_word(cell_at(row, at)) for row in data)
        if not any(is_value(cell_at(row, at)) for row in rows[:count])
    ]
    is_dated = any(
        is_value(text := cell_at(data[0], at)) and not has_values([text]) and is_value(cell_at(last, at))
        for at in range(len(header))
    )
    if not words or is_dated:  # A year above a year is data.
        return 0
    is_sparse = min(len(filled(row)) for row in rows[:count]) < min(len(filled(row)) for row in data)
    is_named = any(_UNIT.fullmatch(word) or _USUAL_NAME.fullmatch(word) for word in words)
    is_named |= any(map(_USUAL_NAME.fullmatch, filled(last)))
    is_keyless = not cell_at(last, 0) and all(cell_at(row, 0) for row in data)
    is_plain = is_keyless or not any(character.isdigit() for word in words for character in word)
    has_prose = any(len(text.split()) > 2 for row in (header, *rows[: count - 1]) for text in filled(row))
    is_likely = len(set(words)) > 1 or is_sparse or has_prose or (count == 1 and len(data) > 3)
    is_likely |= any(re.search(r"(?:^| )\d", text) for text in filled(header))  # A title has a date or a number.
    # A word like `pending` may recur.
    is_likely &= not any(set(words) <= set(filled(row)) for row in rows[: count - 1])
    return count if is_named or (is_plain and is_likely) else 0


def _has_units(row: Cells, data: Sequence[Cells]) -> bool:
    """Returns whether a row without a key has a known unit above numbers, even if the first of those are missing."""
    if cell_at(row, 0) or has_values(filled(row)):
        return False
    columns = ([cell_at(each, at) for each in data] for at in range(len(row)) if _UNIT.fullmatch(cell_at(row, at)))
    return any(has_values(column) and not any(map(is_word, column)) for column in columns)


def _is_under_merged_cells(header: Cells, row: Cells, data: Sequence[Cells]) -> bool:
    """A merged cell has its text at the top left. It leaves gaps beside and below that, unless it is repeated."""
    names = [cell_at(header, at) for at in range(len(header))]
    if has_values(filled(row)):
        return False
    spanned = [
        at for at in range(1, len(names)) if any(names[:at]) and names[at] in ("", names[at - 1]) and cell_at(row, at)
    ]
    has_gap = any(not cell_at(row, at) and all(cell_at(each, at) for each in data) for at in range(len(names)))
    return bool(spanned) and (has_gap or (len(spanned) > 1 and spanned[-1] - spanned[0] >= len(spanned)))
