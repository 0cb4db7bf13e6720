import os
import shutil
import threading

import pytest

from workbench import Workspace
from workbench.jobs.feeds import run_once

pytestmark = pytest.mark.slow


def test_each_file_loads_once_whatever_its_time_and_without_local_state(feeds_anywhere):
    feeds = feeds_anywhere
    feeds.arrive(1, 2)
    assert feeds.run("in")["rows_written"] == 4
    shutil.rmtree(feeds.project.root / ".workbench")
    old, future = feeds.arrive(3, 4)
    os.utime(old, (0, 0))
    os.utime(future, (4e9, 4e9))
    feeds.folder.put("in/A${x}'é.csv", "id\n5\n")
    feeds.folder.put("in/a${x}'e.csv", "id\n6\n")
    assert [feeds.run("in")["rows_written"] for _ in range(2)] == [6, 0]
    assert feeds.loaded() == [1, 1, 2, 2, 3, 3, 4, 4, 5, 6]


def test_a_bad_file_fails_alone_and_is_tried_again(feeds_on_postgres):
    feeds = feeds_on_postgres
    feeds.database.execute("ALTER TABLE orders ADD CHECK (id <> 3)")
    feeds.arrive(1, 2, 3, 4)
    feeds.folder.put("in/5.csv", "id,code\n5,a\n2.75,b\n")
    feeds.folder.put("in/6.csv", "something,else\n6,a\n")
    feeds.folder.put("in/7.parquet", "not parquet")
    called = feeds("run-once", "in", "--json")
    assert (called.status, called.json["status"], feeds.loaded()) == (1, "ERROR", [1, 1, 2, 2, 4, 4])
    reasons = {file["name"]: file["reason"] for file in feeds("status", "in", "--json").json["files"] if file["reason"]}
    assert list(reasons) == ["in/3.csv", "in/5.csv", "in/6.csv", "in/7.parquet"]
    assert "check constraint" in reasons["in/3.csv"] and "line 3: column 'id'" in reasons["in/5.csv"]
    feeds.arrive(5, 6)
    (feeds.folder.path / "in/7.parquet").unlink()
    feeds.database.execute("ALTER TABLE orders DROP CONSTRAINT orders_id_check")
    assert feeds.run("in")["rows_written"] == 6
    assert set(feeds.statuses().values()) == {"loaded"}


def test_text_is_read_in_the_tables_types_and_a_missing_column_takes_its_default(feeds):
    feeds.database.execute("ALTER TABLE orders ADD COLUMN origin TEXT DEFAULT 'unknown'")
    feeds.folder.put("in/a.csv", "ID;Code\n007;1.10\n8;1.1\n")
    feeds.folder.put("in/b.jsonl", '{"id": 9, "origin": "web"}')
    feeds.run("in")
    rows = feeds.database.rows("SELECT id, code, origin FROM orders ORDER BY id")
    assert rows == [(7, "1.10", "unknown"), (8, "1.1", "unknown"), (9, None, "web")]


def test_a_file_that_is_being_written_waits(feeds):
    feeds.load(settle="300ms")
    feeds.folder.put("in/empty.csv", "")
    growing, done = feeds.arrive(1)[0], threading.Event()

    def write():
        while not done.wait(0.02):
            with growing.open("a") as file:
                file.write("1,c\n")

    (writer := threading.Thread(target=write)).start()
    with feeds.arrive(2)[0].open("a"):
        result = feeds.run("in")
    done.set()
    writer.join()
    assert result["counts"] == {"waiting": 3}
    assert feeds.run("in")["rows_written"] == growing.read_text().count("\n") - 1 + 2


