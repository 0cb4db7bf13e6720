"""Excel and OpenDocument workbooks. The whole sheet is read, past any blank row."""

import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from math import prod
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from planner.diagnostics import Problem, suggest
from planner.types import Kind
from workbench.connectors.files.limits import MAX_CELLS, MAX_UNPACKED
from workbench.connectors.files.readers.header import FOOT_ROWS, HEAD_ROWS, column_names, find_header, repeats
from workbench.connectors.files.readers.sheet import Row, Sheet, refuse_stray_ends, without_spare_columns
from workbench.connectors.files.survey import BadFile, Job, Survey
from workbench.connectors.files.values.nested import inferable

_DECIMALS = re.compile(r"\d[.,]\d")
_MOST_DECIMALS = 9  # a number with more was computed, not typed


def surveys(job: Job, new_path: Callable[[], Path]) -> Iterator[tuple[Survey, Path]]:
    found = _survey(job)
    yield found, job.copy() if found.copied else job.path


def _survey(job: Job) -> Survey:
    format = job.format
    values, has_others = _values(job)
    skip = format.skip or 0
    rows = [Row(line, _texts(cells, format.nulls)) for line, cells in enumerate(values[skip:], skip + 1)]
    while rows and _is_blank(rows[-1]):
        rows.pop()
    if not rows:
        return Survey((), 0, has_more=has_others)
    at = first = next(at for at, row in enumerate(rows) if not _is_blank(row))
    if format.header and format.skip is None:
        at = find_header([row.cells for row in rows[: at + HEAD_ROWS]])
    header = rows[at].cells if format.header else [None] * len(rows[at].cells)
    rows = [row for row in rows[at + format.header :] if not repeats(header, row.cells)]
    cells = [row.cells for row in rows]
    refuse_stray_ends(job, header, cells[:HEAD_ROWS], cells[-FOOT_ROWS:], cells.__iter__)
    if format.empty_rows != "keep" and (format.empty_rows or len(header) > 1):
        rows = [row for row in rows if not _is_blank(row)]
    rows = rows[: max(len(rows) - (format.footer or 0), 0)]
    columns = list(zip(*(values[row.line - 1] for row in rows), strict=True))
    fractions = [[value for value in column if type(value) is float and value % 1] for column in columns]
    numeric = [at for at, numbers in enumerate(fractions) if numbers]
    sheet = Sheet(job, column_names(header), kinds=list(map(_inferable, columns)), numeric=numeric, unit="row")
    for at in numeric:
        if not sheet.declared[at] and any(round(number, _MOST_DECIMALS) != number for number in fractions[at]):
            sheet.profiles[at].absorb(["0e+0"])  # which makes the column a double
    sheet.add_all(rows)
    found = sheet.survey(without_spare_columns(sheet.fields(), header, format))
    return replace(found, has_more=has_others or at > first or bool(skip or format.footer))


def _inferable(column: Sequence[Any]) -> Collection[Kind] | None:
    """Digits that were stored as text are codes and stay text, unless they have decimals."""
    kinds = inferable(set(map(type, column)))
    return None if kinds and _DECIMALS.search(" ".join(filter(None, column))) else kinds


def _is_blank(row: Row) -> bool:
    return not any(map(str.strip, filter(None, row.cells)))


def _values(job: Job) -> tuple[list[list[Any]], bool]:
    """The sheet's cells, and whether there are other sheets."""
    try:
        if zipfile.is_zipfile(job.path):
            with zipfile.ZipFile(job.path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                    raise BadFile(
                        job.name, f"unpacks to more than the limit of {MAX_UNPACKED >> 30} GB", "Save it as CSV."
                    )
        with job.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            has_others = len(book.sheet_names) > 1
            if job.format.sheet is not None:
                return _cells(_sheet(book, _named(job, book.sheet_names))), has_others
            shown = [
                each.name
                for each in book.sheets_metadata
                if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
            ]
            sheets = [sheet for sheet in (_sheet(book, name) for name in shown) if sheet.height]
            sheets = [sheet for sheet in sheets if sheet.width > 1] or sheets  # the others are notes
            if len(sheets) > 1:
                names = ", ".join(sheet.name for sheet in sheets)
                raise BadFile(job.name, f"has several sheets: {names}", "Name one as `format: {sheet: NAME}`.")
            return _cells(sheets[0]) if sheets else [], has_others
    except (CalamineError, zipfile.BadZipFile) as error:
        raise BadFile(job.name, f"is not a readable workbook ({error})", "Save it again, or set `format`.") from None


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    """One stray cell far away makes a sheet of all the cells up to it."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if prod(last + 1 for last in sheet.end or ()) <= MAX_CELLS:
            return sheet
    except CalamineError as error:
        if "Cell limit" not in str(error):
            raise
    fix = "Delete the rows and columns past the table, or save it as CSV."
    raise Problem(f"sheet '{name}' spans more than the limit of {MAX_CELLS:,} cells", fix)


def _cells(sheet: CalamineSheet) -> list[list[Any]]:
    return sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)


def _named(job: Job, names: list[str]) -> str:
    wanted = job.format.sheet or ""
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise BadFile(job.name, f"has no sheet '{wanted}'", suggest(wanted, names, "sheets"))


def _texts(values: Sequence[Any], nulls: tuple[str, ...]) -> list[str | None]:
    """An error, such as #N/A, is its text."""
    if nulls:
        values = [None if isinstance(value, str | CellError) and str(value) in nulls else value for value in values]
    return [None if value is None else _TEXTS.get(type(value), str)(value) for value in values]


def _duration(value: timedelta) -> str:
    minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
    return f"{'-' if value < timedelta() else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"


_TEXTS: dict[type, Callable[[Any], str]] = {
    float: lambda number: repr(number).removesuffix(".0"),
    timedelta: _duration,
    bool: lambda flag: str(flag).lower(),
}
