"""JSON, as one document or as a line for each record."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from workbench.connectors.files.limits import MAX_DOCUMENT, MAX_ROW_SIZE, oversized_document
from workbench.connectors.files.readers import jsonlist, jsonskim
from workbench.connectors.files.readers.documents import Record, Table, too_deep
from workbench.connectors.files.readers.jsonrecords import records_in
from workbench.connectors.files.survey import BadFile, Job, Survey
from workbench.connectors.files.text import undecodable
from workbench.connectors.files.values.nested import Unclear, loads


def survey(job: Job) -> Survey:
    try:
        if _has_a_record_on_each_line(job):
            return jsonskim.survey(job) or Table(job, partial(_lines, job), typed=True).survey()
        if found := jsonlist.survey(job):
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


def _document(job: Job) -> Any:
    if job.path.stat().st_size > MAX_DOCUMENT:
        raise oversized_document()
    text = job.path.read_text("utf-8-sig")
    try:
        return loads(text) if text.strip() else []
    except json.JSONDecodeError as error:
        raise BadFile(job.name, _fault(error), "Correct the file, or set `format`.", error.lineno) from None
    except Unclear as error:
        raise BadFile(job.name, str(error), "Correct the file.") from None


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
                value = loads(line)
            except json.JSONDecodeError as error:
                if line.strip():
                    yield Record(number, {}, _fault(error), line)
            except Unclear as error:
                yield Record(number, {}, str(error), line)
            else:
                for each in records_in(value, path) if path else (value,):
                    yield Record(number, _fields(each))


def _fields(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"value": value}


def _fault(error: json.JSONDecodeError) -> str:
    return f"not valid JSON at character {error.colno} ({error.msg.removesuffix(' at').lower()})"
