"""A column that nothing fills any more: renamed, misspelt or removed."""

import pytest

from tests.support.loads import places, widely
from workbench.base.errors import WorkbenchError

ORDERS = {"id": "int", "customer_id": "int", "note": "string"}


def names(loads):
    return [column.name for column in loads.describe().columns]


def from_file(loads, text, mode, **fields):
    (loads.project.root / "out").mkdir(exist_ok=True)
    (loads.project.root / "out/in.csv").write_text(text)
    loads.define({"rows": loads.reads("in.csv", connection="out"), "out": loads.writes(mode, **fields)})


@widely
def test_a_table_that_the_flow_made_and_replaces_follows_a_rename(loads):
    loads.given(ORDERS, [(1, 7, "a")])
    loads.run("overwrite", create=True)
    renames = [{"from": "customer_id", "to": "cust_id"}]
    rows = loads.reads(columns=[{"rename": "customer_id", "to": "cust_id"}])
    loads.define({"rows": rows, "out": loads.writes("overwrite", create=True)}).go()
    assert (names(loads), loads.rows()) == (["id", "cust_id", "note"], [(1, 7, "a")])
    loads.run("overwrite", create=True, map=renames)
    loads.given({"id": "int", "cust_id": "int", "day": "date"}, [(2, 8, None)])
    loads.run("overwrite", create=True)
    assert (names(loads), loads.rows()) == (["id", "cust_id", "day"], [(2, 8, None)])


@places("streamed", kinds=("sqlite", "postgres", "mysql"))
def test_a_held_run_renames_only_when_it_is_committed(loads):
    loads.given(ORDERS, [(1, 7, "a")])
    loads.run("overwrite", create=True)
    loads.given({"id": "int", "buyer": "int", "note": "string"}, [(2, 8, "b")])
    held = loads.project.json("run", "load", "--hold")["id"]
    assert names(loads) == list(ORDERS)
    assert loads.project.cli("commit", held).status == 0
    assert loads.rows("SELECT buyer FROM dst") == [(8,)] and "customer_id" not in names(loads)


@widely
def test_an_overwrite_erases_no_column_unless_it_is_told_to(loads):
    loads.db.create("dst", ORDERS, [(1, 7, None)])
    loads.given({"id": "int", "cust_id": "int"}, [(2, 8)])
    assert "a column that nothing fills: column = 'customer_id'" in loads.failure("overwrite", create=True)
    loads.given({"id": "int"}, [(2,)])
    for fields in ({}, {"where": "id > 0"}):
        assert "on_drift: {removed: set_null}" in loads.failure("overwrite", **fields)
    assert "nothing fills 'customer_id'" in loads.failure("append", on_drift={"removed": "fail"})
    assert (names(loads), loads.rows()) == (list(ORDERS), [(1, 7, None)])
    assert [loads.run("append"), loads.run("merge", key="id")] == [(1, 0, 0), (0, 0, 0)]
    assert loads.run("overwrite", where="id > 1") == (1, 0, 1)
    loads.run("overwrite", on_drift={"removed": "set_null"})
    assert loads.rows() == [(2, None, None)]
    loads.run("overwrite", on_drift={"removed": "drop"})
    assert loads.rows() == [(2,)]


@pytest.mark.parametrize("fields", [{"mode": "overwrite"}, {"mode": "append"}, {"mode": "merge", "key": "id"}])
@pytest.mark.parametrize("create", [False, True])
@places("streamed", kinds=("sqlite",))
def test_a_misspelt_heading_stops_every_mode(loads, fields, create):
    from_file(loads, "id,amount\n1,5\n", **fields, create=True)
    loads.go()
    for text in ("id,amout\n2,6\n", "Amout,id,more\n6,2,x\n", *([] if create else ["id,betrag\n2,6\n"])):
        from_file(loads, text, **fields, create=create)
        with pytest.raises(WorkbenchError, match=r"nothing fills 'amount' of 'dst', and the input's '.*' seems to be"):
            loads.go()
    assert loads.rows() == [(1, 5)]


@places("streamed", kinds=("sqlite",))
def test_a_feed_does_not_load_a_misspelt_heading(loads):
    loads.db.create("dst", {"id": "int", "amount": "int"})
    from_file(loads, "id,amout\n2,6\n", "append")
    feed = "type: load\nlocation: {connection: out, entity: '*.csv'}\ntable: {connection: db, entity: dst}\nsettle: 0s"
    (loads.project.root / "feeds").mkdir(exist_ok=True)
    (loads.project.root / "feeds/orders.yaml").write_text(feed)
    ran = loads.project.cli("feed", "run-once", "orders")
    assert ran.status == 1 and "amout" in ran.out + ran.err and loads.rows() == []


@places("streamed", kinds=("sqlite",))
def test_columns_that_only_differ_are_no_rename(loads):
    loads.db.create("dst", {"id": "int", "note": "string", "line1": "string"})
    from_file(loads, "line2,id,weight,size\nx,1,2,3\n", "append")
    assert loads.go().rows_written == 1
