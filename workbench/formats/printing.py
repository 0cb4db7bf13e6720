"""This module has a DuckDB of its own print a stream of rows as text, for the writers of text formats."""

import codecs
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from io import TextIOWrapper
from pathlib import Path

import duckdb
import pyarrow as pa
from sqlglot import exp

from planner.columns.column import Column
from planner.formats import Compression, FileFormat
from workbench.base.errors import RunError
from workbench.formats import sql
from workbench.formats.decoding import open_packed
from workbench.plugin.arrow import arrow_schema
from workbench.plugin.embedded import connect_embedded


def print_rows(
    beside: Path,
    columns: Sequence[Column],
    batches: Iterable[pa.RecordBatch],
    format: FileFormat,
    values: Sequence[sql.Node],
    options: Mapping[str, sql.Value],
) -> Path:
    """Prints the values with these options of COPY into a new file, which `encode` then finishes."""
    printed, failures = beside.with_name(beside.name + ".printed"), list[Exception]()
    aliased = (exp.alias_(value, each.name, quoted=True) for value, each in zip(values, columns, strict=False))
    query = sql.text(exp.select(*aliased).from_(exp.table_("rows", quoted=True)))
    options = {"compression": _printed_compression(format), **options}
    settings = ", ".join(f"{name} {sql.text(sql.node(value))}" for name, value in options.items())

    def watched() -> Iterator[pa.RecordBatch]:
        try:
            yield from batches
        except Exception as error:  # It is raised again as it was, and not in DuckDB's words.
            failures.append(error)
            raise

    with connect_embedded() as duck:
        try:
            duck.execute("SET threads = 1")  # More threads would gather the rows in memory, to keep their order.
            stream = pa.RecordBatchReader.from_batches(arrow_schema(columns), watched())
            duck.register("rows", stream.__arrow_c_stream__())
            duck.execute(f"COPY ({query}) TO {sql.text(sql.node(str(printed)))} ({settings})")
        except duckdb.Error as error:
            if not failures:
                raise RunError(f"cannot write the file: {str(error).splitlines()[0]}") from error
    if failures:
        raise failures[0]
    return printed


def encode(printed: Path, path: Path, format: FileFormat, edit_header: Callable[[str], str] | None = None) -> None:
    """Moves a printed file to its path, in the format's encoding and compression. DuckDB prints only UTF-8."""
    if not edit_header and format.encoding in (None, "utf-8") and format.compression != "gzip":
        printed.replace(path)
        return
    try:
        with (
            TextIOWrapper(open_packed(printed, _printed_compression(format)), "utf-8", newline="") as text,
            open_packed(path, format.compression, "wb") as packed,
        ):
            out = codecs.getwriter(format.encoding or "utf-8")(packed)
            out.write((edit_header or str)(text.readline()))
            shutil.copyfileobj(text, out)
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise RunError(f"{format.encoding} has no character {character!r}", "Write the file in utf-8.") from None
    printed.unlink()


def _printed_compression(format: FileFormat) -> Compression:
    return "zstd" if format.compression == "zstd" else "none"  # DuckDB's gzip is three times slower than Python's.
