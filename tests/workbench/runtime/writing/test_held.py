"""Held runs: reviewed first, then committed exactly, once."""

import pytest

from tests.support.loads import places, widely

PEOPLE = {"id": "int", "name": "string"}
STORED = [(1, "same"), (2, "old"), (3, "gone")]
ARRIVING = [(1, "same"), (2, "new"), (4, "d"), (5, "e")]
local = places("streamed", kinds=("sqlite",))


def hold(loads, mode, **fields):
    loads.define({"rows": loads.reads(), "out": loads.writes(mode, **fields)})
    run = loads.project.json("run", "load", "--hold")
    assert run["status"] == "HELD"
    (review,) = loads.project.json("review", run["id"])["review"]
    return run["id"], tuple(review[kind] for kind in ("new", "changed", "unchanged", "deleted"))


@widely
def test_a_commit_publishes_what_was_reviewed_once(loads):
    loads.db.create("dst", {"id": "int primary key", "name": "string"}, STORED)
    loads.given(PEOPLE, ARRIVING)
    run, counts = hold(loads, "merge", key="id", missing="delete")
    assert (counts, loads.rows()) == ((2, 1, 1, 1), STORED)
    assert "old → new" in loads.project.cli("review", run).out
    loads.only([(9, "too late")])
    assert loads.project.json("commit", run)["inserts"] == 2
    assert "is not held" in loads.project.cli("commit", run).err
    assert loads.rows() == ARRIVING
    assert not list(loads.project.root.glob(".workbench/held/*"))


@places("streamed")
def test_a_commit_is_refused_only_for_a_change_that_matters(loads):
    loads.db.create("dst", PEOPLE | {"note": "string"}, [(*row, None) for row in STORED])
    loads.given(PEOPLE, ARRIVING)
    run, _ = hold(loads, "merge", key="id")
    for change, undo in [
        ("UPDATE dst SET name = 'other' WHERE id = 2", "UPDATE dst SET name = 'old' WHERE id = 2"),
        ("INSERT INTO dst (id) VALUES (4)", "DELETE FROM dst WHERE id = 4"),
    ]:
        loads.db.execute(change)
        refused = loads.project.cli("commit", run)
        assert (refused.status, "has changed since" in refused.err) == (1, True)
        loads.db.execute(undo)
    loads.db.execute("UPDATE dst SET note = 'x'; UPDATE dst SET name = 'unrelated' WHERE id = 3")
    assert loads.project.json("commit", run)["status"] == "SUCCESS"


@local
def test_each_mode_is_reviewed_and_a_rejection_leaves_nothing(loads):
    loads.db.create("dst", PEOPLE, STORED)
    loads.given(PEOPLE, STORED)
    loads.run("scd2", entity="history", key="id", create=True)
    loads.run("overwrite", entity="people.csv", connection="out")
    loads.only(ARRIVING)
    for mode, fields, expected in [
        ("append", {}, (4, 0, 0, 0)),
        ("overwrite", {}, (3, 0, 1, 2)),
        ("overwrite", {"key": "id"}, (2, 1, 1, 1)),
        ("merge", {"entity": "made", "key": "id", "create": True}, (4, 0, 0, 0)),
        ("scd2", {"entity": "history", "key": "id"}, (2, 1, 1, 0)),
        ("overwrite", {"entity": "people.csv", "connection": "out"}, (3, 0, 1, 2)),
        ("merge", {"entity": "people.csv", "connection": "out", "key": "id"}, (2, 1, 1, 0)),
    ]:
        run, counts = hold(loads, mode, **fields)
        assert counts == expected, (mode, fields)
        assert loads.project.json("reject", run)["status"] == "REJECTED"
        assert loads.project.cli("commit", run).status == 2
    assert (loads.rows(), loads.tables()) == (STORED, ["dst", "history"])
    run, _ = hold(loads, "merge", entity="people.csv", connection="out", key="id")
    assert loads.project.json("commit", run)["updates"] == 1


@local
def test_a_held_increment_moves_the_mark_only_when_committed(loads):
    loads.given(PEOPLE, STORED)
    loads.define({"rows": loads.reads(incremental={"column": "id"}), "out": loads.writes("append", create=True)})
    first, second = (loads.project.json("run", "load", "--hold")["id"] for _ in range(2))
    loads.project.json("commit", first)
    assert "taken the same rows" in loads.project.cli("commit", second).err
    assert (loads.go().rows_written, loads.rows()) == (0, STORED)


@local
def test_a_sequence_waits_for_each_commit(loads):
    loads.given(PEOPLE, STORED)
    loads.define({"rows": loads.reads(), "out": loads.writes("append", create=True)})
    loads.project.pipeline(
        "twice", {"a": {"type": "flow", "flow": "load"}, "b": {"type": "flow", "flow": "load", "after": "a"}}
    )
    run = loads.project.json("run", "twice", "--hold")["id"]
    assert (loads.project.json("commit", run)["status"], len(loads.rows())) == ("HELD", 3)
    assert (loads.project.json("commit", run)["status"], len(loads.rows())) == ("SUCCESS", 6)
    run = loads.project.json("run", "twice", "--hold")["id"]
    assert (loads.project.json("reject", run)["steps"]["a"]["status"], len(loads.rows())) == ("REJECTED", 6)


@local
def test_a_run_held_by_a_newer_release_is_refused(loads):
    loads.given(PEOPLE, STORED)
    run, _ = hold(loads, "append", create=True)
    manifest = loads.project.root / ".workbench/held" / run / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format": 2}', '"format": 3}'))
    assert "has format 3" in loads.project.cli("commit", run).err
    assert loads.tables() == []


@places("pushed", kinds=("postgres", "mysql"))
def test_holding_an_increment_creates_nothing_in_the_target(loads):
    loads.given(PEOPLE, STORED)
    loads.define({"rows": loads.reads(incremental={"column": "id"}), "out": loads.writes("append", create=True)})
    run = loads.project.json("run", "load", "--hold")["id"]
    assert loads.tables() == ["src"]
    loads.project.json("commit", run)
    assert (loads.go().rows_written, loads.rows()) == (0, STORED)


@pytest.mark.parametrize("place", [{"connection": "db", "entity": "dst"}, {"connection": "out", "entity": "parts/"}])
@places("streamed", kinds=("sqlite", "postgres"))
def test_an_append_that_read_its_target_is_refused_once_that_has_changed(loads, place):
    loads.given(PEOPLE, STORED)
    loads.run("append", create=True, **place)
    loads.only(ARRIVING)
    lacking = {"type": "sql", "inputs": ["rows", "had"], "query": "SELECT * FROM rows LEFT ANTI JOIN had USING (id)"}
    target = loads.writes("append", input="lacking", **place)
    loads.define({"rows": loads.reads(), "had": {"type": "source", **place}, "lacking": lacking, "out": target})
    first, second = (loads.project.json("run", "load", "--hold")["id"] for _ in range(2))
    (review,) = loads.project.json("review", first)["review"]
    assert (review["new"], review["deleted"]) == (2, 0)
    assert loads.project.json("commit", first)["inserts"] == 2
    assert "has changed since" in loads.project.cli("commit", second).err
