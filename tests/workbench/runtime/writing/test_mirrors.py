"""A keyed target of a journal holds what the flow gives over the source as it is now."""

import pytest

from workbench import RunError
from workbench.base.events import Started
from workbench.testing.harness import Loads, changes

PEOPLE = {"id": "int primary key", "region": "string", "spent": "int"}
two_ways = pytest.mark.parametrize("ends", ["postgres", "mysql", "postgres mysql", "mysql postgres"])
local = pytest.mark.parametrize("ends", ["sqlite duckdb"])
pytestmark = pytest.mark.slow


@pytest.fixture
def people(project, scratch, ends):
    databases = [scratch(kind) for kind in ends.split()]
    loads = Loads(project, databases[-1], databases[0], "either")
    loads.given(PEOPLE, [(1, "eu", 1), (2, "eu", 2), (3, "us", 4)])
    subscribe(loads, "load")
    return loads


def subscribe(loads, name, table="src"):
    assert loads.project.cli("journal", "start", "source", table, "--subscriber", name, "--all-rows").status == 0


def follow(loads, *steps, name="load", others=(), **target):
    operators, last = {"rows": loads.reads(journal=name), **dict(others)}, "rows"
    for number, step in enumerate(steps):
        step = {"type": "filter", "condition": step} if isinstance(step, str) else step
        operators[last := f"step_{number}"] = {"left" if step["type"] == "join" else "input": last} | step
    operators["out"] = loads.writes("merge", last, key="id", create=True) | target
    loads.project.flow(name, operators)
    return loads.workspace.run(name)


def ids(loads):
    return [id for (id,) in loads.rows("SELECT id FROM dst")]


@two_ways
@pytest.mark.parametrize("condition", ["region = 'eu'", "_deleted or region = 'eu'"])
def test_a_row_that_leaves_the_filter_or_the_source_leaves_the_target(people, condition):
    follow(people, condition)
    people.source.execute("UPDATE src SET region = 'us' WHERE id = 1; DELETE FROM src WHERE id = 2")
    people.source.execute("UPDATE src SET region = 'eu' WHERE id = 3")
    assert changes(people.go()) == (1, 0, 2)
    assert people.rows() == [(3, "eu", 4)]


@two_ways
def test_a_row_that_another_flow_has_since_written_stays(people):
    subscribe(people, "other")
    follow(people, "region = 'eu'")
    follow(people, "region = 'us'", name="other")
    people.source.execute("UPDATE src SET region = 'us' WHERE id = 1; UPDATE src SET spent = 5 WHERE id = 3")
    people.workspace.run("other")
    people.go()
    assert people.rows() == [(1, "us", 1), (2, "eu", 2), (3, "us", 5)]


@local
def test_flows_whose_rows_cannot_be_told_apart_stop_rather_than_delete(people):
    subscribe(people, "other")
    blind = {"columns": [{"include": ["id", "spent"]}]}
    follow(people, "region = 'eu'", **blind)
    people.source.execute("UPDATE src SET region = 'us' WHERE id = 1")
    people.go()
    assert ids(people) == [2]
    with pytest.raises(RunError, match="the flow 'load' has written"):
        follow(people, "region = 'us'", name="other", **blind)
    people.source.execute("DELETE FROM src WHERE id = 2")
    people.go()
    assert ids(people) == []


@two_ways
def test_a_group_follows_its_rows_and_goes_with_the_last(people):
    follow(people, {"type": "aggregate", "group_by": "region", "aggregates": {"spent": "sum(spent)"}}, key="region")
    people.source.execute("UPDATE src SET region = 'uk' WHERE id = 1; DELETE FROM src WHERE id = 3")
    assert "reads all rows" in people.go().notes[0]
    assert people.rows() == [("eu", 2), ("uk", 1)]


@two_ways
def test_a_join_of_two_journals_follows_both(people):
    people.given({"line": "int primary key", "person": "int"}, [(10, 1), (11, 1), (12, 2)], "items")
    subscribe(people, "load", "items")
    join = {"type": "join", "right": "items", "condition": "id = person"}
    follow(people, join, others={"items": people.reads("items", journal="load")}, key="line")
    people.source.execute("DELETE FROM src WHERE id = 2; DELETE FROM items WHERE line = 10")
    people.source.insert("items", [(13, 1)])
    assert not people.go().notes
    assert people.rows() == [(1, "eu", 1, 11, 1), (1, "eu", 1, 13, 1)]


@local
def test_a_key_that_is_not_the_sources_moves_with_its_row(people):
    follow(people, key="spent")
    people.source.execute("UPDATE src SET spent = 8 WHERE id = 1; DELETE FROM src WHERE id = 2")
    assert not people.go().notes
    assert people.rows() == [(1, "eu", 8), (3, "us", 4)]


@local
def test_versions_end_when_their_row_leaves(people):
    follow(people, "region = 'eu'", mode="scd2")
    people.source.execute("UPDATE src SET region = 'us' WHERE id = 1")
    people.go()
    assert people.rows("SELECT id, is_current FROM dst") == [(1, 0), (2, 1)]


@local
def test_a_flow_that_filters_out_the_deletes_keeps_those_rows(people):
    follow(people, "not _deleted and region = 'eu'")
    people.source.execute("UPDATE src SET region = 'us' WHERE id = 1; DELETE FROM src WHERE id = 2")
    people.go()
    assert ids(people) == [2]
    follow(people, "not _deleted")
    assert ids(people) == [1, 2, 3]


@two_ways
def test_an_edit_brings_the_mirror_level_and_leaves_rows_that_the_source_never_had(people):
    follow(people, "region = 'eu'")
    people.db.execute("INSERT INTO dst VALUES (9, 'us', 0)")
    people.source.execute("DELETE FROM src WHERE id = 2")
    assert "to bring 'dst' level" in follow(people, "region = 'us'").notes[0]
    assert ids(people) == [3, 9]


@local
def test_a_file_follows_too(people):
    follow(people, "region = 'eu'", connection="out", entity="eu.csv")
    people.source.execute("UPDATE src SET region = 'us' WHERE id = 1")
    people.go()
    assert (people.project.root / "out/eu.csv").read_text().split() == ["id,region,spent", "2,eu,2"]


@two_ways
@pytest.mark.parametrize("loss", ["DROP TABLE", "TRUNCATE"])
def test_a_log_of_changes_that_was_lost_stops_the_run(people, loss):
    follow(people, mode="append", key=[])
    people.db.execute(f"{loss} dst")
    assert "'dst' has lost the" in people.failure()


@pytest.mark.parametrize("ends", ["postgres"])
def test_a_change_that_commits_during_a_run_is_logged_once(people):
    follow(people, mode="append", key=[])
    late = [(4, "eu", 8)]
    people.go(listener=lambda event: isinstance(event, Started) and event.kind == "target" and insert(people, late))
    people.go()
    assert (ids(people), late) == ([1, 2, 3, 4], [])


def insert(people, rows):
    while rows:
        people.source.insert("src", [rows.pop()])
