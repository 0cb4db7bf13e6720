"""What every store must do. The files are put and looked at without the product."""

import csv
import io
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.dying import die
from tests.support.files import Folder
from tests.support.workspace import Project
from tests.workbench.jobs.feeds.test_crashes import FORKS
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, RunError

pytestmark = pytest.mark.slow
TYPES = {"n": "bigint", "k": "string"}
with_locks = pytest.mark.parametrize(
    "place", [pytest.param(kind, marks=pytest.mark.servers) for kind in ("s3", "azure", "sftp")], indirect=True
)


@pytest.fixture
def store(tmp_path, place):
    with closing((folder := Folder(tmp_path / "own", **place.settings)).connector):
        yield folder


def rows_in(place, prefix):
    texts = (place.get(path) for path in place.listing() if path.startswith(prefix))
    return sorted(tuple(row[:2]) for text in texts for row in list(csv.reader(io.StringIO(text)))[1:])


def test_patterns(store, place):
    odd = "in/a b+c%20é#&[1].csv"
    for path in ("in/a.csv", odd, "in/.hidden.csv", "in/b.csv.part", "in/y=1/c.csv", "in/x/y/d.csv", "inner/e.csv"):
        place.put(path, "n\n1\n")
    found = {
        entity: [file.path for file in store.connector.files(entity)]
        for entity in ("in/a.csv", odd, "in/*.csv", "in/", "*/?.csv", "in/**/d.csv", "none/*", "in/a.csv/")
    }
    assert found == {
        "in/a.csv": ["in/a.csv"],
        odd: [odd],
        "in/*.csv": [odd, "in/a.csv"],
        "in/": [odd, "in/a.csv", "in/x/y/d.csv", "in/y=1/c.csv"],
        "*/?.csv": ["in/a.csv", "inner/e.csv"],
        "in/**/d.csv": ["in/x/y/d.csv"],
        "none/*": [],
        "in/a.csv/": [],
    }
    assert sorted(store.read("in/").rows, key=str) == [(1, 1), (1, None), (1, None), (1, None)]
    store.connector.move(odd, "done/odd.csv")
    assert odd not in place.listing() and place.get("done/odd.csv") == "n\n1\n"


def test_a_file_that_changes_and_keeps_its_size_is_read_anew(store, place):
    for number in range(4):
        place.put("a.csv", f"n\n{number}\n")
        assert store.read("a.csv").rows == [(number,)]
        if number % 2:
            store.connector.close()
            store.reopen()


@pytest.mark.parametrize(
    ("table", "marker", "words"),
    [
        ("lake/t", "_delta_log/00000000000000000000.json", "is a Delta Lake table.*`type: delta`"),
        ("lake/t", "metadata/00001-a1.metadata.json", "is an Iceberg table.*`type: iceberg`"),
        ("lake/t", ".hoodie/hoodie.properties", "is a Hudi table"),
    ],
    ids=["delta", "iceberg", "hudi"],
)
def test_a_lake_table_is_not_read_as_a_folder(store, place, table, marker, words):
    for folder in (f"{table}/y=1/", "lake/plain/"):
        store.write(folder, TYPES, [(1, "a")])
    place.put("lake/plain/metadata/notes.md", "Not a table.")
    place.put(f"{table}/{marker}", "{}")
    for entity in (f"{table}/", table, f"{table}/y=1/*.parquet", "lake/*/*/*.parquet", "**/*.parquet", "lake/"):
        with pytest.raises(RunError, match=f"(?s)'{table}' {words}"):
            store.read(entity)
    for mode in ("overwrite", "append"):
        with pytest.raises(RunError, match=f"(?s){words}"):
            store.write(f"{table}/", TYPES, [(2, "b")], mode=mode)
    for entity in ("lake/*/*.parquet", f"{table}/y=1/part-00000.parquet"):
        assert store.read(entity).rows == [(1, "a")]
    assert "lake/plain/" in store.connector.entities()


def test_every_write_mode(project, place, sqlite):
    sqlite.create("rows", {"n": "int", "k": "string"}, [(1, "a"), (2, "b")])
    source = {"type": "source", "connection": "db", "entity": "rows"}
    modes = {
        "append.csv": {"mode": "append"},
        "appended/": {"mode": "append", "format": "csv"},
        "overwrite.csv": {"mode": "overwrite"},
        "parts/": {"mode": "overwrite", "format": "csv", "partition_by": "k"},
        "merge.csv": {"mode": "merge", "key": "n"},
        "scd2.csv": {"mode": "scd2", "key": "n"},
    }
    targets = {
        f"to_{number}": {"type": "target", "input": "rows", "connection": "store", "entity": entity, **fields}
        for number, (entity, fields) in enumerate(modes.items())
    }
    project.connect(db=sqlite, store=place.settings).flow("f", {"rows": source, **targets}).json("run", "f")
    sqlite.execute("DELETE FROM rows WHERE n = 1")
    sqlite.execute("UPDATE rows SET k = 'c'")
    project.json("run", "f")
    every = [("1", "a"), ("2", "b"), ("2", "c")]
    assert {entity: rows_in(place, entity) for entity in modes} == {
        "append.csv": every,
        "appended/": every,
        "overwrite.csv": [("2", "c")],
        "parts/": [("2",)],
        "merge.csv": [("1", "a"), ("2", "c")],
        "scd2.csv": every,
    }
    assert [path for path in place.listing() if path.startswith((".", "parts/"))] == ["parts/k=c/part-00000.csv"]


