"""Sources, targets and feeds on a real S3 server."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.files import Folder
from tests.support.storage import bucket as bucket
from tests.support.storage import s3_server as s3_server
from workbench.errors import RunError

pytestmark = pytest.mark.servers
TYPES = {"n": "bigint", "k": "string"}


@pytest.fixture
def store(tmp_path, bucket):
    return Folder(tmp_path, **bucket.settings)


def test_every_kind_of_target_reads_back(store, bucket):
    for entity in ("one.csv.gz", "one.xlsx", "parts/"):
        store.write(entity, TYPES, [(0, "old")])
        store.write(entity, TYPES, [(1, "a b+c/é")])
        store.write(entity, TYPES, [(2, "b")], mode="append")
        assert sorted(store.read(entity).rows) == [(1, "a b+c/é"), (2, "b")]
    store.write("parts/", TYPES, [(3, "../x"), (4, "y+ z")], partition_by=["k"])
    assert sorted(store.read("parts/").rows) == [(3, "../x"), (4, "y+ z")]
    parts = ["parts/k=..%2Fx/part-00000.parquet", "parts/k=y%2B z/part-00000.parquet"]
    assert bucket.listing() == ["one.csv.gz", "one.xlsx", *parts]


def test_a_listing_longer_than_one_page(store, bucket):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: bucket.put(f"in/{n}.csv", f"n\n{n}\n"), range(1_010)))
    assert len(store.connector.files("in/*.csv")) == 1_010
    assert sorted(store.read("*/100?.csv").rows) == [(n,) for n in range(1_000, 1_010)]


def test_an_object_replaced_at_once_by_one_of_its_size_is_read_anew(store, bucket):
    for number in range(3):
        bucket.put("a.csv", f"n\n{number}\n")
        assert store.read("a.csv").rows == [(number,)]


def test_credentials_come_from_the_environment_and_wrong_ones_are_not_shown(tmp_path, bucket, monkeypatch):
    bucket.put("a.csv", "n\n1\n")
    settings = dict(bucket.settings)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", settings.pop("access_key"))
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", settings.pop("secret_key"))
    assert Folder(tmp_path, **settings).read("a.csv").rows == [(1,)]
    with pytest.raises(RunError, match="files of landing") as caught:
        Folder(tmp_path, **bucket.settings | {"secret_key": "not-the-secret"}).read("*.csv")
    assert "not-the-secret" not in str(caught.value)


def test_feeds_load_archive_export_and_purge(project, bucket, sqlite):
    sqlite.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, at TIMESTAMP)")
    table = {"connection": "shop", "entity": "orders"}
    project.connect(shop=sqlite, lake=bucket.settings)
    project.feed(
        "in", {"type": "load", "location": {"connection": "lake", "entity": "in/"}, "table": table, "archive": "done"}
    )
    location = {"connection": "lake", "entity": "out/"}
    project.feed("out", {"type": "export", "location": location, "table": table, "key_column": "at", "format": "csv"})
    bucket.put("out/theirs.csv", "id,at\n")
    for number in (1, 2):
        bucket.put(f"in/{number}.csv", f"id,at\n{number},2024-01-01 00:00:00\n")
        assert [project.json("feed", "run-once", name)["rows_written"] for name in ("in", "out", "in", "out")] == [
            1,
            1,
            0,
            0,
        ]
    assert sorted(row[0] for row in Folder(project.root, **bucket.settings).read("out/").rows) == [1, 2]
    project.json("feed", "reset", "out", "--purge")
    assert bucket.listing() == ["done/1.csv", "done/2.csv", "out/theirs.csv"]


@pytest.mark.spark
def test_spark_reads_and_writes_the_store(project, bucket):
    bucket.put("a.csv", 'n,note\n1,"two\nlines ""q"""\n')
    project.connect(lake=bucket.settings).flow(
        "f",
        {
            "rows": {"type": "source", "connection": "lake", "entity": "*.csv"},
            "more": {"type": "expression", "input": "rows", "derive": {"n": "n + 1"}},
            "out": {"type": "target", "input": "more", "connection": "lake", "entity": "out/", "mode": "overwrite"},
        },
    )
    assert "spark" in {stage["engine"] for stage in project.json("run", "f", "--engine", "spark")["stages"]}
    assert Folder(project.root, **bucket.settings).read("out/").rows == [(2, 'two\nlines "q"')]


def test_another_store_through_fsspec(tmp_path):
    store = Folder(tmp_path, path=f"file://{tmp_path}/landing")
    store.write("out/", TYPES, [(1, "a"), (2, "b")], partition_by=["k"])
    assert store.read("out/").rows == [(1, "a"), (2, "b")]
    with pytest.raises(RunError, match="cannot open a nowhere:// path"):
        Folder(tmp_path, path="nowhere://x")
