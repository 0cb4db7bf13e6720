"""This module proves quickly that most of a large delimited file holds nothing new.

Once the first rows have been profiled, one regular expression describes a whole row that would change nothing. RE2
checks a piece of the file against it several times faster than any parser reads the piece.
"""

import os
import re
from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from io import BufferedReader
from typing import Protocol

from workbench.formats.limits import rest_of_line
from workbench.formats.schema import CsvDialect

_PIECE = 64 << 10
_BLOCK = 4 << 20
_MOST_QUOTED_LINES = 200
MOST_PATTERN = 150_000  # RE2 compiles no more characters than this, and would be slow long before.


@dataclass(frozen=True, slots=True)
class RowPatterns:
    """A builder of patterns for the rows that DuckDB splits exactly as our own parser does."""

    dialect: CsvDialect
    newline: str
    multiline: bool  # A quoted field may hold a line break.
    comment: str = ""  # A row that starts so must be parsed.

    def rows(self, columns: Sequence[str | None], padded: Sequence[bool], anchor: int | None) -> str:
        """`columns` are the patterns of the values, None for text. The `anchor` must be filled, so no row is empty."""
        pairs = enumerate(zip(columns, padded, strict=True))
        cells = [self._cell(*each, required=at == anchor, is_first=not at) for at, each in pairs]
        return f"(?:{escaped(self.dialect.delimiter).join(cells)}{escaped(self.newline)})*"

    def rows_of_text(self, width: int) -> str:
        """Returns what `rows` does for columns of text, in a pattern that does not grow with their number."""
        cell = self._cell(None, padded=False, required=False, is_first=False)
        return f"(?:{cell}(?:{escaped(self.dialect.delimiter)}{cell}){{{width - 1}}}{escaped(self.newline)})*"

    def without_empty_rows(self) -> str:
        """Returns a pattern that rules out empty rows, for a file in which no column can be the anchor."""
        empty = escaped(self.dialect.delimiter + self.dialect.quote) + r" \r"
        return rf"(?:[{empty}]*[^{empty}\n][^\n]*\n)*"

    def _cell(self, value: str | None, padded: bool, required: bool, is_first: bool) -> str:
        quote, delimiter = escaped(self.dialect.quote), escaped(self.dialect.delimiter)
        some = "+" if required else "*"
        if value is None:
            inside = rf"[^{quote}]" if self.multiline else rf"[^{quote}\r\n]"
            bare = rf"[^{delimiter}{quote}\r\n]{some}"
            if is_first and self.comment:
                bare = self._no_comment(rf"{delimiter}{quote}\r\n") + "?" * (not required)
            return f"(?:{quote}(?:{inside}|{quote}{quote}){some}{quote}|{bare})" if quote else bare
        blank = " *" if padded and self.dialect.delimiter != " " else ""
        value = f"{blank}(?:{value}){blank}"
        nulls = [] if required else ["", *map(escaped, self.dialect.nulls)]
        forms = [*nulls, f"{quote}{value}{quote}"] if quote else nulls
        if quote and not required and (padded or self.dialect.quoted_nulls):
            forms.append(quote + quote)
        if not _may_hold(value, self.dialect.delimiter):
            forms.append(value)
        return f"(?:{'|'.join(forms)})"

    def _no_comment(self, ends: str) -> str:
        """Matches text that differs from the start of a comment at some character, since RE2 cannot look ahead."""
        forms = (f"{escaped(self.comment[:at])}[^{ends}{escaped(each)}]" for at, each in enumerate(self.comment))
        return f"(?:(?:{'|'.join(forms)})[^{ends}]*)"


class PatternSource(Protocol):
    """A reader that knows the patterns of the rows so far. They change as pieces are parsed."""

    def patterns(self) -> tuple[str, ...]: ...

    @property
    def spanning_quote(self) -> bytes:
        """Returns the quote, once a quoted line break has been met. Until then every line is taken for a row."""


def validate_chunks(file: BufferedReader, source: PatternSource) -> Iterator[tuple[memoryview, bool]]:
    """Yields the rest of a file in pieces, each valid until the next, and whether the piece matches the patterns."""
    workers = min(os.cpu_count() or 1, 8)
    pending: deque[tuple[bytearray, list[int], tuple[str, ...], Future[list[bool]]]] = deque()
    spare: list[bytearray] = []  # Fresh memory would cost more than the reading.
    with ThreadPoolExecutor(workers) as pool:
        while True:
            while len(pending) <= workers and file.peek(1):
                block = _block(file, spare.pop() if spare else bytearray(_BLOCK), source.spanning_quote)
                pending.append((*block, source.patterns(), pool.submit(_match, *block, source.patterns())))
            if not pending:
                return
            data, cuts, used, future = pending.popleft()
            verdicts = future.result()
            for at in range(len(verdicts)):
                if not verdicts[at] and used != source.patterns():  # The newer patterns may cover the rest.
                    used = source.patterns()
                    verdicts[at:] = _match(data, cuts[at:], used)
                yield memoryview(data)[cuts[at] : cuts[at + 1]], verdicts[at]
            spare.append(data)


def _block(file: BufferedReader, data: bytearray, quote: bytes) -> tuple[bytearray, list[int]]:
    """Fills a buffer, and returns it with the ends of its pieces. The file is left at the last of them."""
    size = file.readinto(data)
    is_last = size < len(data)
    data = data[:size] if is_last else data
    cuts = [0]
    while end := _cut(data, cuts[-1], quote):
        cuts.append(end)
    if is_last or len(cuts) == 1:
        data = data + rest_of_line(file, len(data) - data.rfind(b"\n"))
        return data, cuts + [len(data)] * (cuts[-1] < len(data))
    file.seek(cuts[-1] - size, os.SEEK_CUR)
    return data, cuts


def _cut(data: bytearray, start: int, quote: bytes) -> int:
    """Returns the end of a line that seems to be outside quotes, or zero if the data ends first."""
    first = end = data.find(b"\n", start + _PIECE) + 1
    if not end or not quote or data.find(quote, start, end) < 0:
        return end
    count = data.count(quote, start, end)
    for _ in range(_MOST_QUOTED_LINES):
        if count % 2 == 0 or not end:
            return end
        start, end = end, data.find(b"\n", end) + 1
        count += data.count(quote, start, end)
    return first


def _match(data: bytearray, cuts: list[int], patterns: tuple[str, ...]) -> list[bool]:
    import pyarrow as pa
    import pyarrow.compute as pc

    verdicts = [bool(patterns) and max(map(len, patterns)) < MOST_PATTERN] * (len(cuts) - 1)
    buffers = [None, pa.py_buffer(array("q", cuts)), pa.py_buffer(data)]
    pieces = pa.Array.from_buffers(pa.large_string(), len(verdicts), buffers)  # Bad UTF-8 matches nothing.
    for pattern in patterns if verdicts[0] else ():
        try:
            matches = pc.match_substring_regex(pieces, rf"\A{pattern}\z").to_pylist()
        except pa.ArrowInvalid:  # The pattern is too large for RE2.
            return [False] * len(verdicts)
        verdicts = [before and now for before, now in zip(verdicts, matches, strict=True)]
    return verdicts


def _may_hold(value: str, delimiter: str) -> bool:
    """Returns whether a value's pattern may match the delimiter, outside the commas of its repeat counts."""
    return delimiter in re.sub(r"\{\d*,\d*\}", "", value) if delimiter != "|" else False


def escaped(text: str) -> str:
    return "".join(char if char.isalnum() or not char.isascii() else f"\\x{ord(char):02x}" for char in text)
