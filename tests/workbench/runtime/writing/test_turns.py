"""Runs that write one target take turns, from before they read."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.faults import Run
from tests.support.loads import places, widely
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, RunError
from workbench.base.events import Message, Started

PEOPLE = {"id": "int", "name": "string"}
PATIENCE = 120


class Paused:
    """A run that has been planned, and stops just before it writes."""

    def __init__(self, pool, loads, flow="load", **call):
        self.arrived, self.released = threading.Event(), threading.Event()
        self.future = pool.submit(loads.project.open().run, flow, listener=self.listen, **call)
        while not self.arrived.wait(0.05):
            assert not self.future.done(), self.future.result()

    def listen(self, event):
        if isinstance(event, Started) and event.kind == "target":
            self.arrived.set()
            assert self.released.wait(PATIENCE)

    def finish(self):
        self.released.set()
        return self.future.result(PATIENCE)


def waiting(pool, loads, flow="load", **call):
    """Starts a run, and returns once it says that it waits."""
    said = threading.Event()

    def listen(event):
        if isinstance(event, Message) and "waits for its turn" in event.text:
            said.set()

    future = pool.submit(loads.project.open().run, flow, listener=listen, **call)
    while not said.wait(0.05):
        assert not future.done(), future.result()
    return future


@pytest.fixture
def pool():
    with ThreadPoolExecutor() as pool:
        yield pool


@widely
def test_two_runs_that_add_what_the_target_lacks_add_it_once(loads, pool):
    loads.given(PEOPLE, [(1, "a"), (2, "b")])
    loads.db.create("dst", PEOPLE)
    lacking = {"type": "join", "left": "rows", "right": "have", "how": "anti", "condition": "rows.id = have.id"}
    have = loads.reads("dst", connection="db")
    loads.define({"rows": loads.reads(), "have": have, "new": lacking, "out": loads.writes("append", "new")})
    first = Paused(pool, loads)
    second = waiting(pool, loads)
    assert (first.finish().rows_written, second.result().rows_written) == (2, 0)
    assert loads.rows() == [(1, "a"), (2, "b")]


@pytest.mark.parametrize("target", [{}, {"connection": "out", "entity": "${day}.csv"}], ids=["table", "files"])
@places("streamed", kinds=("mysql",))
def test_overlapping_incremental_runs_wait_instead_of_failing(loads, pool, target):
    loads.given(PEOPLE, [(1, "a")])
    out = loads.writes("append", create=True) | target
    day = {"day": {"type": "string", "default": "monday"}}
    loads.define({"rows": loads.reads(incremental={"column": "id"}), "out": out}, parameters=day)
    first = Paused(pool, loads)
    second = waiting(pool, loads, parameters={"day": "tuesday"})
    assert (first.finish().rows_written, second.result().rows_written) == (1, 0)


@places("streamed", kinds=("postgres",))
def test_the_run_that_waited_reads_the_later_rows_and_can_be_canceled(loads, pool):
    loads.given(PEOPLE, [(1, "early")])
    loads.define({"rows": loads.reads(), "out": loads.writes("overwrite", connection="out", entity="dst.csv")})
    first = Paused(pool, loads)
    canceled = waiting(pool, loads, cancellation=(cancellation := Cancellation()))
    cancellation.cancel()
    with pytest.raises(Canceled):
        canceled.result(PATIENCE)
    second = waiting(pool, loads)
    first.finish(), second.result()
    assert [path.name for path in (loads.project.root / "out").iterdir()] == ["dst.csv"]


@places("streamed", kinds=("postgres",))
def test_a_run_that_has_lost_its_turn_does_not_commit_over_a_later_one(loads, pool):
    loads.given({"id": "int"}, [(1,), (2,)])
    one = {"type": "filter", "input": "rows", "condition": "id = :n"}
    out = loads.writes("overwrite", "one", create=True)
    loads.define({"rows": loads.reads(), "one": one, "out": out}, parameters={"n": {"type": "int"}})
    first = Paused(pool, loads, parameters={"n": 1})
    here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
    loads.db.execute(f"SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' AND {here}")
    loads.go(parameters={"n": 2})
    with pytest.raises(RunError):
        first.finish()
    assert loads.rows() == [(2,)]


@places("pushed", kinds=("postgres", "mysql", "mariadb"))
def test_a_parent_waits_for_its_child_and_other_tables_do_not(loads, pool):
    loads.db.execute("CREATE TABLE parent (id int PRIMARY KEY); INSERT INTO parent VALUES (1)")
    loads.db.execute("CREATE TABLE dst (id int, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE)")
    loads.given({"id": "int"}, [(1,)])
    for name, entity in (("load", "dst"), ("parent", "PARENT"), ("other", "other")):
        out = loads.writes("overwrite", entity=entity, create=True)
        loads.project.flow(name, {"rows": loads.reads(), "out": out})
    child = Paused(pool, loads)
    assert loads.project.open().run("other").rows_written == 1
    parent = waiting(pool, loads, "parent")
    assert child.finish().rows_written == parent.result().rows_written == 1


@places("pushed", kinds=("postgres",))
def test_a_name_is_told_apart_by_its_schema_and_not_by_its_connection(loads, pool):
    loads.given({"id": "int"}, [(1,)])
    for name, entity in (("load", "dst"), ("same", "public.dst"), ("other", "other.dst")):
        loads.project.flow(name, {"rows": loads.reads(), "out": loads.writes("append", entity=entity, create=True)})
    first = Paused(pool, loads)
    assert loads.project.open().run("other").rows_written == 1
    second = waiting(pool, loads, "same")
    first.finish(), second.result()
    assert loads.rows() == [(1,), (1,)]


@places("streamed", kinds=("postgres",))
def test_processes_that_name_their_targets_in_opposite_orders_do_not_deadlock(loads, sqlite):
    loads.project.connect(near=sqlite)
    loads.given({"id": "int"}, [(1,)])
    outs = {end: loads.writes("append", connection=f"${{{end}}}", create=True) for end in ("one", "two")}
    loads.define({"rows": loads.reads(), **outs}, parameters={end: {"type": "string"} for end in outs})
    orders = [{"one": "db", "two": "near"}, {"one": "near", "two": "db"}] * 2
    assert [run.outcome() for run in [Run(loads.project, order) for order in orders]] == ["done"] * 4
    assert len(loads.rows()) == len(sqlite.rows("SELECT * FROM dst")) == 4


@pytest.mark.parametrize(("first", "second"), [("outer_view", "dst"), ("dst", "inner_view")])
@places("streamed", kinds=("postgres", "mysql", "mariadb"))
def test_a_view_takes_turns_with_its_table(loads, first, second):
    loads.db.create("dst", PEOPLE)
    loads.db.execute("CREATE VIEW inner_view AS SELECT * FROM dst; CREATE VIEW outer_view AS SELECT * FROM inner_view")
    one_waits_for_the_other(loads, first, second)


@places("streamed", kinds=("postgres",))
def test_a_partition_takes_turns_with_its_parent_but_not_with_its_siblings(loads):
    loads.db.execute("""CREATE TABLE dst (id int, name text) PARTITION BY LIST (id);
        CREATE TABLE one PARTITION OF dst FOR VALUES IN (1); CREATE TABLE other PARTITION OF dst DEFAULT""")
    one_waits_for_the_other(loads, "one", "dst")
    loads.given(PEOPLE, [(2, "b")], table="more")
    loads.project.flow("sibling", {"rows": loads.reads("more"), "out": loads.writes("append", entity="other")})
    with ThreadPoolExecutor() as pool:
        paused = Paused(pool, loads)
        try:
            assert pool.submit(loads.workspace.run, "sibling").result(PATIENCE).rows_written == 1
        finally:
            paused.finish()


def one_waits_for_the_other(loads, first, second):
    loads.given(PEOPLE, [(1, "a")])
    for flow, entity in (("load", first), ("second", second)):
        loads.project.flow(flow, {"rows": loads.reads(), "out": loads.writes("append", entity=entity)})
    with ThreadPoolExecutor() as pool:
        paused = Paused(pool, loads)
        try:
            later = waiting(pool, loads, "second")
        finally:
            paused.finish()
        later.result(PATIENCE)
    assert loads.rows() == [(1, "a"), (1, "a")]
