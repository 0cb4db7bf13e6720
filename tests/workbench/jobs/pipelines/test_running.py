import json
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import accumulate

import psutil
import pytest

from planner.parameters import Parameter
from tests.support.pipelines import fail, mark, marks, ok, outcome, run, shell, started, statuses, until
from workbench import RunError
from workbench.base.cancellation import Cancellation
from workbench.base.events import Finished, Message
from workbench.jobs.backfill import values_between


def most_at_once(project, steps, **rest):
    """By what the commands themselves note: a step's end is announced only after its place has been given away."""
    assert run(project, steps, **rest).status == "SUCCESS"
    return max(accumulate(map(int, (project.root / "working").read_text().split())))


def pauses(count):
    noting = {"type": "command", "run": ["sh", "-c", "echo 1 >> working; sleep 0.6; echo -1 >> working"]}
    return {f"s{number}": noting for number in range(count)}


def group(steps, **fields):
    return {"type": "group", "steps": steps, **fields}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("steps", "rest", "expected"),
    [
        (pauses(7), {}, 4),
        (pauses(7), {"concurrency": 6}, 6),
        (pauses(3), {"concurrency": 1}, 1),
        ({"a": group(pauses(3)), "b": group({"c": group(pauses(3))})}, {}, 4),
        ({"a": group(pauses(4), concurrency=2)}, {}, 2),
        ({"a": group(pauses(4), concurrency=4)}, {"concurrency": 2}, 2),
        ({"a": group(pauses(3), mode="sequence")}, {}, 1),
        ({"a": {"type": "for_each", "items": list("abcdefg"), "concurrency": 6, "steps": pauses(1)}}, {}, 6),
    ],
)
def test_concurrency(project, steps, rest, expected):
    assert most_at_once(project, steps, **rest) == expected


def test_any_success_does_not_wait_for_the_slower_branch(project):
    steps = {
        "slow": shell("until [ -e marks ]; do sleep 0.01; done", timeout="20s"),
        "quick": ok(),
        "m": {"type": "merge", "after": ["slow", "quick"], "condition": "any_success"},
        "next": mark("go", after="m"),
    }
    assert run(project, steps).status == "SUCCESS"


def test_retries_back_off_and_count_attempts(project):
    events = []
    step = shell("test ${SYS.ATTEMPT} = 3", retries=5, retry_delay="10ms", backoff=2)
    result = run(project, {"a": step, "b": fail(retries=1)}, {"listener": events.append})
    assert [(step.status, step.attempts) for step in result.steps.values()] == [("SUCCESS", 3), ("ERROR", 2)]
    waits = [event.text.rpartition("in ")[2] for event in events if isinstance(event, Message) and "a" in event.path]
    assert waits == ["0.01 s", "0.02 s"]


@pytest.mark.slow
def test_a_timeout_stops_the_whole_process_tree(project):
    script = "sleep 60 & echo $! >> marks; setsid sleep 60 & echo $! >> marks; wait"
    result = run(project, {"a": shell(script, timeout="1s"), "b": ok(after="a", when=["TIMEOUT"])})
    assert statuses(result) == {"a": "TIMEOUT", "b": "SUCCESS"}
    assert len(marks(project)) == 2
    assert not any(map(is_alive, marks(project)))


def is_alive(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_program_left_in_the_background_does_not_hold_up_its_step(project):
    assert run(project, {"a": shell("sleep 60 & echo $! >> marks", timeout="20s")}).status == "SUCCESS"
    psutil.Process(int(marks(project)[0])).kill()


def test_the_pipelines_timeout_cancels_its_steps_and_runs_on_failure(project):
    result = run(project, {"a": ok(duration="1m")}, timeout="20ms", on_failure={"tell": mark("${SYS.ERROR_MESSAGE}")})
    assert (result.status, result.steps["a"].status, marks(project)) == (
        "TIMEOUT",
        "CANCELED",
        ["timed out after 20ms"],
    )


def test_a_cancel_starts_nothing_more(project):
    stop = Cancellation()
    steps = {"a": ok(duration="1m", retries=3), "b": mark("b", after="a", when="always")}
    call = {"cancellation": stop, "listener": lambda event: event.path[-1] == "a" and stop.cancel()}
    result = run(project, steps, call, end="all_completed", on_failure={"c": mark("c")})
    assert (result.status, statuses(result), marks(project)) == ("CANCELED", {"a": "CANCELED", "b": "CANCELED"}, [])


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_command_and_is_recorded(project, number):
    project.pipeline("p", {"a": shell("echo $$ >> marks; sleep 60")})
    with started(project, "run", "p", "--json") as process:
        [pid] = until(lambda: marks(project))
        process.send_signal(number)
        assert json.loads(process.communicate(timeout=20)[0])["status"] == "CANCELED"
    assert not is_alive(pid)


def test_on_failure_is_told_the_step_and_does_not_clear_the_failure(project):
    handlers = {"tell": mark("${SYS.FAILED_STEP} ${SYS.ERROR_MESSAGE} ${a.SYS.EXIT_CODE}")}
    result = run(project, {"a": shell("echo broken >&2; exit 7")}, on_failure=handlers)
    assert (result.status, marks(project)) == ("ERROR", ["a sh exited with status 7: broken 7"])


def test_a_failed_run_raises_and_names_its_step(project):
    with pytest.raises(RunError, match="g/inner: false exited with status 1"):
        project.pipeline("p", {"g": group({"inner": fail()})}).open().run("p")


def test_the_command_gives_each_steps_status_and_attempts(project):
    called = project.pipeline("p", {"a": fail(retries=1), "b": ok(after="a")}).cli("run", "p", "--json")
    steps = {name: (step["status"], step["attempts"]) for name, step in called.json["steps"].items()}
    assert (called.status, called.json["status"], steps) == (1, "ERROR", {"a": ("ERROR", 2), "b": ("SKIPPED", 0)})


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ({}, ["not_x", "not_prod", "last"]),
        ({"origin": "x"}, ["x", "not_prod", "last"]),
        ({"context": "prod"}, ["not_x", "prod", "last"]),
    ],
)
def test_a_step_of_another_origin_or_context_is_as_if_absent(project, call, expected):
    limits = {"x": {"origins": "x"}, "not_x": {"except_origins": "x"}, "prod": {"contexts": "prod"}}
    limits |= {"not_prod": {"except_contexts": "prod"}, "last": {}}
    project.configure(contexts={"prod": {}})
    run(project, {"g": group({name: mark(name, **fields) for name, fields in limits.items()}, mode="sequence")}, call)
    assert marks(project) == expected


