"""XML. A record's attributes and child elements are its columns."""

import pickle
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import islice, starmap
from tempfile import TemporaryFile
from typing import Any, BinaryIO, NoReturn
from xml.parsers import expat

from planner.diagnostics import suggest
from workbench.connectors.files.limits import MAX_ROW_SIZE
from workbench.connectors.files.readers.documents import Record, Table, too_deep
from workbench.connectors.files.survey import BadFile, Job, Survey
from workbench.connectors.files.values.nested import MAX_DEPTH

_BLOCK = 1 << 18
_BATCH = 1_000
_MOST_PATHS = 50_000
_INSTANCE = "http://www.w3.org/2001/XMLSchema-instance "
Tags = tuple[str, ...]


def survey(job: Job) -> Survey:
    if not job.path.stat().st_size:
        return Survey((), 0)
    paths = _record_paths(job)
    with TemporaryFile(dir=job.copy().parent) as kept:  # they are gone through twice, and parsing is slow
        records = _records(job, paths)
        while batch := list(islice(records, _BATCH)):
            pickle.dump(batch, kept)
        found = Table(job, partial(_replayed, kept), typed=False).survey()
    return replace(found, has_more=any(path[:-1] != ("rows",) for path in paths))


def _replayed(kept: BinaryIO) -> Iterator[Record]:
    kept.seek(0)
    with suppress(EOFError):
        while True:
            yield from starmap(Record, pickle.load(kept))


@dataclass(slots=True)
class _Element:
    """All the elements at one path."""

    path: Tags
    count: int = 0
    has_attributes: bool = False
    children: dict[str, "_Element"] = field(default_factory=dict)


def _elements(job: Job) -> Collection[_Element]:
    known: dict[Tags, _Element] = {}
    opened = [_Element(())]

    def first_seen(name: str) -> _Element:
        path = (*opened[-1].path, _local(name))
        if len(path) > MAX_DEPTH:
            raise too_deep(job)
        if len(known) >= _MOST_PATHS:
            raise BadFile(job.name, f"has more than the limit of {_MOST_PATHS:,} kinds of element")
        return opened[-1].children.setdefault(name, known.setdefault(path, _Element(path)))

    def start(name: str, attributes: dict[str, str]) -> None:
        element = opened[-1].children.get(name) or first_seen(name)
        element.count += 1
        if attributes and not element.has_attributes:
            element.has_attributes = any(not key.startswith(_INSTANCE) for key in attributes)
        opened.append(element)

    for _ in _parse(job, expat.ParserCreate(namespace_separator=" "), start, lambda name: opened.pop()):
        pass
    return known.values()


def _record_paths(job: Job) -> set[Tags]:
    """Those that end in the name asked for; or else the one outermost element that repeats and has parts."""
    elements = _elements(job)
    counts = {each.path: each.count for each in elements}
    compound = {each.path for each in elements if each.has_attributes or each.children}
    if job.format.records:
        tail = tuple(job.format.records.strip("/").split("/"))
        if found := {each for each in counts if each[-len(tail) :] == tail}:
            return found
        fix = suggest(tail[-1], (each[-1] for each in counts if each in compound), "elements")
        raise BadFile(job.name, f"has no element '{job.format.records}'", fix)
    outer = next(iter(counts))
    while True:
        inner = [each for each in counts if each[:-1] == outer]
        if len(inner) == 1 and inner[0] in compound and counts[inner[0]] == 1:
            outer = inner[0]  # a wrapper, or the only record
            continue
        below = [each for each in counts if each[: len(outer)] == outer and each != outer]
        is_record = len(outer) > 1 and any(each not in compound for each in inner)
        repeated = [each for each in below if counts[each] > 1 and (each in compound or inner == [each])]
        outermost = [each for each in repeated if len(each) == min(map(len, repeated))]
        if len(outermost) > 1 and not is_record:
            names = ", ".join(each[-1] for each in outermost)
            raise BadFile(job.name, f"has several kinds of record: {names}", "Name one as `format: {records: NAME}`.")
        if outermost and not is_record:
            return set(outermost)
        return {outer} if inner or len(outer) > 1 else set()


