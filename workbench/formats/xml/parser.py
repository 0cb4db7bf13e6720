"""This module runs expat over a file, within the limits, and without any entity but XML's own."""

import re
from collections.abc import Callable, Iterator
from typing import NoReturn
from xml.parsers import expat

from workbench.formats.decoding import undecodable
from workbench.formats.limits import MAX_ROW_SIZE
from workbench.formats.schema import BadFile, ReadRequest

_BLOCK = 1 << 18
_BEFORE_DECLARATION = re.compile(rb"\A(?:\xef\xbb\xbf)?\s+(?=<\?xml\s)")
_EXTERNAL_DTD = re.compile(rb"""\A((?:[^<]|<[?!])*?<!DOCTYPE\s+\S+)\s+(?:SYSTEM|PUBLIC)(?:\s+(?:"[^"]*"|'[^']*'))+""")


def new_parser() -> expat.XMLParserType:
    """The text is in UTF-8 by now, whatever it declares. A name is its namespace, a space and its local name."""
    return expat.ParserCreate("utf-8", namespace_separator=" ")


def parse(
    request: ReadRequest,
    parser: expat.XMLParserType,
    start: Callable[[str, dict[str, str]], None],
    end: Callable[[str], object],
) -> Iterator[None]:
    """Pauses after each block of the file."""

    def refuse_entities(*_: object) -> NoReturn:
        fix = "Entities can expand without bound or name other files. Write their text out."
        raise BadFile(request.name, "uses an entity of its own", fix, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entities
    parser.buffer_text = True
    try:
        with request.path.open("rb") as file:
            # Told of a DTD that it cannot read, expat would drop an unknown entity from an attribute without a word.
            block = _EXTERNAL_DTD.sub(rb"\1", _BEFORE_DECLARATION.sub(b"", file.read(_BLOCK)))
            while block:
                parser.Parse(block)
                check_size(request, pending := file.tell() - parser.CurrentByteIndex, parser.CurrentLineNumber)
                yield
                block = file.read(max(_BLOCK, min(pending, MAX_ROW_SIZE - pending + 1)))  # A long tag is parsed anew.
        parser.Parse(b"", True)
        yield
    except expat.ExpatError as error:
        _check_encoding(request)
        fault = f"not valid XML at character {error.offset + 1} ({expat.ErrorString(error.code)})"
        raise BadFile(request.name, fault, "Correct the file, or set `format`.", error.lineno) from None


def check_size(request: ReadRequest, size: int, line: int) -> None:
    if size > MAX_ROW_SIZE:
        fix = "Name a smaller element as `format: {records: NAME}`."
        raise BadFile(request.name, f"the record is larger than the limit of {MAX_ROW_SIZE >> 20} MB", fix, line)


def _check_encoding(request: ReadRequest) -> None:
    try:
        with request.path.open(encoding="utf-8") as file:
            while file.read(_BLOCK):
                pass
    except UnicodeDecodeError:
        raise undecodable(request.name, request.path, "utf-8") from None