def test_a_changed_file_fails_the_run_and_a_touched_one_does_not(feeds):
    changed, touched = feeds.arrive(1, 2)
    feeds.run("in")
    changed.write_text(changed.read_text().replace("1", "9"))
    os.utime(touched, (5, 5))
    for attributes, status in (({}, 1), ({"on_change": "ignore"}, 0)):
        feeds.load(**attributes)
        called = feeds("run-once", "in")
        assert called.status == status and "in/1.csv: it changed" in called.err and "in/2.csv" not in called.err
        assert (feeds.statuses(), feeds.loaded()) == ({"in/1.csv": "changed", "in/2.csv": "loaded"}, [1, 1, 2, 2])
    feeds.load(on_change="load")
    assert [feeds.run("in")["rows_written"] for _ in range(2)] == [2, 0]
    assert feeds.loaded() == [1, 1, 2, 2, 9, 9]


def test_two_checkouts_at_once_load_each_file_once(feeds_on_postgres, tmp_path):
    feeds = feeds_on_postgres
    for number in range(8):
        feeds.folder.put(f"in/{number}.csv", f"id,only_here_{number}\n{number},x\n")
    shutil.copytree(feeds.project.root, tmp_path / "other")
    together, written = threading.Barrier(2), []

    def run(root):
        with Workspace(root) as workspace:
            together.wait()
            written.append(run_once(workspace, "in").rows_written)

    runners = [threading.Thread(target=run, args=(root,)) for root in (feeds.project.root, tmp_path / "other")]
    [runner.start() for runner in runners]
    [runner.join() for runner in runners]
    assert (feeds.loaded(), len(written), sum(written)) == (list(range(8)), 2, 8)


def test_files_pass_through_a_flow_in_order_and_are_archived(feeds):
    feeds.project.flow(
        "tidy",
        {
            "raw": {"type": "source", "connection": "landing", "entity": "sample.csv"},
            "last": {"type": "aggregate", "input": "raw", "group_by": ["id"], "aggregates": {"code": "max(code)"}},
        },
    )
    feeds.load(flow="tidy", archive="in/done", location={"connection": "landing", "entity": "in/**/*.csv"})
    feeds.arrive(2, 1)
    feeds.folder.put("in/done/1.csv", "an older one")
    assert [feeds.run("in")["rows_written"] for _ in range(2)] == [2, 0]
    assert feeds.database.rows("SELECT id, code FROM orders") == [(1, "b"), (2, "b")]
    assert feeds.folder.listing() == ["in/done/1-2.csv", "in/done/1.csv", "in/done/2.csv"]


def test_a_flow_may_merge_into_the_table_itself(feeds):
    target = {"type": "target", "input": "raw", "connection": "shop", "entity": "orders", "mode": "merge", "key": "id"}
    feeds.project.flow("up", {"raw": {"type": "source", "connection": "landing", "entity": "in/*"}, "out": target})
    feeds.load(flow="up")
    for name in "ba":
        feeds.folder.put(f"in/{name}.csv", f"id,code\n1,{name}\n")
    feeds.run("in")
    assert feeds.database.rows("SELECT id, code FROM orders") == [(1, "b")]


def test_rejected_rows_are_kept_beside_the_table_and_purged_with_it(feeds):
    feeds.load(max_rejects=1)
    feeds.folder.put("in/a.csv", "id\n1\nx\n")
    assert feeds.run("in")["rows_written"] == 1
    assert feeds.database.rows("SELECT _file, _line, _record FROM orders_rejects") == [("in/a.csv", 3, "x")]
    assert feeds("reset", "in", "--purge").status == 0
    assert (feeds.loaded(), feeds.database.rows("SELECT * FROM orders_rejects")) == ([], [])
    assert feeds.statuses() == {"in/a.csv": "new"}


def test_a_missing_table_is_an_error_unless_it_may_be_created(feeds):
    feeds.arrive(1)
    feeds.load(table={"connection": "shop", "entity": "order"})
    called = feeds("run-once", "in")
    assert called.status == 2 and "in.yaml:" in called.err and "Did you mean 'orders'" in called.err
    feeds.load(table={"connection": "shop", "entity": "fresh"}, create=True, file_name_column="file")
    feeds.folder.put("in/2.csv", "id,more\n2,x\n")
    feeds.run("in")
    assert feeds.database.rows("SELECT file, more FROM fresh WHERE id = 2") == [("in/2.csv", "x")]
