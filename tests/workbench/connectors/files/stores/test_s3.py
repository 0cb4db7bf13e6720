"""Sources, targets and feeds on a real S3 server."""

import io
import itertools
import json
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest
from boto3.s3.transfer import TransferConfig
from botocore.awsrequest import AWSResponse
from urllib3 import HTTPResponse

from tests.support.files import Folder
from tests.support.storage import bucket as bucket
from tests.support.storage import s3_server as s3_server
from tests.workbench.connectors.databases.test_tls import certify
from workbench.base.errors import RunError
from workbench.connectors.files.stores import leases as locking
from workbench.connectors.files.stores import s3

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


def test_credentials_come_from_the_environment_and_wrong_ones_are_not_shown(tmp_path, bucket, monkeypatch):
    bucket.put("a.csv", "n\n1\n")
    settings = dict(bucket.settings)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", settings.pop("access_key"))
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", settings.pop("secret_key"))
    assert Folder(tmp_path, **settings).read("a.csv").rows == [(1,)]
    with pytest.raises(RunError, match="files of landing") as caught:
        Folder(tmp_path, **bucket.settings | {"secret_key": "not-the-secret"}).read("*.csv")
    assert "not-the-secret" not in str(caught.value)


@pytest.fixture
def in_parts(monkeypatch):
    """Gives enough rows for three parts of the least size that S3 takes."""
    parts = TransferConfig(multipart_threshold=5 << 20, multipart_chunksize=5 << 20, use_threads=False)
    monkeypatch.setattr(s3, "_TRANSFER", parts)
    return [(n, "x" * 100_000) for n in range(110)]


def intercept(store, operation, calls, step):
    """Before those calls of an operation, counted from 1. What the step gives is taken for the server's reply."""
    numbers = itertools.count(1)
    events = store.connector.store._client.meta.events
    events.register(
        f"before-send.s3.{operation}", lambda request, **_: step(request) if next(numbers) in calls else None
    )


def reply(status, code, **headers):
    body = HTTPResponse(io.BytesIO(f"<Error><Code>{code}</Code></Error>".encode()), preload_content=False)
    return lambda request: AWSResponse(request.url, status, headers, body)


def test_an_upload_that_fails_in_its_second_part_leaves_the_old_object(store, bucket, in_parts):
    store.write("a.csv", TYPES, [(0, "old")])
    intercept(store, "UploadPart", {2}, reply(403, "AccessDenied"))
    with pytest.raises(RunError, match="AccessDenied"):
        store.write("a.csv", TYPES, in_parts)
    assert (store.read("a.csv").rows, bucket.listing()) == ([(0, "old")], ["a.csv"])
    assert not bucket.client.list_multipart_uploads(Bucket=bucket.name, Prefix="data/a.csv").get("Uploads")


def test_a_large_object_is_moved_in_parts(store, bucket, in_parts):
    store.write("a.csv", TYPES, in_parts)
    intercept(store, "CopyObject", {1}, reply(400, "InvalidRequest"))  # as for one of over 5 GB
    store.connector.move("a.csv", "b.csv")
    assert (store.read("b.csv").rows == in_parts, bucket.listing()) == (True, ["b.csv"])


def test_an_object_that_is_replaced_in_mid_read_is_not_mixed(store, bucket, in_parts):
    store.write("a.csv", TYPES, in_parts)
    intercept(store, "GetObject", {2}, lambda _: bucket.put("a.csv", "n,k\n" + "1,y\n" * 3_000_000))
    with pytest.raises(RunError, match="did not match expected ETag"):
        store.read("a.csv")


def test_a_throttled_request_is_repeated_and_another_region_is_followed(store, bucket):
    bucket.put("a.csv", "n\n1\n")
    signed = []
    intercept(store, "ListObjectsV2", {1}, reply(503, "SlowDown"))
    intercept(store, "GetObject", {1}, reply(301, "PermanentRedirect", **{"x-amz-bucket-region": "eu-west-1"}))
    intercept(store, "GetObject", {2}, lambda request: signed.append(request.headers["Authorization"]))
    assert store.read("*.csv").rows == [(1,)]
    assert b"/eu-west-1/" in signed[0]


def test_keys_with_odd_characters_and_markers_of_folders(store, bucket):
    names = ["a b+c%20.csv", "é#?&=.csv", "tab\t'\"<>.csv", "back\\slash.csv", "line\n\x01.csv"]
    for name in ("", "below/", *names):
        bucket.put(f"in/{name}", "n\n1\n" * name.endswith(".csv"))
    assert {row[1] for row in store.read("in/", file_name_column="file").rows} == {f"in/{name}" for name in names}
    for name in names:
        store.connector.move(f"in/{name}", f"done/{name}")
    assert len(store.read("done/").rows) == len(names)


