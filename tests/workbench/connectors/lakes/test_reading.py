"""Tables that each format's own library has written."""

import time
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pyarrow as pa
import pytest

pytestmark = pytest.mark.slow

only = {kind: pytest.mark.parametrize("lake", [kind], indirect=True) for kind in ("delta", "iceberg")}


def read(project, lake, condition="true", **source):
    rows = {"type": "source", "connection": "lake", "entity": f"{lake.prefix}t", **source}
    out = {"type": "target", "input": "some", "connection": "shop", "entity": "out", "mode": "overwrite"}
    some = {"type": "filter", "input": "rows", "condition": condition}
    return project.flow("f", {"rows": rows, "some": some, "out": out | {"create": True}}).cli("run", "f")


def test_one_day_opens_only_its_own_file(project, lake, sqlite):
    days = [date(2024, 1, 1) + timedelta(number) for number in range(20)]
    lake.append("t", pa.table({"id": range(20), "day": days}), ["day"])
    for path in lake.files("t"):
        if "2024-01-05" not in path:
            Path(path.removeprefix("file://")).unlink()
    assert read(project, lake, "day = '2024-01-05'").status == 0
    assert sqlite.rows("SELECT id FROM out") == [(4,)]
    assert "1 file kept, 19 skipped" in " ".join(project.cli("explain", "f").out.split())
    assert "is missing" in read(project, lake).err


def test_the_keys_of_another_source_open_only_their_own_files(project, lake, sqlite):
    lake.append("t", pa.table({"id": range(2000), "shop": [number % 20 for number in range(2000)]}), ["shop"])
    for path in lake.files("t"):
        if "shop=7/" not in path and "shop=12/" not in path:
            Path(path.removeprefix("file://")).unlink()
    sqlite.create("shops", {"id": "bigint", "open": "int"}, [(7, 1), (8, 0), (12, 1), (99, 1), (None, 1)])
    joined = f"lake.{lake.prefix}t t join shop.shops s on s.id = t.shop where s.open = 1"
    found = project.json("query", f"select t.shop, count(*) as n from {joined} group by 1 order by 1")
    assert found["rows"] == [[7, 100], [12, 100]]


def test_removed_rows_are_only_in_earlier_versions(project, lake, sqlite):
    lake.append("t", pa.table({"id": [1, 2]}))
    time.sleep(0.02)
    moment = datetime.now(UTC).isoformat()
    time.sleep(0.02)
    lake.delete("t", "id = 1")
    for source, ids in (({}, [2]), ({"version": int(lake.kind == "iceberg")}, [1, 2]), ({"as_of": moment}, [1, 2])):
        assert read(project, lake, **source).status == 0
        assert sqlite.rows("SELECT id FROM out ORDER BY 1") == [(id,) for id in ids]
    assert "has no" in read(project, lake, version=9).err
    assert "has no" in read(project, lake, as_of="2001-01-01").err


def test_an_incremental_source_skips_old_files(project, lake, sqlite):
    line = ("copy", f"lake:{lake.prefix}t", "shop", "--mode=append", "--incremental=id")
    for id in (1, 50_000, 50_001):
        lake.append("t", pa.table({"id": [id]}))
        assert project.json(*line)["rows_written"] == 1
    assert sqlite.rows("SELECT id FROM t ORDER BY 1") == [(1,), (50_000,), (50_001,)]


@only["delta"]
def test_mapped_columns(project, lake):
    rows = pa.table({"id": [1, 2], "part": ["a", "b"], "nested": [{"x y": 1}, None]})
    lake.append("t", rows, ["part"], configuration={"delta.columnMapping.mode": "name"})
    found = project.open().query("select * from lake.t where part = 'a' and id = 1").table
    assert found.to_pylist() == rows.to_pylist()[:1]


@only["delta"]
def test_a_constraint_that_a_load_would_not_keep_is_named(lake, load, sqlite):
    lake.append("t", pa.table({"id": [1]}))
    lake.table("t").alter.add_constraint({"positive": "id > 0"})
    sqlite.create("src", {"id": "bigint"}, [(-1,)])
    with pytest.raises(Exception, match="check constraints"):
        load("append")


@only["delta"]
def test_a_change_data_feed_gets_no_rewritten_rows(lake, load, sqlite):
    lake.append("t", pa.table({"id": [1, 2]}), configuration={"delta.enableChangeDataFeed": "true"})
    sqlite.create("src", {"id": "bigint"}, [(1,)])
    with pytest.raises(Exception, match="change data feed"):
        load("merge", key="id", missing="delete")
    assert load("append") == (1, 0, 0)


@only["iceberg"]
def test_renamed_columns_and_changed_partitions(project, lake, load, sqlite):
    lake.append("t", pa.table({"id": pa.array([1], pa.int32()), "at": [datetime(2024, 1, 1, 5)], "old": ["a"]}))
    with lake.table("t").update_schema() as schema:
        schema.rename_column("old", "new")
    with lake.table("t").update_spec() as spec:
        spec.add_field("at", "day").add_field("id", "bucket[4]")
    sqlite.create("src", {"id": "int", "at": "timestamp_ntz"}, [(1, datetime(2024, 2, 2)), (2, datetime(2024, 3, 3))])
    assert load("merge", key="id") == (1, 1, 0)
    assert lake.table("t").scan("at < '2024-03-01T00:00:00' and id = 1").to_arrow()["new"].to_pylist() == ["a"]
    assert project.json("query", "select new from lake.sales.t order by id")["rows"] == [["a"], [None]]
