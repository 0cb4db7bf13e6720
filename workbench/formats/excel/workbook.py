"""This module opens Excel and OpenDocument workbooks, and chooses the sheets that a source reads."""

import re
import zipfile
from collections.abc import Iterator
from fnmatch import fnmatchcase
from math import prod
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from planner.diagnostics import Problem, suggest
from workbench.formats.limits import MAX_CELLS, MAX_UNPACKED

_NOTES = re.compile(r"notes?|read ?me|info\w*|about|cover|title|contents|instructions|legend|metadata|source", re.I)


def sheets(path: Path, wanted: str | None) -> Iterator[tuple[str, list[list[Any]], bool]]:
    """Yields the name and the cells of each sheet that is read, and whether the workbook has other sheets."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                    raise Problem(f"unpacks to more than the limit of {MAX_UNPACKED >> 30} GB", "Save it as CSV.")
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            for sheet in _only_table(book) if wanted is None else _matching(book, wanted):
                cells = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
                yield sheet.name, cells, len(book.sheet_names) > 1
    except (CalamineError, zipfile.BadZipFile) as error:
        raise Problem(f"is not a readable workbook ({error})", "Save it again, or set `format`.") from None


def _only_table(book: CalamineWorkbook) -> list[CalamineSheet]:
    shown = [_loaded(book, name) for name in _shown(book)]
    present = [sheet for sheet in shown if sheet.height]
    tables = [sheet for sheet in present if not _holds_notes(sheet)] or present or shown[:1]
    if len(tables) > 1:
        fix = 'Name one as `format: {sheet: NAME}`, or combine them with `format: {sheet: "*"}`.'
        raise Problem(f"has several sheets: {', '.join(sheet.name for sheet in tables)}", fix)
    return tables


def _holds_notes(sheet: CalamineSheet) -> bool:
    """Returns whether a sheet is one column of prose, rather than a table of one column."""
    if sheet.width > 1:
        return False
    lines = [cell for (cell,) in sheet.to_python() if cell != ""]
    is_prose = any(isinstance(line, str) and len(line.split()) > 2 for line in lines[:2])
    return len(lines) < 2 or is_prose or bool(_NOTES.fullmatch(sheet.name))


def _matching(book: CalamineWorkbook, wanted: str) -> Iterator[CalamineSheet]:
    """A pattern takes no hidden sheets. No sheet's name may hold the characters that make one."""
    key = wanted.strip().casefold()
    names = [name for name in book.sheet_names if name.strip().casefold() == key][:1]
    if not (names := names or [name for name in _shown(book) if fnmatchcase(name.strip().casefold(), key)]):
        raise Problem(f"has no sheet '{wanted}'", suggest(wanted, book.sheet_names, "sheets"))
    return (_loaded(book, name) for name in names)


def _shown(book: CalamineWorkbook) -> list[str]:
    return [
        each.name
        for each in book.sheets_metadata
        if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
    ]


def _loaded(book: CalamineWorkbook, name: str) -> CalamineSheet:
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
