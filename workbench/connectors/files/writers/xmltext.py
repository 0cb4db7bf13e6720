"""XML: an element for each row, and in it one for each column."""

import codecs
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa

from planner.columns.column import Column
from planner.formats import FileFormat
from workbench.connectors.files.text import open_packed
from workbench.errors import RunError

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_IN_NAMES = re.compile(r"^[^A-Za-z_À-ÖØ-öø-ÿ]|[^A-Za-z0-9_.À-ÖØ-öø-ÿ-]|_(?=x[0-9A-F]{4}_)")


def write(path: Path, columns: Sequence[Column], batches: Iterable[pa.RecordBatch], format: FileFormat) -> None:
    encoding, row = format.encoding or "utf-8", _tag(format.records or "row")
    with open_packed(path, format.compression, "wb") as packed:
        out = codecs.getwriter(encoding)(packed, "xmlcharrefreplace")
        out.write(f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\n')
        out.write('<rows xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">\n')
        for batch in batches:
            cells = [_cells(column.name, values) for column, values in zip(columns, batch.columns, strict=True)]
            out.write("".join(f"  <{row}>{''.join(each)}</{row}>\n" for each in zip(*cells, strict=True)))
        out.write("</rows>\n")


def _cells(name: str, values: pa.Array) -> list[str]:
    cells = [_element(_tag(name), value) for value in values.to_pylist(maps_as_pydicts="strict")]
    if found := _FORBIDDEN.search("".join(cells)):
        fix = "Remove it with regexp_replace, or write another format."
        raise RunError(f"column '{name}' holds the character {found[0]!r}, which XML does not allow", fix)
    return cells


def _element(tag: str, value: Any) -> str:
    match value:
        case str():
            text = value.translate(_ESCAPES)
        case None:
            return f'<{tag} xsi:nil="true"/>'
        case bool():
            text = str(value).lower()
        case Decimal():
            text = f"{value:f}"
        case bytes():
            text = b64encode(value).decode()
        case list():
            return "".join(_element(tag, {"item": item} if isinstance(item, list) else item) for item in value)
        case dict():
            text = "".join(_element(_tag(str(key)), item) for key, item in value.items())
        case _:
            text = value.isoformat() if hasattr(value, "isoformat") else str(value)
    return f"<{tag}>{text}</{tag}>"


@lru_cache(4096)
def _tag(name: str) -> str:
    """What a name may not hold is escaped as in SQL/XML: a space is _x0020_."""
    return _NOT_IN_NAMES.sub(lambda found: f"_x{ord(found[0]):04X}_" if found[0] <= "\uffff" else "_", name) or "_"
