"""This module reads CSV and TSV."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from io import BufferedReader, TextIOWrapper
from itertools import accumulate, chain
from typing import NoReturn

from planner.diagnostics import Problem
from workbench.formats.decoding import undecodable
from workbench.formats.delimited.dialect_checks import check_dialect, check_rows
from workbench.formats.delimited.null_rows import is_marked
from workbench.formats.delimited.splitting import DelimitedLayout, UnclosedQuote, find_layout, split
from workbench.formats.inference.validation import RowPatterns, validate_chunks
from workbench.formats.limits import MAX_ROW_SIZE, rest_of_line
from workbench.formats.schema import BadFile, FileSchema, ReadRequest
from workbench.formats.tables.cells import filled
from workbench.formats.tables.footer_checks import FOOT_ROWS, check_footer
from workbench.formats.tables.header import column_names, repeats
from workbench.formats.tables.header_checks import check_header, refuse_second_table
from workbench.formats.tables.text_table import TextRow, TextTable, without_spare_columns

_HEAD = 64 << 10
_SMALL = 192 << 10  # Up to this size, parsing every row is quicker than validating by pattern.

_MOST_GATHERED = 4 << 20
_FEWEST_SAMPLED = 8
_CLOSE_IT = 'Close it, or set `format: {quote: ""}` if quotes are ordinary characters here.'
_ROW = re.compile(rb'(?:[^"\n]++|"[^"]*+")*+\n')

Piece = tuple[bytes | memoryview, bool]  # The flag says whether the piece is known to hold nothing new.


class _Restart(Exception):
    """The reading must start over, in another way. What the columns have shown still holds."""


def infer_schema(request: ReadRequest) -> FileSchema:
    with request.path.open("rb") as file:
        start = len(codecs.BOM_UTF8) if file.read(3) == codecs.BOM_UTF8 else 0
        layout = _layout(request, file, start)
        if (header := layout.header) is None:
            if layout.open_quote:
                raise BadFile(request.name, "a quote opens and never closes", _CLOSE_IT, layout.open_quote)
            if 0 < len(layout.top) < (request.format.skip or 0):
                raise Problem(f"ends in line {len(layout.top):,}, above the header", "Correct `format.skip`.")
            return FileSchema((), 0)
        if header.fault:
            raise BadFile(
                request.name, header.fault, "Correct it, or set `format.quote` or `format.escape`.", header.line
            )
        check_dialect(request.format, layout)
        start += sum(len(str(row.written).encode()) for row in layout.top)
        return _Reader(request, file, layout, header, start).infer()


def _layout(request: ReadRequest, file: BufferedReader, start: int) -> DelimitedLayout:
    """Reads ever more of the file, until that holds the header and some rows below it."""
    size = _HEAD
    while True:
        file.seek(start)
        layout = find_layout(_decoded(request, file.read(size) + rest_of_line(file)), request.format)
        if not file.peek(1) or len(layout.sample) >= _FEWEST_SAMPLED or (layout.sample and size > _MOST_GATHERED):
            return layout
        if size >= MAX_ROW_SIZE:
            if layout.heading or layout.open_quote:
                return layout
            raise Problem(f"has no header within the limit of {MAX_ROW_SIZE >> 20} MB", "Correct `format.skip`.")
        size *= 4


class _Reader:
    def __init__(
        self, request: ReadRequest, file: BufferedReader, layout: DelimitedLayout, header: TextRow, start: int
    ) -> None:
        self.request, self.file, self.layout, self.start = request, file, layout, start
        self.header = header.cells if request.format.header else [None] * len(header.cells)
        self.newline = "\r\n" if str(header.written).endswith("\r\n") else "\n"
        self.table = TextTable(
            request, column_names(self.header), dialect=replace(layout.dialect, newline=self.newline)
        )
        self.is_regular = len(layout.top) == request.format.header and not layout.spaced and not request.numbered
        self.is_regular &= not str(header.written).endswith("\r") and not self.table.nested
        self.is_regular &= not layout.escape and self._splits_alike([header], str(header.written))
        self.is_regular &= not self._has_hidden_quote(header)
        self.empty_rows = request.format.empty_rows or (
            "keep" if is_marked(str(header.written), layout.dialect.delimiter) else None
        )
        self.keeps_empty = self.empty_rows == "keep" or (not self.empty_rows and len(self.header) == 1)
        self.never_empty = set(range(len(self.header)))
        self.spanning_quote = layout.dialect.quote.encode() if _breaks(header) else b""
        self.row_size = sum(len(str(row.written)) for row in layout.sample) / (len(layout.sample) or 1) or 1
        self._patterns: tuple[str, ...] | None = None
        # It finds a repeated header, which a pattern would take for data.
        self._repeat: re.Pattern[bytes] | None = None

    def infer(self) -> FileSchema:
        end = self._end()
        while True:
            self._patterns, self.table.rows, self.table.estimated = None, 0, False
            with suppress(_Restart), nullcontext() if self.is_regular else self.table.copying():
                self._read(end)
                break
        fields = self.table.fields(None if self.layout.dialect.delimiter == ";" else ".")
        schema = self.table.schema(without_spare_columns(fields, self.header, self.request.format))
        has_more = len(self.layout.top) > self.request.format.header or self.request.format.leaves_out
        return replace(schema, has_more=has_more, is_trivial=self._is_trivial(end))

    def _is_trivial(self, end: int) -> bool:
        self.file.seek(0)
        quote = self.layout.dialect.quote.encode() or b'"'
        return self.is_regular and end < _HEAD and quote not in self.file.read(end)

    def _has_hidden_quote(self, header: TextRow) -> bool:
        """When DuckDB passes over a header, it does not see a quote that follows a byte-order mark."""
        marks = (self.layout.dialect.delimiter, "\r", "\n", self.layout.dialect.quote or "\n")
        return self.request.format.encoding == "utf-8-sig" and any(mark in (header.cells[0] or "") for mark in marks)

    def _end(self) -> int:
        """Returns the position at which the data ends, before the footer and any blank lines."""
        size, window = self.file.seek(0, 2), _HEAD
        while True:
            self.file.seek(start := max(self.start, size - window))
            lines = self.file.read().splitlines(keepends=True)
            tail = self._cut_tail(lines)
            if start == self.start or len(lines) > 1:  # The first line may be cut off.
                break
            window *= 4
        # DuckDB skips these too.
        is_passed_over = len(self.header) > 1 and not tail.replace(self.newline.encode(), b"")
        self.is_regular &= not tail or is_passed_over
        last: list[TextRow] = []
        with suppress(UnclosedQuote):  # These lines may start inside quotes.
            last.extend(split(b"".join(lines[-FOOT_ROWS:]).decode(errors="replace"), self.layout))
        self._check_layout([row for row in last if not row.is_comment])
        return size - len(tail)

    def _cut_tail(self, lines: list[bytes]) -> bytes:
        """Takes the footer and the blank lines off the end of the lines."""
        blank = (self.layout.dialect.delimiter + " \t\r\n\x1a").encode()
        quote, comment = self.layout.dialect.quote.encode(), (self.layout.comment or "").encode()
        footer, tail = self.request.format.footer or 0, []
        while lines and (footer or (self.empty_rows != "keep" and not lines[-1].strip(blank))):
            tail.append(line := lines.pop())
            if line.strip(blank) and not (comment and line.startswith(comment)):
                footer -= 1
                if quote and line.count(quote) % 2:
                    tail.extend(self._start_of_row(lines, line))
        if tail and lines and (escape := (self.layout.escape or "").encode()):
            text = lines[-1].rstrip(b"\r\n")
            if (len(text) - len(text.rstrip(escape))) % 2 and not tail[-1].strip(blank):  # The line break is escaped.
                lines.append(tail.pop())
        return b"".join(reversed(tail))

    def _start_of_row(self, lines: list[bytes], last: bytes) -> list[bytes]:
        """Takes the lines off the end that make one row with a last line that closes a quote."""
        for count in range(1, min(len(lines), FOOT_ROWS) + 1):
            with suppress(UnclosedQuote):
                first, *others = split(b"".join((*lines[-count:], last)).decode(errors="replace"), self.layout)
                if not others and not first.fault:
                    return [lines.pop() for _ in range(count)]
        return []

    def _check_layout(self, last: list[TextRow]) -> None:
        format, layout = self.request.format, self.layout
        first = [row for row in layout.sample if not row.fault and not self._repeats(row)]
        check_rows(self.request, layout, first)
        if format.header:
            above = [row for row in layout.top if not row.is_comment and row.line < layout.heading[0].line]
            whole = [row for row in first if len(row.cells) >= len(self.header) or not filled(row.cells)]
            heading = layout.heading[0]._replace(cells=self.header)
            check_header(format, [*above, heading], whole, self.table.typed)
        if format.footer is None:
            refuse_second_table(first)
            check_footer([row.cells for row in first], [row.cells for row in last], self._every_row)

    def _repeats(self, row: TextRow) -> bool:
        heading = self.layout.heading
        is_same = len(heading) > 1 and any(row.cells == each.cells for each in heading)
        return is_same or repeats(self.header, row.cells)

    def _every_row(self) -> Iterator[list[str]]:
        with self.request.path.open("rb") as file, suppress(csv.Error):
            file.seek(self.start)
            text = TextIOWrapper(file, "utf-8", errors="replace", newline="")
            yield from csv.reader(text, delimiter=self.layout.dialect.delimiter)

    def _read(self, end: int) -> None:
        line, carried = len(self.layout.top) + sum(_breaks(row) for row in self.layout.top) + 1, ""
        for piece, known in self._pieces(end):
            if known and not carried and not (self._repeat and self._repeat.search(piece)):
                line += self._skip_parsing(piece, line)
                continue
            text, carried, first_line = carried + _decoded(self.request, bytes(piece)), "", line
            rows: list[TextRow] = []
            try:
                rows.extend(split(text, self.layout, line))
                line = rows[-1].line + _breaks(rows[-1]) + 1 if rows else line
            except UnclosedQuote as rest:
                line, carried = rest.line, rest.text
                if len(carried) > MAX_ROW_SIZE:
                    break
            is_spanning = self.layout.dialect.quote and (carried or line - first_line > len(rows))
            if is_spanning and not self.spanning_quote and end > _SMALL:
                self.spanning_quote = self.layout.dialect.quote.encode()
                raise _Restart
            self._take(rows, text[: len(text) - len(carried)])
        if carried and self.is_regular:
            self._copy()  # Lines are counted only while copying.
        if carried:
            fix = _CLOSE_IT + " Set `format.escape` if a backslash makes them so." * ("\\" in carried)
            raise BadFile(self.request.name, "a quote opens and never closes", fix, line)

    def _pieces(self, end: int) -> Iterable[Piece]:
        self.file.seek(self.start)
        if end - self.start <= _SMALL:
            return [(self.file.read(end - self.start), False)]
        head = self.file.read(_HEAD // 2) + rest_of_line(self.file)
        while self.spanning_quote and head.count(self.spanning_quote) % 2 and self.file.tell() < min(end, 2 * _SMALL):
            head += rest_of_line(self.file)
        pieces: Iterable[Piece] = chain([(head, False)], _gathered(validate_chunks(self.file, self)))
        return _first_bytes(pieces, end - self.start)

    def _copy(self) -> NoReturn:
        """Starts again and writes a regular copy, because DuckDB would not read this file as we do."""
        self.is_regular = False
        raise _Restart

    def _take(self, rows: list[TextRow], text: str) -> None:
        if not self.keeps_empty:
            present = [row for row in rows if row.fault or _has_value(row)]
        elif len(self.header) == 1:
            present = [row if row.cells or row.fault else row._replace(cells=[None]) for row in rows]
        else:
            present = [row for row in rows if row.fault or len(row.cells) > 1 or _has_value(row)]
        present = [row for row in present if not row.is_comment and not self._repeats(row)]
        if "#" in text or "\\" in text:
            try:
                check_rows(self.request, self.layout, present)
            except BadFile:
                if self.is_regular:
                    self._copy()  # Lines are counted only while copying.
                raise
        whole = [row.cells for row in present if len(row.cells) == len(self.header)]
        self.never_empty = {at for at in self.never_empty if all(cells[at] for cells in whole)}
        self.table.add(present)
        self.table.longest_line = max(
            self.table.longest_line, 4 * max((len(str(row.written)) for row in rows), default=0)
        )
        self._patterns = None
        if not self.table.out and (
            self.table.first_error or len(present) < len(rows) or not self._splits_alike(rows, text)
        ):
            self._copy()

    def _splits_alike(self, rows: list[TextRow], text: str) -> bool:
        width = len(self.header)
        if any(len(row.cells) != width for row in rows):
            return False
        if "\r" not in text and '"' not in text and self.layout.dialect.quote in '"':
            return self.newline == "\n" or "\n" not in text
        grammar = RowPatterns(self.layout.dialect, self.newline, multiline=True)
        ended = text if text.endswith("\n") else text + self.newline
        return bool(re.fullmatch(grammar.rows_of_text(width) + "+", ended))

    def patterns(self) -> tuple[str, ...]:
        """Returns what a piece must match to need no parsing. An ambiguous column makes several patterns."""
        if self._patterns is None:
            comment = "# " if self.layout.comment is None else self.layout.comment
            grammar = RowPatterns(self.layout.dialect, self.newline, bool(self.spanning_quote), comment)
            profiles = self.table.profiles
            known: list[Sequence[str | None]] = [profile.known() or (None,) for profile in profiles]
            most = max(map(len, known))
            choices = zip(*([*each, *[each[0]] * (most - len(each))] for each in known), strict=True)
            self._repeat = self._repeat_pattern(known)
            padded = [profile.padded for profile in profiles]
            anchor = min((at for at in self.never_empty if known[at] != [""]), default=None)
            rows = (grammar.rows(columns, padded, anchor) for columns in choices)
            can_validate = not self.layout.spaced and not self.table.nested and not self.layout.escape
            can_validate &= not self.table.out or self.layout.dialect.quote == '"'
            self._patterns = tuple(dict.fromkeys(rows)) if can_validate else ()
            if anchor is None and self._patterns:
                self._patterns += (grammar.without_empty_rows(),)
        return self._patterns

    def _repeat_pattern(self, known: Sequence[Sequence[str | None]]) -> re.Pattern[bytes] | None:
        if not self.request.format.header:
            return None
        header = self.layout.heading[0].cells
        pairs = zip(header, known, strict=False)
        if len(filled(header)) < 2 or any(
            name and value is not None and not re.fullmatch(value, name.strip()) for name, (value, *_) in pairs
        ):
            return None
        names = [re.escape((name or "").strip().replace('"', '""')) for name in header[1:4]]
        return re.compile((f'[ "]*{re.escape(self.layout.dialect.delimiter)}[ "]*'.join(names)).encode())

    def _skip_parsing(self, piece: bytes | memoryview, line: int) -> int:
        """Counts and copies a piece that holds nothing new. Returns its number of lines."""
        table = self.table
        table.longest_line = max(table.longest_line, len(piece))
        if not table.out and self.spanning_quote:
            table.rows += _unquoted_breaks(piece, self.spanning_quote)
            return 0
        if not table.out:
            table.rows, table.estimated = table.rows + round(len(piece) / self.row_size), True
            return 0
        separators = self.layout.dialect.delimiter.encode().replace(b"%", b"%%") * 3
        if self.spanning_quote:
            rows = _ROW.findall(piece)
            starts = list(accumulate((len(row.splitlines()) for row in rows), initial=line))
            rows = [row.rstrip(b"\r\n") for row in rows]
        else:
            rows = bytes(piece).splitlines()
            starts = list(range(line, line + len(rows) + 1))
        table.rows += len(rows)
        table.out.write(b"".join(map((b"%d" + separators + b"%b\n").__mod__, zip(starts, rows, strict=False))))
        return starts[-1] - line


def _has_value(row: TextRow) -> bool:
    cells = row.cells
    return bool(cells and cells[0] and not cells[0].isspace()) or bool(filled(cells)) or "" in cells or _names_null(row)


def _names_null(row: TextRow) -> bool:
    return any(char.isalnum() for char in str(row.written))


def _breaks(row: TextRow) -> int:
    """Counts the line breaks inside a row."""
    return max(len(str(row.written).encode().splitlines()) - 1, 0)


def _unquoted_breaks(piece: bytes | memoryview, quote: bytes) -> int:
    """Counts the line breaks that have an even number of quotes before them."""
    import numpy as np

    data = np.frombuffer(piece, np.uint8)
    is_quote = data[np.flatnonzero((data == quote[-1]) | (data == ord("\n")))] == quote[-1]
    return int(np.count_nonzero(~(np.logical_xor.accumulate(is_quote) | is_quote)))


def _gathered(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """While validation keeps failing, ever more is parsed at a time, since each parse has a cost for every column."""
    waiting, enough = bytearray(), 0
    for piece, known in pieces:
        if known and not waiting:
            enough = 0
            yield piece, True
            continue
        waiting += piece
        if len(waiting) > enough or known:
            yield bytes(waiting), False
            waiting, enough = bytearray(), min(2 * len(waiting), _MOST_GATHERED)
    if waiting:
        yield bytes(waiting), False


def _first_bytes(pieces: Iterable[Piece], size: int) -> Iterator[Piece]:
    for piece, known in pieces:
        if size > 0:
            yield piece[:size], known
        size -= len(piece)


def _decoded(request: ReadRequest, data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise undecodable(request.name, request.path, "utf-8") from None
