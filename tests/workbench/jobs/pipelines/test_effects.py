"""A step that is killed around its effect is neither skipped nor repeated by a resume."""

import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support.pipelines import Service, mark, marks, run, until
from workbench.plugin.sql.session import SqlSession

pytestmark = pytest.mark.slow

COMMIT = "workbench.plugin.sql.session.SqlSession.commit"
RUN = "workbench.plugin.sql.session.SqlSession.run"
PROGRAM = "workbench.jobs.pipelines.running.processes.run_process"
INSERT = {"type": "sql", "connection": "db", "statement": "insert into t values (1)"}
BOOKINGS = {"step": INSERT, "group": {"type": "group", "transaction": "db", "steps": {"add": INSERT}}}


def killed(project, step, when, method, **rest):
    """The id of a run that died in `call/work`."""
    project.pipeline("child", {"work": step, "next": mark("next", after="work")}, **rest)
    project.pipeline("p", {"call": {"type": "pipeline", "pipeline": "child"}})
    call = when, method, 1, ["-C", str(project.root), "run", "p"]
    code = f"from tests.support.dying import die; die{call}"
    done = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[4], capture_output=True)
    assert done.returncode == -signal.SIGKILL, done.stderr
    return project.json("history")["runs"][0]["id"]


def with_table(project, database):
    database.create("t", {"id": "int"})
    return project.connect(db=database)


def test_what_had_not_committed_runs_again(project, database):
    project.json("resume", killed(with_table(project, database), INSERT, "after", RUN))
    assert (database.rows("select * from t"), marks(project)) == ([(1,)], ["next"])


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("kind", BOOKINGS)
def test_postgres_tells_whether_it_committed(project, postgres, kind, when):
    id = killed(with_table(project, postgres), BOOKINGS[kind], when, COMMIT)
    postgres.execute("begin; lock table t; commit")  # waits for the server to end that transaction
    assert project.json("resume", id)["inserts"] == 1
    assert (postgres.rows("select * from t"), marks(project)) == ([(1,)], ["next"])


@pytest.mark.parametrize(("when", "answer"), [("before", "--again"), ("after", "--done")])
@pytest.mark.parametrize("kind", BOOKINGS)
def test_elsewhere_the_user_is_asked(project, sqlite, kind, when, answer):
    id = killed(with_table(project, sqlite), BOOKINGS[kind], when, COMMIT)
    called = project.cli("resume", id)
    assert (called.status, f"resume {id} --done call/work" in called.err, marks(project)) == (2, True, [])
    assert "not in doubt" in project.cli("resume", id, answer, "call/next").err
    project.json("resume", id, answer, "call/work")
    assert (sqlite.rows("select * from t"), marks(project)) == ([(1,)], ["next"])


def test_mysql_commits_on_a_definition(project, mysql):
    step = INSERT | {"statement": "insert into t values (1); create table u (id int)"}
    assert project.cli("resume", killed(with_table(project, mysql), step, "after", RUN)).status == 2


def test_a_program_that_succeeded_is_not_repeated(project):
    project.json("resume", killed(project, mark("work"), "after", PROGRAM))
    assert marks(project) == ["work", "next"]


def test_a_program_is_stopped_with_its_run_and_the_user_is_asked(project):
    # More than a pipe holds, so that the run is following the program by the time of the kill.
    script = "test -e pid || { echo $$ > pid; head -c 100000 /dev/zero; kill -9 $PPID; sleep 600; }; echo work >> marks"
    id = killed(project, {"type": "command", "shell": True, "run": script}, "after", PROGRAM)
    until(lambda: has_ended(int((project.root / "pid").read_text())))
    called = project.cli("resume", id)
    assert (called.status, "--again call/work" in called.err, marks(project)) == (2, True, [])
    project.json("resume", id, "--again", "call/work")
    assert marks(project) == ["work", "next"]


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def test_the_user_is_asked_about_a_program_whose_outputs_were_lost(project):
    step = mark("work") | {"outputs": {"n": "int"}}
    id = killed(project, step, "after", PROGRAM)
    assert project.cli("resume", id).status == 2
    project.json("resume", id, "--done", "call/work")
    assert marks(project) == ["work", "next"]


