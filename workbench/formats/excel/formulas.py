"""This module finds the formulas that were never calculated, which calamine reads as empty cells or as zeros.

Libraries that write workbooks do not calculate. Some store no result. Others store 0, and ask for a calculation when
the file is opened.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from workbench.formats.excel.ranges import position_of

Position = tuple[int, int]  # The row and the column count from 0.

_BLOCK = 4 << 20
_FORMULA_CELL = re.compile(
    rb"""<(?:\w+:)?c ([ ][^>]*+)>                                           # the cell's attributes
    \s* <(?:\w+:)?f (?:[ ][^>]*+|/)? (?: (?<=/)> | >[^<]*+</[^>]*+> )
    \s* (?: <(?:\w+:)?(v|is)\b[^>]*+> ([^<]*+) )?                          # the tag of its result, and that
    """,
    re.VERBOSE,
)
_ODF_TABLE, _ODF_OFFICE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{each}:1.0}}" for each in ("table", "office"))


def uncalculated(path: Path, sheet: str) -> list[Position]:
    """The binary formats, .xls and .xlsb, hold a result for every formula."""
    if not zipfile.is_zipfile(path):
        return []
    with zipfile.ZipFile(path) as book:
        if "xl/workbook.xml" in book.namelist():
            return _of_xlsx(book, sheet)
        return list(_of_ods(book, sheet)) if "content.xml" in book.namelist() else []


def _of_xlsx(book: zipfile.ZipFile, sheet: str) -> list[Position]:
    workbook = ElementTree.fromstring(book.read("xl/workbook.xml"))
    is_stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in workbook.findall("{*}calcPr"))
    missing: list[bytes] = []
    zeros: list[bytes] = []
    for attributes, tag, result in _formula_cells(book, _part_of(book, workbook, sheet)):
        is_text = re.search(rb"""\bt=["'](?:str|inlineStr)""", attributes)
        if not (result.strip() or (tag and is_text)):
            missing.append(attributes)
        elif is_stale and result == b"0":
            zeros.append(attributes)
        else:
            is_stale = False  # The writer did know results, so a zero is a result.
    references = (re.search(rb"""\br=["'](\w+)""", each) for each in (*missing, *(zeros if is_stale else ())))
    return sorted(position_of(found[1].decode()) for found in references if found)


def _part_of(book: zipfile.ZipFile, workbook: ElementTree.Element, sheet: str) -> str:
    listed = next(each for each in workbook.findall("{*}sheets/{*}sheet") if each.get("name") == sheet)
    key = next(value for name, value in listed.items() if name.endswith("}id"))
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    target = next(each.get("Target", "") for each in links if each.get("Id") == key)
    wanted = (target[1:] if target.startswith("/") else f"xl/{target}").casefold()
    return next(name for name in book.namelist() if name.replace("\\", "/").casefold() == wanted)


def _formula_cells(book: zipfile.ZipFile, part: str) -> Iterator[tuple[bytes, bytes, bytes]]:
    """A search of the bytes costs a tenth of parsing the sheet a second time."""
    with book.open(part) as file:
        rest = b""
        while block := file.read(_BLOCK):
            rows, _, rest = (rest + block).rpartition(b"row>")
            if b"<f" in rows or b":f" in rows:
                yield from _FORMULA_CELL.findall(rows)


def _of_ods(book: zipfile.ZipFile, sheet: str) -> Iterator[Position]:
    content = book.read("content.xml")
    if b":formula=" not in content:
        return
    for table in ElementTree.fromstring(content).iter(f"{_ODF_TABLE}table"):
        row = 0
        for cells in table.iter(f"{_ODF_TABLE}table-row") if table.get(f"{_ODF_TABLE}name") == sheet else ():
            column = 0
            for cell in cells:
                if cell.get(f"{_ODF_TABLE}formula") and not (cell.get(f"{_ODF_OFFICE}value-type") or len(cell)):
                    yield row, column
                column += int(cell.get(f"{_ODF_TABLE}number-columns-repeated", 1))
            row += int(cells.get(f"{_ODF_TABLE}number-rows-repeated", 1))
