"""JSON, as one document or as a line for each record."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from workbench.formats.decoding import undecodable
from workbench.formats.inference.nested import AmbiguousJson, loads
from workbench.formats.json import large_lines as jsonskim
from workbench.formats.json import large_lists as jsonlist
from workbench.formats.json.records import records_in
from workbench.formats.limits import MAX_DOCUMENT, MAX_ROW_SIZE, oversized_document
from workbench.formats.schema import BadFile, FileSchema, ReadRequest
from workbench.formats.tables.records import FileRecord, RecordTable, too_deep


def survey(job: ReadRequest) -> FileSchema:
    try:
        if _has_a_record_on_each_line(job):
            return jsonskim.survey(job) or RecordTable(job, partial(_lines, job), typed=True).survey()
        if found := jsonlist.survey(job):
            return found
        document = _document(job)
        listed = records_in(document, job.format.records)
        records = [FileRecord(number, _fields(each)) for number, each in enumerate(listed, 1)]
        found = RecordTable(job, records.__iter__, typed=True, unit="record").survey()
        return replace(found, has_more=listed is not document)
    except RecursionError:
        raise too_deep(job) from None
    except UnicodeDecodeError:
        raise undecodable(job.name, job.path, "utf-8") from None


def _document(job: ReadRequest) -> Any:
    if job.path.stat().st_size > MAX_DOCUMENT:
        raise oversized_document()
    text = job.path.read_text("utf-8-sig")
    try:
        return loads(text) if text.strip() else []
    except json.JSONDecodeError as error:
        raise BadFile(job.name, _fault(error), "Correct the file, or set `format`.", error.lineno) from None
    except AmbiguousJson as error:
        raise BadFile(job.name, str(error), "Correct the file.") from None


def _has_a_record_on_each_line(job: ReadRequest) -> bool:
    """Tools give either layout either ending."""
    with job.path.open(encoding="utf-8-sig") as file:
        first = file.readline(MAX_ROW_SIZE).strip()
        if job.format.type == "jsonl":
            return not re.match(r"\[\s*(\{|$)", first) or (first.endswith("]") and bool(file.read(4096).strip()))
        return first.startswith("{") and first.endswith("}") and file.read(4096).lstrip().startswith("{")


def _lines(job: ReadRequest) -> Iterator[FileRecord]:
    path = job.format.records
    with job.path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_ROW_SIZE), ""), 1):
            if len(line) == MAX_ROW_SIZE:
                raise BadFile(job.name, f"the line is longer than the limit of {MAX_ROW_SIZE >> 20} MB", line=number)
            try:
                value = loads(line)
            except json.JSONDecodeError as error:
                if line.strip():
                    yield FileRecord(number, {}, _fault(error), line)
            except AmbiguousJson as error:
                yield FileRecord(number, {}, str(error), line)
            else:
                for each in records_in(value, path) if path else (value,):
                    yield FileRecord(number, _fields(each))


def _fields(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"value": value}


def _fault(error: json.JSONDecodeError) -> str:
    return f"not valid JSON at character {error.colno} ({error.msg.removesuffix(' at').lower()})"
