"""JSON, as one document or as a line for each record."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from planner.diagnostics import Problem, suggest
from workbench.connectors.files.readers.documents import Record, survey_records, too_deep
from workbench.connectors.files.survey import BadFile, Job, Survey
from workbench.connectors.files.text import undecodable
from workbench.connectors.files.values.nested import DECODER

MAX_DOCUMENT = 512 << 20
MAX_LINE = 64 << 20


def survey(job: Job) -> Survey:
    try:
        if job.format.type == "jsonl" or _has_a_record_on_each_line(job):
            return survey_records(job, partial(_lines, job), typed=True)
        records = [Record(number, _fields(each)) for number, each in enumerate(_document(job), 1)]
        return survey_records(job, records.__iter__, typed=True, unit="record")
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


def records_in(document: Any, path: str | None) -> list[Any]:
    """Without a path: a list itself; the one list of objects that an object wraps; or else the object."""
    found = document if path is None else at_path(document, path)
    if path is None and isinstance(found, dict):
        lists = _lists_of_objects(found)
        if len(lists) > 1:
            fix = "Name one as `format: {records: PATH}`, or use `records: $` for the whole as one row."
            raise Problem(f"has several lists of records: {', '.join(lists)}", fix)
        found = next(iter(lists.values()), found)
    return found if isinstance(found, list) else [] if found is None else [found]


def _lists_of_objects(wrapper: dict[str, Any], prefix: str = "") -> dict[str, list[Any]]:
    lists = {prefix + key: value for key, value in wrapper.items() if isinstance(value, list)}
    filled = {key: value for key, value in lists.items() if value and isinstance(value[0], dict)}
    if not filled and not prefix:
        for key, value in wrapper.items():
            filled |= _lists_of_objects(value, f"{key}.") if isinstance(value, dict) else {}
    return filled or dict(list({key: value for key, value in lists.items() if not value}.items())[:1])


def _document(job: Job) -> list[Any]:
    if job.path.stat().st_size > MAX_DOCUMENT:
        fix = "Save it as JSON Lines, which has no limit."
        raise BadFile(job.name, f"is larger than the limit of {MAX_DOCUMENT >> 20} MB for one JSON document", fix)
    text = job.path.read_text("utf-8-sig")
    try:
        return records_in(DECODER.decode(text), job.format.records) if text.strip() else []
    except json.JSONDecodeError as error:
        raise BadFile(job.name, _fault(error), "Correct the file, or set `format`.", error.lineno) from None


def _has_a_record_on_each_line(job: Job) -> bool:
    """Many tools give JSON Lines the ending .json."""
    with job.path.open(encoding="utf-8-sig") as file:
        first = file.readline(MAX_LINE).strip()
        if not (first.startswith("{") and first.endswith("}") and file.read(4096).lstrip().startswith("{")):
            return False
    return True


def _lines(job: Job) -> Iterator[Record]:
    path = job.format.records
    with job.path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE), ""), 1):
            if len(line) == MAX_LINE:
                raise BadFile(job.name, f"the line is longer than the limit of {MAX_LINE >> 20} MB", line=number)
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
