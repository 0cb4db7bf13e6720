"""Every value arrives exactly, in both directions, on every database."""

import json
import random
import struct
from collections import Counter
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pytest

from tests.support.connectors import batches_of, columns_of, rows_of
from workbench.base.errors import RunError
from workbench.plugin.arrow import arrow_schema

_random = random.Random(7)
_DOUBLES = [x for x in (struct.unpack("d", _random.randbytes(8))[0] for _ in range(200)) if x - x == 0]

VALUES = {
    "boolean": [True, False],
    "tinyint": [-128, 127],
    "smallint": [-32768, 32767],
    "int": [-(2**31), 2**31 - 1],
    "bigint": [-(2**63), 2**63 - 1, 0],
    "decimal(10,2)": [Decimal("-99999999.99"), Decimal("0.10"), Decimal("1.15"), Decimal(0)],
    "decimal(15,9)": [Decimal("999999.999999999"), Decimal("-0.000000001")],
    "decimal(22,2)": [Decimal("12345678901234567.89"), Decimal("9.30"), Decimal(100), Decimal("-0.01")],
    "decimal(38,0)": [Decimal("9" * 38), Decimal("-" + "9" * 38), Decimal(10**18), Decimal(0)],
    "decimal(38,18)": [Decimal("9" * 20 + "." + "9" * 18), Decimal("-1e-18"), Decimal("9.3"), Decimal("0.00001")],
    "float": [struct.unpack("f", struct.pack("f", x))[0] for x in (0.1, 1234567.875, 3.4e38, -1e-30)],
    "double": [0.1 + 0.2, 1.7976931348623157e308, 5e-324, 1.0, *_DOUBLES],
    "string": [
        *("\ufeffmark", "", " ", "NULL", "\\N", "\\.", "a,b", 'say "hi"', '"', '",', '"\n', "it's", "back\\slash\\"),
        *("line\nbreak\r\n", "tab\t", "trailing ", "50% _", "ß😀é", "x" * 251, "y" * 70_000),
    ],
    "binary": [b"", b'\x00\xff\\x\n,"', bytes(range(256))],
    "date": [date(1000, 1, 1), date(1582, 10, 10), date(1969, 12, 31), date(9999, 12, 31)],
    "timestamp_ntz": [datetime(2024, 3, 10, 2, 30), datetime(1900, 1, 1, 0, 0, 0, 1), datetime.max],
    "timestamp": [datetime(2024, 11, 3, 5, 30, 0, 999999, UTC), datetime(2100, 1, 1, tzinfo=UTC)],
}
COLUMNS = columns_of(id="int", **{f"c{index}": type for index, type in enumerate(VALUES)})
ROWS = [
    (row, *(values[row] if row < len(values) else None for values in VALUES.values()))
    for row in range(max(map(len, VALUES.values())) + 1)
]


on_all = pytest.mark.parametrize(
    "database", ["postgres", "mysql", "mariadb", "oracle", "sqlite", "duckdb"], indirect=True
)


@pytest.fixture
def rows(database):
    """Oracle has no empty value, no text this long outside a CLOB, and none of the days that October 1582 skipped."""
    lacking = ("", b"", "y" * 70_000, date(1582, 10, 10)) if database.kind == "oracle" else ()
    return [tuple(None if value in lacking else value for value in row) for row in ROWS]


@on_all
def test_staged_rows_come_back_in_their_types(link, rows):
    with link.session() as session:
        assert session.receive("sent", COLUMNS, batches_of(COLUMNS, rows)) == len(rows)
        batches = session.read(f"SELECT * FROM {session.quote('sent')} ORDER BY 1", COLUMNS)
        assert batches.schema == arrow_schema(COLUMNS)
        assert rows_of(batches) == rows


@on_all
@pytest.mark.parametrize("staged", [True, False])
def test_a_created_table_keeps_every_value(link, rows, staged):
    link.create("kept", COLUMNS)
    if staged:
        link.write("kept", COLUMNS, batches_of(COLUMNS, rows))
    else:
        with link.session() as session:
            session.load(("kept",), COLUMNS, batches_of(COLUMNS, rows))

    def in_utc(row):  # MySQL has no type for an instant after 2038, and Oracle none for a date without a time
        *rest, day, clock, instant = row
        day = day.date() if isinstance(day, datetime) and day.time() == time() else day
        return (*rest, day, clock, instant and instant.replace(tzinfo=UTC))

    assert sorted(map(in_utc, link.read("kept"))) == rows
    described = [(column.type, column.native.name) for column in link.describe("kept").columns]
    assert described == [(created.type, created.native.name) for created in map(link.types.created, COLUMNS)]


