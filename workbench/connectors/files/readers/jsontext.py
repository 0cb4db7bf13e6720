"""JSON, as one document or as a line for each record."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from planner.diagnostics import Problem, suggest
from workbench.connectors.files.limits import MAX_DOCUMENT, MAX_ROW_SIZE
from workbench.connectors.files.readers import jsonlist, jsonskim
from workbench.connectors.files.readers.documents import Record, Table, too_deep
from workbench.connectors.files.survey import BadFile, Job, Survey
from workbench.connectors.files.text import undecodable
from workbench.connectors.files.values.nested import DECODER

_IDENTIFIER = re.compile(
    r"(?!request|trace|correlation|batch|export|next|last|page|total)(\w+(_id|Id|_no|_number|Number)|id|ID|Id)"
)  # a wrapper has none
_USUAL_LIST = re.compile(r"\b(data|items|records|results|rows|value)$")
_NO_RECORDS = ("errors", "warnings", "links", "_links", "meta")


def survey(job: Job) -> Survey:
    try:
        if _has_a_record_on_each_line(job):
            return jsonskim.survey(job) or Table(job, partial(_lines, job), typed=True).survey()
        if found := jsonlist.survey(job, partial(records_in, path=job.format.records)):
            return found
        document = _document(job)
        listed = records_in(document, job.format.records)
        records = [Record(number, _fields(each)) for number, each in enumerate(listed, 1)]
        found = Table(job, records.__iter__, typed=True, unit="record").survey()
        return replace(found, has_more=listed is not document)
    except RecursionError:
        raise too_deep(job) from None
    except UnicodeDecodeError:
        raise undecodable(job.name, job.path, "utf-8") from None


def at_path(document: Any, path: str) -> Any:
    """The value at a dotted path such as `data.items` or `$.pages.0.next`. Problem where there is none."""
    for step in filter(None, path.removeprefix("$").replace("[*]", "").replace("[", ".").replace("]", "").split(".")):
        if isinstance(document, list) and step.isdigit() and int(step) < len(document):
            document = document[int(step)]
        elif isinstance(document, dict) and step in document:
            document = document[step]
        else:
            keys = document if isinstance(document, dict) else ()
            raise Problem(f"has nothing at '{path}'", suggest(step, keys, "keys there"))
    return document


def records_in(document: Any, path: str | None, is_page: bool = False) -> list[Any]:
    """Without a path: a list itself; the one list of objects that an object wraps; or else the object."""
    found = document if path is None else at_path(document, path)
    if path is None and isinstance(found, dict) and not any(map(_IDENTIFIER.fullmatch, found)):
        lists = _lists_in(found)
        filled = {key: value for key, value in lists.items() if value}
        if len(filled) > 1:
            fix = "Name one as `format: {records: PATH}`, or use `records: $` for the whole as one row."
            raise Problem(f"has several lists of records: {', '.join(filled)}", fix)
        if filled:
            return next(iter(filled.values()))
        if lists and (is_page or len(found) == 1 or any(map(_USUAL_LIST.search, lists))):
            return []
    return found if isinstance(found, list) else [] if found is None else [found]


def _lists_in(wrapper: dict[str, Any], prefix: str = "") -> dict[str, list[Any]]:
    """Those that hold objects or nothing, at the top or else one level down."""
    lists = {
        prefix + key: value
        for key, value in wrapper.items()
        if isinstance(value, list) and all(isinstance(first, dict) for first in value[:1]) and key not in _NO_RECORDS
    }
    for key, value in wrapper.items() if not lists and not prefix else ():
        lists |= _lists_in(value, f"{key}.") if isinstance(value, dict) and key not in _NO_RECORDS else {}
    return lists


def _document(job: Job) -> Any:
    if job.path.stat().st_size > MAX_DOCUMENT:
        fix = "Save it as JSON Lines, which has no limit."
        raise BadFile(job.name, f"is larger than the limit of {MAX_DOCUMENT >> 20} MB for one JSON document", fix)
    text = job.path.read_text("utf-8-sig")
    try:
        return DECODER.decode(text) if text.strip() else []
    except json.JSONDecodeError as error:
        raise BadFile(job.name, _fault(error), "Correct the file, or set `format`.", error.lineno) from None


def _has_a_record_on_each_line(job: Job) -> bool:
    """Tools give either layout either ending."""
    with job.path.open(encoding="utf-8-sig") as file:
        first = file.readline(MAX_ROW_SIZE).strip()
        if job.format.type == "jsonl":
            return not re.match(r"\[\s*(\{|$)", first) or (first.endswith("]") and bool(file.read(4096).strip()))
        return first.startswith("{") and first.endswith("}") and file.read(4096).lstrip().startswith("{")


def _lines(job: Job) -> Iterator[Record]:
    path = job.format.records
    with job.path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_ROW_SIZE), ""), 1):
            if len(line) == MAX_ROW_SIZE:
                raise BadFile(job.name, f"the line is longer than the limit of {MAX_ROW_SIZE >> 20} MB", line=number)
            try:
                value = DECODER.decode(line)
            except json.JSONDecodeError as error:
                if line.strip():
                    yield Record(number, {}, _fault(error), line)
            else:
                for each in records_in(value, path) if path else (value,):
                    yield Record(number, _fields(each))


def _fields(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"value": value}


def _fault(error: json.JSONDecodeError) -> str:
    return f"not valid JSON at character {error.colno} ({error.msg.removesuffix(' at').lower()})"
