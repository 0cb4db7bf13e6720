"""Parquet, ORC and Avro, whose files say what their types are."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from planner.types import VOID
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.formats.inference.combining import widens
from workbench.formats.parquet.reader import ParquetFile
from workbench.formats.schema import LINE, REASON, RECORD, BadFile, FileColumn, FileSchema, ReadRequest, stored
from workbench.formats.tables import old_dates
from workbench.formats.tables.arrow_values import exactly, spark_type, stored_type
from workbench.formats.tables.header import column_names
from workbench.formats.tables.text_table import shown

if TYPE_CHECKING:
    from pyarrow.orc import ORCFile

_BATCH = 65_536


def survey(job: ReadRequest) -> FileSchema:
    with _naming_damage(job.name, job.format.type):
        return {"parquet": _parquet, "orc": _orc, "avro": _avro}[job.format.type or ""](job)


def check_pages(name: str, path: Path, cancellation: Cancellation) -> None:
    """Names a damaged Parquet file after DuckDB has failed, since a survey often reads only the footer."""
    with _naming_damage(name, "parquet"), pq.ParquetFile(path, page_checksum_verification=True) as file:
        for _ in file.iter_batches(_BATCH):
            cancellation.check()


@contextmanager
def _naming_damage(name: str, format: str | None) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, EOFError) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        cause = " ".join(str(error).split())
        raise BadFile(name, f"is not a whole {format} file ({cause})", "Copy it again, or set `format`.") from None


def _parquet(job: ReadRequest) -> FileSchema:
    with closing(ParquetFile(job.path)) as file:
        fields, wanted = _fields(job, file.schema)
        if job.format.old_dates == "checked":
            file.check_calendar(wanted)
        is_as_stored = all(widens(spark_type(file.schema[at].type), fields[at].type) for at in wanted)
        if is_as_stored and [field.name for field in fields] == file.schema.names and file.suits_duckdb(wanted):
            file.verify_checksums(wanted)
            return FileSchema(fields, file.rows)
        return _copy(job, fields, file.batches(wanted))


def _orc(job: ReadRequest) -> FileSchema:
    from pyarrow.orc import ORCFile

    file = ORCFile(str(job.path))
    if file.nstripes and not file.schema:
        raise BadFile(job.name, f"is in version {file.file_version} of ORC, which cannot be read")
    fields, wanted = _fields(job, file.schema)
    stripes = (_stripe(job, file, number, wanted) for number in range(file.nstripes))
    found = _copy(job, fields, stripes, is_julian=file.writer == "ORC_JAVA")
    if found.rows != file.nrows:
        raise ValueError(f"its footer counts {file.nrows:,} rows, but it holds {found.rows:,}")
    return found


def _stripe(job: ReadRequest, file: "ORCFile", number: int, wanted: Collection[int]) -> list[pa.Array]:
    """Reads only the wanted columns, so that one which Arrow refuses can be excluded."""
    try:
        batch = file.read_stripe(number, sorted(wanted) or None)
    except pa.ArrowInvalid as error:
        if "out of range" not in str(error):
            raise
        if len(wanted) > 1:
            for at in wanted:
                _stripe(job, file, number, [at])
        message = f"column '{file.schema[min(wanted)].name}' holds a timestamp outside the years 1677 to 2262"
        raise BadFile(job.name, f"{message}, which cannot be read from ORC", "Exclude it, or use Parquet.") from None
    columns = dict(zip(sorted(wanted), batch.columns, strict=False))
    return [columns.get(at, pa.nulls(len(batch))) for at in range(len(file.schema))]


def _avro(job: ReadRequest) -> FileSchema:
    from workbench.formats.avro.reader import read

    schema, batches, metadata = read(job)
    return _copy(job, _fields(job, schema)[0], (batch.columns for batch in batches), old_dates.is_julian(metadata))


def _fields(job: ReadRequest, schema: pa.Schema) -> tuple[tuple[FileColumn, ...], set[int]]:
    """Gives the fields, and the positions of those that are to be read."""
    names = column_names(schema.names)
    found = zip(names, job.types(names), schema.types, strict=True)
    fields = tuple(FileColumn(name, declared or spark_type(own)) for name, declared, own in found)
    return fields, {at for at, field in enumerate(fields) if field.type != VOID}


def _copy(
    job: ReadRequest, fields: tuple[FileColumn, ...], batches: Iterable[Sequence[pa.Array]], is_julian: bool = False
) -> FileSchema:
    if is_julian and job.format.old_dates == "checked":
        batches = old_dates.without_old_dates(fields, batches)
    notes = [(LINE, pa.int64()), (REASON, pa.string()), (RECORD, pa.string())]
    copied = pa.schema([*notes, *((stored(at), stored_type(field.type)) for at, field in enumerate(fields))])
    rows, misfit = 0, None
    with pq.ParquetWriter(job.copy(), copied) as writer:
        for batch in filter(None, batches):
            reasons: dict[int, str] = {}
            length = len(batch[0])
            columns = [_converted(job, values, field, reasons) for values, field in zip(batch, fields, strict=True)]
            if reasons and not misfit:
                fix = "Give the column a type in `schema` that holds it, such as string, or allow `max_rejects`."
                misfit = (f"{job.name}, row {rows + min(reasons) + 1}: {reasons[min(reasons)]}", fix)
            lines = pa.arange(rows + 1, rows + length + 1)
            records = {at: _record(fields, [values.slice(at, 1) for values in batch]) for at in reasons if job.numbered}
            writer.write_batch(
                pa.record_batch([lines, *(_sparse(each, length) for each in (reasons, records)), *columns], copied)
            )
            rows += length
    return FileSchema(fields, rows, copied=True, misfit=misfit)


def _converted(
    job: ReadRequest, values: pa.Array, field: FileColumn, reasons: dict[int, str], offset: int = 0
) -> pa.Array:
    """A value that would change becomes null, with a reason. Halving finds it without a loop over the rows."""
    type = stored_type(field.type)
    if field.type == VOID or (reasons and not job.numbered and offset > min(reasons)):  # the first misfit ends the run
        return pa.nulls(len(values), type)
    try:
        return exactly(values, field.type)
    except pa.ArrowNotImplementedError:
        message = f"column '{field.name}' is {values.type} and cannot be read as {field.type}"
        raise BadFile(job.name, message, "Correct its type in `schema`, or exclude it.") from None
    except (pa.ArrowInvalid, RunError):
        if len(values) == 1:
            value = shown(_printable(values))
            reasons.setdefault(
                offset, f"column '{field.name}' holds {value}, which does not fit its type, {field.type}"
            )
            return pa.nulls(1, type)
    half = len(values) // 2
    halves = (
        _converted(job, values[:half], field, reasons, offset),
        _converted(job, values[half:], field, reasons, offset + half),
    )
    return pa.concat_arrays(halves)


def _printable(value: pa.Array) -> Any:
    if pa.types.is_temporal(value.type):  # Python's own types hold no nanoseconds
        value = value.cast(pa.string())
    return value[0].as_py()


def _record(fields: Sequence[FileColumn], row: Sequence[pa.Array]) -> str:
    values = {field.name: _printable(value) for field, value in zip(fields, row, strict=True)}
    return json.dumps(values, default=str, ensure_ascii=False)


def _sparse(texts: dict[int, str], length: int) -> pa.Array:
    return pa.array(map(texts.get, range(length)), pa.string()) if texts else pa.nulls(length, pa.string())
