"""Records with named fields, from JSON or XML, as a table."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from planner.types import STRING
from workbench.connectors.files.readers.header import column_names
from workbench.connectors.files.readers.sheet import MAX_COLUMNS, Row, Sheet
from workbench.connectors.files.survey import BadFile, Field, Job, Survey
from workbench.connectors.files.values.nested import MAX_DEPTH, Shape, TooDeep, as_text, dumps, inferable

_BATCH = 5_000


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]
    fault: str | None = None
    written: str | None = None


def survey_records(job: Job, records: Callable[[], Iterator[Record]], *, typed: bool, unit: str = "line") -> Survey:
    """Goes through the records twice: for their names and shapes, and then for their values."""
    shape, series, first_fault = Shape(typed), records(), None
    try:
        while (batch := list(islice(series, _BATCH))) and len(shape.fields) <= MAX_COLUMNS:
            shape.absorb([record.fields for record in batch])
            first_fault = first_fault or next((record for record in batch if record.fault), None)
    except TooDeep:
        raise too_deep(job) from None
    if not shape.fields:
        if first_fault:
            raise BadFile(job.name, str(first_fault.fault), "Correct the file, or set `format`.", first_fault.line)
        return Survey((), 0)
    keys, shapes = list(shape.fields), list(shape.fields.values())
    sheet = Sheet(
        job,
        column_names(keys),
        kinds=[inferable(each.classes) if typed else None for each in shapes],
        nested={at: each.type for at, each in enumerate(shapes) if each.type.is_nested},
        unit=unit,
    )
    untextual = [at for at, each in enumerate(shapes) if each.classes & {bool, dict, list} and at not in sheet.nested]
    nulls = set(job.format.nulls)

    def row(record: Record) -> Row:
        cells = list(map(record.fields.get, keys))
        for at in untextual:
            cells[at] = as_text(cells[at])
        if nulls:
            cells = [None if isinstance(cell, str) and cell in nulls else cell for cell in cells]
        return Row(record.line, cells, record.written or partial(dumps, record.fields), record.fault)

    sheet.add_all(map(row, records()))
    fields = sheet.fields()
    for at, field in enumerate(fields if typed else ()):
        if str in shapes[at].classes and not sheet.declared[at] and _is_better_as_text(field, shapes[at]):
            fields[at] = Field(field.name, STRING)
    return sheet.survey(fields)


def too_deep(job: Job) -> BadFile:
    return BadFile(job.name, f"is nested deeper than the limit of {MAX_DEPTH} levels")


def _is_better_as_text(field: Field, shape: Shape) -> bool:
    """JSON's strings are left alone unless they plainly are dates, or stand among numbers."""
    return shape.classes == {str} and (field.doubt is not None or field.spelling is None)
