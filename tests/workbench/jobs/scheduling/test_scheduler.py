"""The scheduler on a controlled clock. Its jobs run in this process, when the test lets them."""

import json
import signal
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.pipelines import Service, copying, fail, mark, marks, shell, started, until
from workbench import Workspace
from workbench.base.cancellation import Cancellation
from workbench.jobs.scheduling.job import run_job
from workbench.jobs.scheduling.scheduler import Scheduler


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


class Clockwork:
    def __init__(self, project, **options):
        self.project, self.jobs = project, []
        self.scheduler = Scheduler(project.open(), launch=self.launch, **options)

    def launch(self, root, job, ended):
        self.jobs.append(Launched(job))
        return self.jobs[-1]

    def at(self, *times):
        for time in times:
            self.scheduler.tick(utc(time))
        return self

    def work(self):
        for launched in self.jobs:
            with Workspace(self.project.root) as workspace:
                launched.report = launched.report or run_job(workspace, launched.job, Cancellation())
        return self

    def through(self, start, hours, every=timedelta(minutes=20)):
        for index in range(timedelta(hours=hours) // every):
            self.scheduler.tick(utc(start) + every * index)
        return self

    @property
    def times(self):
        return [f"{launched.job.time:%d %H:%M}" for launched in self.jobs]


class Launched:
    def __init__(self, job):
        self.job, self.report = job, None


def scheduled(project, **fields):
    return project.pipeline("p", {"a": mark("ran")}).configure(schedules={"s": {"run": "p", **fields}})


PARIS = {"timezone": "Europe/Paris", "overlap": "allow"}


@pytest.mark.parametrize(
    ("fields", "start", "hours", "expected"),
    [
        ({"cron": "30 2 * * *"}, "2024-03-30 00:00", 72, ["30 01:30", "31 01:00", "01 00:30"]),
        ({"cron": "30 2 * * *"}, "2024-10-26 00:00", 72, ["26 00:30", "27 00:30", "28 01:30"]),
        ({"cron": "0 * * * *"}, "2024-10-26 23:00", 4, ["26 23:00", "27 00:00", "27 01:00", "27 02:00"]),
        ({"cron": "0 * * * *"}, "2024-03-31 00:00", 3, ["31 00:00", "31 01:00", "31 02:00"]),
        ({"interval": "2h"}, "2024-10-26 23:10", 5, ["26 23:10", "27 01:10", "27 03:10"]),
        (
            {"interval": "1h", "start": "2024-01-01 03:00", "end": "2024-01-01 04:00"},
            "2024-01-01 00:00",
            9,
            ["01 02:00", "01 03:00"],
        ),
        ({"cron": "@daily", "enabled": False}, "2024-01-01 00:00", 48, []),
    ],
)
def test_times(project, fields, start, hours, expected):
    assert Clockwork(scheduled(project, **PARIS, **fields)).through(start, hours).times == expected


def test_neither_a_restart_in_the_repeated_hour_nor_a_clock_set_back_doubles_a_run(project):
    scheduled(project, **PARIS, cron="30 2 * * *")
    assert Clockwork(project).at("2024-10-27 00:00", "2024-10-27 00:30").times == ["27 00:30"]
    assert (
        Clockwork(project).at("2024-10-27 01:10", "2024-10-27 01:30", "2024-10-27 00:29", "2024-10-27 00:30").times
        == []
    )


@pytest.mark.parametrize(
    ("missed", "expected"), [("once", ["04 00:00"]), ("skip", []), ("all", ["02 00:00", "03 00:00", "04 00:00"])]
)
def test_missed_times(project, missed, expected):
    Clockwork(scheduled(project, cron="@daily", missed=missed)).at("2024-01-01 12:00")
    later = Clockwork(project)
    for _ in range(4):
        later.at("2024-01-04 12:00").work()
    assert (later.times, len(marks(project))) == (expected, len(expected))


@pytest.mark.parametrize(
    ("overlap", "while_busy", "afterwards", "skipped"), [("skip", 1, 1, 1), ("wait", 1, 2, 0), ("allow", 2, 2, 0)]
)
def test_overlap(project, overlap, while_busy, afterwards, skipped):
    clock = Clockwork(scheduled(project, interval="1h", overlap=overlap, missed="skip"))
    assert len(clock.at("2024-01-01 00:00", "2024-01-01 01:00").jobs) == while_busy
    assert len(clock.work().at("2024-01-01 01:30").jobs) == afterwards
    assert len(project.open().history.runs(status="SKIPPED")) == skipped


def test_a_version_runs_with_its_context_parameters_and_time(project):
    steps = {"a": mark("${day} ${region} ${SYS.SCHEDULED_TIME}")}
    project.pipeline("p", steps, parameters={"day": {"type": "date"}, "region": {}}).json("publish", "p")
    schedule = {
        "run": "p@1",
        "cron": "@daily",
        "context": "eu",
        "parameters": {"day": "${SYS.SCHEDULED_DATE}"},
        **PARIS,
    }
    project.configure(schedules={"s": schedule}, contexts={"eu": {"parameters": {"region": "eu"}}})
    Clockwork(project).at("2024-01-01 23:00").work()
    assert marks(project) == ["2024-01-02 eu 2024-01-01 23:00:00+00:00"]


def test_changed_settings_are_taken_up_and_broken_ones_are_not(project, caplog):
    clock = Clockwork(scheduled(project, interval="1h", overlap="allow")).at("2024-01-01 00:00")
    project.write("workbench.yaml", "schedules: {s: {run: p, cron: nonsense}}")
    assert clock.at("2024-01-01 01:00").times == ["01 00:00", "01 01:00"]
    assert "not a cron expression" in caplog.text
    project.configure(schedules={"t": {"run": "p", "cron": "30 * * * *"}})
    assert clock.at("2024-01-01 01:10", "2024-01-01 01:30").times[2:] == ["01 01:30"]


def test_a_schedule_with_new_times_has_missed_none(project):
    clock = Clockwork(scheduled(project, cron="0 2 * * *")).at("2024-01-01 01:00", "2024-01-01 02:00").work()
    scheduled(project, cron="0 14 * * *")
    assert clock.at("2024-01-01 15:00", "2024-01-02 14:00").times == ["01 02:00", "02 14:00"]


def test_failures_are_told_and_stop_nothing(project):
    schedules = {name: {"run": name, "interval": "1h"} for name in ("gone", "bad", "good")}
    project.pipeline("bad", {"a": fail()}).pipeline("good", {"a": mark("good")})
    with Service() as service:
        notify = {"webhook": service.url, "command": ["sh", "-c", "cat >> told"]}
        clock = Clockwork(project.configure(schedules=schedules, notify=notify)).at("2024-01-01 00:00").work()
        clock.scheduler.finish(timedelta(0))
    told = sorted((each["event"], each["name"]) for each in (json.loads(request.body) for request in service.received))
    assert (told, marks(project)) == ([("failure", "bad"), ("failure", "gone")], ["good"])
    assert len((project.root / "told").read_text().splitlines()) == 2
    assert sorted(run.status for run in project.open().history.runs()) == ["ERROR", "INVALID", "SUCCESS"]


@pytest.mark.slow
def test_drift_is_told(project, sqlite):
    sqlite.create("t", {"id": "int"}, [(1,)])
    project.connect(db=sqlite).flow("f", copying("t", "copy"))
    project.configure(schedules={"s": {"run": "f", "interval": "1h"}}, notify={"command": ["sh", "-c", "cat >> told"]})
    clock = Clockwork(project).at("2024-01-01 00:00").work()
    sqlite.execute("alter table t add column extra int")
    clock.at("2024-01-01 01:00").work().scheduler.finish(timedelta(0))
    told = json.loads((project.root / "told").read_text())
    assert (told["event"], "extra" in told["text"]) == ("drift", True)


@pytest.mark.slow
def test_a_feed_runs_once_it_is_started(project, sqlite):
    sqlite.create("t", {"id": "int"})
    project.connect(db=sqlite, landing={"type": "files", "path": "in"}).write("in/a.csv", "id\n1\n")
    location, table = {"connection": "landing", "entity": "*.csv"}, {"connection": "db", "entity": "t"}
    clock = Clockwork(project.feed("f", {"type": "load", "location": location, "table": table, "interval": "1h"}))
    counts = []
    for command in ("status", "start", "status"):
        project.json("feed", command, "f")
        clock.scheduler.tick(datetime.now(UTC) + timedelta(seconds=1))
        counts.append(len(clock.work().jobs))
    assert (counts, sqlite.rows("select * from t")) == ([0, 1, 1], [(1,)])


def test_the_list_shows_the_next_times_in_their_zone(project):
    [listed] = scheduled(project, cron="30 2 * * *", **PARIS).json("schedule", "list", "--after", "2024-03-30")[
        "schedules"
    ]
    assert listed["next"] == ["2024-03-30T02:30:00+01:00", "2024-03-31T03:00:00+02:00", "2024-04-01T02:30:00+02:00"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"cron": "61 * * * *"}, "not a cron expression"),
        ({"cron": "@daily", "timezone": "Paris"}, "not a time zone"),
        ({}, "exactly one of"),
        ({"cron": "@daily", "run": "q"}, "named 'q'"),
        ({"cron": "@daily", "parameters": {"x": 1}}, "no parameter 'x'"),
    ],
)
def test_a_wrong_schedule_is_found_by_validate(project, fields, message):
    called = scheduled(project, **fields).cli("validate")
    assert (called.status, message in called.err) == (2, True)


@pytest.mark.slow
def test_real_processes_survive_a_crash_double_nothing_and_end_on_sigterm(project):
    project.pipeline("crash", {"a": shell("kill -9 $PPID")}).pipeline(
        "long", {"a": shell("echo long >> marks; sleep 60")}
    )
    project.configure(schedules={name: {"run": name, "interval": "1h"} for name in ("crash", "long")})
    with started(project, "scheduler", "--grace", "0") as first:
        assert "scheduler started" in first.stderr.readline()
        with started(project, "scheduler") as second:
            assert "standing by" in second.stderr.readline()
            until(lambda: marks(project) and project.open().history.runs(status="INTERRUPTED"))
            first.send_signal(signal.SIGTERM)
            assert first.wait(30) == 0
            [crashed] = project.open().history.runs(name="crash")
            assert f"[{crashed.id}] schedule crash: INTERRUPTED" in first.stderr.read()
            assert "scheduler started" in second.stderr.readline()
            second.send_signal(signal.SIGTERM)
            assert second.wait(30) == 0
    found = {run.name: run.status for run in project.open().history.runs()}
    assert (found, marks(project)) == ({"crash": "INTERRUPTED", "long": "CANCELED"}, ["long"])
