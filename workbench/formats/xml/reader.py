"""This module reads XML. A record's attributes and child elements are its columns."""

import pickle
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, starmap
from tempfile import TemporaryFile
from typing import IO, Any

from workbench.formats.schema import BadFile, FileSchema, ReadRequest
from workbench.formats.tables.records import FileRecord, RecordTable
from workbench.formats.xml.outline import NIL, XmlElement, outline
from workbench.formats.xml.parser import check_size, new_parser, parse

_BATCH = 1_000


def infer_schema(request: ReadRequest) -> FileSchema:
    if not request.path.stat().st_size:
        return FileSchema((), 0)
    top = outline(request)
    with TemporaryFile(dir=request.copy().parent) as kept:  # The records are needed twice, and parsing is slow.
        records = _records(request, top)
        while batch := list(islice(records, _BATCH)):
            pickle.dump(batch, kept)
        found = RecordTable(request, partial(_replayed, kept), typed=False).infer()
    [root] = top.children.values()
    is_as_we_write = root.path == ("rows",) and not root.attributes
    return replace(found, has_more=not all(is_as_we_write and each.is_record for each in root.children.values()))


def _replayed(kept: IO[bytes]) -> Iterator[FileRecord]:
    kept.seek(0)
    with suppress(EOFError):
        while True:
            yield from starmap(FileRecord, pickle.load(kept))


def _records(request: ReadRequest, top: XmlElement) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yields each record with its line."""
    parser = new_parser()
    outside = [top]  # These elements lead down to a record.
    opened: list[tuple[XmlElement, dict[str, Any], int, bool]] = []  # The record and its open parts are here.
    texts: list[Any] = []  # It holds the open elements' pieces of text, and a list of pieces for each ended child.
    done: list[tuple[int, dict[str, Any]]] = []
    line = began = 0

    def pass_over_text() -> None:
        if outside[-1].holds_records and "".join(texts).strip():
            fix = f"Name the records as `format: {{records: NAME}}`; `{outside[1].path[0]}` is the whole as one row."
            raise BadFile(request.name, "has text outside its records", fix, parser.CurrentLineNumber)
        texts.clear()

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal line, began
        if opened:
            element = opened[-1][0].children[name]
        else:
            pass_over_text()
            if not (element := outside[-1].children[name]).is_record:
                outside.append(element)
                return
            line, began = parser.CurrentLineNumber, parser.CurrentByteIndex
        if attributes:
            names = element.attributes
            fields = {names[key]: text for key, text in attributes.items() if key in names}
            opened.append((element, fields, len(texts), attributes.get(NIL) in ("true", "1")))
        else:
            opened.append((element, attributes, len(texts), False))

    def end(name: str) -> None:
        if not opened:
            pass_over_text()
            outside.pop()
            return
        element, fields, first, is_nil = opened.pop()
        pieces = texts[first:]
        if element.children:
            is_mixed = "".join([piece for piece in pieces if type(piece) is str]).strip()
            text = _joined(pieces) if is_mixed else ""
        else:
            text = "".join(pieces)
        if (element.children or element.attributes or not opened) and text.strip():
            fields[element.text] = text
        if not opened:
            texts.clear()
            done.append((line, fields))
            return
        texts[first:] = (pieces,)
        parent, siblings, _, _ = opened[-1]
        name, value = parent.fields[name], fields or (None if is_nil and not text.strip() else text)
        if name not in siblings:
            siblings[name] = value
        elif isinstance(siblings[name], list):
            siblings[name].append(value)
        else:
            siblings[name] = [siblings[name], value]

    parser.CharacterDataHandler = texts.append
    try:
        for _ in parse(request, parser, start, end):
            if opened:
                check_size(request, parser.CurrentByteIndex - began, line)
            else:
                pass_over_text()
            yield from done
            done.clear()
    except KeyError:
        raise BadFile(request.name, "changed while it was read", "Run again.") from None


def _joined(pieces: list[Any]) -> str:
    """Returns all the text inside an element, in its order, so that `a <b>big</b> dog` keeps its middle word."""
    return "".join([piece if type(piece) is str else _joined(piece) for piece in pieces])
