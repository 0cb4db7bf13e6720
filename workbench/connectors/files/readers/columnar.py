"""Parquet, ORC and Avro, whose files say what their types are."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from planner import types
from planner.columns.column import Column
from planner.types import BIGINT, MAX_PRECISION, STRING, VOID, DataType, Kind
from workbench.arrow import arrow_type
from workbench.cancellation import Cancellation
from workbench.connectors.files.combining import widens
from workbench.connectors.files.readers.header import column_names
from workbench.connectors.files.readers.sheet import shown
from workbench.connectors.files.survey import LINE, REASON, RECORD, BadFile, Field, Job, Survey, stored
from workbench.connectors.sql.text import parse
from workbench.errors import RunError

_BATCH = 65_536
_SAME = {
    arrow_type(DataType(kind)): DataType(kind)
    for kind in Kind
    if kind not in (Kind.DECIMAL, Kind.ARRAY, Kind.MAP, Kind.STRUCT, Kind.MONTH_INTERVAL)
}
_WIDER = {
    pa.uint8(): types.SMALLINT,
    pa.uint16(): types.INT,
    pa.uint32(): BIGINT,
    pa.uint64(): types.decimal(20),
    pa.float16(): types.FLOAT,
}


def survey(job: Job) -> Survey:
    with _naming_damage(job.name, job.format.type):
        if job.format.type == "parquet":
            return _parquet(job)
        schema, batches = _orc(job) if job.format.type == "orc" else _avro(job)
        return _copy(job, schema, batches)


def check_pages(name: str, path: Path, cancellation: Cancellation) -> None:
    """A survey reads only a Parquet file's footer."""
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


def spark_type(type: pa.DataType) -> DataType:
    """What Spark has no type for, such as a uuid, a time of day or fifty digits, is read as its text."""
    if known := _SAME.get(type) or _WIDER.get(type):
        return known
    if pa.types.is_dictionary(type):
        return spark_type(type.value_type)
    if pa.types.is_decimal(type) and type.precision <= MAX_PRECISION and 0 <= type.scale <= type.precision:
        return types.decimal(type.precision, type.scale)
    if pa.types.is_timestamp(type):
        return types.TIMESTAMP if type.tz else types.TIMESTAMP_NTZ
    if pa.types.is_date(type):
        return types.DATE
    if pa.types.is_duration(type):
        return types.DAY_INTERVAL
    if pa.types.is_map(type):
        return types.map_of(spark_type(type.key_type), spark_type(type.item_type))
    if pa.types.is_struct(type):
        return types.struct({field.name: spark_type(field.type) for field in type})
    if pa.types.is_nested(type):
        return types.array(spark_type(type.value_type))
    if pa.types.is_large_binary(type) or pa.types.is_fixed_size_binary(type) or pa.types.is_binary_view(type):
        return types.BINARY
    return STRING


def _parquet(job: Job) -> Survey:
    with pq.ParquetFile(job.path, coerce_int96_timestamp_unit="us", arrow_extensions_enabled=True) as file:
        schema = file.schema_arrow
        fields = _fields(job, schema)
        wanted = [(own.type, field.type) for own, field in zip(schema, fields, strict=True) if field.type != VOID]
        direct = all(_duckdb_reads(own) and widens(spark_type(own), type) for own, type in wanted)
        if direct and [field.name for field in fields] == schema.names and _whole_microseconds(file, fields):
            return Survey(fields, file.metadata.num_rows)
        return _copy(job, schema, file.iter_batches(_BATCH))


def _fields(job: Job, schema: pa.Schema) -> tuple[Field, ...]:
    names = column_names(schema.names)
    found = zip(names, job.types(names), schema.types, strict=True)
    return tuple(Field(name, declared or spark_type(own)) for name, declared, own in found)


def _duckdb_reads(type: pa.DataType, nested: bool = False) -> bool:
    if pa.types.is_decimal(type):
        return spark_type(type) != STRING
    if pa.types.is_timestamp(type):
        return not nested or type.unit != "ns"
    if pa.types.is_time(type) or pa.types.is_duration(type):
        return False
    return all(_duckdb_reads(type.field(at).type, nested=True) for at in range(type.num_fields))


