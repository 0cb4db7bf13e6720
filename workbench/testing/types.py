"""This suite checks that every value arrives exactly, in both directions."""

from datetime import UTC, datetime, time
from typing import Any

import pytest

from workbench.jobs.doctor.values import VALUES
from workbench.plugin.arrow import arrow_schema
from workbench.testing.harness import ConnectorHarness, Suite, batches_of, columns_of, rows_of
from workbench.testing.scratch import Rows, ScratchDatabase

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