@pytest.mark.parametrize("values", [[None, "", None], ["\ufeff"], ["\\."], [None], []])
def test_one_column_of_nothing(link, values):
    columns, rows = columns_of(s="string"), [(value,) for value in values]
    with link.session() as session:
        session.receive("sent", columns, batches_of(columns, rows))
        assert rows_of(session.read(f"SELECT * FROM {session.quote('sent')}", columns)) == rows


@on_all
@pytest.mark.slow
def test_many_batches_keep_their_order(link):
    columns = columns_of(id="bigint", s="string", b="binary")
    rows = [(n, None if n % 7 == 0 else "é" * (n % 300 + 1), None if n % 5 else b"%d" % n) for n in range(12_000)]
    with link.session() as session:
        session.receive("sent", columns, batches_of(columns, rows))
        assert rows_of(session.read(f"SELECT * FROM {session.quote('sent')} ORDER BY 1 DESC", columns)) == rows[::-1]


@pytest.mark.parametrize("name", ["order", "net.amt", "Unit Price", "50%", "%s", "it's", 'a"b`c', "größe", "?", ":x"])
@pytest.mark.parametrize("database", ["postgres", "mysql", "sqlite", "duckdb"], indirect=True)
@pytest.mark.slow
def test_awkward_names_just_work(link, name):
    columns = columns_of(**{name: "bigint", "other": "string"})
    link.create(name, columns)
    link.write(name, columns, batches_of(columns, [(1, "x")]))
    assert link.read(name) == [(1, "x")]
    (listed,) = link.connector.entities()
    assert [column.name for column in link.describe(listed).columns] == [name, "other"]


@pytest.mark.parametrize(
    ("database", "type", "value"),
    [
        ("postgres", "string", "a\0b"),
        ("mysql", "double", float("inf")),
        ("mariadb", "float", float("nan")),
        ("oracle", "string", ""),
        ("sqlite", "double", float("nan")),
    ],
    indirect=["database"],
)
def test_a_value_that_cannot_be_stored_names_its_column(link, type, value):
    columns = columns_of(odd=type)
    with link.session() as session, pytest.raises(RunError, match="column 'odd'"):
        session.receive("sent", columns, batches_of(columns, [(value,)]))


@pytest.mark.parametrize("database", ["postgres", "duckdb"], indirect=True)
def test_arrays_and_special_doubles(link):
    columns = columns_of(
        s="array<string>", d="array<decimal(38,10)>", t="array<timestamp>", b="array<binary>", f="double"
    )
    instant = datetime(2024, 1, 1, 1, 2, 3, 4, UTC)
    rows = [
        (["", "NULL", None, 'a"\\,{}\n'], [Decimal("1" * 28 + ".0000000001"), None], [instant], [b"\0"], float("-inf")),
        ([], [], None, None, float("inf")),
        (None, None, [None], [], None),
    ]
    link.create("lists", columns)
    link.write("lists", columns, batches_of(columns, rows))
    assert link.read("lists") == rows


@pytest.mark.parametrize("database", ["postgres", "mysql", "sqlite"], indirect=True)
def test_nested_values_are_stored_as_json(link):
    columns = columns_of(v="struct<n:decimal(30,2),tags:array<string>>")
    value = {"n": Decimal("1234567890123456789012.50"), "tags": ["a"]}
    link.create("nested", columns)
    link.write("nested", columns, batches_of(columns, [(value,), (None,)]))
    assert [text and json.loads(text, parse_float=Decimal) for (text,) in link.read("nested")] == [value, None]


def test_postgresqls_binary_format_keeps_every_digit(postgres, connect):
    chance, link = random.Random(3), connect(postgres)
    shapes = [(precision, scale) for precision in (1, 4, 9, 19, 37, 38) for scale in range(precision + 1)]
    columns = columns_of(**{f"d{precision}_{scale}": f"decimal({precision},{scale})" for precision, scale in shapes})

    def number(precision, scale):
        digits = [chance.choice((0, 0, 0, 9, chance.randrange(10))) for _ in range(chance.randint(1, precision))]
        return chance.choice((None, *[Decimal((chance.randrange(2), digits, -scale))] * 9))

    rows = [tuple(number(*shape) for shape in shapes) for _ in range(300)]
    rows += [tuple(Decimal((sign, [9] * precision, -scale)) for precision, scale in shapes) for sign in (0, 1)]
    link.create("t", columns)
    link.write("t", columns, batches_of(columns, rows).read_all().slice(3).to_reader(67))
    assert Counter(postgres.rows("SELECT * FROM t")) == Counter(rows[3:])
