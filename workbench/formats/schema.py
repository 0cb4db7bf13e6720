"""This module defines what a reader learns from a whole file. With that, DuckDB reads the file without a guess."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from planner.diagnostics import Problem
from planner.formats import FileFormat
from planner.types import DataType
from workbench.base.errors import RunError
from workbench.formats.inference.numbers import Digits

# These are a copy's first columns. The file's own follow as c0, c1 and so on.
LINE, REASON, RECORD = "line", "reason", "record"


@dataclass(frozen=True, slots=True)
class FileColumn:
    name: str
    type: DataType  # It is void while no value has been seen.
    value_format: str | None = None
    padded: bool = False
    digits: Digits | None = None  # Only inferred numbers have them.
    ambiguity: tuple[str, str] | None = None  # It says why the values cannot be read, and gives the fix.
    json_at: int | None = None  # A nameless field at this position holds this one's JSON as it was written.


@dataclass(frozen=True, slots=True)
class CsvDialect:
    delimiter: str = ","
    quote: str = '"'
    header: bool = False
    nulls: tuple[str, ...] = ()
    quoted_nulls: bool = False  # The writer quotes everything, so "" is null.
    longest_line: int = 0
    newline: str = "\n"  # DuckDB would take the first line break that it meets for this, even one inside quotes.


@dataclass(frozen=True, slots=True)
class FileSchema:
    fields: tuple[FileColumn, ...]
    rows: int
    dialect: CsvDialect | None = None  # Only delimited text has one.
    copied: bool = False  # DuckDB reads a regular copy, which holds each row's line and the reason that it is bad.
    first_error: tuple[str, str] | None = None  # This is the message and the fix for the first bad row.
    is_json: bool = False  # DuckDB reads the JSON Lines themselves.
    is_rewritten: bool = False  # DuckDB reads a copy in the same form, without the extra columns.
    estimated: bool = False  # The number of rows is an estimate.
    is_trivial: bool = False  # The file is short, its lines are its rows and it has no quote, so parsers cannot differ.
    encoding: str | None = None  # Only text has one.
    has_more: bool = False  # The file also holds a title, other sheets, or something around the records.
    labels: tuple[tuple[str, str | None], ...] = ()  # These columns, such as the sheet's name, have one value.
    members: tuple["FileSchema", ...] = ()  # An archive or a workbook with several tables lists them here.


@dataclass(frozen=True, slots=True)
class ReadRequest:
    """A file whose schema a reader is asked to infer."""

    name: str
    path: Path  # The file is uncompressed, and text is in UTF-8.
    format: FileFormat
    types: Callable[[Sequence[str]], list[DataType | None]]  # It gives a header's declared types, or void if unread.
    numbered: bool  # Every row's line is wanted.
    new_path: Callable[[], Path]  # Each call returns another path that the reader may write.
    copy: Callable[[], Path]  # It returns the path for the reader's copy.


class BadFile(RunError):
    def __init__(self, name: str, message: str, fix: str | None = None, line: int | None = None) -> None:
        super().__init__(f"{name}, line {line}: {message}" if line else f"{name}: {message}", fix)


@contextmanager
def naming_file(name: str) -> Iterator[None]:
    """Reports a Problem as an error of this file."""
    try:
        yield
    except Problem as problem:
        raise BadFile(name, problem.diagnostic.message, problem.diagnostic.fix) from None


def stored(position: int) -> str:
    return f"c{position}"
