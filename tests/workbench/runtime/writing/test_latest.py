"""`latest_by` across runs, where the target has no column for it."""

import pytest

from tests.support.loads import everywhere, places, widely

KEYED = {"id": "int primary key", "name": "string"}
LOG = {"id": "int", "name": "string", "at": "date"}
JANUARY, FEBRUARY, MARCH = "2024-01-01", "2024-02-01", "2024-03-01"
OLDER = "would replace a stored one that is later by `latest_by`: id = 1"
local = places("streamed", kinds=("sqlite",))


@everywhere
def test_later_rows_load_and_an_older_one_stops_the_run(loads):
    fields = {"mode": "merge", "key": "id", "latest_by": "at", "delete_when": "name = 'gone'"}
    loads.db.create("dst", KEYED)
    loads.given(LOG, [(1, "a", FEBRUARY), (2, "b", JANUARY)])
    loads.run(**fields)
    loads.only([(1, "march", MARCH), (2, "february", FEBRUARY)])
    assert loads.run(**fields) == (0, 2, 0)
    loads.only([(1, "march", JANUARY), (2, "corrected", FEBRUARY)])
    assert loads.run(**fields) == (0, 1, 0)
    for name in ("a", "gone"):
        loads.only([(1, name, FEBRUARY)])
        assert OLDER in loads.failure(**fields)
    assert loads.rows() == [(1, "march"), (2, "corrected")]
    loads.db.execute("DELETE FROM dst")
    for name, at in (("january", JANUARY), ("february", FEBRUARY)):
        loads.only([(1, name, at)])
        loads.run(**fields)
        assert loads.rows() == [(1, name)]


@widely
def test_versions_with_a_text_key_and_a_partly_stored_order(loads):
    own = {"valid_from": "timestamp_ntz", "valid_to": "timestamp_ntz", "is_current": "boolean"}
    loads.db.create("dst", {"id": "string", "name": "string", "at": "date"} | own)
    fields = {"mode": "scd2", "key": "id", "latest_by": ["at", "seq"]}
    loads.given(LOG | {"id": "string", "seq": "decimal(5,1)"}, [("k", "a", MARCH, 10), ("K", "b", MARCH, 1)])
    loads.run(**fields)
    loads.only([("k", "skipped", JANUARY, 20), ("K", "c", MARCH, 2)])
    loads.run(**fields)
    loads.only([("k", "older", MARCH, 9)])
    assert "later by `latest_by`: id = 'k'" in loads.failure(**fields)
    assert loads.rows("SELECT id, name FROM dst") == [("K", "b"), ("K", "c"), ("k", "a")]


@pytest.mark.parametrize("fields", [{"compare_stored": False}, {"missing": "delete"}])
@local
def test_nothing_is_remembered_where_only_the_input_counts(loads, fields):
    loads.db.create("dst", KEYED)
    for name, at in (("march", MARCH), ("january", JANUARY)):
        loads.given(LOG, [(1, name, at)])
        loads.run("merge", key="id", latest_by="at", **fields)
    assert (loads.rows(), loads.tables()) == ([(1, "january")], ["dst"])


@local
def test_a_file_that_lacks_the_column_takes_no_change(loads):
    fields = {"connection": "out", "entity": "a.csv", "key": "id", "latest_by": "at"}
    fields["map"] = [{"by": "none"}, {"from": "id", "to": "id"}, {"from": "name", "to": "name"}]
    for rows in ([(1, "march", MARCH)], [(1, "march", MARCH), (2, "b", JANUARY)]):
        loads.given(LOG, rows)
        assert loads.run("merge", **fields) == (1, 0, 0)
    loads.only([(1, "january", JANUARY)])
    assert "compare_stored: false" in loads.failure("merge", **fields)


@local
def test_a_rows_number_counts_only_within_its_file(loads):
    file = loads.project.root / "out" / "in.csv"
    file.parent.mkdir(exist_ok=True)
    rows = {"type": "source", "connection": "out", "entity": "in.csv", "row_number_column": "line"}
    loads.define({"rows": rows, "out": loads.writes("merge", key="id", latest_by="line", create=True)})
    for text in ("1,a\n1,b\n", "1,c\n"):
        file.write_text(f"id,name\n{text}")
        loads.go()
    assert loads.rows("SELECT name FROM dst") == [("c",)]


@everywhere
def test_a_row_from_before_its_delete_leaves_a_key_marked(loads):
    fields = {"key": "id", "latest_by": "at", "delete_when": "name = 'gone'", "mark": "is_deleted", "create": True}
    loads.given(LOG)
    for name, at in (("a", JANUARY), ("gone", MARCH), ("late", FEBRUARY)):
        loads.only([(1, name, at)])
        loads.run("merge", **fields)
    assert loads.rows() == [(1, "a", MARCH, True)]


@places("pushed", kinds=("postgres", "mysql"))
def test_a_key_that_was_stored_earlier_is_protected_once_a_row_of_it_has_come(loads):
    fields = {"mode": "merge", "key": "id", "latest_by": "at"}
    loads.db.create("dst", KEYED, [(1, "march"), (2, "february")])
    loads.given(LOG, [(1, "march", MARCH), (2, "march", MARCH)])
    assert loads.run(**fields) == (0, 1, 0)
    loads.only([(1, "january", JANUARY)])
    assert OLDER in loads.failure(**fields)
