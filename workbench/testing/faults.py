"""This suite checks that a failure or a cancel leaves a table as it was, and leaves no query running."""

import re
import threading
import time
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pytest

from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, RunError
from workbench.testing.harness import ConnectorHarness, Loads, Suite, batches_of, columns_of, rows_of
from workbench.testing.scratch import ScratchDatabase

N = columns_of(n="bigint")
_NUMBERS = "(" + " UNION ALL ".join(f"SELECT {n} AS n" for n in range(32)) + ")"


def endless(select: str, tables: int = 8) -> str:
    """Returns a huge cross join. Its hint keeps a server from hashing all of it before the first row."""
    return f"SELECT /*+ NO_BNL() */ {select} FROM {', '.join(f'{_NUMBERS} t{n}' for n in range(tables))}"


def _wait_until_stopped(database: ScratchDatabase) -> None:
    deadline = time.monotonic() + 30
    while any("UNION ALL" in (query or "") for query in database.running_queries()):
        assert time.monotonic() < deadline
        time.sleep(0.02)


class FaultSuite(Suite):
    def test_what_is_not_committed_is_gone(self, database: ScratchDatabase, link: ConnectorHarness) -> None:
        database.create("t", {"n": "bigint"})
        with link.session() as session:
            session.begin()
            session.load(("t",), N, batches_of(N, [(1,)]))
            session.commit()
            session.load_temporary("sent", N, batches_of(N, [(2,), (3,)]))
            assert session.create_temporary_as("kept", "SELECT n FROM sent WHERE n > 2") == 1
            session.begin()
            assert session.execute("INSERT INTO t SELECT n FROM sent") == 2
            session.load(("t",), N, batches_of(N, [(4,)]))
        assert database.rows("SELECT n FROM t") == [(1,)]
        with link.session() as session, pytest.raises(RunError, match="sent"):
            session.fetch("SELECT * FROM sent")

    def test_a_failing_source_loads_nothing_and_keeps_its_error(
        self, database: ScratchDatabase, link: ConnectorHarness
    ) -> None:
        database.create("t", {"n": "bigint"})
        failure = RunError("the source broke")

        def batches() -> Iterator[pa.RecordBatch]:
            yield from batches_of(N, [(n,) for n in range(5000)])
            raise failure

        with link.session() as session, pytest.raises(RunError) as raised:
            session.load(("t",), N, pa.RecordBatchReader.from_batches(batches_of(N, []).schema, batches()))
        assert raised.value is failure
        assert database.rows("SELECT COUNT(*) FROM t") == [(0,)]

    def test_a_broken_constraint_on_the_last_row_loads_nothing(
        self, database: ScratchDatabase, link: ConnectorHarness
    ) -> None:
        database.create("t", {"n": "bigint primary key"})
        with link.session() as session:
            with pytest.raises(RunError, match=r"(?i)duplicate|unique"):
                session.load(("t",), N, batches_of(N, [(1,), (2,), (1,)]))
            assert session.fetch("SELECT COUNT(*) FROM t") == [(0,)]

    def test_rows_stream_and_an_abandoned_query_is_stopped(
        self, database: ScratchDatabase, link: ConnectorHarness
    ) -> None:
        with link.reader() as reader:
            batches = reader.read(endless("t0.n + t7.n"), N)
            assert len(batches.read_next_batch()) > 0
        _wait_until_stopped(database)
        with pytest.raises(RunError):
            batches.read_next_batch()
        with link.reader() as reader:
            assert rows_of(reader.read("SELECT 1", N)) == [(1,)]

    @pytest.mark.parametrize("how", ["read", "execute"])
    def test_cancelling_stops_the_query(self, database: ScratchDatabase, link: ConnectorHarness, how: str) -> None:
        cancellation, sql = Cancellation(), endless("SUM(t0.n + t1.n + t2.n + t3.n + t4.n + t5.n + t6.n + t7.n)")
        with link.session(cancellation) as session:
            threading.Timer(0.1, cancellation.cancel).start()
            with pytest.raises(Canceled):
                session.read(sql, N).read_all() if how == "read" else session.execute(sql)
        _wait_until_stopped(database)
        with link.session() as session:
            assert session.fetch("SELECT 7") == [(7,)]

    def test_a_constraint_that_the_last_row_breaks_undoes_all(self, loads: Loads) -> None:
        own = ", ".join(f"{name} {loads.db.declare('timestamp_ntz')}" for name in ("valid_from", "valid_to"))
        loads.db.execute(f"CREATE TABLE dst (id int, n int CHECK (n < 500), {own}, is_current boolean)")
        loads.given({"id": "int", "n": "int"}, [(1, 0)])
        loads.run("scd2", key="id")
        before = loads.rows()
        loads.only([(n, n) for n in range(1, 501)])
        modes: dict[str, dict[str, Any]] = {"append": {}, "overwrite": {"on_drift": {"removed": "set_null"}}}
        modes |= {"merge": {"key": "id", "missing": "delete"}, "scd2": {"key": "id"}}
        for mode, fields in modes.items():
            # The flow's path comes first, and holds the name of this test.
            assert re.search("constraint|check of", loads.failure(mode, **fields).partition("load.yaml")[2], re.I)
            assert loads.rows() == before