@pytest.mark.parametrize(("method", "status", "calls"), [("POST", 2, 1), ("GET", 0, 2)])
def test_a_call(project, method, status, calls):
    with Service() as service:
        step = {"type": "rest", "method": method, "url": service.url}
        id = killed(project, step, "after", "workbench.plugin.http.client.Client.request")
        assert (project.cli("resume", id).status, len(service.calls)) == (status, calls)


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_stored_variable_rises_once(project, when):
    step = {"type": "variable", "variable": "n", "increment": 1}
    variables = {"n": {"type": "int", "default": 0, "stored": True}}
    project.json(
        "resume", killed(project, step, when, "workbench.runtime.history.History.save_state", variables=variables)
    )
    assert project.json("run", "child")["values"] == {"n": "2"}


@pytest.mark.parametrize(("when", "delete"), [("before", False), ("after", False), ("after", True)])
@pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)
def test_a_check_records_its_rows_once(project, database, when, delete):
    database.create("t", {"id": "int primary key"}, [(-1,), (-2,), (3,)])
    step = {"type": "check", "connection": "db", "tables": "t", "rules": {"positive": "id > 0"}, "delete": delete}
    publish = "workbench.runtime.writing.writer.Writer.publish"
    resumed = project.json("resume", killed(project.connect(db=database), step | {"max_errors": 9}, when, publish))
    assert database.rows("select id from t_errors order by id") == [(-2,), (-1,)]
    assert resumed["steps"]["call"]["errors"] == 2


def test_no_retry_repeats_a_commit_whose_answer_was_lost(project, postgres, monkeypatch):
    def commit_and_lose(session):
        session.execute("COMMIT")
        session.execute("SELECT pg_terminate_backend(pg_backend_pid())")

    with monkeypatch.context() as patch:
        patch.setattr(SqlSession, "commit", commit_and_lose)
        group = {"type": "group", "retries": 1, "steps": {"add": INSERT | {"retries": 1}}}
        failed = run(with_table(project, postgres), {"g": group})
    assert "lost during the commit" in failed.steps["g/add"].error
    project.json("resume", failed.id)
    assert postgres.rows("select * from t") == [(1,)]


def test_a_held_step_shows_what_it_would_do_and_an_edit_needs_another_review(project, sqlite):
    steps = {
        "sql": {"type": "sql", "connection": "db", "file": "add.sql"},
        "say": {"type": "command", "run": ["echo", "${n}"], "env": {"API_TOKEN": "written-out", "PIN": "${pin}"}},
        "check": {"type": "check", "connection": "db", "tables": "t", "rules": {"positive": "id > 0"}},
    }
    with_table(project, sqlite).write("add.sql", "insert into t values (:n)")
    project.pipeline("child", steps, parameters={"n": {"type": "int"}, "pin": {"secret": True, "default": "hush-hush"}})
    project.pipeline("p", {"call": {"type": "pipeline", "pipeline": "child", "with": {"n": 7}}})
    id = project.json("run", "p", "--hold")["id"]
    shown = project.cli("review", id).out
    assert "call/sql (sql) would run:\n  connection: db\n  file: add.sql\n" in shown
    assert "  statement: insert into t values (:n)\n  n = 7\n" in shown
    assert all(part in shown for part in ('run: ["echo", "${n}"]', '"API_TOKEN": "***"', "pin = ***", "id > 0"))

    project.write("add.sql", "insert into t values (:n + 1)")
    [held] = project.json("commit", id)["held_steps"]
    assert (held["fields"]["statement"], sqlite.rows("select * from t")) == ("insert into t values (:n + 1)", [])
    assert (project.json("commit", id)["status"], sqlite.rows("select * from t")) == ("SUCCESS", [(8,)])


def test_a_copy_does_not_append_twice(project, sqlite):
    sqlite.create("s", {"id": "int"}, [(1,)])
    step = {"type": "copy", "source": "db", "entities": "s", "target": "db", "to": "t", "mode": "append"}
    project.json(
        "resume", killed(with_table(project, sqlite), step, "after", "workbench.runtime.writing.writer.Writer.publish")
    )
    assert (sqlite.rows("select * from t"), marks(project)) == ([(1,)], ["next"])
