"""This module reads JSON, as one document or as a line for each record."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from planner.diagnostics import Problem
from workbench.formats import limits
from workbench.formats.decoding import undecodable
from workbench.formats.inference.nested import AmbiguousJson, loads
from workbench.formats.json import large_lines, large_lists
from workbench.formats.json.records import records_in
from workbench.formats.limits import MAX_ROW_SIZE
from workbench.formats.schema import BadFile, FileSchema, ReadRequest
from workbench.formats.tables.records import FileRecord, RecordTable, too_deep

_HEAD = 64 << 10
_JSON_RECORDS = re.compile(rb"\[\s*\{|\}\s*\n\s*\{|\]\s*\n\s*\[")


def infer_schema(request: ReadRequest) -> FileSchema:
    try:
        if _has_a_record_on_each_line(request):
            return (
                large_lines.infer_schema(request) or RecordTable(request, partial(_lines, request), typed=True).infer()
            )
        if found := large_lists.infer_schema(request):
            return found
        document = _document(request)
        listed = records_in(document, request.format.records)
        records = [FileRecord(number, _fields(each)) for number, each in enumerate(listed, 1)]
        found = RecordTable(request, records.__iter__, typed=True, unit="record").infer()
        return replace(found, has_more=listed is not document)
    except RecursionError:
        raise too_deep(request) from None
    except UnicodeDecodeError:
        raise undecodable(request.name, request.path, "utf-8") from None


def _document(request: ReadRequest) -> Any:
    if request.path.stat().st_size > limits.MAX_DOCUMENT:
        raise _oversized_document()
    text = request.path.read_text("utf-8-sig")
    try:
        return loads(text) if text.strip() else []
    except json.JSONDecodeError as error:
        raise BadFile(request.name, _fault(error), "Correct the file, or set `format`.", error.lineno) from None
    except AmbiguousJson as error:
        raise BadFile(request.name, str(error), "Correct the file.") from None


def _has_a_record_on_each_line(request: ReadRequest) -> bool:
    """Looks at the content, since tools give either layout either file ending."""
    with request.path.open(encoding="utf-8-sig") as file:
        first = file.readline(MAX_ROW_SIZE).strip()
        if request.format.type == "jsonl":
            return not re.match(r"\[\s*(\{|$)", first) or (first.endswith("]") and bool(file.read(4096).strip()))
        return first.startswith("{") and first.endswith("}") and file.read(4096).lstrip().startswith("{")


def _lines(request: ReadRequest) -> Iterator[FileRecord]:
    path = request.format.records
    with request.path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_ROW_SIZE), ""), 1):
            if len(line) == MAX_ROW_SIZE:
                raise BadFile(
                    request.name, f"the line is longer than the limit of {MAX_ROW_SIZE >> 20} MB", line=number
                )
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


def within_document_limit(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Lets a file unpack past the limit for one document only if it is a series of records."""
    head, size = b"", 0
    for block, has_long_record in limits.with_long_rows(blocks, b"}]"):
        head, size = head + block[: _HEAD - len(head)], size + len(block)
        if size > limits.MAX_DOCUMENT and (has_long_record or not _begins_with_records(head)):
            raise _oversized_document()
        yield block


def _oversized_document() -> Problem:
    fix = "Save it as JSON Lines, which has no limit."
    return Problem(f"is larger than the limit of {limits.MAX_DOCUMENT >> 20} MB for one JSON document", fix)


def _begins_with_records(head: bytes) -> bool:
    """A first record that fills the whole head may be a long line of JSON Lines."""
    head = head.replace(b"\0", b"")  # UTF-16 has null bytes between its letters.
    return bool(_JSON_RECORDS.search(head)) or (b"\n" not in head and b"{" in head[:4])
