"""Independent writers write random awkward tables, and the same rows come back. WORKBENCH_TEST_FILES sets how many."""

import gzip
import io
import json
import math
import os
import random
import uuid
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from xml.etree import ElementTree

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import orc

from tests.support.files import Folder
from workbench.base.errors import RunError
from workbench.formats.inference import validation
from workbench.formats.json import large_lines

pytestmark = pytest.mark.slow
SEEDS = range(int(os.environ.get("WORKBENCH_TEST_FILES", 30)))
TEXTS = [
    "",
    " ",
    "a",
    "é😀",
    'say "no"',
    "a,b",
    "two\nlines",
    "\r\n",
    "\t",
    "\\",
    "null",
    "<&>",
    "]]>",
    "\u2028",
    "007",
]
NAMES = ["id", "Name", "unit price", "a.b", "é", "order", "it's", "line", "c0", "value", "x y", "file_index"]
MOMENTS = [datetime(1970, 1, 1), datetime(1969, 12, 31, 23, 59, 58, 1000), datetime(2024, 2, 29, 1, 2, 3, 456_000)]
FAR = [datetime(1, 1, 2), datetime(1582, 10, 10), datetime(9999, 12, 30, 23, 59, 59)]
DOUBLES = [0.1, -0.0, 1e-300, 1.7976931348623157e308, 2.0**53 + 2, math.inf, math.nan]


def comparable(value):
    match value:
        case dict():
            return {key: comparable(item) for key, item in value.items()}
        case list() | tuple():
            return list(map(comparable, value))
        case float():
            return repr(value)
    return value


@dataclass
class Kind:
    """A type as Arrow and Avro name it, with a way to draw a value as it is written and as it must come back."""

    arrow: pa.DataType | None
    avro: Any
    draw: Any


def leaf(arrow, avro, values, read=lambda value: value):
    return Kind(arrow, avro, lambda pick: (value := pick.choice(values), read(value)))


def logical(base, name, **more):
    return {"type": base, "logicalType": name, **more}


def leaves(pick, format):
    zoned = [each.replace(tzinfo=UTC) for each in MOMENTS + FAR * (format != "orc")]
    clocks = [each.replace(tzinfo=None) for each in zoned]
    digits, scale = pick.choice([(5, 2), (9, 9), (18, 3), (19, 0), (38, 10)])
    largest = Decimal((0, (9,) * digits, -scale))
    decimals = [largest, largest.copy_negate(), Decimal((0, (1,), -scale))]
    name = f"N{pick.getrandbits(40)}"
    decimal = pick.choice([{"type": "bytes"}, {"type": "fixed", "name": name, "size": 16}])
    decimal |= {"logicalType": "decimal", "precision": digits, "scale": scale}
    common = [
        leaf(pa.bool_(), "boolean", [True, False]),
        leaf(pa.int32(), "int", [0, -(2**31), 2**31 - 1]),
        leaf(pa.int64(), "long", [1, -(2**63), 2**63 - 1]),
        leaf(pa.float32(), "float", [0.5, -(2.0**127), math.nan]),
        leaf(pa.float64(), "double", DOUBLES),
        leaf(pa.string(), "string", [*TEXTS, "\0"]),
        leaf(pa.binary(), "bytes", [b"", b"\0\xff", b"abc"]),
        leaf(pa.decimal128(digits, scale), decimal, decimals),
        leaf(pa.date32(), logical("int", "date"), [date(1, 1, 1), date(1582, 10, 10), date(9999, 12, 31)]),
        leaf(pa.timestamp("us", "UTC"), logical("long", "timestamp-micros"), zoned),
        leaf(pa.timestamp("ms", "UTC"), logical("long", "timestamp-millis"), zoned),
        leaf(pa.timestamp("us"), logical("long", "local-timestamp-micros"), clocks),
        leaf(pa.timestamp("ms"), logical("long", "local-timestamp-millis"), clocks),
    ]
    if format == "orc":
        return [*common, leaf(pa.int8(), None, [-128, 127]), leaf(pa.large_string(), None, TEXTS)]
    wide = [Decimal("1" * 45 + ".0000000001"), Decimal("-0.0000000001")]
    key = uuid.UUID(int=pick.getrandbits(128))
    common += [
        leaf(pa.decimal256(55, 10), logical("bytes", "decimal", precision=55, scale=10), wide, "{:f}".format),
        leaf(pa.time64("us"), logical("long", "time-micros"), [time(23, 59, 59, 999_999)], str),
        leaf(pa.time32("ms"), logical("int", "time-millis"), [time(1, 2, 3, 4000)], lambda _: "01:02:03.004"),
        leaf(pa.binary(3), {"type": "fixed", "name": name, "size": 3}, [b"a\0\0"]),
    ]
    if format == "avro":
        return [
            *common,
            leaf(None, logical("string", "uuid"), [key], str),
            leaf(None, logical("fixed", "uuid", size=16) | {"name": name}, [key], str),
            leaf(None, {"type": "enum", "name": name, "symbols": ["a", "B"]}, ["a", "B"]),
            leaf(None, logical("long", "local-timestamp-nanos"), [5000], lambda _: datetime(1970, 1, 1, 0, 0, 0, 5)),
            leaf(None, logical("string", "unheard-of"), TEXTS),
            leaf(None, ["int", "long"], [1, 2**40]),
            leaf(None, ["boolean", "string"], [True], lambda value: {"boolean": value, "string": None}),
        ]
    return [
        *common,
        leaf(pa.uint8(), None, [255]),
        leaf(pa.uint32(), None, [2**32 - 1]),
        leaf(pa.uint64(), None, [2**64 - 1]),
        leaf(pa.float16(), None, [0.5, -65504.0]),
        leaf(pa.date64(), None, [date(1969, 12, 31)]),
        leaf(pa.large_string(), None, TEXTS),
        leaf(pa.timestamp("ns"), None, MOMENTS),
        leaf(pa.timestamp("ns", "Asia/Tokyo"), None, zoned[:3]),
        leaf(pa.duration(pick.choice(["s", "ms", "us", "ns"])), None, [timedelta(days=-400, seconds=1), timedelta()]),
    ]