def _whole_microseconds(file: pq.ParquetFile, fields: Sequence[Field]) -> bool:
    """pandas stores nanoseconds, though its values seldom have any."""
    pairs = zip(file.schema_arrow, fields, strict=True)
    fine = [own.name for own, field in pairs if getattr(own.type, "unit", "") == "ns" and field.type != VOID]
    try:
        for batch in file.iter_batches(columns=fine) if fine else ():
            for values in batch.columns:
                values.cast(pa.timestamp("us", values.type.tz))
    except pa.ArrowInvalid:
        return False
    return True


def _orc(job: Job) -> tuple[pa.Schema, Iterable[pa.RecordBatch]]:
    from pyarrow import orc

    file = orc.ORCFile(str(job.path))
    return file.schema, map(file.read_stripe, range(file.nstripes))


def _avro(job: Job) -> tuple[pa.Schema, Iterable[pa.RecordBatch]]:
    from workbench.connectors.files.readers.avro import read

    return read(job)


def _copy(job: Job, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> Survey:
    fields = _fields(job, schema)
    notes = [(LINE, pa.int64()), (REASON, pa.string()), (RECORD, pa.string())]
    copied = pa.schema([*notes, *((stored(at), arrow_type(field.type)) for at, field in enumerate(fields))])
    rows, misfit = 0, None
    with pq.ParquetWriter(job.copy(), copied) as writer:
        for batch in batches:
            reasons: dict[int, str] = {}
            columns = [
                _converted(job, values, field, reasons) for values, field in zip(batch.columns, fields, strict=True)
            ]
            if reasons and not misfit:
                fix = "Give the column a type in `schema` that holds it, such as string, or allow `max_rejects`."
                misfit = (f"{job.name}, row {rows + min(reasons) + 1}: {reasons[min(reasons)]}", fix)
            lines = pa.arange(rows + 1, rows + len(batch) + 1)
            records = {at: _record(batch.slice(at, 1)) for at in reasons}
            writer.write_batch(
                pa.record_batch([lines, *(_sparse(each, len(batch)) for each in (reasons, records)), *columns], copied)
            )
            rows += len(batch)
    return Survey(fields, rows, copied=True, misfit=misfit)


def _converted(job: Job, values: pa.Array, field: Field, reasons: dict[int, str], offset: int = 0) -> pa.Array:
    """A value that would change becomes null, with a reason. Halving finds it without a loop over the rows."""
    type = arrow_type(field.type)
    if field.type == VOID or values.null_count == len(values):
        return pa.nulls(len(values), type)
    try:
        return _exactly(values, field.type)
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


def _exactly(values: pa.Array, type: DataType) -> pa.Array:
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if values.type == pa.uuid():
        return pa.array([value and str(value) for value in values.to_pylist()], pa.string()).cast(arrow_type(type))
    own = spark_type(values.type)
    if pa.types.is_timestamp(values.type) and type == STRING:
        return values.cast(pa.string())
    if own.is_integral and type.kind is Kind.DECIMAL:
        values = values.cast(pa.decimal128(MAX_PRECISION))  # Arrow judges an integer by its type, a decimal by value
    if (own.is_floating or own == STRING) and type.kind is Kind.DECIMAL:
        return parse(values.cast(pa.string()), Column("", type))  # so that 0.1 means 0.1
    if own == STRING and type == types.TIMESTAMP and not _all_zoned(values):
        values = values.cast(pa.timestamp("us"))
    result = values.cast(arrow_type(type))
    cut = (own.is_temporal and type.kind is Kind.DATE) or (own.is_numeric and type.kind is Kind.BOOLEAN)
    if cut and not result.cast(values.type).equals(values):
        raise pa.ArrowInvalid("the value would be cut")
    return result


def _all_zoned(texts: pa.Array) -> bool:
    import pyarrow.compute as pc

    return bool(pc.all(pc.match_substring_regex(texts.cast(pa.string()), r":\d\d(\.\d+)?(Z|[-+][\d:]+)$")).as_py())


def _printable(value: pa.Array) -> Any:
    if pa.types.is_temporal(value.type):  # Python's own types hold no nanoseconds
        value = value.cast(pa.string())
    return value[0].as_py()


def _record(row: pa.RecordBatch) -> str:
    return json.dumps(
        dict(zip(row.schema.names, map(_printable, row.columns), strict=True)), default=str, ensure_ascii=False
    )


def _sparse(texts: dict[int, str], length: int) -> pa.Array:
    return pa.array(map(texts.get, range(length)), pa.string()) if texts else pa.nulls(length, pa.string())
