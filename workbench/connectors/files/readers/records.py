"""Splits delimited text into rows, each with its line, and finds out how the text is delimited."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from planner.formats import FileFormat
from workbench.connectors.files.limits import MAX_ROW_SIZE, check_columns
from workbench.connectors.files.readers.header import HEAD_ROWS, filled, find_header
from workbench.connectors.files.readers.sheet import Row
from workbench.connectors.files.survey import Dialect

_TOO_LONG = f"a row may have at most {MAX_ROW_SIZE >> 20} MB"
_LONE_QUOTE = 'a quoted field holds a quote that is not doubled ("")'
_DELIMITERS = ",;\t|"
_HINT = re.compile(r'"?sep=(.)"?\r?\n?', re.I)  # a first line that Excel reads and writes

csv.field_size_limit(MAX_ROW_SIZE)


class Unfinished(Exception):
    """The text ends inside quotes."""

    def __init__(self, line: int, text: str) -> None:
        self.line, self.text = line, text


@dataclass(frozen=True, slots=True)
class Layout:
    dialect: Dialect
    spaced: bool = False  # a space follows each delimiter
    header: Row | None = None
    top: tuple[Row, ...] = ()  # all that stands above the data
    sample: tuple[Row, ...] = ()  # the first data


def split(text: str, layout: Layout, line: int = 1) -> Iterator[Row]:
    """Null is an empty field without quotes; the csv module does not tell the two apart, so the written row does."""
    dialect = layout.dialect
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(
        lines,
        delimiter=dialect.delimiter,
        quotechar=dialect.quote or None,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        skipinitialspace=layout.spaced,
        strict=True,
    )
    nulls = {"", *dialect.nulls}
    quote, end_of_field = re.escape(dialect.quote), rf"(?![^{re.escape(dialect.delimiter)}\r\n])"
    quoted_null = re.compile(f"{quote}(?:{'|'.join(map(re.escape, nulls))}){quote}{end_of_field}")
    keeps_quoted = dialect.quote and not dialect.quoted_nulls
    start = 0
    while start < len(lines):
        try:
            texts, fault = next(reader), None
        except csv.Error as error:
            if "unexpected end of data" in str(error):
                raise Unfinished(line + start, "".join(lines[start:])) from None
            texts, fault = [], _TOO_LONG if "field limit" in str(error) else _LONE_QUOTE
        end = reader.line_num
        written = lines[start] if end == start + 1 else "".join(lines[start:end])
        cells = [None if text in nulls else text for text in texts]
        if keeps_quoted and None in cells and quoted_null.search(written):
            quoted = _quoted(texts, written, layout)
            cells = [text if is_quoted else cell for text, cell, is_quoted in zip(texts, cells, quoted, strict=True)]
        yield Row(line + start, cells, written, fault)
        start = end


def find_layout(head: str, format: FileFormat) -> Layout:
    """Of the usual delimiters, the one that gives a header of several names and rows as wide as it."""
    usual = "\t" if format.type == "tsv" else ","
    hint = _HINT.match(head) if format.skip is None else None
    if given := format.delimiter or (hint and hint[1]):
        return _try(head, format, given, bool(hint))
    first = _try(head, format, usual, False)
    if _score(first)[0] and (format.type == "tsv" or _score(first)[1] == 1):
        others = [mark for mark in _DELIMITERS if mark != usual and first.header and mark in str(first.header.written)]
    else:
        others = [mark for mark in _DELIMITERS if mark != usual and mark in head]
    best = max([first, *(_try(head, format, mark, False) for mark in others)], key=_score)
    return best if _score(best)[0] else first


def _try(head: str, format: FileFormat, delimiter: str, hinted: bool) -> Layout:
    first = head.partition("\n")[0].partition("\r")[0]
    check_columns(first.count(delimiter) // 10)  # before a costly split, and with room for delimiters in quotes
    layout = Layout(Dialect(delimiter, format.quote, format.header, format.nulls))
    layout = _place_header(head, format, layout, hinted)
    if not (header := layout.header):
        return layout
    written = str(header.written)
    if delimiter in written and delimiter != " " and written.count(delimiter) == written.count(delimiter + " "):
        layout = replace(layout, spaced=True)
    if format.quote and written.startswith(format.quote):
        rows = (row for row in (header, *layout.sample) if not row.fault)
        quoted = all(all(_quoted([cell or "" for cell in row.cells], str(row.written), layout)) for row in rows)
        layout = replace(layout, dialect=replace(layout.dialect, quoted_nulls=quoted and not format.nulls))
    return _place_header(head, format, layout, hinted) if layout.spaced else layout


def _place_header(head: str, format: FileFormat, layout: Layout, hinted: bool) -> Layout:
    skipped = list(islice(io.StringIO(head, newline=""), format.skip or hinted))
    top = [Row(line, [], text) for line, text in enumerate(skipped, 1)]
    rows = []
    try:
        for row in islice(split(head[sum(map(len, skipped)) :], layout, len(top) + 1), HEAD_ROWS):
            rows.append(row)
    except Unfinished:
        pass  # the reading of the whole file tells whether it is only the head that ends here
    if format.header and format.skip is None:
        at = find_header([row.cells or [str(row.written)] for row in rows])
    else:
        at = next((at for at, row in enumerate(rows) if filled(row.cells)), len(rows))
    below = at + format.header
    return replace(
        layout, header=rows[at] if at < len(rows) else None, top=(*top, *rows[:below]), sample=tuple(rows[below:])
    )


def _score(layout: Layout) -> tuple[bool, float, int]:
    width = len(layout.header.cells) if layout.header else 0
    rows = [row for row in layout.sample if row.fault or filled(row.cells)]
    agreeing = sum(len(row.cells) == width for row in rows) / len(rows) if rows else 1
    return (width > 1 and (agreeing > 0 or len(rows) < 2 or bool(layout.dialect.header)), agreeing, width)


def _quoted(texts: Sequence[str], written: str, layout: Layout) -> Iterator[bool]:
    quote, at = layout.dialect.quote, 0
    for text in texts:
        while layout.spaced and written.startswith(" ", at):
            at += 1
        is_quoted = written.startswith(quote, at)
        at += len(text) + 1 + (2 + text.count(quote) if is_quoted else 0)
        yield is_quoted