CHAIN = {
    "a": mark("a"),
    "g": group({"x": mark("x"), "y": mark("y")}, mode="sequence", after="a"),
    "alarm": mark("alarm", after="g", when="failure"),
    "c": mark("c", after="g"),
}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--only", "c"], ["c"]),
        (["--only", "alarm"], ["alarm"]),
        (["--only", "g/y"], ["y"]),
        (["--from", "g"], ["x", "y", "c"]),
        (["--from", "g/y"], ["y", "c"]),
    ],
)
def test_only_and_from(project, arguments, expected):
    project.pipeline("p", CHAIN).json("run", "p", *arguments)
    assert marks(project) == expected


def test_an_unknown_step_is_refused(project):
    called = project.pipeline("p", CHAIN).cli("run", "p", "--from", "alarn")
    assert (called.status, "Did you mean 'alarm'" in called.err, marks(project)) == (2, True, [])


def test_the_output_of_a_step_that_is_left_out_is_not_made_up(project):
    steps = {"a": ok(), "d": {"type": "decision", "after": "a", "condition": "a.SYS.ROWS = 0"}}
    assert "'a' is left out" in run(project, steps, {"only": ["d"]}).steps["d"].error


@pytest.mark.parametrize(
    ("overlap", "second", "expected"), [("wait", "SUCCESS", "1 2 1 2"), ("skip", "SKIPPED", "1 2")]
)
def test_a_second_run_waits_or_is_skipped(project, overlap, second, expected):
    script = "echo 1 >> marks; until [ -e go ]; do sleep 0.01; done; echo 2 >> marks"
    project.pipeline("p", {"a": shell(script, timeout="20s")}, overlap=overlap)

    def release(event):
        if isinstance(event, Message | Finished):
            project.write("go", "")

    with ThreadPoolExecutor() as pool:
        first = pool.submit(project.open().run, "p")
        until(lambda: marks(project))
        assert outcome(project.open().run, "p", listener=release).status == second
        assert first.result().status == "SUCCESS"
    assert marks(project) == expected.split()
    assert [each.status for each in project.open().history.runs()] == [second, "SUCCESS"]


def test_backfill_runs_each_value_in_order_and_stops_at_a_failure(project):
    steps = {"a": shell("echo ${day} >> marks; test ${day} != 2024-03-31")}
    project.pipeline("p", steps, parameters={"day": {"type": "date"}})
    arguments = ["backfill", "p", "--over", "day", "--from", "2024-01-31", "--to", "2024-04-30", "--step", "1mo"]
    called = project.cli(*arguments, "--json")
    assert (called.status, [each["status"] for each in called.json["runs"]]) == (1, ["SUCCESS", "SUCCESS", "ERROR"])
    assert project.cli(*arguments, "--keep-going").status == 1
    assert marks(project)[3:] == ["2024-01-31", "2024-02-29", "2024-03-31", "2024-04-30"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--from", "2024-01-02", "--to", "2024-01-01"], "before it begins"),
        (["--from", "2024-01-01", "--to", "2024-01-02", "--step", "1h"], "does not suit"),
        (["--from", "1900-01-01", "--to", "2024-01-01"], "at most 10,000"),
        (["--from", "soon", "--to", "2024-01-01"], "not a value of type date"),
    ],
)
def test_a_wrong_range_is_refused(project, arguments, message):
    called = project.pipeline("p", {"a": ok()}, parameters={"day": {"type": "date"}}).cli(
        "backfill", "p", "--over", "day", *arguments
    )
    assert (called.status, message in called.err) == (2, True)


def test_an_output_that_cannot_be_computed_is_a_failure_like_another(project):
    result = run(project, {"a": ok()}, outputs={"x": "1 / a.SYS.ROWS"}, on_failure=mark("told"))
    assert (result.status, marks(project)) == ("ERROR", ["told"])


def test_a_timeout_stops_a_process_that_has_left_its_parent_and_its_group(project):
    escape = "import os, time; os.setsid(); print(os.getpid(), file=open('pid', 'w'), flush=True); time.sleep(60)"
    script = f'("{sys.executable}" -c "{escape}" &); sleep 60'
    assert statuses(run(project, {"a": shell(script, timeout="1500ms")})) == {"a": "TIMEOUT"}
    with suppress(psutil.NoSuchProcess):
        assert psutil.Process(int((project.root / "pid").read_text())).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("step", ["1d", "1mo"])
def test_a_backfill_can_end_with_the_calendar(step):
    assert values_between(Parameter(type="date"), "9999-12-31", "9999-12-31", step) == ["9999-12-31"]
