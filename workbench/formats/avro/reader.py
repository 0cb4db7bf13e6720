"""This module reads Avro's records as Arrow batches."""

import bz2
import json
import lzma
import zlib
from collections.abc import Iterator
from io import BytesIO
from itertools import count, islice
from typing import Any, BinaryIO
from uuid import UUID

import fastavro
import pyarrow as pa

from planner.diagnostics import Problem
from workbench.formats.limits import MAX_BLOCK, check_expansion
from workbench.formats.schema import FileSchema, ReadRequest
from workbench.formats.tables.arrow_table import from_batches, naming_damage
from workbench.formats.tables.arrow_values import BRANCH, duration_text
from workbench.formats.tables.header import column_names
from workbench.formats.tables.old_dates import is_julian

_BATCH = 20_000
_MARKER = 16  # A marker of this many bytes follows the header and each block.
_PRIMITIVES = {
    "null": pa.null(),
    "boolean": pa.bool_(),
    "int": pa.int32(),
    "long": pa.int64(),
    "float": pa.float32(),
    "double": pa.float64(),
    "bytes": pa.binary(),
    "string": pa.string(),
}
# Arrow takes these as the numbers that they are stored as, which is quicker than Python's dates and has no year 9999.
_COUNTED = {
    ("int", "date"): pa.date32(),
    ("int", "time-millis"): pa.time32("ms"),
    ("long", "time-micros"): pa.time64("us"),
    ("long", "timestamp-millis"): pa.timestamp("ms", "UTC"),
    ("long", "timestamp-micros"): pa.timestamp("us", "UTC"),
    ("long", "timestamp-nanos"): pa.timestamp("ns", "UTC"),
    ("long", "local-timestamp-millis"): pa.timestamp("ms"),
    ("long", "local-timestamp-micros"): pa.timestamp("us"),
    ("long", "local-timestamp-nanos"): pa.timestamp("ns"),
}
_WIDEST = {frozenset((pa.int32(), pa.int64())): pa.int64(), frozenset((pa.float32(), pa.float64())): pa.float64()}
_BLOCK = fastavro.parse_schema(
    {"type": "record", "name": "Block", "fields": [{"name": name, "type": "long"} for name in ("records", "size")]}
)

fastavro.read.LOGICAL_READERS.update(
    {
        "fixed-uuid as text": lambda packed, *_: str(UUID(bytes=packed)),
        "fixed-duration as text": lambda packed, *_: duration_text(packed),
        "record-empty as text": lambda *_: "{}",
    }
)

# A layout is a schema that reads the same bytes as the file's own, with the Arrow type of its values.
Layout = tuple[Any, pa.DataType]


def infer_schema(request: ReadRequest) -> FileSchema:
    with naming_damage(request.name, "avro"):
        return _read(request)


def _read(request: ReadRequest) -> FileSchema:
    with request.path.open("rb") as file:
        try:
            header = fastavro.reader(file)
        except (fastavro.schema.SchemaParseException, fastavro.schema.UnknownType, KeyError, TypeError) as error:
            raise ValueError(f"its schema is not valid: {error}") from None
        start = file.tell()
    layouts = _Layouts()
    row, type = layouts.of(header.writer_schema, "value")
    if not pa.types.is_struct(type) or isinstance(row, list):
        row, type = layouts.record({"value": row}), pa.struct([("value", type)])
    row, schema = fastavro.parse_schema(row), pa.schema(type)

    def records() -> Iterator[Any]:
        with request.path.open("rb") as file:
            file.seek(start - _MARKER)
            for number, data in _blocks(file, header.codec, request.path.stat().st_size):
                stream = BytesIO(data)
                for _ in range(number):
                    yield fastavro.schemaless_reader(stream, row)
                if stream.tell() < len(data):
                    raise ValueError(f"a block holds more than the {number:,} records that it counts")

    def batches() -> Iterator[pa.RecordBatch]:
        series = records()
        try:
            while batch := list(islice(series, _BATCH)):
                yield pa.RecordBatch.from_struct_array(pa.array(batch, type))
        except (IndexError, OverflowError, zlib.error, lzma.LZMAError) as error:
            raise ValueError(error) from None

    return from_batches(request, schema, batches(), is_julian(header.metadata))


def _blocks(file: BinaryIO, codec: str, size: int) -> Iterator[tuple[int, bytes]]:
    """Yields each block with its number of records. fastavro would unpack one of any size, and check no checksum."""
    marker, unpacked = file.read(_MARKER), 0
    while file.tell() < size:
        block: Any = fastavro.schemaless_reader(file, _BLOCK)
        packed = file.read(min(max(block["size"], 0), size))
        if file.read(_MARKER) != marker:
            raise ValueError("a block is cut short")
        data = _unpacked(packed, codec)
        check_expansion(unpacked := unpacked + max(len(data), block["records"]), size)
        yield block["records"], data


