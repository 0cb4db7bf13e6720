"""This module writes a stream of rows as one file on this machine."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from planner.columns.column import Column
from planner.formats import FileFormat
from workbench.base.errors import RunError
from workbench.formats.inference.combining import holds_binary

if TYPE_CHECKING:
    import pyarrow as pa


def write(path: Path, columns: Sequence[Column], batches: "Iterable[pa.RecordBatch]", format: FileFormat) -> None:
    """The batches have the Arrow schema of the columns."""
    for column in () if format.plugin.holds_nested_binary else columns:
        if column.type.is_nested and holds_binary(column.type):
            message = f"column '{column.name}' has binary values inside {column.type}, which {format.type} cannot hold"
            raise RunError(message, "Write Parquet, or turn them into text with base64().")
    resolve_name(format.plugin.writer or "")(path, columns, batches, format)
