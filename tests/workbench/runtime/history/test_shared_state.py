"""`state:` on real servers. A machine is a fresh checkout in a folder of its own."""

import itertools
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.support.lines import Line, SilentLine
from tests.support.pipelines import copying, mark, marks, outcome, shell, started, until
from tests.support.workspace import Project
from workbench import RunError
from workbench.base.threads import in_background
from workbench.runtime.history import session

on_both = pytest.mark.parametrize("database", ["postgres", "mysql"], indirect=True)
COUNTER = {"n": {"type": "int", "default": 0, "stored": True}}
COUNTING = {"add": {"type": "variable", "variable": "n", "increment": 1}}


def sharing(project, database):
    return project.connect(ops=database).configure(state={"connection": "ops"})


def alone(project):
    del project.settings["state"]
    return project.configure()


@pytest.fixture
def checkout(tmp_path):
    """Copies a workspace without its `.workbench/`."""
    made, numbers = [], itertools.count()

    def copy(project):
        made.append(other := Project(tmp_path / f"machine{next(numbers)}" / "etl"))
        shutil.copytree(project.root, other.root, ignore=shutil.ignore_patterns(".workbench"), dirs_exist_ok=True)
        other.settings = dict(project.settings)
        return other

    yield copy
    for other in made:
        other.close()


def gate(path):
    """A step that says that it has begun, and waits for a file."""
    return f"touch {path}.begun; until [ -e {path} ]; do sleep 0.02; done"


def statuses(project):
    return [run["status"] for run in project.json("history")["runs"]]


@on_both
def test_a_fresh_checkout_resumes_a_run_and_has_its_variables(project, database, checkout):
    steps = COUNTING | {"first": mark("first", after="add"), "last": shell("test -e ok", after="first")}
    sharing(project, database).pipeline("p", steps, variables=COUNTER)
    other = checkout(project)
    id = project.cli("run", "p", "--json").json["id"]
    other.write("ok", "")
    assert other.json("resume", id)["status"] == "SUCCESS"
    assert (marks(project), marks(other), statuses(project)) == (["first"], [], ["SUCCESS"])
    assert other.json("run", "p")["values"] == {"n": "2"}
    assert not list(project.root.glob(".workbench/history.*"))


@on_both
def test_a_live_run_is_told_from_a_killed_one(project, database, checkout, tmp_path):
    steps = {"a": mark("a"), "b": shell(gate(tmp_path / "go"), after="a", repeatable=True)}
    other = checkout(sharing(project, database).pipeline("p", steps, overlap="skip"))
    with started(project, "run", "p") as process:
        until((tmp_path / "go.begun").exists)
        [run] = other.json("history")["runs"]
        assert (run["status"], "still running" in other.cli("resume", run["id"]).err) == ("RUNNING", True)
        assert other.json("run", "p")["status"] == "SKIPPED"
        process.kill()
    until(lambda: statuses(other) == ["SKIPPED", "INTERRUPTED"])
    (tmp_path / "go").touch()
    assert other.json("resume", run["id"])["status"] == "SUCCESS"
    assert (marks(project), marks(other)) == (["a"], [])


@pytest.mark.slow
def test_an_append_that_committed_just_before_a_kill_is_not_repeated_elsewhere(project, postgres, checkout):
    postgres.create("t", {"id": "int"}, [(1,), (2,)])
    other = checkout(sharing(project, postgres).flow("f", copying("t", "copied", "ops")))
    call = ("before", "workbench.runtime.writing.writer.Writer._finish", 1, ["-C", str(project.root), "run", "f"])
    code = f"from tests.support.dying import die; die{call}"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[4]).returncode == -signal.SIGKILL
    [run] = until(lambda: other.json("history", "--status", "interrupted")["runs"])
    other.json("resume", run["id"])
    assert postgres.rows("select id from copied order by id") == [(1,), (2,)]


class BreakingLine(Line):
    """Hangs up on every connection's next message while `is_down`, as a server does that restarts."""

    is_down = False

    def passed(self, chunks):
        for chunk in chunks:
            if self.is_down:
                return
            yield chunk


