"""Writes a stream of rows as one file on this machine."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from planner.columns.column import Column
from planner.formats import FileFormat

if TYPE_CHECKING:
    import pyarrow as pa

_WRITERS = {"parquet": "parquet", "excel": "excel", "xml": "xmltext"}


def write(path: Path, columns: Sequence[Column], batches: "Iterable[pa.RecordBatch]", format: FileFormat) -> None:
    """The batches have the Arrow schema of the columns."""
    import_module(f"{__name__}.{_WRITERS.get(format.type or '', 'plain')}").write(path, columns, batches, format)
