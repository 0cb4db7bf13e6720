"""What one reading of a whole file found out. With it, DuckDB can read the file without a guess or a check."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from planner.diagnostics import Problem
from planner.formats import FileFormat
from planner.types import DataType
from workbench.base.errors import RunError
from workbench.formats.inference.numbers import Digits

# A copy's first columns; the file's own follow as c0, c1 and so on.
LINE, REASON, RECORD = "line", "reason", "record"


@dataclass(frozen=True, slots=True)
class FileColumn:
    name: str
    type: DataType  # void while no value has been seen
    value_format: str | None = None
    padded: bool = False
    digits: Digits | None = None  # of inferred numbers
    ambiguity: tuple[str, str] | None = None  # why the values cannot be read, and the fix
    json_at: int | None = None  # the position of a nameless field that holds this one's JSON as it was written


@dataclass(frozen=True, slots=True)
class CsvDialect:
    delimiter: str = ","
    quote: str = '"'
    header: bool = False
    nulls: tuple[str, ...] = ()
    quoted_nulls: bool = False  # the writer quotes everything, so "" is null
    longest_line: int = 0
    newline: str = "\n"  # DuckDB would take the first line break that it meets for this, even one inside quotes


@dataclass(frozen=True, slots=True)
class FileSchema:
    fields: tuple[FileColumn, ...]
    rows: int
    dialect: CsvDialect | None = None  # of delimited text
    copied: bool = False  # DuckDB reads a regular copy, which holds each row's line and the reason that it is bad
    first_error: tuple[str, str] | None = None  # the message and fix for the first bad row
    is_json: bool = False  # DuckDB reads the JSON Lines themselves
    is_rewritten: bool = False  # those lines are a copy
    estimated: bool = False  # the number of rows
    is_trivial: bool = False  # a short file whose lines are its rows and hold no quote, so no parser could differ
    encoding: str | None = None  # of text
    has_more: bool = False  # than its table: a title, other sheets, or something around the records
    labels: tuple[tuple[str, str | None], ...] = ()  # columns with one value for all rows, such as the sheet's name
    members: tuple["FileSchema", ...] = ()  # the tables of an archive or a workbook, if it has several


@dataclass(frozen=True, slots=True)
class ReadRequest:
    """What a reader is asked to survey."""

    name: str
    path: Path  # uncompressed; for delimited text, in UTF-8
    format: FileFormat
    types: Callable[[Sequence[str]], list[DataType | None]]  # declared, for a header; void where a column is unwanted
    numbered: bool  # every row's line is wanted
    new_path: Callable[[], Path]  # Each call returns another path that the reader may write.
    copy: Callable[[], Path]  # where a copy goes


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
