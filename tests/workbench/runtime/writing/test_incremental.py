"""An incremental source takes each version of a row once."""

import random
from datetime import date, datetime, timedelta

import pytest

from planner.writes.load import LedgerEntry
from tests.support.loads import also_from_spark, places, widely
from workbench.runtime.writing.ledger import Ledger, LedgerConflict
from workbench.testing.harness import changes

EVENTS = {"id": "int primary key", "at": "timestamp_ntz"}
local = places("streamed", kinds=("sqlite",))


def at(minutes, microseconds=0):
    return datetime(2024, 1, 1) + timedelta(minutes=minutes, microseconds=microseconds)


def incremental(loads, mode="append", source=(), column="at", target=(), **settings):
    rows = loads.reads(incremental={"column": column, **settings}) | dict(source)
    rows = {key: value for key, value in rows.items() if value is not None}
    return loads.define({"rows": rows, "out": loads.writes(mode, create=True) | dict(target)})


def taken(loads, **call):
    return loads.go(**call).rows_written


@also_from_spark
def test_ties_late_commits_and_new_versions_are_each_taken_once(loads):
    loads.given(EVENTS, [(1, at(0)), (5, at(100, 1)), (6, None)])
    assert taken(incremental(loads)) == 3
    loads.source.insert("src", [(2, at(100, 1)), (3, at(41)), (4, at(39))])
    loads.source.execute(f"UPDATE src SET {loads.source.quote('at')} = '2024-01-01 02:00:00' WHERE id = 1")
    assert taken(loads) == 3
    assert taken(loads) == 0
    assert loads.rows("SELECT id FROM dst") == [(1,), (1,), (2,), (3,), (5,), (6,)]
    assert loads.project.json("state", "show", "load")["sources"][0]["remembered"] == 4


@places("pushed", kinds=("duckdb", "postgres", "mysql", "mariadb"))
def test_it_stays_inside_one_database(loads):
    loads.given(EVENTS, [(1, at(0))])
    incremental(loads).go()
    loads.source.insert("src", [(2, at(0))])
    result = loads.go()
    assert (result.plan.pushdown, result.rows_moved, result.rows_written) == ("full", 0, 1)


@widely
def test_equal_rows_of_a_table_without_a_key_all_arrive(loads):
    loads.given({"what": "string", "x": "double", "at": "date"}, [("a", 0.5, date(2024, 1, 2))] * 2)
    assert taken(incremental(loads)) == 2
    loads.source.insert("src", [("a", 0.5, date(2024, 1, 2)), (None, None, date(2024, 1, 1))])
    loads.source.execute("ALTER TABLE src ADD COLUMN later int")
    assert taken(loads) == 2
    assert taken(loads) == 0


@local
def test_nested_records_of_a_file_are_taken_once_without_spark(loads):
    first = '{"at": "2024-01-01T00:00:00", "who": {"id": 1}, "lines": [{"n": 1}]}\n'
    loads.project.write("out/events.jsonl", first)
    incremental(loads, source={"connection": "out", "entity": "events.jsonl"})
    assert taken(loads, engine="duckdb") == 1
    loads.project.write("out/events.jsonl", first.replace('"id": 1', '"city": "Oslo", "id": 2') + first)
    assert [taken(loads, engine="duckdb") for _ in range(2)] == [1, 0]
    assert len(loads.rows()) == 2


@local
def test_a_seeded_stream_of_late_rows_arrives_whole(loads):
    chance, rows = random.Random(7), []
    loads.given(EVENTS)
    incremental(loads, lookback="10m")
    for turn in range(8):
        fresh = [(len(rows) + n, at(turn * 7 - chance.randrange(10))) for n in range(chance.randrange(20))]
        loads.source.insert("src", fresh)
        rows += fresh
        assert taken(loads) == len(fresh)
    assert loads.rows("SELECT id FROM dst") == [(n,) for n in range(len(rows))]


@local
def test_a_longer_lookback_repeats_nothing_and_a_far_future_row_hides_nothing(loads):
    loads.given(EVENTS, [(1, at(0)), (2, at(100))])
    assert taken(incremental(loads, lookback="10m")) == 2
    assert [taken(incremental(loads, lookback="7d")) for _ in range(2)] == [0, 0]
    loads.source.insert("src", [(3, datetime(9999, 1, 1))])
    assert taken(loads) == 1
    loads.source.insert("src", [(4, datetime.now())])
    assert taken(loads) == 1


