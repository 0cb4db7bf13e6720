"""This module writes XML, with an element for each row, and inside it an element for each column."""

import codecs
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from planner.columns.column import Column
from planner.formats import FileFormat
from planner.types import Kind
from workbench.base.errors import RunError
from workbench.formats.decoding import open_packed

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_FORBIDDEN = r"(?P<it>[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}])"
_PRINTED_BY_ARROW = (Kind.STRING, Kind.BOOLEAN, Kind.DATE)
_PLAIN_SCALE = 6  # With more places, Arrow gives a small decimal an exponent.
_NOT_IN_NAMES = re.compile(r"^[^A-Za-z_À-ÖØ-öø-ÿ]|[^A-Za-z0-9_.À-ÖØ-öø-ÿ-]|_(?=x[0-9A-F]{4}_)")


def write(path: Path, columns: Sequence[Column], batches: Iterable[pa.RecordBatch], format: FileFormat) -> None:
    encoding, row = format.encoding or "utf-8", _tag(format.records or "row")
    with open_packed(path, format.compression, "wb") as packed:
        out = codecs.getwriter(encoding)(packed, "xmlcharrefreplace")
        out.write(f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\n')
        out.write('<rows xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">\n')
        for batch in batches:
            cells = [_cells(column, values) for column, values in zip(columns, batch.columns, strict=True)]
            out.write("".join(pc.binary_join_element_wise(f"  <{row}>", *cells, f"</{row}>\n", "").to_pylist()))
        out.write("</rows>\n")


def _cells(column: Column, values: pa.Array) -> pa.Array:
    tag, type = _tag(column.name), column.type
    if type.is_integral or type.kind in _PRINTED_BY_ARROW or (type.kind is Kind.DECIMAL and type.scale <= _PLAIN_SCALE):
        texts = values.cast(pa.string())
        for character, escape in _ESCAPES.items() if type.kind is Kind.STRING else ():
            texts = pc.replace_substring(texts, chr(character), escape)
        cells = pc.binary_join_element_wise(f"<{tag}>", texts, f"</{tag}>", "").fill_null(_element(tag, None))
    else:
        cells = pa.array([_element(tag, value) for value in values.to_pylist(maps_as_pydicts="strict")], pa.string())
    if type.is_nested or type.kind is Kind.STRING:
        for found in pc.extract_regex(cells, _FORBIDDEN).drop_null()[:1].to_pylist():
            fix = "Remove it with regexp_replace, or write another format."
            raise RunError(f"column '{column.name}' holds the character {found['it']!r}, which XML does not allow", fix)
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
