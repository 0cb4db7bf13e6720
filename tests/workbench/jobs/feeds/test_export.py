import shutil

import pytest

pytestmark = pytest.mark.slow


def test_each_row_is_exported_once_with_ties_and_late_commits(feeds_anywhere):
    feeds = feeds_anywhere
    feeds.insert(1, "10:00")
    feeds.insert(2, "10:30")
    assert feeds.run("out")["rows_written"] == 2
    shutil.rmtree(feeds.project.root / ".workbench")
    feeds.insert(3, "10:30")
    feeds.insert(4, "10:15")
    assert [feeds.run("out")["rows_written"] for _ in range(2)] == [2, 0]
    assert (feeds.exported(), len(feeds.statuses("out"))) == ([1, 2, 3, 4], 2)


@pytest.mark.parametrize("format", ["json", "parquet", "xml"])
def test_without_a_key_a_query_is_exported_whole_each_time(feeds, format):
    feeds.export(
        table={"connection": "shop"}, query="SELECT id FROM orders WHERE id > 1", key_column=None, format=format
    )
    feeds.insert(1, "10:00")
    feeds.insert(2, "10:00")
    feeds.run("out")
    feeds.run("out")
    assert feeds.exported() == [2, 2]
    assert all(name.endswith(format) for name in feeds.statuses("out"))


def test_a_purge_deletes_only_what_the_feed_wrote(feeds):
    feeds.insert(1, "10:00")
    feeds.run("out")
    assert feeds("reset", "out").status == 0
    own = feeds.run("out")["files"][0]["name"]
    assert feeds.exported() == [1, 1]
    others = sorted([own.replace("out-20", "out-19"), own.replace("out/", "out/kept/"), "out/theirs.csv"])
    for name in others:
        feeds.folder.put(name, "id\n")
    assert feeds("reset", "out", "--purge").status == 0
    assert feeds.folder.listing() == others
    assert feeds.run("out")["rows_written"] == 1


def test_a_renamed_export_still_knows_its_files(feeds):
    feeds.insert(1, "10:00")
    feeds.run("out")
    (feeds.project.root / "feeds/out.yaml").rename(feeds.project.root / "feeds/orders.yaml")
    assert list(feeds.statuses("orders").values()) == ["exported"]
    assert feeds("reset", "orders", "--purge").status == 0
    assert [path for path in feeds.folder.listing() if path.startswith("out/")] == []


def test_a_wrong_key_is_reported_at_its_line(feeds):
    feeds.export(key_column="stomp")
    called = feeds.project.cli("validate", "out")
    assert called.status == 2 and "out.yaml:11: key_column" in called.err and "'stamp'" in called.err


def test_a_priority_is_said_to_change_nothing(feeds):
    feeds.export(priority="high")
    assert [(each.severity, each.field) for each in feeds.project.open().validate("out")] == [
        ("warning", ("priority",))
    ]