def test_a_user_who_may_only_get_objects_reads_one_by_its_name(tmp_path, bucket):
    bucket.put("in/a.csv", "n\n1\n")
    grant = {"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject", "Resource": f"arn:aws:s3:::{bucket.name}/*"}
    policy = json.dumps({"Version": "2012-10-17", "Statement": [grant]})
    bucket.client.put_bucket_policy(Bucket=bucket.name, Policy=policy)
    store = Folder(tmp_path, **bucket.settings | {"anonymous": True})
    assert store.read("in/a.csv").rows == [(1,)]
    with pytest.raises(RunError, match="s3:ListBucket"):
        store.read("in/*.csv")
    with pytest.raises(RunError, match="AccessDenied"):
        store.write("b.csv", TYPES, [(1, "a")])


def test_a_key_with_a_doubled_slash(store, bucket):
    """MinIO refuses the keys that AWS allows, so an empty step of a key is stored as `~` and is told back as empty."""

    def to_server(params, **_):
        for holder, key in ((params, "Key"), (params, "Prefix"), (params.get("CopySource"), "Key")):
            if isinstance(holder, dict) and key in holder:
                holder[key] = holder[key].replace("//", "/~/")

    def from_server(parsed, **_):
        for entries, key in (("Contents", "Key"), ("CommonPrefixes", "Prefix")):
            for entry in parsed.get(entries, ()):
                entry[key] = entry[key].replace("%7E", "~").replace("/~/", "//")

    events = store.connector.store._client.meta.events
    events.register("provide-client-params.s3", to_server)
    events.register("after-call.s3.ListObjectsV2", from_server)
    bucket.put("in/~/a.csv", "n\n1\n")
    bucket.put("in/a.csv", "n\n2\n")
    for entity in ("in/", "in/*.csv", "**/a.csv"):
        assert store.read(entity, file_name_column="file").rows == [(1, "in//a.csv"), (2, "in/a.csv")]
    assert store.read("in//a.csv").rows == store.read("in/", files=("in//a.csv",)).rows == [(1,)]
    store.write("in/", TYPES, [(3, "x")], format="csv")
    assert bucket.listing() == ["in/part-00000.csv"]


def test_the_lock_of_a_run_that_died_is_taken_over(store, bucket, monkeypatch):
    bucket.put(".workbench-staging/lock", f"{store.connector.commit_log._owner} 1")
    store.write("a.csv", TYPES, [(1, "a")])
    monkeypatch.setattr(locking, "_EXPIRY", 0.1)
    bucket.put(".workbench-staging/lock", "elsewhere 1")
    store.write("b.csv", TYPES, [(1, "a")])
    assert bucket.listing() == ["a.csv", "b.csv"]


def test_a_run_that_has_lost_its_lock_changes_nothing(store, bucket, monkeypatch):
    monkeypatch.setattr(locking, "_RENEWAL", 0.01)
    before = set(threading.enumerate())
    with store.connector.sink().locked():
        [renewer] = set(threading.enumerate()) - before
        staged = store.stage("a.csv", TYPES, [(1, "a")])
        bucket.put(".workbench-staging/lock", "elsewhere 1")
        renewer.join()
        with pytest.raises(RunError, match="lock on the folder"):
            store.publish(staged)
    assert bucket.listing() == [".workbench-staging/lock"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"path": "s3://no-such-bucket"}, "NoSuchBucket"),
        ({"path": "s3://key:hunter2@bucket"}, "holds credentials"),
        ({"secret_key": None, "access_key": "hunter2"}, "secret"),
        ({"anonymous": True}, "AccessDenied"),
    ],
)
def test_wrong_settings_are_named(tmp_path, bucket, settings, cause):
    with pytest.raises(RunError, match=cause) as caught:
        Folder(tmp_path, **bucket.settings | settings).read("*.csv")
    assert "hunter2" not in str(caught.value)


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


def test_a_certificate_is_verified(tmp_path, monkeypatch):
    certify(tmp_path, "localhost", certify(tmp_path, "authority"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "localhost.crt", tmp_path / "localhost.key")
    monkeypatch.setattr("botocore.endpoint.time", SimpleNamespace(sleep=lambda _: None))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        settings = {
            "path": "s3://b",
            "endpoint": f"localhost:{server.server_port}",
            "access_key": "a",
            "secret_key": "b",
        }
        with pytest.raises(RunError, match="certificate verify failed"):
            Folder(tmp_path, **settings).connector.stat("a.csv")
        monkeypatch.setenv("AWS_CA_BUNDLE", str(tmp_path / "authority.crt"))
        assert Folder(tmp_path, **settings).connector.stat("a.csv") is None
        server.shutdown()
