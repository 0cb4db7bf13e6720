"""Append, overwrite and merge: one suite for every database, pushed down, streamed and from Spark."""

from datetime import date, datetime
from decimal import Decimal

import pytest

from tests.support.loads import also_from_spark, changes, everywhere, places, widely

PEOPLE = {"id": "int", "name": "string"}
KEYED = {"id": "int primary key", "name": "string"}


@also_from_spark
def test_append_creates_and_then_adds(loads):
    columns = PEOPLE | {"paid": "decimal(8,2)", "day": "date", "at": "timestamp_ntz", "ok": "boolean", "x": "double"}
    row = (1, "Ann", Decimal("12.50"), date(2024, 2, 29), datetime(2024, 2, 29, 23, 59, 59, 999999), True, 0.1)
    loads.given(columns, [row, (2, *[None] * 6)])
    assert loads.run("append", create=True) == (2, 0, 0)
    assert loads.run("append") == (2, 0, 0)
    stored = (1, "Ann", 12.5, "2024-02-29", "2024-02-29 23:59:59.999999", True, 0.1)
    assert loads.rows() == [stored, stored, (2, *[None] * 6), (2, *[None] * 6)]


@also_from_spark
def test_overwrite_replaces_the_rows_and_keeps_the_table(loads):
    loads.db.create("dst", KEYED, [(1, "old"), (9, "old")])
    loads.db.execute("CREATE VIEW seen AS SELECT name FROM dst")
    loads.given(PEOPLE, [(1, "Ann"), (2, "Bo"), (3, None)])
    assert loads.run("overwrite") == (3, 0, 2)
    assert loads.rows("SELECT * FROM seen") == [(None,), ("Ann",), ("Bo",)]
    assert loads.describe().primary_key == ("id",)


@everywhere
def test_an_empty_input_empties_a_target_only_when_allowed(loads):
    loads.db.create("dst", KEYED, [(1, "old")])
    loads.given(PEOPLE)
    assert "allow_empty" in loads.failure("overwrite")
    assert "allow_empty" in loads.failure("merge", key="id", missing="delete")
    assert loads.rows() == [(1, "old")]
    assert loads.run("overwrite", allow_empty=True) == (0, 0, 1)
    assert loads.run("overwrite") == (0, 0, 0)


@everywhere
def test_overwrite_where_replaces_only_its_rows(loads):
    columns = {"id": "int", "region": "string"}
    loads.db.create("dst", columns, [(1, "eu"), (2, "EU"), (3, "us"), (4, None), (5, "eu ")])
    loads.given(columns, [(6, "eu"), (7, "eu")])
    assert loads.run("overwrite", where="region = 'eu'") == (2, 0, 1)
    after = [(2, "EU"), (3, "us"), (4, None), (5, "eu "), (6, "eu"), (7, "eu")]
    for stray in ("us", None):
        loads.only([(8, "eu"), (9, stray)])
        assert "outside `where`" in loads.failure("overwrite", where="region = 'eu'")
    assert loads.rows() == after


@also_from_spark
def test_merge_updates_what_changed_and_keeps_unmapped_columns(loads):
    stored = [(1, "Ann", "a"), (2, "bo", "b"), (3, "Cy", "c"), (4, None, "d"), (5, "Eve", "e")]
    loads.db.create("dst", KEYED | {"note": "string"}, stored)
    loads.given(PEOPLE, [(1, "Ann"), (2, "Bo"), (3, None), (4, None), (6, "Flo")])
    assert loads.run("merge", key="id") == (1, 2, 0)
    assert loads.rows() == [stored[0], (2, "Bo", "b"), (3, None, "c"), *stored[3:], (6, "Flo", None)]


@everywhere
def test_merge_keys_compare_exactly_and_need_no_index(loads):
    columns = {"code": "string", "at": "timestamp_ntz", "n": "int"}
    noon, later = datetime(2024, 1, 1, 12), datetime(2024, 1, 1, 12, 0, 0, 1)
    loads.db.create("dst", columns, [("a", noon, 0), ("e", noon, 0)])
    loads.given(columns, [("a", noon, 1), ("A", noon, 2), ("a ", noon, 3), ("é", noon, 4), ("a", later, 5)])
    assert loads.run("merge", key=["code", "at"]) == (4, 1, 0)
    assert loads.rows("SELECT n FROM dst") == [(n,) for n in range(6)]