def _records(job: Job, paths: set[Tags]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with its line."""
    parser = expat.ParserCreate(namespace_separator=" ")
    path: list[str] = []  # down to a record
    opened: list[tuple[dict[str, Any], int, bool]] = []  # the record, and the elements open inside it
    texts: list[str] = []  # of the open elements, each of which knows where its own begin
    done: list[tuple[int, dict[str, Any]]] = []
    line = began = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal line, began
        if not opened:
            path.append(_local(name))
            if tuple(path) not in paths:
                return
            line, began = parser.CurrentLineNumber, parser.CurrentByteIndex
            texts.clear()
        if attributes:
            fields = {_local(key): text for key, text in attributes.items() if not key.startswith(_INSTANCE)}
            opened.append((fields, len(texts), attributes.get(_INSTANCE + "nil") in ("true", "1")))
        else:
            opened.append((attributes, len(texts), False))

    def end(name: str) -> None:
        if not opened:
            path.pop()
            return
        name, (fields, first, is_nil) = _local(name), opened.pop()
        text = "".join(texts[first:])
        del texts[first:]
        if (fields or not opened) and text.strip():
            fields["value" if opened else name] = text
        if not opened:
            path.pop()
            done.append((line, fields))
            return
        value, siblings = fields or (None if is_nil else text), opened[-1][0]
        if name not in siblings:
            siblings[name] = value
        elif isinstance(siblings[name], list):
            siblings[name].append(value)
        else:
            siblings[name] = [siblings[name], value]

    parser.CharacterDataHandler = texts.append
    for _ in _parse(job, parser, start, end):
        if opened:
            _check_size(job, parser.CurrentByteIndex - began, line)
        yield from done
        done.clear()
        if not opened:
            texts.clear()


def _parse(
    job: Job, parser: expat.XMLParserType, start: Callable[[str, dict[str, str]], None], end: Callable[[str], object]
) -> Iterator[None]:
    def refuse_entities(*_: object) -> NoReturn:
        fix = "Entities can expand without bound or name other files. Write their text out."
        raise BadFile(job.name, "uses an entity of its own", fix, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entities
    parser.buffer_text = True
    try:
        with job.path.open("rb") as file:
            block = file.read(_BLOCK)
            if job.format.encoding:  # the text is in UTF-8 by now, whatever it declares
                block = re.sub(rb"^(\xef\xbb\xbf)?<\?xml[^>]*\?>", b"", block)
            while block:
                parser.Parse(block)
                _check_size(job, pending := file.tell() - parser.CurrentByteIndex, parser.CurrentLineNumber)
                yield
                block = file.read(max(_BLOCK, min(pending, MAX_ROW_SIZE - pending + 1)))  # a long tag is parsed anew
        parser.Parse(b"", True)
        yield
    except expat.ExpatError as error:
        fault = f"not valid XML at character {error.offset + 1} ({expat.ErrorString(error.code)})"
        raise BadFile(job.name, fault, "Correct the file, or set `format.encoding`.", error.lineno) from None
    except (ValueError, LookupError) as error:
        raise BadFile(job.name, f"cannot be decoded ({error})", "Name its encoding in `format.encoding`.") from None


def _check_size(job: Job, size: int, line: int) -> None:
    if size > MAX_ROW_SIZE:
        fix = "Name a smaller element as `format: {records: NAME}`."
        raise BadFile(job.name, f"the record is larger than the limit of {MAX_ROW_SIZE >> 20} MB", fix, line)


@lru_cache(4096)
def _local(name: str) -> str:
    """Without its namespace, and with the escapes of SQL/XML, such as _x0020_, undone."""
    return re.sub(r"_x([0-9A-F]{4})_", lambda found: chr(int(found[1], 16)), name.rpartition(" ")[2])