def _unpacked(packed: bytes, codec: str) -> bytes:
    data: bytes
    match codec:
        case "null":
            return packed
        case "deflate":
            data = zlib.decompressobj(-15).decompress(packed, MAX_BLOCK + 1)
        case "bzip2":
            data = bz2.BZ2Decompressor().decompress(packed, MAX_BLOCK + 1)
        case "xz":
            data = lzma.LZMADecompressor().decompress(packed, MAX_BLOCK + 1)
        case "zstandard":
            stream = pa.input_stream(pa.py_buffer(packed), compression="zstd")
            data = b"".join(islice(iter(lambda: stream.read(1 << 17), b""), (MAX_BLOCK >> 17) + 1))
        case "lz4":
            data = pa.decompress(packed[4:], _allowed(int.from_bytes(packed[:4], "little")), "lz4_raw", asbytes=True)
        case "snappy":
            length = next((at for at, byte in enumerate(packed[:5], 1) if byte < 0x80), 0)
            size = sum((byte & 0x7F) << 7 * at for at, byte in enumerate(packed[:length]))
            data = pa.decompress(packed[:-4], _allowed(size), "snappy", asbytes=True)
            if zlib.crc32(data) != int.from_bytes(packed[-4:]):
                raise ValueError("a block does not match its checksum")
        case _:
            fix = "Write it with deflate, snappy, zstandard, bzip2 or xz."
            raise Problem(f"has the unknown codec {json.dumps(codec[:40])}", fix)
    _allowed(len(data))
    return data


def _allowed(size: int) -> int:
    if size > MAX_BLOCK:
        raise Problem(f"has a block that unpacks to more than the limit of {MAX_BLOCK >> 20} MB")
    return size


class _Layouts:
    """A record of one field is stored as that field is. So a union's branches can be read as records that name them."""

    def __init__(self) -> None:
        self._named: dict[str, Layout] = {}
        self._numbers = count()

    def of(self, schema: Any, column: str, is_row: bool = True) -> Layout:
        if isinstance(schema, list):
            return self._union(schema, column)
        if isinstance(schema, dict):
            read, type = self._complex(schema, column, is_row)
            if schema["type"] in ("record", "error", "enum", "fixed"):
                self._named[schema["name"]] = (read["name"], type)
            return read, type
        if schema in _PRIMITIVES:
            return schema, _PRIMITIVES[schema]
        if schema not in self._named:
            raise Problem(f"column '{column}' has the recursive type {schema}, which no column can hold")
        return self._named[schema]

    def record(self, fields: dict[str, Any]) -> dict[str, Any]:
        listed = [{"name": name, "type": type} for name, type in fields.items()]
        return {"type": "record", "name": self._new_name(), "fields": listed}

    def _complex(self, schema: dict[str, Any], column: str, is_row: bool) -> Layout:
        kind, logical = schema["type"], schema.get("logicalType", "")
        own = {"type": kind, "name": self._new_name()} | {
            key: schema[key] for key in ("size", "symbols") if key in schema
        }
        match kind:
            case "record" | "error":
                names = [field["name"] for field in schema["fields"]]
                if len(set(names)) < len(names):
                    raise ValueError(f"the record {schema['name']} has two fields of one name")
                found = [self.of(each["type"], each["name"] if is_row else column, False) for each in schema["fields"]]
                if not found:  # No engine has a struct without fields.
                    return self.record({}) | {"logicalType": "empty as text"}, pa.string()
                reads, types = zip(*found, strict=True)
                return self.record(dict(zip(names, reads, strict=True))), pa.struct(zip(names, types, strict=True))
            case "array":
                read, type = self.of(schema["items"], column, False)
                return {"type": kind, "items": read}, pa.list_(type)
            case "map":
                read, type = self.of(schema["values"], column, False)
                return {"type": kind, "values": read}, pa.map_(pa.string(), type)
            case "bytes" | "fixed" if logical == "decimal" and "precision" in schema:
                digits = {"precision": schema["precision"], "scale": schema.get("scale", 0)}
                return own | digits | {"logicalType": logical}, _decimal(**digits)
            case "fixed" if (logical, schema["size"]) in (("uuid", 16), ("duration", 12)):
                return own | {"logicalType": f"{logical} as text"}, pa.string()
            case "fixed" | "enum":
                return own, pa.binary() if kind == "fixed" else pa.string()
            case str() if (kind, logical) in _COUNTED:
                return kind, _COUNTED[kind, logical]
        return self.of(kind, column, is_row)

    def _union(self, branches: list[Any], column: str) -> Layout:
        """One column holds the branches if they are alike and at most one has a name. Otherwise each gets a field."""
        layouts = [self.of(branch, column, False) for branch in branches]
        names = list(map(_name_of, branches))
        types = frozenset(type for _, type in layouts) - {pa.null()}
        if sum(name in self._named for name in names) < 2 and (len(types) < 2 or types in _WIDEST):
            return [read for read, _ in layouts], _WIDEST.get(types) or next(iter(types), pa.null())
        short = [name.rpartition(".")[2] for name in names]
        names = column_names(short if len(set(short)) == len(short) else [name.replace(".", "_") for name in names])
        pairs = list(zip(names, layouts, strict=True))
        reads = [read if type == pa.null() else self.record({name: read}) for name, (read, type) in pairs]
        return reads, pa.struct(
            [pa.field(name, type, metadata=BRANCH) for name, (_, type) in pairs if type != pa.null()]
        )

    def _new_name(self) -> str:
        return f"T{next(self._numbers)}"


def _name_of(schema: Any) -> str:
    if not isinstance(schema, dict):
        return str(schema)
    return str(schema.get("name") or schema.get("logicalType") or schema["type"]).replace("-", "_")


def _decimal(precision: int, scale: int) -> pa.DataType:
    return (pa.decimal128 if precision <= 38 else pa.decimal256)(precision, scale)
