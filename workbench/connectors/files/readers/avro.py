"""Avro's records as Arrow batches."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import fastavro
import pyarrow as pa

from workbench.connectors.files.survey import BadFile, Job

_BATCH = 20_000
_PRIMITIVES = {
    "null": pa.null(),
    "boolean": pa.bool_(),
    "int": pa.int32(),
    "long": pa.int64(),
    "float": pa.float32(),
    "double": pa.float64(),
    "bytes": pa.binary(),
    "fixed": pa.binary(),
    "string": pa.string(),
    "enum": pa.string(),
}
_LOGICAL = {
    "date": pa.date32(),
    "uuid": pa.uuid(),
    "time-millis": pa.time32("ms"),
    "time-micros": pa.time64("us"),
    "timestamp-millis": pa.timestamp("us", "UTC"),
    "timestamp-micros": pa.timestamp("us", "UTC"),
    "timestamp-nanos": pa.timestamp("ns", "UTC"),
    "local-timestamp-millis": pa.timestamp("us"),
    "local-timestamp-micros": pa.timestamp("us"),
    "local-timestamp-nanos": pa.timestamp("ns"),
}


def read(job: Job) -> tuple[pa.Schema, Iterator[pa.RecordBatch]]:
    with job.path.open("rb") as file:
        record = _arrow_type(job, fastavro.reader(file).writer_schema, {}, "")
    if not pa.types.is_struct(record):
        raise BadFile(job.name, "holds single values, not records")
    schema = pa.schema(record)

    def batches() -> Iterator[pa.RecordBatch]:
        with job.path.open("rb") as file:
            records = fastavro.reader(file)
            while batch := list(islice(records, _BATCH)):
                yield pa.RecordBatch.from_pylist(batch, schema)

    return schema, batches()


def _arrow_type(job: Job, schema: Any, named: dict[str, pa.DataType], column: str) -> pa.DataType:
    if isinstance(schema, list):
        options = {_arrow_type(job, option, named, column) for option in schema} - {pa.null()}
        if options == {pa.int32(), pa.int64()}:
            return pa.int64()
        if len(options) > 1:
            raise BadFile(job.name, f"column '{column}' is a union of several types, which no column can hold")
        return next(iter(options), pa.null())
    if isinstance(schema, str):
        if schema not in _PRIMITIVES and schema not in named:
            raise BadFile(job.name, f"column '{column}' has the recursive type {schema}, which no column can hold")
        return named[schema] if schema in named else _PRIMITIVES[schema]
    match schema.get("logicalType"), schema["type"]:
        case "decimal", _:
            type = (pa.decimal128 if schema["precision"] <= 38 else pa.decimal256)(
                schema["precision"], schema.get("scale", 0)
            )
        case logical, _ if logical in _LOGICAL:
            type = _LOGICAL[logical]
        case _, "record":
            fields = schema["fields"]
            type = pa.struct(
                [(each["name"], _arrow_type(job, each["type"], named, column or each["name"])) for each in fields]
            )
        case _, "array":
            type = pa.list_(_arrow_type(job, schema["items"], named, column))
        case _, "map":
            type = pa.map_(pa.string(), _arrow_type(job, schema["values"], named, column))
        case _, other:
            type = _arrow_type(job, other, named, column)
    if "name" in schema:
        named[schema["name"]] = type
    return type
