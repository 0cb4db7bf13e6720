"""This module writes Excel workbooks of one sheet. Text stays text, as does a value that a cell would round."""

import json
from base64 import b64encode
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from math import isfinite
from pathlib import Path
from typing import Any

import pyarrow as pa
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError, InvalidWorksheetName

from planner.columns.column import Column
from planner.formats import FileFormat
from workbench.base.errors import RunError

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_576, 16_384, 32_767
_FIRST_YEAR = 1901  # Excel has no earlier days but those of 1900, whose calendar it gets wrong.
_OTHER_FORMAT = "Write CSV or Parquet."


def write(path: Path, columns: Sequence[Column], batches: Iterable[pa.RecordBatch], format: FileFormat) -> None:
    if len(columns) > _MOST_COLUMNS:
        raise RunError(f"an Excel sheet holds at most {_MOST_COLUMNS:,} columns", _OTHER_FORMAT)
    if format.compression != "none":
        raise RunError("an Excel workbook is compressed already", "Leave `compression` out.")
    try:
        with xlsxwriter.Workbook(
            path, {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
        ) as book:
            sheet = _Sheet(book, format.sheet, columns)
            if format.header:
                sheet.add([column.name for column in columns])
            for batch in batches:
                for row in zip(*(values.to_pylist(maps_as_pydicts="strict") for values in batch.columns), strict=True):
                    sheet.add(row)
    except InvalidWorksheetName as error:
        raise RunError(str(error), "Change `format.sheet`.") from None
    except FileCreateError as error:
        raise error.args[0] from None


class _Sheet:
    def __init__(self, book: Any, name: str | None, columns: Sequence[Column]) -> None:
        self._sheet, self._columns, self._row = book.add_worksheet(name), columns, 0
        self._day = book.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for at, column in enumerate(columns):
            self._sheet.set_column(at, at, max(20 if column.type.is_temporal else 12, min(len(column.name) + 2, 60)))

    def add(self, values: Sequence[Any]) -> None:
        if self._row == _MOST_ROWS:
            raise RunError(f"an Excel sheet holds at most {_MOST_ROWS:,} rows", _OTHER_FORMAT)
        for at, value in enumerate(values):
            if value is not None:
                self._put(at, value)
        self._row += 1

    def _put(self, at: int, value: Any) -> None:
        match value:
            case bool():
                self._sheet.write_boolean(self._row, at, value)
            case int() | Decimal() | float() if _fits_a_cell(value):
                self._sheet.write_number(self._row, at, float(value))
            case datetime() if value.year >= _FIRST_YEAR and not value.tzinfo and not value.microsecond:
                self._sheet.write_datetime(self._row, at, value, self._moment)
            case date() if value.year >= _FIRST_YEAR and not isinstance(value, datetime):
                self._sheet.write_datetime(self._row, at, value, self._day)
            case _:
                text = _text(value)
                if len(text) > _LONGEST_TEXT:
                    message = f"column '{self._columns[at].name}' holds a text of {len(text):,} characters"
                    raise RunError(f"{message}, and an Excel cell holds {_LONGEST_TEXT:,}", _OTHER_FORMAT)
                if text.startswith("<r>") and text.endswith("</r>"):  # The library would take it for markup.
                    self._sheet.write_rich_string(self._row, at, text[:1], text[1:2], text[2:])
                else:
                    self._sheet.write_string(self._row, at, text)


def _fits_a_cell(number: int | Decimal | float) -> bool:
    if isinstance(number, float):
        return isfinite(number) and float(f"{number:.16G}") == number
    return -(10**15) < number < 10**15 and Decimal(f"{float(number):.15G}") == number


def _text(value: Any) -> str:
    match value:
        case Decimal():
            return f"{value:f}"
        case bytes():
            return b64encode(value).decode()
        case list() | dict():
            return json.dumps(value, default=_text, ensure_ascii=False)
    return str(value)
