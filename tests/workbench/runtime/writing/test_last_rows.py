"""A run stops if its target has lost the rows that were written last, and ignores other deletes."""

import shutil
from datetime import datetime, timedelta

from tests.support.loads import places, widely

ROWS = {"id": "int primary key", "at": "timestamp_ntz", "what": "string"}
LOST = "has lost the rows that were written last"
local = places("streamed", kinds=("sqlite",))


def row(number, day=None, what="a"):
    return number, datetime(2024, 1, 1) + timedelta(days=number if day is None else day), what


def flow(loads, mode="append", **fields):
    fields |= {"key": "id"} if mode == "merge" else {}
    rows = loads.reads(incremental={"column": "at"})
    return loads.define({"rows": rows, "out": loads.writes(mode, create=True, **fields)})


@widely
def test_an_emptied_or_restored_table_stops_the_run_and_a_purged_one_does_not(loads):
    loads.given(ROWS, [row(n) for n in range(50)])
    flow(loads).go()
    loads.db.execute("DELETE FROM dst WHERE id < 49")
    loads.source.insert("src", [row(50)])
    assert loads.go().rows_written == 1
    loads.db.execute("UPDATE dst SET what = 'done'")
    assert loads.go().rows_written == 0
    loads.db.execute("DELETE FROM dst WHERE id = 50")
    loads.source.insert("src", [row(51)])
    assert f"'dst' {LOST}, such as id = 50" in loads.failure()
    loads.db.execute("DELETE FROM dst")
    assert "`drained: true`" in loads.failure()
    assert loads.rows() == []
    loads.project.json("state", "reset", "load")
    assert loads.go().rows_written == 52


@widely
def test_a_merge_notices_that_its_last_update_was_undone(loads):
    loads.given(ROWS, [row(1), row(2)])
    flow(loads, "merge").go()
    loads.db.execute("CREATE TABLE backup AS SELECT * FROM dst")
    loads.only([row(1, 9, "b"), row(2)])
    loads.go()
    loads.db.execute("UPDATE dst SET what = 'edited by hand'")
    loads.go()
    loads.db.execute("DELETE FROM dst")
    loads.db.execute("INSERT INTO dst SELECT * FROM backup")
    assert LOST in loads.failure()


@local
def test_a_flow_may_delete_the_rows_that_it_wrote_last(loads):
    loads.given(ROWS, [row(1)])
    flow(loads, "merge", delete_when="what = 'gone'").go()
    loads.only([row(1, 5, "gone")])
    assert [loads.go().rows_written for _ in range(2)] == [1, 0]


@local
def test_a_drained_table_gets_only_new_rows(loads):
    loads.given(ROWS, [row(1)])
    flow(loads, drained=True).go()
    for number, statement in ((2, "DELETE FROM dst"), (3, "DROP TABLE dst")):
        loads.db.execute(statement)
        loads.source.insert("src", [row(number)])
        loads.go()
        assert loads.rows("SELECT id FROM dst") == [(number,)]


@local
def test_a_trigger_that_alters_the_rows_stops_nothing(loads):
    loads.db.create("dst", {**ROWS, "id": "int"})
    loads.db.execute("CREATE TRIGGER shift AFTER INSERT ON dst BEGIN UPDATE dst SET id = id + 100; END")
    loads.given(ROWS, [row(1)])
    assert [flow(loads).go().rows_written for _ in range(2)] == [1, 0]


@local
def test_a_merged_file_that_was_restored_stops_the_run(loads):
    loads.given(ROWS, [row(1)])
    flow(loads, "merge", connection="out", entity="all.parquet").go()
    file = loads.project.root / "out/all.parquet"
    backup = shutil.copy(file, loads.project.root / "backup")
    loads.source.insert("src", [row(2)])
    loads.go()
    shutil.copy(backup, file)
    assert LOST in loads.failure()
