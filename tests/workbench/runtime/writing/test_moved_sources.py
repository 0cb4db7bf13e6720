"""Shards and failovers on real servers, bounds that move back, ids that start again, and files that are replaced."""

import os
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from tests.support.lines import SilentLine
from tests.support.loads import places

SALES = {"id": "int primary key", "at": "timestamp_ntz", "note": "string"}
UNTOLD, AGAIN = "it cannot be told which", "have started again"
local = places("streamed", kinds=("sqlite",))
servers = places("pushed", kinds=("postgres", "mysql"))


def sales(numbers, note="first"):
    return [(n, datetime(2024, 1, 1) + timedelta(days=n), f"{note} {n}") for n in numbers]


def flow(loads, column, condition="true", source=(), parameters=None, mode="append", **incremental):
    rows = loads.reads(incremental={"column": column, **incremental}) | dict(source)
    operators = {
        "rows": {key: value for key, value in rows.items() if value is not None},
        "kept": {"type": "filter", "input": "rows", "condition": condition},
        "out": loads.writes(mode, "kept", create=True, **({"key": "id"} if mode == "merge" else {})),
    }
    loads.define(operators, parameters=parameters or {})


def run(loads, **parameters):
    return loads.go(parameters=parameters).rows_written


def ids(loads):
    return [number for (number,) in loads.rows("SELECT id FROM dst")]


@local
@pytest.mark.parametrize(("column", "is_query"), [("at", False), ("at", True), ("id", False)])
def test_a_backfill_takes_the_rows_that_earlier_bounds_left_out(loads, column, is_query):
    loads.given(SALES, sales(range(1, 13)))
    condition = f'"{column}" >= :since AND "{column}" <= :until'
    source = {"entity": None, "query": f"SELECT * FROM src WHERE {condition}"} if is_query else {}
    bounds = {name: {"type": "int" if column == "id" else "timestamp_ntz"} for name in ("since", "until")}
    lookback = {"lookback": "1"} if column == "id" else {}
    flow(loads, column, "true" if is_query else condition.replace('"', ""), source, bounds, **lookback)
    expected = set()
    for since, until in [(5, 6), (10, 11), (2, 3), (3, 8), (1, 12), (1, 12)]:
        first, last = (row[column == "at"] for row in sales([since, until]))
        run(loads, since=first, until=last)
        expected.update(range(since, until + 1))
        assert ids(loads) == sorted(expected)


@servers
@pytest.mark.parametrize("emptying", ["truncate", "delete"])
def test_ids_that_start_again_and_pass_the_mark_stop_the_run(loads, kind, emptying):
    loads.source.execute("CREATE TABLE src (id serial PRIMARY KEY, n int, note text, is_sent int DEFAULT 0)")
    loads.source.execute("INSERT INTO src (n, note) VALUES (1, 'a'), (2, 'b')")
    flow(loads, "id")
    assert run(loads) == 2
    loads.source.execute("UPDATE src SET is_sent = 1")
    assert run(loads) == 0
    if emptying == "truncate":  # The new rows differ from the old ones in just one column.
        loads.source.execute("TRUNCATE src" + " RESTART IDENTITY" * (kind == "postgres"))
        loads.source.execute("INSERT INTO src (n, note, is_sent) VALUES (1, 'c', 1), (2, 'd', 1), (3, 'e', 1)")
    else:
        loads.source.execute("DELETE FROM src; INSERT INTO src VALUES (1, 7, 'c', 1), (2, 8, 'd', 1), (3, 9, 'e', 1)")
    assert AGAIN in loads.failure()
    loads.project.json("state", "set", "load", "0")
    assert [run(loads), run(loads)] == [3, 0]


@local
def test_a_deleted_id_that_is_given_again_stops_the_run(loads):
    loads.given(SALES, sales([1, 2]))
    flow(loads, "id")
    assert run(loads) == 2
    loads.only(sales([1]))
    assert run(loads) == 0
    loads.source.insert("src", sales([2], "second"))
    assert AGAIN in loads.failure()


@local
def test_batches_that_lose_and_gain_rows_are_not_taken_for_ids_that_start_again(loads):
    loads.given({"id": "int primary key", "batch": "int"}, [(1, 1), (2, 1), (3, 2)])
    flow(loads, "batch", mode="merge")
    assert run(loads) == 3
    loads.source.execute("UPDATE src SET batch = 2 WHERE id = 1")
    assert run(loads) == 1


def deliver(loads, name, *numbers, note="first"):
    lines = [f"{n},{at},{text}\n" for n, at, text in sales(numbers, note)]
    loads.project.write(f"out/in/{name}.csv", "id,at,note\n" + "".join(lines))
    moment = int.from_bytes(os.urandom(3))  # Two writes may fall within one tick of the file system's clock.
    os.utime(loads.project.root / f"out/in/{name}.csv", (moment, moment))


