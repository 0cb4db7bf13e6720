"""Feeds on every store."""

import shutil

import pytest

from planner.writes.load import LedgerEntry
from tests.workbench.jobs.feeds.conftest import ORDERS
from workbench.connectors.files.connector import FilesConnector
from workbench.connectors.files.snapshots import FileSnapshots
from workbench.runtime.writing.ledger import Ledger

pytestmark = pytest.mark.slow


class Feed:
    """The load `in` of a place's files into the table `orders`."""

    def __init__(self, project, place, database):
        self.project, self.place, self.database = project, place, database
        database.create("orders", {"id": "int"})
        project.connect(shop=database, store=place.settings)
        self.define()

    def define(self, name="in", **more):
        location = {"connection": "store", "entity": "in/*.csv"}
        given = {"type": "load", "location": location, "table": ORDERS, "archive": "done", "settle": "0"} | more
        self.project.feed(name, {key: value for key, value in given.items() if value})

    def deliver(self, id, name="orders.csv"):
        self.place.put(f"in/{name}", f"id\n{id}\n")

    def run(self, name="in"):
        self.project.json("feed", "run-once", name)
        return sorted(id for (id,) in self.database.rows("SELECT id FROM orders"))

    def files(self):
        return {path: int(self.place.get(path).split()[-1]) for path in self.place.listing()}


@pytest.fixture
def feed(project, place, sqlite):
    return Feed(project, place, sqlite)


def once(monkeypatch, owner, method, step, after=False):
    original = getattr(owner, method)

    def hooked(*given, **named):
        monkeypatch.setattr(owner, method, original)
        if not after:
            step()
        result = original(*given, **named)
        if after:
            step()
        return result

    monkeypatch.setattr(owner, method, hooked)


def test_each_content_of_a_daily_file_loads_once(feed):
    for id in (1, 2, 2, 1, 3):
        feed.deliver(id)
        feed.run()
    assert feed.run() == [1, 2, 3]
    assert feed.files() == {f"done/orders{n}.csv": id for n, id in {"": 1, "-2": 2, "-3": 2, "-4": 1, "-5": 3}.items()}


@pytest.mark.parametrize("moment", [(FileSnapshots, "infer"), (FilesConnector, "move")], ids=["loaded", "archived"])
def test_a_file_that_is_replaced_while_it_is(feed, monkeypatch, moment):
    feed.deliver(1)
    once(monkeypatch, *moment, lambda: feed.deliver(2))
    assert (feed.run(), feed.files()) == ([1], {"in/orders.csv": 2})
    assert (feed.run(), feed.files()) == ([1, 2], {"done/orders.csv": 2})


def test_a_renamed_feed_on_a_fresh_checkout_repeats_nothing(feed):
    feed.define(archive=None)
    feed.deliver(1, "a.csv")
    feed.run()
    shutil.rmtree(feed.project.root / ".workbench")
    (feed.project.root / "feeds/in.yaml").rename(feed.project.root / "feeds/orders.yaml")
    feed.deliver(2, "b.csv")
    assert feed.run("orders") == [1, 2]


def test_the_receipts_of_the_first_release_still_count(feed):
    """Each store's receipt is as that release wrote it, for a feed that has been renamed since."""
    feed.deliver(1)
    feed.deliver(5, "other.csv")
    connectors = feed.project.open().runtime().connectors
    folder, scheme = connectors["store"], feed.place.settings["path"].partition("://")[0]
    for file in folder.files("in/*.csv"):
        modified, digest = {
            "s3": (file.modified, file.version),
            "az": (0, None),
            "sftp": (file.modified, file.modified),
            "file": (file.modified, file.modified),
        }.get(scheme, (file.modified, folder.digest(file.path)))
        receipt = f"{file.size} {modified} {digest} 1 2999-01-01T00:00:00+00:00"
        Ledger(connectors["shop"]).record([LedgerEntry("feed old_in-1 into orders", file.path, receipt)])
    feed.database.execute("INSERT INTO orders VALUES (1), (5)")
    folder.move("in/orders.csv", "done/orders.csv")
    feed.deliver(2)
    assert feed.run() == [1, 2, 5]
    feed.deliver(1)
    assert feed.run() == [1, 2, 5]
    assert [path for path in feed.files() if not path.startswith("done/")] == []


def test_an_export_and_its_purge(feed):
    location = {"connection": "store", "entity": "out/"}
    feed.project.feed(
        "out", {"type": "export", "location": location, "table": ORDERS, "key_column": "id", "format": "csv"}
    )
    feed.place.put("out/theirs.csv", "id\n9\n")
    for id in (1, 2):
        feed.database.execute(f"INSERT INTO orders VALUES ({id})")
        assert [feed.project.json("feed", "run-once", "out")["rows_written"] for _ in range(2)] == [1, 0]
    assert sorted(feed.place.get(path) for path in feed.place.listing() if "out/out-" in path) == ["id\n1\n", "id\n2\n"]
    feed.project.json("feed", "reset", "out", "--purge")
    assert [path for path in feed.place.listing() if not path.startswith(".")] == ["out/theirs.csv"]


@pytest.mark.servers
@pytest.mark.parametrize("place", ["sftp"], indirect=True)
def test_an_upload_is_waited_for_by_default_whatever_its_time(feed, monkeypatch):
    feed.define(settle=None)
    feed.place.put("in/orders.csv", "id\n20")
    waits = []

    def sleep(self, seconds):
        waits.append(seconds)
        feed.place.put("in/orders.csv", "id\n2000\n")

    monkeypatch.setattr("workbench.base.cancellation.Cancellation.sleep", sleep)
    assert (feed.run(), feed.run(), waits) == ([], [2000], [5, 5])


@pytest.mark.parametrize("place", ["local", pytest.param("sftp", marks=pytest.mark.servers)], indirect=True)
def test_an_upload_that_goes_on_after_it_was_archived_stops_the_feed(feed):
    feed.deliver(1)
    feed.run()
    feed.place.put("done/orders.csv", "id\n1\n2\n")
    for _ in range(2):
        called = feed.project.cli("feed", "run-once", "in")
        assert called.status == 1 and "in/orders.csv: it grew after it was loaded" in called.err
    assert (feed.database.rows("SELECT id FROM orders"), feed.files()) == ([(1,)], {"in/orders.csv": 2})


@pytest.mark.parametrize("place", ["local"], indirect=True)
def test_a_new_delivery_may_begin_like_the_last(feed):
    feed.deliver(1)
    feed.run()
    feed.deliver("1\n2")
    assert feed.run() == [1, 1, 2]


@pytest.mark.parametrize("place", ["local"], indirect=True)
def test_an_unloaded_file_that_cannot_be_put_back_stops_the_feed_until_it_is(feed, monkeypatch):
    feed.deliver(1)
    once(monkeypatch, FilesConnector, "digest", lambda: (feed.place.put("done/orders.csv", "id\n2\n"), feed.deliver(3)))
    for _ in range(2):
        called = feed.project.cli("feed", "run-once", "in")
        assert called.status == 1 and "done/orders.csv: it is not what was loaded" in called.err
    (feed.place.folder / "done/orders.csv").rename(feed.place.folder / "in/late.csv")
    assert feed.run() == [1, 2, 3]


@pytest.mark.servers
@pytest.mark.parametrize("place", ["azure"], indirect=True)
def test_a_key_with_a_doubled_slash_is_loaded_and_archived(feed):
    feed.deliver(1, "/a.csv")
    feed.deliver(2, "a.csv")
    assert (feed.run(), feed.files()) == ([1, 2], {"done/a.csv": 1, "done/a-2.csv": 2})