@widely
def test_a_table_without_the_earlier_rows_gets_them_or_stops_the_run(loads):
    loads.given(EVENTS, [(1, at(0)), (2, at(100))])
    incremental(loads).go()
    loads.db.execute("DROP TABLE dst")
    assert [taken(loads), taken(loads)] == [2, 0]
    assert taken(incremental(loads, target={"entity": "DST"})) == 0
    assert [taken(incremental(loads, target={"entity": "renamed"})), taken(loads)] == [2, 0]
    assert "went to 'renamed', and not to 'dst'" in incremental(loads).failure()
    loads.db.execute("DELETE FROM dst")
    loads.project.json("state", "reset", "load")
    assert [taken(loads), taken(loads)] == [2, 0]


@local
def test_one_of_several_targets_cannot_be_added_or_dropped_unnoticed(loads):
    loads.given(EVENTS, [(1, at(0))])
    incremental(loads).go()
    operators = {
        "rows": loads.reads(incremental={"column": "at"}),
        "none": {"type": "filter", "input": "rows", "condition": "id < 0"},
        "out": loads.writes("append", create=True),
        "rare": loads.writes("append", "none", "rare", create=True),
    }
    assert "and not to 'rare'" in loads.define(operators).failure()
    loads.project.json("state", "set", "load", "2024-01-01")
    loads.source.insert("src", [(2, at(1))])
    assert [taken(loads), taken(loads), taken(loads)] == [1, 0, 0]
    loads.db.execute("DROP TABLE dst")
    assert "'dst' has lost the earlier rows" in loads.failure()


@local
def test_tables_that_are_meant_to_hold_only_new_rows_go_on(loads):
    loads.given(EVENTS, [(1, at(0))])
    incremental(loads).go()
    loads.db.execute("DELETE FROM dst")
    incremental(loads, target={"drained": True})
    assert [taken(loads), taken(incremental(loads, backfill=False, target={"entity": "next_month"}))] == [0, 0]
    loads.source.insert("src", [(2, at(1))])
    incremental(loads, "overwrite", target={"allow_empty": True})
    assert [taken(loads), taken(loads), taken(loads)] == [1, 0, 0]


@local
def test_a_table_that_a_parameter_names_gets_only_the_new_rows(loads):
    loads.given(EVENTS, [(1, at(0))])
    out = loads.writes("append", entity="orders_${month}", create=True)
    operators = {"rows": loads.reads(incremental={"column": "at"}), "out": out}
    loads.define(operators, parameters={"month": {"type": "int", "default": 1}}).go()
    loads.source.insert("src", [(2, at(1))])
    loads.go(parameters={"month": 2})
    assert loads.rows("SELECT id FROM orders_2") == [(2,)]


@local
def test_files_may_be_named_by_a_parameter_but_not_renamed(loads):
    loads.given(EVENTS, [(1, at(0))])

    def into(entity, mode="append", **fields):
        out = loads.writes(mode, entity=entity, connection="out", **fields)
        operators = {"rows": loads.reads(incremental={"column": "at"}), "out": out}
        return loads.define(operators, parameters={"day": {"type": "int", "default": 1}})

    assert [taken(into("day_${day}.csv"), parameters={"day": day}) for day in (1, 2)] == [1, 0]
    assert "and not to 'other/'" in into("other/").failure()
    assert [taken(into("all.parquet", "merge", key="id")), taken(loads)] == [1, 0]
    (loads.project.root / "out/all.parquet").unlink()
    assert taken(loads) == 1


@local
def test_a_failed_run_moves_no_mark(loads):
    loads.db.create("dst", EVENTS, [(1, None)])
    loads.given(EVENTS, [(1, at(0)), (2, at(0))])
    assert "UNIQUE" in incremental(loads).failure()
    loads.db.execute("DELETE FROM dst")
    assert taken(loads) == 2