def nullable(kind):
    avro = ["null", *kind.avro] if isinstance(kind.avro, list) else ["null", kind.avro]
    return Kind(kind.arrow, avro, lambda pick: (None, None) if pick.random() < 0.2 else kind.draw(pick))


def record_of(pick, kinds):
    def draw(pick):
        pairs = {name: kind.draw(pick) for name, kind in kinds.items()}
        return tuple({name: pair[side] for name, pair in pairs.items()} for side in (0, 1))

    fields = [{"name": name, "type": kind.avro} for name, kind in kinds.items()]
    arrow = pa.struct({name: kind.arrow or pa.null() for name, kind in kinds.items()})
    return Kind(arrow, {"type": "record", "name": f"R{pick.getrandbits(40)}", "fields": fields}, draw)


def random_kind(pick, format, depth=0):
    shape = pick.choice(["leaf"] * (3 + 3 * depth) + ["list", "map", "record"])
    if shape == "leaf":
        return nullable(pick.choice(leaves(pick, format)))
    if shape == "record":
        return nullable(record_of(pick, {name: random_kind(pick, format, depth + 1) for name in pick.sample(NAMES, 2)}))
    inner = random_kind(pick, format, depth + 1)

    def draw(pick):
        pairs = [inner.draw(pick) for _ in range(pick.randrange(3))]
        written, read = ([pair[side] for pair in pairs] for side in (0, 1))
        return (
            (written, read)
            if shape == "list"
            else (dict(zip("kK", written, strict=False)), list(zip("kK", read, strict=False)))
        )

    item = inner.arrow or pa.null()
    if shape == "map":
        return nullable(Kind(pa.map_(pa.string(), item), {"type": "map", "values": inner.avro}, draw))
    return nullable(Kind(pick.choice([pa.list_, pa.large_list])(item), {"type": "array", "items": inner.avro}, draw))


def parquet_encodings(pick, table):
    """Chooses for each stored column one of the encodings that its physical type allows."""
    pq.write_table(table.slice(0, 0), empty := io.BytesIO())
    allowed = {
        "BOOLEAN": ["RLE"],
        "BYTE_ARRAY": ["DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"],
        "FIXED_LEN_BYTE_ARRAY": ["DELTA_BYTE_ARRAY", "BYTE_STREAM_SPLIT"],
        **dict.fromkeys(("INT32", "INT64"), ("DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT")),
        **dict.fromkeys(("FLOAT", "DOUBLE"), ("BYTE_STREAM_SPLIT",)),
    }
    return {each.path: pick.choice(["PLAIN", *allowed[each.physical_type]]) for each in pq.read_metadata(empty).schema}