def test_the_ledger_lies_in_the_store(tmp_path, place, sqlite):
    sqlite.create("rows", {"n": "int", "k": "string"})
    source = {"type": "source", "connection": "db", "entity": "rows", "incremental": {"column": "n"}}
    target = {"type": "target", "input": "rows", "connection": "store", "entity": "out/", "mode": "append"}
    for number in (1, 2):
        sqlite.execute(f"INSERT INTO rows VALUES ({number}, 'x')")
        checkout = Project(tmp_path / str(number)).connect(db=sqlite, store=place.settings)
        checkout.flow("f", {"rows": source, "out": target | {"format": "csv"}}).json("run", "f")
    assert rows_in(place, "out/") == [("1", "x"), ("2", "x")]


@with_locks
def test_two_workspaces_append_to_one_file_at_once(tmp_path, place):
    def append(number):
        with closing((store := Folder(tmp_path / str(number), **place.settings)).connector):
            for row in range(number * 3, number * 3 + 3):
                store.write("a.csv", TYPES, [(row, "x")], mode="append")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(append, range(2)))
    assert (rows_in(place, "a.csv"), place.listing()) == ([(str(row), "x") for row in range(6)], ["a.csv"])


@with_locks
def test_a_lease_keeps_out_another_workspace_until_it_expires(store, place, tmp_path, monkeypatch):
    other, waiting = Folder(tmp_path / "other", **place.settings), Cancellation()
    monkeypatch.setattr("workbench.connectors.files.stores.leases._RENEWAL", 3600)
    with store.connector.sink().lease("a1", Cancellation(), pytest.fail):
        with other.connector.sink().lease("b2", Cancellation(), pytest.fail):
            pass
        with pytest.raises(Canceled), other.connector.sink().lease("a1", waiting, waiting.cancel):
            pytest.fail("both hold the lease")
        monkeypatch.setattr("workbench.connectors.files.stores.leases._EXPIRY", 0.05)
        with other.connector.sink().lease("a1", Cancellation(), lambda: None):
            assert len(place.listing()) == 1
    other.connector.close()


@with_locks
def test_a_run_whose_lease_was_taken_changes_nothing(store, place, tmp_path, monkeypatch):
    monkeypatch.setattr("workbench.connectors.files.stores.leases._RENEWAL", 0.01)
    twin = Folder(store.root, **place.settings)  # It takes its own workspace's lock for that of a dead run.
    before = set(threading.enumerate())
    with store.connector.sink().lease("a1", Cancellation(), lambda: None):
        [renewer] = (thread for thread in set(threading.enumerate()) - before if "renew" in thread.name)
        with twin.connector.sink().lease("a1", Cancellation(), lambda: None):
            renewer.join()
            with pytest.raises(RunError, match="lock on the folder"):
                store.write("a.csv", TYPES, [(1, "a")])
    twin.connector.close()
    assert "a.csv" not in place.listing()


def test_a_killed_run_leaves_all_of_the_old_rows_or_all_of_the_new(project, place, store, sqlite):
    sqlite.create("rows", {"n": "int", "k": "string"}, [(0, "a"), (0, "b")])
    target = {"type": "target", "input": "rows", "connection": "store", "entity": "out/", "mode": "overwrite"}
    source = {"type": "source", "connection": "db", "entity": "rows"}
    project.connect(db=sqlite, store=place.settings).flow("f", {"rows": source, "out": target | {"partition_by": "k"}})
    project.json("run", "f")
    kind, reader = type(store.connector.store), Folder(project.root, **place.settings)
    steps = [
        (("after", f"{kind.__module__}:{kind.__name__}.put", 1), 0),
        (("before", "workbench.connectors.files.writing.commit_log:CommitLog._finish", 1), 2),
    ]
    for number, (step, expected) in enumerate(steps, 1):
        sqlite.execute(f"UPDATE rows SET n = {number}")
        (process := FORKS.Process(target=die, args=(*step, ["-C", str(project.root), "run", "f"]))).start()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        assert sorted(reader.read("out/").rows) == [(expected, "a"), (expected, "b")]
    reader.connector.close()
    project.json("run", "f")
    assert place.listing() == ["out/k=a/part-00000.parquet", "out/k=b/part-00000.parquet"]