@contextmanager
def waiting_run(project, line, folder):
    steps = {"a": shell(gate(folder / "go")), "b": mark("b", after="a")}
    running = in_background(outcome, sharing(project, line).pipeline("p", steps).open().run, "p")
    until((folder / "go.begun").exists)
    try:
        yield running
    finally:
        (folder / "go").touch()


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(session, "HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr(session, "_RETRY_SECONDS", 0.05)


def sessions(database):
    if database.engine == "postgres":
        query = (
            "select count(*) from pg_stat_activity where datname = current_database() and backend_type like 'client%'"
        )
    else:
        query = "select count(*) from information_schema.processlist where db = database()"
    return database.rows(query)[0][0] - 1


@on_both
def test_a_run_outlives_a_broken_connection(project, database, checkout, tmp_path, quick):
    with BreakingLine(database) as line, waiting_run(project, line, tmp_path) as running:
        line.is_down = True
        until(lambda: not sessions(database))
        (tmp_path / "go").touch()
        threading.Timer(0.2, setattr, (line, "is_down", False)).start()
        assert running.result(30).status == "SUCCESS"
        assert (statuses(checkout(project)), marks(project)) == (["SUCCESS"], ["b"])


@on_both
def test_a_run_that_was_taken_for_dead_stops_and_writes_nothing_more(project, database, checkout, tmp_path, quick):
    with BreakingLine(database) as line, waiting_run(project, line, tmp_path) as running:
        other = sharing(checkout(project), database)
        line.is_down = True
        until(lambda: statuses(other) == ["INTERRUPTED"])
        line.is_down = False
        assert "another process took over" in running.result(30).as_json()["error"]  # Its step never ends by itself.
        assert (statuses(other), marks(project)) == (["INTERRUPTED"], [])


def test_a_run_gives_up_on_a_server_that_stays_down(project, postgres, tmp_path, quick, monkeypatch):
    monkeypatch.setattr(session, "RECONNECT_SECONDS", 0.2)
    with BreakingLine(postgres) as line, waiting_run(project, line, tmp_path) as running:
        line.is_down = True
        assert "lost its locks in the connection 'ops'" in running.result(30).as_json()["error"]
        with pytest.raises(RunError, match="the state in the connection 'ops' cannot be used"):
            project.open().run("p")
    assert marks(project) == []


@pytest.mark.extended
@on_both
def test_the_server_frees_the_locks_of_a_machine_that_goes_silent(project, database, checkout, tmp_path):
    with SilentLine(database) as line:
        sharing(project, line).pipeline("p", {"a": shell(gate(tmp_path / "go"))})
        other = sharing(checkout(project), database)
        with started(project, "run", "p"):
            until((tmp_path / "go.begun").exists)
            line.silent.set()
            assert statuses(other) == ["RUNNING"]
            until(lambda: threading.Event().wait(2) or statuses(other) == ["INTERRUPTED"], 90)


@pytest.mark.slow
@pytest.mark.parametrize("database", ["postgres", pytest.param("mysql", marks=pytest.mark.extended)], indirect=True)
def test_schedulers_on_two_machines_start_each_run_once(project, database, checkout, tmp_path):
    ran = tmp_path / "ran"
    ran.touch()
    sharing(project, database).pipeline("p", {"a": shell(f'echo "${{SYS.SCHEDULED_TIME}} $PWD" >> {ran}')})
    other = checkout(project.configure(schedules={"s": {"run": "p", "interval": "2s", "missed": "all"}}))
    with started(project, "scheduler") as first:
        assert "scheduler started" in first.stderr.readline()
        with started(other, "scheduler", "--grace", "30s") as second:
            assert "standing by" in second.stderr.readline()
            until(lambda: ran.read_text().count(str(project.root)) >= 2)
            first.kill()
            until(lambda: str(other.root) in ran.read_text())
            second.terminate()
            assert second.wait(40) == 0
    assert set(Counter(line.partition("+")[0] for line in ran.read_text().splitlines()).values()) == {1}
    times = sorted(run.scheduled for run in other.open().history.runs())
    assert {(later - earlier).total_seconds() for earlier, later in itertools.pairwise(times)} == {2}


def test_a_started_feed_and_a_sources_shape_are_known_everywhere(project, postgres, checkout):
    postgres.create("t", {"id": "int"})
    sharing(project, postgres).connect(landing={"type": "files", "path": "in"}).write("in/a.csv", "id\n1\n")
    location, table = {"connection": "landing", "entity": "*.csv"}, {"connection": "ops", "entity": "t"}
    project.feed("stock", {"type": "load", "location": location, "table": table}).json("feed", "start", "stock")
    project.flow("f", copying("t", "copied", "ops")).json("run", "f")
    postgres.execute("alter table t add extra int")
    other = checkout(project)
    assert "is started" in other.cli("feed", "run-once", "stock").err
    assert any("since the last run" in note for note in other.json("run", "f")["notes"])
    assert [
        load["source"] for load in other.json("copy", "ops:*", "landing", "--mode", "append", "--dry-run")["loads"]
    ] == [
        "copied",
        "t",
    ]


def test_held_rows_are_committed_only_where_they_are(project, postgres, checkout):
    postgres.create("t", {"id": "int"}, [(1,)])
    other = checkout(sharing(project, postgres).flow("f", copying("t", "copied", "ops")))
    kept, dropped = (project.json("run", "f", "--hold")["id"] for _ in range(2))
    assert "Commit it where it was run" in other.cli("commit", kept).err
    other.json("reject", dropped)
    project.json("commit", kept)
    assert (project.cli("commit", dropped).status, postgres.rows("select * from copied")) == (2, [(1,)])


@on_both
def test_two_workspaces_in_one_database_and_two_databases_on_one_server(project, database, scratch, checkout):
    named = checkout(sharing(project, database)).configure(state={"connection": "ops", "workspace": "sales"})
    elsewhere, same = sharing(checkout(project), scratch(database.kind)), checkout(project)
    with project.open().history.lock("scheduler").held():
        free = [each.open().history.lock("scheduler").is_free() for each in (named, elsewhere, same)]
    assert free == [True, True, False]


@on_both
def test_a_released_history_is_copied_whole_and_resumed(project, database, checkout):
    with closing(sqlite3.connect(project.open().state_dir / "history.db")) as local:
        local.executescript(Path(__file__).with_name("format_1.sql").read_text())
        [(id,)] = local.execute("SELECT id FROM runs")
    steps = {"a": mark("again"), "b": mark("${a.SYS.OUTPUT} ${day}", after="a")}
    project.configure(history={"keep": "36500d"}).pipeline("p", steps, parameters={"day": {"type": "date"}})
    before = project.json("history", id)
    assert "has been copied to the connection 'ops'" in sharing(project, database).cli("history").err
    other = checkout(project)
    assert other.json("history", id) == before
    other.json("resume", id)
    assert (marks(other), statuses(project)) == (["hello 2024-01-02"], ["SUCCESS"])
    assert alone(project).json("history", id) == before


@pytest.mark.parametrize(("keep", "then"), [("local", "3"), ("shared", "2")])
def test_machines_with_other_values_must_choose(project, postgres, checkout, keep, then):
    other = checkout(project.pipeline("p", COUNTING, variables=COUNTER))
    for machine in (project, other, other):
        machine.json("run", "p")
    assert len(statuses(sharing(project, postgres))) == 1
    called = sharing(other, postgres).cli("run", "p")
    assert (called.status, 'n is "2" here, and "1" there' in called.err) == (2, True)
    assert other.json("state", "import", "--keep", keep) == {"runs": 2}
    assert other.json("run", "p")["values"] == {"n": then}
    assert "stored variable 'n' is no longer in .workbench/" in alone(other).cli("run", "p").err


def test_the_history_does_not_move_under_a_live_run(project, postgres, tmp_path):
    running = in_background(project.pipeline("p", {"a": shell(gate(tmp_path / "go"))}).open().run, "p")
    until((tmp_path / "go.begun").exists)
    refused = sharing(project, postgres).cli("history")
    (tmp_path / "go").touch()
    assert (refused.status, running.result(30).id in refused.err, statuses(project)) == (1, True, ["SUCCESS"])


def test_a_newer_format_is_refused(project, postgres):
    sharing(project, postgres).json("history")
    postgres.execute("update workbench_state_format set version = 2")
    assert "has format 2" in project.cli("history").err


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"connection": "opz"}, "there is no connection 'opz'"),
        ({"connection": "ops"}, "cannot keep the state. Name one of the type mysql or postgres"),
        ({"connection": "ops", "workspace": "a; drop"}, "state.workspace"),
    ],
)
def test_wrong_settings(project, state, message):
    project.connect(ops={"type": "sqlite", "path": "ops.db"}).configure(state=state)
    assert [(called.status, message in called.err) for called in map(project.cli, ("validate", "history"))] == [
        (2, True)
    ] * 2