def write_parquet(pick, kind, rows, out):
    table = pa.Table.from_pylist(rows, pa.schema(kind.arrow))
    options = {
        "compression": pick.choice(["none", "snappy", "gzip", "brotli", "zstd", "lz4"]),
        "data_page_version": pick.choice(["1.0", "2.0"]),
        "row_group_size": pick.choice([7, 1000]),
        "data_page_size": pick.choice([50, 1 << 20]),
        "write_batch_size": pick.choice([3, 1000]),
        "write_page_checksum": pick.random() < 0.5,
    }
    options |= pick.choice(
        [
            {"version": pick.choice(["1.0", "2.4", "2.6"])},
            {"use_dictionary": False, "column_encoding": parquet_encodings(pick, table)},
            {"use_dictionary": False, "column_encoding": parquet_encodings(pick, table)},
            {"store_decimal_as_integer": True, "use_compliant_nested_type": False, "write_statistics": False},
            {"use_deprecated_int96_timestamps": "tz=" not in str(kind.arrow)},  # which has no place for a zone
        ]
    )
    pq.write_table(table, out, **options)


def write_orc(pick, kind, rows, out):
    orc.write_table(
        pa.Table.from_pylist(rows, pa.schema(kind.arrow)),
        out,
        file_version=pick.choice(["0.11", "0.12"]),
        compression=pick.choice(["uncompressed", "snappy", "zlib", "lz4", "zstd"]),
        dictionary_key_size_threshold=pick.choice([0.0, 1.0]),
        stripe_size=pick.choice([64, 1 << 26]),
        batch_size=pick.choice([7, 1024]),
    )


def write_avro(pick, kind, rows, out):
    codec = pick.choice(["null", "deflate", "snappy", "zstandard", "bzip2", "xz", "lz4"])
    fastavro.writer(out, kind.avro, rows, codec, sync_interval=pick.choice([1, 100, 16_000]))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("format", "write"), [("parquet", write_parquet), ("orc", write_orc), ("avro", write_avro)])
def test_typed_formats(folder, format, write, seed):
    pick = random.Random(seed)
    kind = record_of(pick, {name: random_kind(pick, format) for name in pick.sample(NAMES, pick.randint(1, 5))})
    pairs = [kind.draw(pick) for _ in range(pick.choice([0, 1, 30, 30]))]
    write(pick, kind, [written for written, _ in pairs], out := io.BytesIO())
    try:
        read = folder.parse(out.getvalue(), f"a.{format}")
    except RunError:
        with pytest.raises(pa.ArrowInvalid, match="Struct child array"):  # Arrow cannot read some of its own maps
            pq.read_table(out)
        return
    assert list(read.types) == kind.arrow.names
    assert comparable(read.rows) == comparable([list(row.values()) for _, row in pairs])


JSON_VALUES = [
    [0, -1, 2**63 - 1],
    [2**63, 10**30, 7],
    [0.1, 2.5, 100],
    [1e-7, 9007199254740993, 0.5],
    [0.1 + 0.2, 1e22, 5e-324, 1.7976931348623157e308],
    [123456789.123456789, 0.000123456789012345678],
    [True, False],
    [*TEXTS, "12", "true", '{"a": 1}', "\0"],
    ["a", 1.5, True, [], {}, {"k": [1.5]}],
]


def json_drawer(pick, depth=0):
    shape = pick.choice(["leaf"] * (2 + 2 * depth) + ["list", "object"])
    if shape == "leaf":
        values = [*pick.choice(JSON_VALUES), None]
        return lambda: pick.choice(values)
    if shape == "list":
        inner = json_drawer(pick, depth + 1)
        return lambda: [inner() for _ in range(pick.randrange(3))]
    members = {key: json_drawer(pick, depth + 1) for key in pick.sample([*NAMES, "ID", ""], 3)}
    return lambda: {key: draw() for key, draw in members.items() if pick.random() < 0.7}


