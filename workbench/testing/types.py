"""This suite checks that every value arrives exactly, in both directions."""

import random
import struct
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any

import pytest

from workbench.plugin.arrow import arrow_schema
from workbench.testing.harness import ConnectorHarness, Suite, batches_of, columns_of, rows_of
from workbench.testing.scratch import Rows, ScratchDatabase

_random = random.Random(7)
_DOUBLES = [x for x in (struct.unpack("d", _random.randbytes(8))[0] for _ in range(200)) if x - x == 0]

VALUES: dict[str, list[Any]] = {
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


class TypeSuite(Suite):
    @pytest.fixture
    def rows(self, database: ScratchDatabase) -> Rows:
        return [tuple(None if value in database.cannot_store else value for value in row) for row in ROWS]

    def test_staged_rows_come_back_in_their_types(self, link: ConnectorHarness, rows: Rows) -> None:
        with link.session() as session:
            assert session.load_temporary("sent", COLUMNS, batches_of(COLUMNS, rows)) == len(rows)
            batches = session.read(f"SELECT * FROM {link.quote('sent')} ORDER BY 1", COLUMNS)
            assert batches.schema == arrow_schema(COLUMNS)
            assert rows_of(batches) == rows

    @pytest.mark.parametrize("staged", [True, False])
    def test_a_created_table_keeps_every_value(self, link: ConnectorHarness, rows: Rows, staged: bool) -> None:
        link.create("kept", COLUMNS)
        if staged:
            link.write("kept", COLUMNS, batches_of(COLUMNS, rows))
        else:
            with link.session() as session:
                session.load(("kept",), COLUMNS, batches_of(COLUMNS, rows))

        def in_utc(row: tuple[Any, ...]) -> tuple[Any, ...]:
            """Some databases have no type for an instant after 2038, or for a date without a time."""
            *rest, day, clock, instant = row
            day = day.date() if isinstance(day, datetime) and day.time() == time() else day
            return (*rest, day, clock, instant and instant.replace(tzinfo=UTC))

        assert sorted(map(in_utc, link.read("kept"))) == rows
        described = [(column.type, column.native.name) for column in link.describe("kept").columns]
        assert described == [(c.type, c.native and c.native.name) for c in map(link.dialect.types.created, COLUMNS)]

    def test_many_batches_keep_their_order(self, link: ConnectorHarness) -> None:
        columns = columns_of(id="bigint", s="string", b="binary")
        rows = [(n, None if n % 7 == 0 else "é" * (n % 300 + 1), None if n % 5 else b"%d" % n) for n in range(12_000)]
        with link.session() as session:
            session.load_temporary("sent", columns, batches_of(columns, rows))
            assert rows_of(session.read(f"SELECT * FROM {link.quote('sent')} ORDER BY 1 DESC", columns)) == rows[::-1]
