"""All of a flow's targets are staged and checked before any is published."""

import pytest

from tests.support.loads import places, widely
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, DefinitionError, RunError
from workbench.base.events import Finished, Message
from workbench.runtime.writing import PartlyPublished
from workbench.testing.harness import changes

PEOPLE = {"id": "int", "name": "string"}


@widely
def test_a_failure_of_one_target_leaves_all_as_they_were(loads):
    loads.db.create("dst", PEOPLE, [(0, "old")])
    loads.db.create("strict", {"id": "int primary key", "name": "string"})
    loads.given(PEOPLE, [(1, "a"), (2, "b"), (2, "again")])
    operators = {
        "rows": loads.reads(),
        "out": loads.writes("overwrite"),
        "made": loads.writes("append", entity="made", create=True),
        "file": loads.writes("append", entity="people.csv", connection="out"),
        "last": loads.writes("append", entity="strict"),
    }
    assert "last: " in loads.define(operators).failure()
    assert (loads.rows(), loads.rows("SELECT * FROM strict")) == ([(0, "old")], [])
    assert set(loads.tables()) - {"src"} == {"dst", "strict"}
    assert not list(loads.project.root.glob("out/**/*.csv"))


@widely
def test_a_flow_that_reads_its_target_sees_the_old_rows(loads):
    loads.db.create("dst", PEOPLE, [(0, "old")])
    loads.given(PEOPLE, [(1, "new")])
    operators = {
        "rows": loads.reads(),
        "out": loads.writes("overwrite"),
        "before": loads.reads("dst", connection="db"),
        "backup": loads.writes("append", "before", "backup", create=True),
    }
    loads.define(operators).go()
    assert (loads.rows(), loads.rows("SELECT * FROM backup")) == ([(1, "new")], [(0, "old")])


@widely
def test_two_targets_may_create_one_table(loads):
    loads.given(PEOPLE, [(1, "a")])
    both = {name: loads.writes("append", create=True) for name in ("out", "too")}
    loads.define({"rows": loads.reads(), **both}).go()
    assert loads.rows() == [(1, "a"), (1, "a")]


@widely
def test_rejected_rows_are_kept_when_the_run_fails(loads):
    loads.given(PEOPLE, [(1, "a"), (2, None), (3, None)])
    operators = {
        "rows": loads.reads(),
        "checked": {"type": "check", "input": "rows", "rules": {"named": "name is not null"}, "max_rejects": "1"},
        "out": loads.writes("append", "checked.passed", create=True),
        "bad": loads.writes("overwrite", "checked.rejected", "bad", create=True),
        "bad_file": loads.writes("overwrite", "checked.rejected", "bad.csv", connection="out"),
    }
    assert "max_rejects" in loads.define(operators).failure()
    assert loads.rows("SELECT id FROM bad") == [(2,), (3,)]
    assert len((loads.project.root / "out/bad.csv").read_text().splitlines()) == 3
    assert "dst" not in loads.tables()
    loads.only([(1, "a"), (1, "b"), (4, None)])
    operators["out"] |= {"mode": "merge", "key": "id"}
    assert "repeated" in loads.define(operators).failure()
    assert loads.rows("SELECT id FROM bad") == [(4,)]
    loads.only([(1, "a"), (5, None)])
    result = loads.go()
    assert (changes(result), result.targets["bad"].errors) == ((1, 0, 0), 1)


@places("streamed", kinds=("postgres",))
def test_a_deferred_constraint_fails_before_any_commit(loads, sqlite):
    loads.db.execute("CREATE TABLE dst (id int UNIQUE DEFERRABLE INITIALLY DEFERRED, name text)")
    sqlite.create("first", PEOPLE, [(0, "old")])
    loads.project.connect(other=sqlite)
    loads.workspace = loads.project.open()
    loads.given(PEOPLE, [(1, "a"), (1, "b")])
    first = loads.writes("overwrite", entity="first", connection="other")
    assert (
        "duplicate key"
        in loads.define({"rows": loads.reads(), "first": first, "out": loads.writes("append")}).failure()
    )
    assert sqlite.rows("SELECT * FROM first") == [(0, "old")]


def cut_after(operator, database):
    """A listener that ends the run's connections to a database once a target elsewhere has committed."""

    def listen(event):
        if isinstance(event, Finished) and event.path[-1] == operator and event.status == "SUCCESS":
            database.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )

    return listen


@places("streamed", kinds=("postgres",))
def test_a_failure_between_two_commits_is_partial_and_a_resume_skips_what_committed(loads, duckdb_file):
    loads.project.connect(other=duckdb_file)
    loads.workspace = loads.project.open()
    loads.given(PEOPLE, [(1, "a")])
    first = loads.writes("append", connection="other", create=True)
    loads.define({"rows": loads.reads(), "first": first, "out": loads.writes("append", create=True)})
    with pytest.raises(PartlyPublished, match="partial: first committed") as raised:
        loads.go(listener=cut_after("first", loads.db))
    assert loads.tables() == []
    assert loads.project.json("resume", raised.value.result.id)["status"] == "SUCCESS"
    assert loads.rows() == duckdb_file.rows("SELECT * FROM dst") == [(1, "a")]