@local
def test_a_file_that_is_replaced_gives_the_rows_that_it_did_not_have(loads):
    flow(loads, "at", source={"connection": "out", "entity": "in/*.csv"})
    deliver(loads, "latest", 50)
    expected = {50}
    for numbers in [
        (20, 21),
        (10, 11),
        (10, 11),
        (8, 10, 11, 12),
        (20, 21),
        (8, 10, 11, 12),
        (60,),
        (8, 10, 11, 12),
        (20, 21),
    ]:
        deliver(loads, "daily", *numbers)
        run(loads)
        expected.update(numbers)
        assert ids(loads) == sorted(expected)
    (loads.project.root / "out/in/daily.csv").rename(loads.project.root / "out/in/archived.csv")
    assert run(loads) == 0
    deliver(loads, "archived", 20, 21, note="second")
    assert UNTOLD in loads.failure()


@local
@pytest.mark.parametrize("mode", ["append", "merge"])
def test_a_file_that_gains_a_late_row_fills_a_merge_and_stops_an_append(loads, mode):
    flow(loads, "at", source={"connection": "out", "entity": "in/*.csv"}, mode=mode)
    for numbers, taken in [((1, 5), 2), ((1, 5, 6), 1), ((5, 6, 7), 1)]:
        deliver(loads, "daily", *numbers)
        assert run(loads) == taken
    deliver(loads, "daily", 3, 5, 6, 7)
    if mode == "append":
        assert UNTOLD in loads.failure()
    else:
        assert [run(loads), run(loads), ids(loads)] == [3, 0, [1, 3, 5, 6, 7]]


@servers
def test_two_databases_of_one_server_are_shards_although_their_rows_are_equal(loads, scratch, kind):
    other = scratch(kind)
    loads.project.connect(other=other)
    loads.workspace = loads.project.open()
    loads.given(SALES, sales([1, 2, 3]))
    other.create("src", SALES, sales([1, 2]))
    flow(loads, "id", source={"connection": "${db}"}, parameters={"db": {"type": "connection"}})
    assert [run(loads, db=name) for name in ("source", "other", "source", "other")] == [3, 2, 0, 0]


@servers
def test_another_address_of_the_server_keeps_the_mark_although_the_source_was_purged(loads):
    loads.given(SALES, sales([1, 2]))
    flow(loads, "at")
    assert run(loads) == 2
    loads.only(sales([1, 3]))
    with SilentLine(loads.source) as line:
        loads.project.connect(source=line.settings)
        loads.workspace = loads.project.open()
        assert run(loads) == 1


@places("pushed", kinds=("postgres", "mysql"))
@pytest.mark.parametrize("mode", ["append", "merge"])
def test_a_long_insert_that_is_still_open_neither_holds_up_a_run_nor_loses_rows(loads, mode):
    loads.given(SALES, sales([1]))
    flow(loads, "id", mode=mode, lookback="10")
    assert run(loads) == 1
    with closing(loads.source.connect()) as other:
        cursor = other.cursor()
        cursor.execute("BEGIN")
        cursor.execute(f"INSERT INTO src (id) VALUES {', '.join(f'({n})' for n in range(2, 50))}")
        loads.source.insert("src", sales([50]))
        assert run(loads) == 1
        cursor.execute("COMMIT")
    assert [run(loads), run(loads), ids(loads)] == [48, 0, list(range(1, 51))]


def repoint(loads, **connections):
    loads.project.connect(**connections)
    loads.workspace = loads.project.open()


@servers
@pytest.mark.parametrize("story", ["repointed", "edited", "purged", "updated", "unrelated"])
def test_a_stale_dump_under_another_name_stops_an_append_and_other_rows_do_not(loads, scratch, kind, story):
    loads.given(SALES, sales([1, 2]))
    column = "id" if story == "updated" else "at"
    flow(loads, column)
    assert run(loads) == 2
    loads.source.execute(f"UPDATE src SET note = 'paid' WHERE id = {int(story == 'updated')}")
    for number in (3, 4, 5):
        loads.source.insert("src", sales([number]))
        assert run(loads) == 1
    dump = scratch(kind)
    rows = {"purged": sales([2, 3]), "unrelated": sales([1, 2], "other")}.get(story, sales([1]))
    dump.create("src", SALES, rows)
    repoint(loads, **{"restored" if story == "edited" else "source": dump})
    flow(loads, column, source={"connection": "restored"} if story == "edited" else {})
    if story == "unrelated":
        assert run(loads) == 2
        return
    assert UNTOLD in loads.failure()
    loads.project.json("state", "set", "load", "5" if column == "id" else "2024-01-06")
    dump.insert("src", sales([6]))
    assert [run(loads), ids(loads)] == [1, [1, 2, 3, 4, 5, 6]]


@servers
def test_ids_that_start_again_unseen_stop_the_run_although_a_value_recurs(loads, kind):
    loads.source.execute("CREATE TABLE src (id serial PRIMARY KEY, region text, note text)")
    loads.source.execute("INSERT INTO src (region, note) VALUES ('eu', 'a'), ('us', 'b')")
    flow(loads, "id")
    assert run(loads) == 2
    loads.source.execute("UPDATE src SET note = upper(note)")
    assert run(loads) == 0
    loads.source.execute("DELETE FROM src")
    restart = {"postgres": "SELECT setval('src_id_seq', 1, false)", "mysql": "ALTER TABLE src AUTO_INCREMENT = 1"}
    loads.source.execute(restart[kind])
    loads.source.execute("INSERT INTO src (region, note) VALUES ('eu', 'c'), ('eu', 'd'), ('us', 'e')")
    assert AGAIN in loads.failure()