@places("streamed", kinds=("sqlite", "postgres", "mysql"))
def test_a_held_run_cannot_commit_the_rows_that_a_later_run_has_taken(loads):
    loads.given(EVENTS, [(1, at(0))])
    held = incremental(loads).project.json("run", "load", "--hold")["id"]
    assert taken(loads) == 1
    assert "another run has just taken the same rows" in loads.project.cli("commit", held).err
    assert len(loads.rows()) == 1


@local
def test_state_is_kept_per_entity_and_not_per_context(loads):
    loads.given(EVENTS, [(1, at(0))])
    loads.given(EVENTS, [(2, at(0))], table="other")
    loads.project.configure(contexts={"prod": {}})
    loads.workspace = loads.project.open()
    assert [taken(incremental(loads)), taken(loads, context="prod"), taken(loads)] == [1, 0, 0]
    assert taken(incremental(loads, source={"entity": "other"})) == 1
    assert taken(incremental(loads, source={"entity": "main.SRC"})) == 0


@local
def test_a_query_is_exported_to_a_folder_once(loads):
    loads.given(EVENTS, [(1, at(0))])
    query = {"entity": None, "query": 'SELECT id, "at" FROM src'}
    incremental(loads, source=query, target={"connection": "out", "entity": "events/"})
    assert [taken(loads), taken(loads)] == [1, 0]
    loads.source.insert("src", [(2, at(-5))])
    assert [taken(loads), taken(loads)] == [1, 0]
    assert len(list(loads.project.root.glob("out/events/*.parquet"))) == 2
    assert loads.project.json("state", "set", "load", "2023-12-31 23:58")["sources"][0]["remembered"] == 0
    assert taken(loads) == 1
    loads.project.json("state", "reset", "load")
    assert taken(loads) == 2


@local
def test_state_is_shown_set_and_reset(loads):
    loads.given(EVENTS, [(1, at(0)), (2, at(90)), (3, at(100))])
    incremental(loads, "merge", target={"key": "id"})
    assert "the start" in loads.project.cli("state", "show", "load").out
    loads.go()
    (state,) = loads.project.json("state", "show", "load")["sources"]
    assert (state["highest"][:16], state["reads_from"][:16]) == ("2024-01-01 01:40", "2024-01-01 00:40")
    loads.project.json("state", "set", "load", "2024-01-01 01:30")
    assert [taken(loads), taken(loads)] == [1, 0]
    assert "went by 'at'" in incremental(loads, "merge", column="id", target={"key": "id"}).failure()
    assert loads.project.cli("state", "set", "load", "soon").status == 2
    loads.project.json("state", "reset", "load")
    result = loads.go()
    assert (result.rows_written, changes(result)) == (3, (0, 0, 0))
    assert len(loads.project.json("preview", "load", "--at", "rows")["rows"]) == 3


@local
def test_deleting_what_an_increment_lacks_is_refused(loads):
    loads.given(EVENTS)
    assert "only new rows" in incremental(loads, "merge", target={"key": "id", "missing": "delete"}).failure()


@places("pushed")
def test_the_ledger_changes_only_what_is_as_it_was_read(loads):
    connectors = loads.workspace.runtime().connectors
    for ledger in map(Ledger, (connectors["db"], connectors["out"])):
        assert ledger.read("files") == {}
        ledger.record(
            [
                LedgerEntry("files", "a's\\.csv", "1"),
                LedgerEntry("files", "A'S\\.csv", "2"),
                LedgerEntry("other", "a", "3"),
            ]
        )
        for stale in (LedgerEntry("files", "a's\\.csv", "9"), LedgerEntry("files", "a's\\.csv", "9", previous="0")):
            with pytest.raises(LedgerConflict):
                ledger.record([LedgerEntry("files", "b", "9"), stale])
        ledger.record(
            [
                LedgerEntry("files", "a's\\.csv", "4", previous="1"),
                LedgerEntry("files", "A'S\\.csv", None, previous="2"),
            ]
        )
        ledger.forget("other")
        assert (ledger.read("files"), ledger.read("other")) == ({"a's\\.csv": "4"}, {})


@local
def test_a_newer_ledger_is_refused(loads):
    loads.given(EVENTS, [(1, at(0))])
    incremental(loads).go()
    loads.db.execute("UPDATE workbench_ledger SET format = 3")
    assert "has format 3" in loads.failure()
