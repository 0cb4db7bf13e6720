"""This module takes rows of text cells from any format, infers their schema, and writes a regular copy."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any, BinaryIO, NamedTuple

from planner.formats import FileFormat
from planner.types import DAY_INTERVAL, MONTH_INTERVAL, STRING, VOID, DataType, Kind
from workbench.formats.inference.combining import holds_binary
from workbench.formats.inference.nested import DECODER, as_text, fitted
from workbench.formats.inference.numbers import option_for
from workbench.formats.inference.profile import ColumnProfile, decide_types
from workbench.formats.schema import BadFile, CsvDialect, FileColumn, FileSchema, ReadRequest
from workbench.formats.tables.cells import Cells, filled

_BATCH = 5_000
_QUOTE, _QUOTES = '"', '""'
_FIT = "Correct the file or the type in `schema`, list the text in `format.nulls`, or allow `max_rejects`."
_BROKEN = "Correct the file, or allow `max_rejects`."
_SHAPE = "Correct the file, set `format.delimiter`, `format.skip` or `format.footer`, or allow `max_rejects`."
_COMMENT = 'Set `format: {comment: "#"}` if such lines are comments. '
_ESCAPE = "Set `format: {escape: '\\'}` if a backslash makes the next character ordinary. "
_UNITS = "Set `format: {header_rows: 2}` if this row holds units or more names. "


class TextRow(NamedTuple):
    line: int
    cells: list[Any]  # A cell is text or null. In a nested column it is a JSON value.
    written: str | Callable[[], str] | None = None  # This is the row as it stands in the file.
    fault: str | None = None
    is_comment: bool = False


class TextTable:
    def __init__(
        self,
        request: ReadRequest,
        names: Sequence[str],
        *,
        kinds: Sequence[Collection[Kind] | None] | None = None,
        numeric: Collection[int] = (),
        nested: Mapping[int, DataType] | None = None,
        dialect: CsvDialect | None = None,
        unit: str = "line",
        has_header: bool = True,
    ) -> None:
        """`numeric` are the columns with real fractions, whose text we made ourselves with a decimal point."""
        self.request, self.names, self.unit = request, names, unit
        self._is_delimited, self._has_header = dialect is not None, has_header
        self.dialect = dialect or CsvDialect()
        self.declared = request.types(names)
        kinds = kinds or [None] * len(names)
        pointed = request.format.model_copy(update={"decimal": "."}) if numeric else request.format
        self.profiles = [
            ColumnProfile(pointed if at in numeric else request.format, self.declared[at], kinds[at])
            for at in range(len(names))
        ]
        inferred = {at: type for at, type in (nested or {}).items() if self.declared[at] is None}
        self.nested = inferred | {at: type for at, type in enumerate(self.declared) if type and type.is_nested}
        for name, type in zip(names, self.declared, strict=True):
            if type in (DAY_INTERVAL, MONTH_INTERVAL) or (type and type.is_nested and holds_binary(type)):
                raise BadFile(
                    request.name, f"column '{name}' cannot be read as {type}", "Read it as a string, and cast that."
                )
        self.out: BinaryIO | None = None
        self.rows, self.estimated = 0, False
        self.longest_line = 0
        self.first_error: tuple[str, str] | None = None

    @property
    def typed(self) -> list[int]:
        """Returns the positions of the columns whose declared type would refuse a word."""
        return [at for at, type in enumerate(self.declared) if type not in (None, VOID, STRING)]

    @contextmanager
    def copying(self) -> Iterator[None]:
        self.rows, self.estimated, self.first_error = 0, False, None
        with self.request.copy().open("wb") as self.out:
            yield

    def add_all(self, rows: Iterable[TextRow]) -> None:
        rows = iter(rows)
        with self.copying():
            while batch := list(islice(rows, _BATCH)):
                self.add(batch)

    def add(self, rows: Sequence[TextRow]) -> None:
        width = len(self.names)
        rows = [row if len(row.cells) == width else self._reshaped(row) for row in rows]
        faults = {at: (row.fault, self._fix_of_shape(row)) for at, row in enumerate(rows) if row.fault}
        originals = {at: self._as_written(rows[at]) for at in faults}
        for position, values in enumerate(zip(*(row.cells for row in rows), strict=True)):
            for at in self._invalid_rows(position, values, rows):
                reason = (
                    f"column '{self.names[position]}' holds {shown(as_text(values[at]))}, which does not fit its type, "
                )
                originals.setdefault(at, self._as_written(rows[at]))
                fix = (
                    "" if self.first_error else self._fix_of_value(position, values[at], originals[at], self.rows + at)
                )
                faults.setdefault(at, (reason + str(self.declared[position]), fix))
                rows[at].cells[position] = None
        if faults and not self.first_error:
            reason, fix = faults[min(faults)]
            self.first_error = (f"{self.request.name}, {self.unit} {rows[min(faults)].line}: {reason}", fix)
        self.rows += len(rows)
        if self.out:
            lines = self._lines(rows, {at: (faults[at][0], originals[at]) for at in faults})
            self.longest_line = max(self.longest_line, 4 * max(map(len, lines), default=0))
            self.out.write("\n".join([*lines, ""]).encode(errors="replace"))

    def fields(self, usual_mark: str | None = ".") -> list[FileColumn]:
        fields = decide_types(self.names, self.profiles, usual_mark)
        return [
            FileColumn(field.name, self.nested[at]) if at in self.nested else field for at, field in enumerate(fields)
        ]

    def schema(self, fields: Sequence[FileColumn]) -> FileSchema:
        dialect = replace(self.dialect, longest_line=self.longest_line if self.longest_line > 1 << 20 else 0)
        if self.out:
            dialect = replace(dialect, quote='"', header=False, newline="\n")
        return FileSchema(tuple(fields), self.rows, dialect, bool(self.out), self.first_error, estimated=self.estimated)

    def _invalid_rows(self, position: int, values: Sequence[Any], rows: Sequence[TextRow]) -> list[int]:
        """A nested value that fits is replaced by the JSON that DuckDB will cast."""
        if position not in self.nested:
            texts = self.profiles[position].observe(values)
            return [at for at, value in enumerate(values) if value in texts] if texts else []
        invalid, declared = [], self.declared[position] is not None
        for at, value in enumerate(values):
            try:
                if declared and isinstance(value, str) and value.lstrip().startswith(("[", "{")):
                    value = DECODER.decode(value)
                value = fitted(value, self.nested[position], check=declared)
                rows[at].cells[position] = None if value is None else json.dumps(value, ensure_ascii=False)
            except (ValueError, RecursionError):
                invalid.append(at)
        return invalid

    def _fix_of_shape(self, row: TextRow) -> str:
        if not self._is_delimited:
            return _BROKEN
        written = self._as_written(row)
        return _COMMENT * written.startswith("#") + _ESCAPE * ("\\" in written) + _SHAPE

    def _fix_of_value(self, position: int, value: Any, written: str, rows_above: int) -> str:
        declared, is_table = self.declared[position], self._has_header
        if declared and declared.is_numeric and isinstance(value, str) and (option := option_for(value)):
            return f"Set `format: {{{option}}}` if numbers are written so. {_FIT}"
        if is_table and written.startswith("#"):
            return _COMMENT + _FIT
        return _UNITS * (is_table and not rows_above and not any(map(str.isdigit, written))) + _FIT

    def _reshaped(self, row: TextRow) -> TextRow:
        width = len(self.names)
        if len(row.cells) > width and not filled(row.cells[width:]):
            return row._replace(cells=row.cells[:width])
        count = f"{len(row.cells)} field{'' if len(row.cells) == 1 else 's'}"
        fault = row.fault or f"the row has {count} where the header has {width}"
        return TextRow(row.line, [None] * width, self._as_written(row), fault)

    def _as_written(self, row: TextRow) -> str:
        if row.written is None:
            return ",".join(cell or "" for cell in row.cells)
        return row.written.rstrip("\r\n") if isinstance(row.written, str) else row.written()

    def _lines(self, rows: Sequence[TextRow], notes: Mapping[int, Cells]) -> list[str]:
        texts = zip(*((*notes.get(at, (None, None)), *row.cells) for at, row in enumerate(rows)), strict=True)
        quoted = (["" if text is None else f'"{text.replace(_QUOTE, _QUOTES)}"' for text in each] for each in texts)
        return list(map(self.dialect.delimiter.join, zip((str(row.line) for row in rows), *quoted, strict=True)))


def without_spare_columns(fields: Sequence[FileColumn], header: Cells, format: FileFormat) -> list[FileColumn]:
    """A column with neither a name nor a value is what a spreadsheet or a last delimiter leaves. It gets no name."""
    spare = [
        format.header and field.type == VOID and not filled([cell]) for field, cell in zip(fields, header, strict=True)
    ]
    return [FileColumn("", VOID) if is_spare else field for field, is_spare in zip(fields, spare, strict=True)]


def shown(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")
