"""XML. A record's attributes and child elements are its columns."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NoReturn
from xml.parsers import expat

from planner.diagnostics import suggest
from workbench.connectors.files.readers.documents import Record, Table, too_deep
from workbench.connectors.files.survey import BadFile, Job, Survey
from workbench.connectors.files.values.nested import MAX_DEPTH

MAX_RECORD = 64 << 20
_BLOCK = 1 << 18
_MOST_PATHS = 50_000
_INSTANCE = "http://www.w3.org/2001/XMLSchema-instance "
Tags = tuple[str, ...]


def survey(job: Job) -> Survey:
    if not job.path.stat().st_size:
        return Survey((), 0)
    paths = _record_paths(job)
    found = Table(job, partial(_records, job, paths), typed=False).survey()
    return replace(found, has_more=any(path[:-1] != ("rows",) for path in paths))


def _record_paths(job: Job) -> set[Tags]:
    """Those that end in the name asked for; or else the one outermost element that repeats and has parts."""
    counts: Counter[Tags] = Counter()
    compound: set[Tags] = set()
    path: list[str] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        compound.add(tuple(path))
        path.append(_local(name))
        counts[tuple(path)] += 1
        if any(not key.startswith(_INSTANCE) for key in attributes):
            compound.add(tuple(path))
        if len(path) > MAX_DEPTH:
            raise too_deep(job)
        if len(counts) > _MOST_PATHS:
            raise BadFile(job.name, f"has more than the limit of {_MOST_PATHS:,} kinds of element")

    for _ in _parse(job, expat.ParserCreate(namespace_separator=" "), start, lambda name: path.pop()):
        pass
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


def _records(job: Job, paths: set[Tags]) -> Iterator[Record]:
    parser = expat.ParserCreate(namespace_separator=" ")
    path: list[str] = []
    opened: list[tuple[dict[str, Any], list[str], bool]] = []  # the record, and the elements open inside it
    done: list[Record] = []
    line = began = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal line, began
        path.append(_local(name))
        if not opened:
            if tuple(path) not in paths:
                return
            line, began = parser.CurrentLineNumber, parser.CurrentByteIndex
        fields = {_local(key): text for key, text in attributes.items() if not key.startswith(_INSTANCE)}
        opened.append((fields, [], attributes.get(_INSTANCE + "nil") in ("true", "1")))

    def end(_: str) -> None:
        name = path.pop()
        if not opened:
            return
        fields, texts, is_nil = opened.pop()
        text = "".join(texts)
        if text.strip() and (fields or not opened):
            fields["value" if opened else name] = text
        if not opened:
            done.append(Record(line, fields))
            return
        value, siblings = fields or (None if is_nil else text), opened[-1][0]
        if name not in siblings:
            siblings[name] = value
        elif isinstance(siblings[name], list):
            siblings[name].append(value)
        else:
            siblings[name] = [siblings[name], value]

    parser.CharacterDataHandler = lambda text: opened[-1][1].append(text) if opened else None
    for _ in _parse(job, parser, start, end):
        if opened and parser.CurrentByteIndex - began > MAX_RECORD:
            fix = "Name a smaller element as `format: {records: NAME}`."
            raise BadFile(job.name, f"the record is larger than the limit of {MAX_RECORD >> 20} MB", fix, line)
        yield from done
        done.clear()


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
                yield
                block = file.read(_BLOCK)
        parser.Parse(b"", True)
        yield
    except expat.ExpatError as error:
        fault = f"not valid XML at character {error.offset + 1} ({expat.ErrorString(error.code)})"
        raise BadFile(job.name, fault, "Correct the file, or set `format.encoding`.", error.lineno) from None
    except (ValueError, LookupError) as error:
        raise BadFile(job.name, f"cannot be decoded ({error})", "Name its encoding in `format.encoding`.") from None


@lru_cache(4096)
def _local(name: str) -> str:
    """Without its namespace, and with the escapes of SQL/XML, such as _x0020_, undone."""
    return re.sub(r"_x([0-9A-F]{4})_", lambda found: chr(int(found[1], 16)), name.rpartition(" ")[2])
