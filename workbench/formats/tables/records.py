"""This module makes a table of records with named fields, as JSON and XML have them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from planner.types import STRING
from workbench.formats.inference.nested import MAX_DEPTH, JsonNumber, NestedProfile, TooDeep, as_text, dumps, inferable
from workbench.formats.limits import check_columns
from workbench.formats.schema import BadFile, FileColumn, FileSchema, ReadRequest
from workbench.formats.tables.header import column_names
from workbench.formats.tables.text_table import TextRow, TextTable

_BATCH = 5_000
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ABOUT_EXPORT = re.compile(
    r"meta(data)?|head(er)?|footer|trailer|info|schema|v(ersion)?|format|encoding|lang|type|kind|object|etag|odata|api"
    r"|(generat|creat|export|extract|updat|modifi|retriev|fetch)(e|ed|or|ion)?|made|timestamp|took|source|title"
    r"|description|comment|note|copyright|licen[cs]e|status|success|ok|message|errors?|warnings?|request|trace|batch"
    r"|count|total|size|length|limit|offset|start|skip|pages?|paging|pagination|cursor|next|prev(ious)?|more|links?"
    r"|self|href|url|msg|done|first|last|empty|elapsed|shards|hits|incomplete|timed|expand|query|sort"
    r"|pageable|execution|jsonrpc|scroll|context|ns|xmlns|truncated|succeeded|attribution|disclaimer|terms|documentation|help"
)
# These may complete such a name, as in `generated_at` and `total_results`. No other word may: `order_total` is data.
_COMPLETING = re.compile(
    r"at|on|by|of|per|is|has|in|out|id|no|num(ber)?|code|date(time)?|time|zone|utc|ms|seconds|token|uri|index|max"
    r"|current|results?|rows?|records?|items?|elements?|entries|data|file|document|report|response|returned|scanned"
    r"|found|available|system|text"
)
_WHOLE_NAME = re.compile(
    r"code|number|as_?of|results?|max_score|(?:file|report|export)_?name|(?:max|num(?:ber)?)_?(?:of)?_?(?:results|rows|records|elements|found)",
    re.I,
)


class FileRecord(NamedTuple):
    line: int
    fields: dict[str, Any]
    fault: str | None = None
    written: str | None = None


class RecordTable:
    def __init__(
        self, request: ReadRequest, records: Callable[[], Iterator[FileRecord]], *, typed: bool, unit: str = "line"
    ) -> None:
        """Goes through the records for their names and shapes."""
        shape, series, first_fault = NestedProfile(typed), records(), None
        try:
            while batch := list(islice(series, _BATCH)):
                objects = [record.fields for record in batch]
                check_columns(len(set(shape.fields).union(*objects)))
                shape.observe(objects)
                first_fault = first_fault or next((record for record in batch if record.fault), None)
        except TooDeep:
            raise too_deep(request) from None
        if first_fault and not shape.fields:
            raise BadFile(request.name, str(first_fault.fault), "Correct the file, or set `format`.", first_fault.line)
        self._records, self._typed, self._nulls = records, typed, set(request.format.nulls)
        self.keys, self.shapes = list(shape.fields), list(shape.fields.values())
        names = column_names(self.keys)
        declared = request.types(names)
        self._as_json = [at for at, each in enumerate(self.shapes) if declared[at] is None and each.outgrows_type]
        unnamed = len(self._as_json)
        self.text = TextTable(
            request,
            [*names, *[""] * unnamed],
            kinds=[*(inferable(each.classes) if typed else None for each in self.shapes), *[None] * unnamed],
            numeric={at for at, each in enumerate(self.shapes) if JsonNumber in each.classes},
            nested={at: each.type for at, each in enumerate(self.shapes) if each.type.is_nested},
            unit=unit,
            has_header=False,
        )
        untextual = (at for at, each in enumerate(self.shapes) if each.classes & {bool, dict, list})
        self._untextual = [at for at in untextual if at not in self.text.nested]

    def infer(self) -> FileSchema:
        """Goes through the records again, for their values."""
        if not self.keys:
            return FileSchema((), 0)
        self.text.add_all(map(self.row, self._records()))
        return self.text.schema(self.fields())

    def row(self, record: FileRecord) -> TextRow:
        cells = list(map(record.fields.get, self.keys))
        if self._nulls:
            cells = [None if isinstance(cell, str) and cell in self._nulls else cell for cell in cells]
        for at in self._as_json:
            cells.append(None if cells[at] is None else dumps(cells[at]))
        for at in self._untextual:
            cells[at] = as_text(cells[at])
        return TextRow(record.line, cells, record.written or partial(dumps, record.fields), record.fault)

    def fields(self) -> list[FileColumn]:
        """JSON's strings are left alone unless they plainly are dates, or stand among numbers."""
        fields = self.text.fields()
        for at, field in enumerate(fields[: len(self.keys)] if self._typed else ()):
            if self.shapes[at].classes == {str} and not self.text.declared[at] and field.value_format is None:
                fields[at] = FileColumn(field.name, STRING)
        for position, at in enumerate(self._as_json, len(self.keys)):
            fields[at] = replace(fields[at], json_at=position)
        return fields


def describes_export(name: str) -> bool:
    """Returns whether a value outside the records is named as being about the file, as `generated_at` is."""
    words = [word.lower() for word in _WORD.findall(name) if not _COMPLETING.fullmatch(word.lower())]
    return bool(_WHOLE_NAME.fullmatch(name) or (words and all(map(_ABOUT_EXPORT.fullmatch, words))))


def listing(names: Sequence[str]) -> str:
    return ", ".join(names[:8]) + (", ..." if len(names) > 8 else "")


def too_deep(request: ReadRequest) -> BadFile:
    return BadFile(request.name, f"is nested deeper than the limit of {MAX_DEPTH} levels")