@places("streamed", kinds=("postgres",))
def test_an_incremental_flow_brings_a_target_that_fell_behind_level(loads, duckdb_file):
    loads.project.connect(other=duckdb_file)
    loads.workspace = loads.project.open()
    loads.given({"id": "int primary key"}, [(1,), (3,)])
    first = loads.writes("append", connection="other", create=True)
    rows = loads.reads(incremental={"column": "id"})
    loads.define({"rows": rows, "first": first, "out": loads.writes("append", create=True)}).go()
    loads.source.insert("src", [(4,), (6,)])
    with pytest.raises(PartlyPublished):
        loads.go(listener=cut_after("first", loads.db))
    loads.source.insert("src", [(2,), (5,), (7,)])
    assert any("catch up" in note for note in loads.go().notes)
    assert loads.rows() == sorted(duckdb_file.rows("SELECT * FROM dst")) == [(1,), (3,), (4,), (6,)]
    loads.go()
    assert loads.rows() == sorted(duckdb_file.rows("SELECT * FROM dst")) == [(n,) for n in range(1, 8)]


@places("pushed", kinds=("postgres",))
def test_queries_of_one_connection_are_staged_from_one_snapshot(loads):
    loads.given(PEOPLE, [(1, "a")])
    operators = {"rows": loads.reads(), "again": loads.reads(), "out": loads.writes("append", create=True)}
    loads.define(operators | {"too": loads.writes("append", "again", "too", create=True)})
    reads = []

    def write_in_between(event):
        if isinstance(event, Message) and event.path[-1] in ("out", "too") and '"src"' in event.text:
            reads.append(event)
            loads.db.insert("src", [(2, "late")] if len(reads) == 2 else [])

    loads.go(listener=write_in_between)
    assert len(reads) == 2
    assert loads.rows() == loads.rows("SELECT * FROM too") == [(1, "a")]


@widely
def test_a_sole_append_makes_no_second_copy(loads):
    loads.given(PEOPLE | {"n": "bigint"}, [(1, "a", 5)])
    loads.db.create("narrow", PEOPLE | {"n": "int"})
    for fields in ({"create": True}, {}, {"entity": "narrow"}):
        events = []
        loads.define({"rows": loads.reads(), "out": loads.writes("append", **fields)}).go(listener=events.append)
        sent = [event.text for event in events if isinstance(event, Message) and event.kind == "sql"]
        assert not any("TEMPORARY" in text for text in sent)
        assert sum(text.startswith("INSERT") for text in sent) == (loads.way == "pushed")
    assert len(loads.rows()) == 2


@widely
def test_a_failed_run_leaves_no_new_table(loads):
    loads.given({"id": "int"}, [(1,), (0,)])
    divided = {"type": "expression", "input": "rows", "derive": {"part": "10 div id"}}
    loads.define({"rows": loads.reads(), "divided": divided, "out": loads.writes("append", "divided", create=True)})
    with pytest.raises(RunError):
        loads.go()
    assert set(loads.tables()) <= {"src"}


@places("streamed", kinds=("postgres", "mysql"))
def test_a_canceled_run_leaves_no_new_table(loads):
    loads.given(PEOPLE, [(1, "a")])
    loads.define({"rows": loads.reads(), **{n: loads.writes("append", entity=n, create=True) for n in ("out", "too")}})
    cancellation = Cancellation()

    def cancel(event):
        if isinstance(event, Message) and event.text.startswith("INSERT"):
            cancellation.cancel()

    with pytest.raises(Canceled):
        loads.go(listener=cancel, cancellation=cancellation)
    assert loads.tables() == []


@places("pushed", kinds=("sqlite", "postgres", "mysql"))
def test_a_stream_from_a_table_may_add_rows_and_a_column_to_it(loads):
    loads.given(PEOPLE, [(1, "a")])
    more = {"type": "expression", "input": "rows", "derive": {"twice": "id * 2"}}
    loads.define({"rows": loads.reads(), "more": more, "out": loads.writes("append", "more", "src", create=True)})
    loads.go(pushdown=False, engine="duckdb")
    assert loads.rows("SELECT * FROM src") == [(1, "a", None), (1, "a", 2)]


@places("streamed", kinds=("postgres",))
@pytest.mark.parametrize("is_query", [False, True])
@pytest.mark.parametrize("is_wider", [False, True])
def test_catching_up_needs_bounds_that_include_the_missed_rows(loads, duckdb_file, is_query, is_wider):
    loads.project.connect(other=duckdb_file)
    loads.workspace = loads.project.open()
    loads.given({"id": "int primary key"}, [(n,) for n in range(1, 7)])
    condition, rows = "id >= :since AND id <= :until", loads.reads(incremental={"column": "id"})
    if is_query:
        rows["query"] = f"SELECT * FROM {rows.pop('entity')} WHERE {condition}"
    operators = {
        "rows": rows,
        "kept": {"type": "filter", "input": "rows", "condition": "true" if is_query else condition},
        "first": loads.writes("append", "kept", connection="other", create=True),
        "out": loads.writes("append", "kept", create=True),
    }
    loads.define(operators, parameters={name: {"type": "int"} for name in ("since", "until")})
    loads.go(parameters={"since": 1, "until": 2})
    with pytest.raises(PartlyPublished):
        loads.go(parameters={"since": 3, "until": 4}, listener=cut_after("first", loads.db))
    if not is_wider:
        with pytest.raises(DefinitionError, match="workbench run load -p since=3 -p until=4"):
            loads.go(parameters={"since": 5, "until": 6})
    loads.go(parameters={"since": 2, "until": 6} if is_wider else {"since": 3, "until": 4})
    loads.go(parameters={"since": 5, "until": 6})
    assert loads.rows() == sorted(duckdb_file.rows("SELECT * FROM dst")) == [(n,) for n in range(1, 7)]