@everywhere
def test_a_null_or_repeated_key_fails_before_any_write(loads):
    loads.given(PEOPLE, [(1, "Ann"), (None, "Bo")])
    assert "the key 'id' is null" in loads.failure("merge", key="id", create=True)
    loads.only([(1, "Ann"), (7, "Bo"), (7, "Cy")])
    assert "out: a key is repeated in the input: id = 7" in loads.failure("merge", key="id", create=True)
    assert "dst" not in loads.tables()


@everywhere
def test_latest_by_decides_between_repeats(loads):
    loads.db.create("dst", KEYED, [(1, "old")])
    loads.given(PEOPLE | {"v": "int"}, [(1, "a", 1), (1, "c", 10), (1, "b", None), (2, "x", 1), (2, "x", 1)])
    assert loads.run("merge", key="id", latest_by="v") == (1, 1, 0)
    assert loads.rows() == [(1, "c"), (2, "x")]
    loads.only([(1, "a", 1), (1, "A", 1)])
    assert "tie in `latest_by`: id = 1" in loads.failure("merge", key="id", latest_by="v")


@pytest.mark.parametrize("stored", ["int", "string"])
@widely
def test_latest_by_keeps_a_stored_row_that_is_newer(loads, stored):
    spelt = int if stored == "int" else str
    loads.db.create("dst", KEYED | {"v": stored}, [(key, "stored", spelt(10)) for key in range(1, 6)])
    rows = [(1, "older", 9), (2, "tied", 10), (3, "newer", 100), (4, "undated", None), (5, "deletes", 9)]
    loads.given(PEOPLE | {"v": "int"}, rows)
    assert loads.run("merge", key="id", latest_by="v", delete_when="name = 'deletes'") == (0, 2, 0)
    assert [row[1] for row in loads.rows()] == ["stored", "tied", "newer", "stored", "stored"]


@everywhere
def test_merge_deletes_missing_rows_within_where(loads):
    loads.db.create("dst", KEYED, [(1, "a"), (2, "b"), (3, "c"), (20, "far")])
    loads.given(PEOPLE, [(1, "a"), (4, "d")])
    assert loads.run("merge", key="id", missing="delete", where="id < 10") == (1, 0, 2)
    assert loads.rows() == [(1, "a"), (4, "d"), (20, "far")]


@everywhere
def test_merge_marks_missing_rows_until_they_return(loads):
    loads.given(PEOPLE, [(1, "a"), (2, "b")])
    fields = {"key": "id", "missing": "mark", "create": True}
    assert loads.run("merge", **fields) == (2, 0, 0)
    loads.only([(1, "a")])
    assert loads.run("merge", **fields) == (0, 0, 1)
    assert loads.run("merge", **fields) == (0, 0, 0)
    assert loads.rows() == [(1, "a", False), (2, "b", True)]
    loads.only([(1, "a"), (2, "b")])
    assert loads.run("merge", **fields) == (0, 1, 0)
    assert loads.rows() == [(1, "a", False), (2, "b", False)]


@everywhere
def test_merge_applies_the_deletes_of_a_change_log(loads):
    loads.db.create("dst", KEYED, [(1, "a"), (2, "b"), (3, "c")])
    log = [(1, "a", "U", 1), (1, None, "D", 2), (2, None, "D", 3), (2, "back", "I", 4), (8, None, "D", 5)]
    loads.given(PEOPLE | {"op": "string", "seq": "int"}, log)
    assert loads.run("merge", key="id", latest_by="seq", delete_when="op = 'D'") == (0, 1, 1)
    assert loads.rows() == [(2, "back"), (3, "c")]


