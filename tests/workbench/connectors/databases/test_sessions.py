"""Transactions, snapshots, cancelling, failures and reuse."""

from datetime import date
from decimal import Decimal

import pytest

from planner.expressions.nodes import Literal
from planner.types import DATE, INT, STRING, decimal
from workbench.base.errors import RunError
from workbench.plugin.connector import ProcedureArgument
from workbench.testing.faults import FaultSuite, N, endless
from workbench.testing.harness import batches_of, rows_of

SERVERS = ["postgres", "mysql", "mariadb"]


class TestFaults(FaultSuite):
    test_a_constraint_that_the_last_row_breaks_undoes_all = pytest.mark.slow(
        FaultSuite.test_a_constraint_that_the_last_row_breaks_undoes_all
    )


@pytest.mark.parametrize("database", ["postgres", "duckdb"], indirect=True)
def test_committing_a_failed_transaction_is_an_error(database, link):
    database.create("t", {"n": "bigint primary key"})
    with link.session() as session:
        session.begin()
        with pytest.raises(RunError):
            session.execute("INSERT INTO t VALUES (1), (1)")
        with pytest.raises(RunError):
            session.commit()


def test_a_reader_sees_one_snapshot(database, link):
    if database.kind == "sqlite":
        database.execute("PRAGMA journal_mode = WAL")
    database.create("t", {"n": "bigint"}, [(1,)])
    with link.reader() as reader:
        assert rows_of(reader.read("SELECT n FROM t", N)) == [(1,)]
        database.insert("t", [(2,)])
        assert rows_of(reader.read("SELECT n FROM t", N)) == [(1,)]


@pytest.mark.slow
def test_an_error_after_the_first_rows_is_not_an_end(database, link):
    number = "t0.n * 32768 + t1.n * 1024 + t2.n * 32 + t3.n"
    database.execute(f"CREATE TABLE t AS {endless(f'{number} AS n', 4)} WHERE t0.n < 8 ORDER BY 1")
    overflow = "SELECT ABS(-9223372036854513665 - n) FROM t"
    with link.reader() as reader, pytest.raises(RunError, match=r"(?i)out of range|overflow"):
        reader.read(overflow, N).read_all()


@pytest.mark.slow
def test_a_stream_that_was_cut_short_does_not_pass_for_whole(link):
    with link.session() as session:
        batches = session.read(endless("t0.n", 4) + " WHERE t0.n < 12", N)
        batches.read_next_batch()
        assert session.fetch("SELECT 7") == [(7,)]
        with pytest.raises(RunError, match="before all rows were read"):
            batches.read_all()


@pytest.mark.parametrize("database", SERVERS, indirect=True)
def test_a_connection_is_reused_clean_and_replaced_when_it_is_cut(database, link):
    is_postgres = database.kind == "postgres"
    who = (
        "SELECT pg_backend_pid(), current_setting('TimeZone')" if is_postgres else "SELECT CONNECTION_ID(), @@time_zone"
    )
    lock = "SELECT pg_try_advisory_lock(1)" if is_postgres else f"SELECT GET_LOCK('{database.name}', 0)"
    with link.session() as session:
        (before,) = session.fetch(who)
        assert session.fetch(lock)[0][0]
        session.execute("SET TimeZone = 'Asia/Tokyo'" if is_postgres else "SET time_zone = '+09:00'")
    assert database.rows(lock)[0][0]
    cut = f"SELECT pg_terminate_backend({before[0]}, 10000)" if is_postgres else f"KILL {before[0]}"
    with link.reader() as reader:
        assert reader.fetch(who) == [before]
    database.execute(cut)
    with link.reader() as reader:
        (after,) = reader.fetch(who)
        assert after[0] != before[0]
        batches = reader.read(endless("t0.n"), N)
        batches.read_next_batch()
        database.execute(cut.replace(str(before[0]), str(after[0]), 1).replace(", 10000", ""))
        with pytest.raises(RunError, match=r"lost|interrupted|killed"):
            for _ in batches:
                pass


def test_a_script_binds_values_and_counts_changes(database, link):
    database.create("t", {"s": "string", "d": "date"})
    values = {"s": Literal("it's \\ 100%; :d", STRING), "d": Literal(date(2024, 2, 29), DATE)}
    script = "INSERT INTO t VALUES (:s, :d), (':s;%', NULL); -- :nothing;\nUPDATE t SET d = :d WHERE d IS NULL;"
    with link.session() as session:
        assert session.run(script, values) == 3
        assert session.query("SELECT COUNT(*) AS n FROM t WHERE d = :d AND s = :s", values) == (["n"], [(1,)])
    assert set(link.read("t")) == {(values["s"].value, date(2024, 2, 29)), (":s;%", date(2024, 2, 29))}


@pytest.mark.parametrize("database", SERVERS, indirect=True)
def test_procedures(database, link):
    signature = "Twice (IN n int, INOUT total decimal(9,2), OUT note text)"
    body = "BEGIN SET total = total + 2 * n; SET note = 'done'; END"
    if database.kind == "postgres":
        body = "LANGUAGE plpgsql AS $$ BEGIN total := total + 2 * n; note := 'done'; END $$"
    arguments = [
        ProcedureArgument("n", Literal(4, INT)),
        ProcedureArgument("total", Literal(Decimal("1.50"), decimal(9, 2)), is_output=True),
        ProcedureArgument("note", Literal(None, STRING), is_input=False, is_output=True),
    ]
    with link.session() as session:
        session.run(f"CREATE PROCEDURE {signature} {body}", {})
        assert session.call("Twice", arguments) == {"total": Decimal("9.50"), "note": "done"}


def test_foreign_keys_hold(database, link):
    database.execute(
        "CREATE TABLE p (n bigint PRIMARY KEY); CREATE TABLE t (n bigint, FOREIGN KEY (n) REFERENCES p (n))"
    )
    with link.session() as session, pytest.raises(RunError, match=r"(?i)foreign key"):
        session.load(("t",), N, batches_of(N, [(1,)]))


def test_a_postgres_load_follows_a_tables_rules(postgres, connect):
    postgres.execute("""CREATE TABLE t (n bigint); CREATE TABLE seen (n bigint);
        CREATE RULE also AS ON INSERT TO t DO ALSO INSERT INTO seen VALUES (NEW.n)""")
    with connect(postgres).session() as session:
        assert session.load(("t",), N, batches_of(N, [(1,)])) == 1
    assert postgres.rows("SELECT * FROM t, seen") == [(1, 1)]