def holds(read, written):
    """Whether a value as it was read tells all that the written one did. A mixed field is its JSON text."""
    match read, written:
        case str(), str():
            return read == written
        case str(), _:
            return written is not None and json.loads(read, parse_float=Decimal) == written
        case dict(), dict():
            return written.keys() <= read.keys() and all(holds(item, written.get(key)) for key, item in read.items())
        case list(), list():
            return len(read) == len(written) and all(map(holds, read, written))
        case float(), _:
            return Decimal(repr(read)) == written
    return read == written and isinstance(read, bool) == isinstance(written, bool)


@pytest.mark.parametrize("seed", SEEDS)
def test_json(project, monkeypatch, seed):
    pick, folder = random.Random(seed), Folder(project.root)
    columns = {name: json_drawer(pick) for name in pick.sample(NAMES, pick.randint(1, 4))}
    records = [{name: draw() for name, draw in columns.items()} for _ in range(pick.choice([1, 40, 40]))]
    style = {"ensure_ascii": pick.random() < 0.5, "separators": pick.choice([(",", ":"), (", ", ": ")])}
    whole = pick.choice([records, {"count": len(records), "data": records}])
    name, text = pick.choice(
        [
            ("a.jsonl", pick.choice(["\n", "\r\n"]).join(json.dumps(each, **style) for each in records)),
            ("a.json", json.dumps(whole, indent=pick.choice([None, 2, "\t"]), **style)),
        ]
    )
    content = text.encode(pick.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
    name, content = pick.choice([(name, content), (f"{name}.gz", gzip.compress(content))])
    if pick.random() < 0.6:
        monkeypatch.setattr(large_lines, "_SMALL", 0)
        monkeypatch.setattr(large_lines, "_HEAD", 500)
        monkeypatch.setattr(validation, "_PIECE", 200)
    written = json.loads(json.dumps(records), parse_float=Decimal)
    read = folder.parse(content, name)
    assert len(read.rows) == len(written)
    for row, record in zip(read.rows, written, strict=True):
        assert holds(dict(zip(read.types, row, strict=True)), record)

    source = {"type": "source", "connection": "here", "entity": name}
    target = {"type": "target", "input": "rows", "connection": "here", "entity": "out.json", "mode": "overwrite"}
    project.connect(here={"type": "files", "path": "landing"}).flow("f", {"rows": source, "out": target})
    project.open().run("f")
    copied = json.loads((folder.path / "out.json").read_bytes(), parse_float=Decimal)
    for row, record in zip(copied, written, strict=True):
        assert all(
            row[key] == value if isinstance(value, dict | list) else holds(row[key], value)
            for key, value in record.items()
        )


def random_element(pick, tag, words, depth=0):
    """Every text is a word of its own, so that none can stand in for another that was lost."""

    def word():
        words.append(f"w{len(words)}{pick.choice(['', ' & <é>', '表', ']]>'])};")
        return words[-1]

    names = [space + name for space in ("", "{urn:a}", "{urn:b}") for name in ("k", "value", "r")]
    element = ElementTree.Element(tag, {name: word() for name in pick.sample(names, pick.randint(not depth, 2))})
    element.text = word() if pick.random() < 0.5 else None
    for _ in range(pick.randrange(4) if depth < 2 else 0):
        element.append(child := random_element(pick, pick.choice(names), words, depth + 1))
        child.tail = word() if pick.random() < 0.1 else "\n"
    return element


@pytest.mark.parametrize("seed", SEEDS)
def test_xml(folder, seed):
    pick, root, words = random.Random(seed), ElementTree.Element("all"), []
    for _ in range(pick.randint(2, 6)):
        words.append([])
        root.append(random_element(pick, "row", words[-1]))
    if is_unclear := pick.random() < 0.2:
        root.append(random_element(pick, "other", []))
    encoding = pick.choice(["utf-8", "utf-16", "us-ascii", "shift_jis", "iso-8859-1", "gb18030", "windows-1251"])
    content = ElementTree.tostring(root, encoding, xml_declaration=True, short_empty_elements=pick.random() < 0.5)
    if is_unclear:
        with pytest.raises(RunError, match="records"):
            folder.parse(content, "a.xml")
    rows = folder.parse(content, "a.xml", format={"records": "row"} if is_unclear else None).rows
    assert len(rows) == len(words)
    for row, own in zip(rows, words, strict=True):
        assert not [word for word in own if word not in json.dumps(row, ensure_ascii=False)]