@everywhere
def test_awkward_names_just_work(loads):
    columns = {"order": "int", "net.amt": "int", "Unit Price": "string", 'it\'s `5%` "x"': "int"}
    loads.given(columns, [(1, 2, "x", 4)])
    fields = {"entity": '"my.table s"', "key": "ORDER", "create": True}
    assert loads.run("merge", **fields) == (1, 0, 0)
    loads.only([(1, 3, "y", 5)])
    assert loads.run("merge", **fields) == (0, 1, 0)
    assert loads.rows(f"SELECT * FROM {loads.db.quote('my.table s')}") == [(1, 3, "y", 5)]


@places("pushed", "streamed", kinds=("sqlite", "postgres", "mysql", "mariadb"))
def test_overwrite_never_cascades(loads):
    loads.db.create("dst", KEYED, [(1, "a"), (2, "b"), (3, "c")])
    loads.db.execute("CREATE TABLE child (parent int, FOREIGN KEY (parent) REFERENCES dst (id) ON DELETE CASCADE)")
    loads.db.insert("child", [(1,), (2,)])
    loads.given(PEOPLE, [(1, "A"), (2, "b"), (4, "d")])
    assert loads.run("overwrite") == (1, 1, 1)
    loads.only([(1, "again")])
    assert "would remove a row that 'child' refers to: id = 2" in loads.failure("overwrite")
    assert loads.rows() == [(1, "A"), (2, "b"), (4, "d")]
    assert loads.rows("SELECT * FROM child") == [(1,), (2,)]


@places("pushed", kinds=("sqlite", "postgres", "mysql"))
def test_parent_and_child_are_overwritten_together(loads):
    loads.db.create("dst", KEYED, [(1, "a")])
    loads.db.execute("CREATE TABLE child (id int, FOREIGN KEY (id) REFERENCES dst (id))")
    loads.db.insert("child", [(1,)])
    loads.given(PEOPLE, [(2, "b")])
    targets = {"children": loads.writes("overwrite", entity="child"), "out": loads.writes("overwrite")}
    assert changes(loads.define({"rows": loads.reads(), **targets}).go()) == (1, 0, 1)
    assert (loads.rows(), loads.rows("SELECT * FROM child")) == ([(2, "b")], [(2,)])


@places("pushed", "streamed", kinds=("mysql",))
def test_a_table_that_cannot_roll_back_is_only_appended_to(loads):
    loads.db.execute("CREATE TABLE dst (id int, name text) ENGINE=MyISAM")
    loads.given(PEOPLE, [(1, "a")])
    assert "cannot roll back" in loads.failure("overwrite")
    assert "cannot roll back" in loads.failure("merge", key="id")
    assert loads.run("append") == (1, 0, 0)


@places("pushed", "streamed", kinds=("postgres",))
def test_an_older_snapshot_still_sees_the_old_rows(loads):
    loads.db.create("dst", PEOPLE, [(1, "old")])
    loads.given(PEOPLE, [(2, "new")])
    with loads.db.connect() as reader:
        reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT * FROM dst")
        loads.run("overwrite")
        assert reader.execute("SELECT * FROM dst").fetchall() == [(1, "old")]


@places("pushed", "streamed", kinds=("duckdb", "postgres"))
def test_a_missing_schema_is_created_with_its_table(loads):
    loads.given(PEOPLE, [(1, "a")])
    for entity in ("star.people", "star.others", "star.people"):
        loads.run("append", entity=entity, create=True)
    assert loads.rows("SELECT * FROM star.people") == [(1, "a"), (1, "a")]


@places("streamed", kinds=("sqlite",))
def test_as_many_columns_as_sqlite_takes(loads):
    columns = {"id": "int"} | {f"c{n}": "int" for n in range(1996)}
    for version in (0, 1):
        loads.given(columns, [(1, *[0] * 1995, version)])
        assert loads.run("scd2", key="id", create=True) == (1, version, 0)


@places("streamed", kinds=("mysql", "mariadb"))
def test_more_texts_than_innodb_can_stage(loads):
    names = [f"c{n}" for n in range(600)]
    loads.db.execute(f"CREATE TABLE dst ({', '.join(f'{name} varchar(2)' for name in names)})")
    loads.db.insert("dst", [["a"] * 600])
    loads.given(dict.fromkeys(names, "string"), [["a"] * 599 + ["b"], ["c"] * 600])
    assert loads.run("merge", key=names[:2]) == (1, 1, 0)
