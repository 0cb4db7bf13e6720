"""Records with named fields, from JSON or XML, as a table."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from planner.types import STRING
from workbench.connectors.files.limits import check_columns
from workbench.connectors.files.readers.header import column_names
from workbench.connectors.files.readers.sheet import Row, Sheet
from workbench.connectors.files.survey import BadFile, Field, Job, Survey
from workbench.connectors.files.values.nested import MAX_DEPTH, Number, Shape, TooDeep, as_text, dumps, inferable

_BATCH = 5_000


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]
    fault: str | None = None
    written: str | None = None


class Table:
    def __init__(self, job: Job, records: Callable[[], Iterator[Record]], *, typed: bool, unit: str = "line") -> None:
        """Goes through the records for their names and shapes."""
        shape, series, first_fault = Shape(typed), records(), None
        try:
            while batch := list(islice(series, _BATCH)):
                check_columns(len(set(shape.fields).union(*(record.fields for record in batch))))
                shape.absorb([record.fields for record in batch])
                first_fault = first_fault or next((record for record in batch if record.fault), None)
        except TooDeep:
            raise too_deep(job) from None
        if first_fault and not shape.fields:
            raise BadFile(job.name, str(first_fault.fault), "Correct the file, or set `format`.", first_fault.line)
        self._records, self._typed, self._nulls = records, typed, set(job.format.nulls)
        self.keys, self.shapes = list(shape.fields), list(shape.fields.values())
        self.sheet = Sheet(
            job,
            column_names(self.keys),
            kinds=[inferable(each.classes) if typed else None for each in self.shapes],
            numeric={at for at, each in enumerate(self.shapes) if Number in each.classes},
            nested={at: each.type for at, each in enumerate(self.shapes) if each.type.is_nested},
            unit=unit,
        )
        untextual = (at for at, each in enumerate(self.shapes) if each.classes & {bool, dict, list})
        self._untextual = [at for at in untextual if at not in self.sheet.nested]

    def survey(self) -> Survey:
        """Goes through them again, for their values."""
        if not self.keys:
            return Survey((), 0)
        self.sheet.add_all(map(self.row, self._records()))
        return self.sheet.survey(self.fields())

    def row(self, record: Record) -> Row:
        cells = list(map(record.fields.get, self.keys))
        for at in self._untextual:
            cells[at] = as_text(cells[at])
        if self._nulls:
            cells = [None if isinstance(cell, str) and cell in self._nulls else cell for cell in cells]
        return Row(record.line, cells, record.written or partial(dumps, record.fields), record.fault)

    def fields(self) -> list[Field]:
        """JSON's strings are left alone unless they plainly are dates, or stand among numbers."""
        fields = self.sheet.fields()
        for at, field in enumerate(fields if self._typed else ()):
            if self.shapes[at].classes == {str} and not self.sheet.declared[at] and field.spelling is None:
                fields[at] = Field(field.name, STRING)
        return fields


def too_deep(job: Job) -> BadFile:
    return BadFile(job.name, f"is nested deeper than the limit of {MAX_DEPTH} levels")
