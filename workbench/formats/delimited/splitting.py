"""This module splits delimited text into rows, each with its line, and finds out how the text is delimited."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from planner.diagnostics import Problem
from planner.formats import FileFormat
from workbench.formats.limits import MAX_ROW_SIZE, check_columns
from workbench.formats.schema import CsvDialect
from workbench.formats.tables.cells import filled
from workbench.formats.tables.header import HEAD_ROWS, joined, place_header
from workbench.formats.tables.text_table import TextRow, shown

_TOO_LONG = f"a row may have at most {MAX_ROW_SIZE >> 20} MB"
_LONE_QUOTE = 'a quoted field holds a quote that is not doubled ("")'
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}  # Database dumps write these after a backslash.
_DELIMITERS = ",;\t|"
_HINT = re.compile(r'"?sep=(.)"?\r?\n?', re.I)  # Excel reads and writes such a first line.

csv.field_size_limit(MAX_ROW_SIZE)


class UnclosedQuote(Exception):
    """The text ends inside quotes."""

    def __init__(self, line: int, text: str) -> None:
        self.line, self.text = line, text


@dataclass(frozen=True)
class DelimitedLayout:
    dialect: CsvDialect
    escape: str | None = None
    comment: str | None = None
    spaced: bool = False  # A space follows each delimiter.
    top: tuple[TextRow, ...] = ()  # These are all the rows above the data.
    heading: tuple[TextRow, ...] = ()  # These are the header's rows, or the first row if there is no header.
    sample: tuple[TextRow, ...] = ()  # These are the first rows of data.
    open_quote: int | None = None  # A quote opens in this line, and the first part of the file does not close it.

    @cached_property
    def header(self) -> TextRow | None:
        return self.heading[0]._replace(cells=joined([row.cells for row in self.heading])) if self.heading else None


def split(text: str, layout: DelimitedLayout, line: int = 1) -> Iterator[TextRow]:
    """Null is an empty field without quotes; the csv module does not tell the two apart, so the written row does."""
    dialect = layout.dialect
    lines = io.StringIO(text, newline="").readlines()
    remaining, comments = iter(lines), 0
    reader = csv.reader(
        remaining,
        escapechar=layout.escape or None,
        delimiter=dialect.delimiter,
        quotechar=dialect.quote or None,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        skipinitialspace=layout.spaced,
        strict=True,
    )
    nulls = {"", *dialect.nulls}
    quote, end_of_field = re.escape(dialect.quote), rf"(?![^{re.escape(dialect.delimiter)}\r\n])"
    opening = f"{quote}(?<![^{re.escape(dialect.delimiter)} ]{quote})"  # It matches only at a field's start.
    quoted_null = re.compile(f"{opening}(?:{'|'.join(map(re.escape, nulls))}){quote}{end_of_field}")
    keeps_quoted = dialect.quote and not dialect.quoted_nulls
    start = 0
    while start < len(lines):
        if layout.comment and lines[start].startswith(layout.comment):
            yield TextRow(line + start, [], next(remaining), is_comment=True)
            start, comments = start + 1, comments + 1
            continue
        try:
            texts, fault = next(reader), None
        except csv.Error as error:
            if "unexpected end of data" in str(error):
                raise UnclosedQuote(line + start, "".join(lines[start:])) from None
            texts, fault = [], _TOO_LONG if "field limit" in str(error) else _LONE_QUOTE
        end = reader.line_num + comments
        written = lines[start] if end == start + 1 else "".join(lines[start:end])
        cells = [None if text in nulls else text for text in texts]
        if layout.escape and layout.escape in written and not fault:
            cells = [_unescaped(field, layout) for field in _fields(written, layout)]
        elif keeps_quoted and None in cells and quoted_null.search(written):
            quoted = _quoted(texts, written, layout)
            cells = [text if is_quoted else cell for text, cell, is_quoted in zip(texts, cells, quoted, strict=True)]
        yield TextRow(line + start, cells, written, fault)
        start = end


def find_layout(head: str, format: FileFormat) -> DelimitedLayout:
    """Chooses the usual delimiter that gives a header of several names, and rows as wide as that header."""
    usual = "\t" if format.type == "tsv" else ","
    hint = _HINT.match(head) if format.skip is None else None
    if given := format.delimiter or (hint and hint[1]):
        return _try(head, format, given, bool(hint))
    first = _try(head, format, usual, False)
    is_table, agreeing, _ = _score(first)
    if is_table and (format.type == "tsv" or agreeing == 1):
        others = [mark for mark in _DELIMITERS if mark != usual and first.header and mark in str(first.header.written)]
    else:
        others = [mark for mark in _DELIMITERS if mark != usual and mark in head]
    if not others:
        return first
    best, *rivals = sorted([first, *(_try(head, format, mark, False) for mark in others)], key=_score, reverse=True)
    for rival in rivals:
        if _is_as_plausible(rival, best):
            one, other = (shown(each.dialect.delimiter) for each in (best, rival))
            raise Problem(f"its fields may be delimited by {one} or by {other}", "Say which in `format.delimiter`.")
    return best if _score(best)[0] else first


def _is_as_plausible(rival: DelimitedLayout, best: DelimitedLayout) -> bool:
    """Returns whether both cut every row alike. Even then the wider wins, unless its commas may be decimal marks."""
    (is_table, agreeing, width), (_, _, best_width) = _score(rival), _score(best)
    if not (is_table and agreeing == 1 and rival.sample and len(rival.top) <= len(best.top)):
        return False
    if any(rival.dialect.quote and rival.dialect.quote in cell for row in rival.heading for cell in filled(row.cells)):
        return False  # Its delimiter cuts through the other's quotes.
    return width == best_width or (best.dialect.delimiter == "," and rival.dialect.delimiter in ";\t")


def _try(head: str, format: FileFormat, delimiter: str, hinted: bool) -> DelimitedLayout:
    first = head.partition("\n")[0].partition("\r")[0]
    check_columns(first.count(delimiter) // 10)  # This precedes a costly split, and allows for quoted delimiters.
    layout = DelimitedLayout(
        CsvDialect(delimiter, format.quote, format.header, format.nulls), format.escape, format.comment
    )
    layout = _place_header(head, format, layout, hinted)
    if not (header := layout.header):
        return layout
    written = str(header.written)
    if delimiter in written and delimiter != " " and written.count(delimiter) == written.count(delimiter + " "):
        layout = replace(layout, spaced=True)
    if format.quote and written.startswith(format.quote):
        rows = (row for row in (*layout.heading, *layout.sample) if not row.fault)
        quoted = all(all(_quoted([cell or "" for cell in row.cells], str(row.written), layout)) for row in rows)
        layout = replace(layout, dialect=replace(layout.dialect, quoted_nulls=quoted and not format.nulls))
    return _place_header(head, format, layout, hinted) if layout.spaced else layout


def _place_header(head: str, format: FileFormat, layout: DelimitedLayout, hinted: bool) -> DelimitedLayout:
    skipped = list(islice(io.StringIO(head, newline=""), format.skip or hinted))
    top = [TextRow(line, [], text) for line, text in enumerate(skipped, 1)]
    rows: list[TextRow] = []
    open_quote, present = None, 0
    try:
        for row in split(head[sum(map(len, skipped)) :], layout, len(top) + 1):
            rows.append(row)
            present += not row.is_comment and bool(present or row.fault or filled(row.cells))
            if present >= HEAD_ROWS:
                break
    except UnclosedQuote as rest:
        open_quote = rest.line  # Only reading the whole file tells whether the quote closes later.
    places = [at for at, row in enumerate(rows) if not row.is_comment]
    placed = place_header([[str(rows[at].written)] if rows[at].fault else rows[at].cells for at in places], format)
    heading = places[placed.start : max(placed.stop, placed.start + 1)]
    below = heading[-1] + format.header if heading else len(rows)
    return replace(
        layout,
        top=(*top, *rows[:below]),
        heading=tuple(rows[at] for at in heading),
        sample=tuple(row for row in rows[below:] if not row.is_comment),
        open_quote=open_quote,
    )


def _score(layout: DelimitedLayout) -> tuple[bool, float, int]:
    width = len(layout.header.cells) if layout.header else 0
    rows = [row for row in layout.sample if row.fault or filled(row.cells)]
    agreeing = sum(len(row.cells) == width for row in rows) / len(rows) if rows else 1
    return (width > 1 and (agreeing > 0 or len(rows) < 2 or bool(layout.dialect.header)), agreeing, width)


def _quoted(texts: Sequence[str], written: str, layout: DelimitedLayout) -> Iterator[bool]:
    quote, at = layout.dialect.quote, 0
    if layout.escape and layout.escape in written:
        yield from (field.startswith(quote) for field in _fields(written, layout))
        return
    for text in texts:
        while layout.spaced and written.startswith(" ", at):
            at += 1
        is_quoted = written.startswith(quote, at)
        at += len(text) + 1 + (2 + text.count(quote) if is_quoted else 0)
        yield is_quoted


def _fields(written: str, layout: DelimitedLayout) -> list[str]:
    """Returns the fields of a row that has escapes, as written. The csv module would read `\\t` as a `t`."""
    quote, delimiter, escape = map(re.escape, (layout.dialect.quote, layout.dialect.delimiter, layout.escape or ""))
    quoted = f"(?:{quote}(?:{escape}.|{quote}{quote}|[^{quote}{escape}])*+{quote})?" if quote else ""
    field = re.compile(
        f"{' *' * layout.spaced}({quoted}(?:{escape}.|[^{delimiter}{escape}\r\n])*+)({delimiter})?", re.S
    )
    fields, at = [], 0
    while found := field.match(written, at):
        fields.append(found[1])
        if not found[2]:
            break
        at = found.end()
    return fields


def _unescaped(field: str, layout: DelimitedLayout) -> str | None:
    quote, escape = layout.dialect.quote, layout.escape or ""
    is_quoted = bool(quote) and field.startswith(quote)
    if field in ("", escape + "N", *layout.dialect.nulls) or (field == 2 * quote and layout.dialect.quoted_nulls):
        return None

    def meant(found: re.Match[str]) -> str:
        character = found[0][1]
        return _ESCAPED.get(character, found[0]) if character.isalnum() else character

    doubled = f"|{re.escape(2 * quote)}" * is_quoted
    return re.sub(f"(?s){re.escape(escape)}.{doubled}", meant, field[1:-1] if is_quoted else field)
