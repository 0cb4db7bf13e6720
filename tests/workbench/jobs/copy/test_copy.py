import pytest


@pytest.fixture
def shop(project, sqlite, duckdb_file):
    sqlite.create("orders", {"OrderId": "int primary key", "note": "string"}, [(1, " a "), (2, "b")])
    sqlite.create("my.items", {"id": "int"}, [(7,)])
    sqlite.create("tmp_x", {"id": "int"})
    (project.root / "lake").mkdir()
    return project.connect(shop=sqlite, mart=duckdb_file, lake={"type": "files", "path": "lake"})


def statuses(document):
    return {load["target"]: (load["status"], load["rows"]) for load in document["loads"]}


def test_tables_by_pattern_with_preparation(shop, duckdb_file):
    done = shop.json("copy", "shop:*", "mart:raw_$0", "--mode=overwrite", "--exclude=tmp_*", "--case=snake", "--trim")
    assert statuses(done) == {'"raw_my.items"': ("SUCCESS", 1), "raw_orders": ("SUCCESS", 2)}
    assert duckdb_file.rows("SELECT order_id, note FROM raw_orders ORDER BY 1") == [(1, "a"), (2, "b")]
    assert shop.open().history.run(done["id"]).counts["rows"] == 3


def test_a_failed_load_leaves_the_others_done(shop, sqlite, duckdb_file):
    line = ("copy", "shop:ORDERS,ordres,tmp_x", "mart", "--mode", "merge", "--case", "snake", "--json")
    shop.cli(*line)
    sqlite.execute("UPDATE orders SET note = 'new' WHERE OrderId = 2")
    called = shop.cli(*line)
    assert (called.status, called.json["status"]) == (1, "ERROR")
    assert statuses(called.json) == {"orders": ("SUCCESS", 2), "ordres": ("INVALID", 0), "tmp_x": ("INVALID", 0)}
    assert "needs a `key`" in called.err
    assert duckdb_file.rows("FROM orders ORDER BY 1") == [(1, " a "), (2, "new")]


def test_files_that_get_one_name_are_loaded_together(shop, duckdb_file):
    for name, text in {
        "a_1.csv": "x\n1\n",
        "a_2.csv": "y,x\n5,2\n",
        "b_1.csv": "z\n3\n",
        "old/a_3.csv": "x\n9\n",
    }.items():
        shop.write(f"lake/{name}", text)
    assert statuses(shop.json("copy", "lake:*_?.csv", "mart:$1", "--mode=append")) == {
        "a": ("SUCCESS", 2),
        "b": ("SUCCESS", 1),
    }
    assert duckdb_file.rows("SELECT x, y FROM a ORDER BY 1") == [(1, None), (2, 5)]


def test_tables_to_files(shop):
    shop.json("copy", "shop:orders", "lake", "--mode=overwrite")
    shop.json("copy", "shop:orders", "lake:out/$0.csv", "--mode=overwrite", "--where=orderid = 2", "--drop=note")
    assert (shop.root / "lake/orders.parquet").exists()
    assert (shop.root / "lake/out/orders.csv").read_text().split() == ["OrderId", "2"]


def test_parents_are_loaded_before_their_children(project, sqlite, postgres):
    sqlite.create("a_child", {"parent": "int"}, [(1,)])
    sqlite.create("parent", {"id": "int"}, [(1,)])
    postgres.execute("CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE a_child (parent int REFERENCES parent)")
    project.connect(a=sqlite, b=postgres).json("copy", "a:*", "b", "--mode=append", "--parallel=1")
    assert postgres.rows("SELECT * FROM a_child") == [(1,)]


def test_a_schema_is_matched_by_name(project, postgres, duckdb_file):
    postgres.execute("CREATE TABLE a (x int); CREATE SCHEMA s; CREATE TABLE s.b (x int)")
    project.connect(pg=postgres, mart=duckdb_file)
    for pattern, targets in {"*": ["a"], "public.*": ["a"], "s.*": ["b"], "*.*": ["a", "b"]}.items():
        assert list(statuses(project.json("copy", f"pg:{pattern}", "mart", "--mode=append", "--dry-run"))) == targets


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("shop", "mart"), "'shop' names nothing to copy"),
        (("shp:*", "mart"), "Did you mean 'shop'?"),
        (("shop:z*", "mart"), "nothing in 'shop' matches 'z*'"),
        (("shop:*", "mart:all"), "would be written to one target"),
        (("shop:orders", "shop"), "'orders' would be both read and written"),
        (("shop:orders", "shop:ORDERS"), "would be both read and written"),
        (("shop:*", "mart", "--mode=upsert"), "'upsert' is not allowed here"),
    ],
)
def test_a_wrong_call_writes_nothing(shop, duckdb_file, arguments, message):
    called = shop.cli("copy", "--mode=append", *arguments)
    assert (called.status, duckdb_file.rows("SHOW TABLES")) == (2, [])
    assert message in called.err


def test_each_folder_is_one_source(shop):
    for name in ("a/part-1.csv", "a/part-2.csv", "b/day=1/part-1.csv", "loose.csv"):
        shop.write(f"lake/{name}", "x\n1\n")
    assert statuses(shop.json("copy", "lake:*/", "mart", "--mode=append")) == {"a": ("SUCCESS", 2), "b": ("SUCCESS", 1)}


def changes(document):
    return [(load["inserts"], load["updates"], load["deletes"]) for load in document["loads"]]


def test_a_merge_deletes_what_the_source_lacks_and_counts_its_changes(shop, sqlite, duckdb_file):
    line = ("copy", "shop:orders", "mart", "--mode=merge", "--missing=delete", "-q")
    assert changes(shop.json(*line)) == [(2, 0, 0)]
    sqlite.execute("DELETE FROM orders WHERE OrderId = 1; UPDATE orders SET note = 'c'")
    sqlite.insert("orders", [(3, "d"), (4, "e")])
    assert changes(shop.json(*line)) == [(2, 1, 1)]
    assert duckdb_file.rows("FROM orders ORDER BY 1") == [(2, "c"), (3, "d"), (4, "e")]


def test_an_incremental_copy_takes_each_row_once_for_each_target(shop, sqlite, duckdb_file):
    options = ("--mode=append", "--incremental=orderid")
    assert changes(shop.json("copy", "shop:orders", "mart", *options)) == [(2, 0, 0)]
    sqlite.insert("orders", [(3, "d")])
    assert changes(shop.json("copy", "shop:orders", "mart:other", *options)) == [(3, 0, 0)]
    assert changes(shop.json("copy", "shop:orders", "mart", *options)) == [(1, 0, 0)]
    assert duckdb_file.rows("SELECT OrderId FROM orders ORDER BY 1") == [(1,), (2,), (3,)]


def test_a_merge_without_a_key_goes_by_the_targets_primary_key(shop, duckdb_file):
    duckdb_file.create("stock", {"id": "int primary key", "left": "int"}, [(1, 5), (2, 5)])
    shop.write("lake/stock.csv", "id,left\n2,4\n3,9\n")
    assert changes(shop.json("copy", "lake:stock.csv", "mart", "--mode=merge")) == [(1, 1, 0)]
    assert duckdb_file.rows("FROM stock ORDER BY 1") == [(1, 5), (2, 4), (3, 9)]
