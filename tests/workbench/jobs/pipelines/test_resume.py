import pytest

from tests.support.pipelines import fail, mark, marks, outcome, run, shell, started, statuses, until
from workbench import DefinitionError
from workbench.jobs.pipelines import resume

COUNTER = {"n": {"type": "int", "default": 0}}


def needs_fix(text="", **fields):
    return shell(f"test -e fixed || test {text or 'x'} != {'2' if text else 'x'} && echo work{text} >> marks", **fields)


def resumed(project, result, *arguments, **options):
    project.write("fixed", "")
    return outcome(resume, project.open(), result.id, *arguments, **options)


def test_no_finished_step_is_repeated_and_values_are_kept(project):
    project.configure(contexts={"prod": {}})
    steps = {
        "a": shell("echo a >> marks; echo 007"),
        "b": needs_fix(after="a"),
        "alarm": mark("alarm", after="b", when="failure"),
        "c": mark("${a.SYS.OUTPUT} ${day} ${SYS.CONTEXT}", after="b"),
    }
    call = {"parameters": {"day": "2024-05-06"}, "context": "prod"}
    first = run(project, steps, call, parameters={"day": {"type": "date", "default": "2000-01-01"}})
    project.write("fixed", "")
    document = project.json("resume", first.id[:8])
    assert (document["id"], document["status"], document["steps"]["a"]["status"]) == (first.id, "SUCCESS", "SUCCESS")
    assert marks(project) == ["a", "alarm", "work", "007 2024-05-06 prod"]
    assert project.cli("resume", first.id).status == 2


def test_a_new_failure_calls_the_handler_again_but_not_the_cleanup(project):
    steps = {
        "a": needs_fix(),
        "alarm": mark("alarm", after="a", when="failure"),
        "cleanup": mark("cleanup", after="a", when="always"),
    }
    outcome(resume, project.open(), run(project, steps).id)
    assert sorted(marks(project)) == ["alarm", "alarm", "cleanup"]


def test_a_decision_on_a_step_that_ran_again_is_taken_again(project):
    steps = {
        "a": needs_fix(),
        "d": {"type": "decision", "after": "a", "when": "always", "condition": "a.SYS.STATUS = 'SUCCESS'"},
        "good": mark("good", after="d.true"),
        "bad": mark("bad", after="d.false"),
    }
    resumed(project, run(project, steps))
    assert marks(project) == ["bad", "work", "good"]


def test_inside_a_loop_inside_a_nested_pipeline(project):
    body = {"before": mark("before${item}"), "work": needs_fix("${item}", after="before")}
    project.pipeline("child", {"loop": {"type": "for_each", "items": [1, 2, 3], "steps": body}})
    first = run(project, {"call": {"type": "pipeline", "pipeline": "child"}})
    assert resumed(project, first).status == "SUCCESS"
    assert marks(project) == ["before1", "work1", "before2", "work2", "before3", "work3"]
    assert len(project.open().history.children(first.id)) == 1


@pytest.mark.parametrize(
    "condition", [{"while": ":n < 3"}, {"until": ":n >= 3"}, {"while": ":n < 2", "until": "false"}]
)
def test_a_repeat_goes_on_with_its_variables(project, condition):
    body = {"add": {"type": "variable", "variable": "n", "increment": 1}, "work": needs_fix("${n}", after="add")}
    first = run(project, {"loop": {"type": "repeat", **condition, "steps": body}}, variables=COUNTER)
    assert resumed(project, first).status == "SUCCESS"
    assert marks(project) == ["work1", "work2", "work3"][: 2 if len(condition) == 2 else 3]


def test_a_retry_of_a_group_repeats_no_finished_step(project):
    inner = {"a": mark("a"), "b": shell("test ${SYS.ATTEMPT} = 2", after="a")}
    assert run(project, {"g": {"type": "group", "retries": 1, "steps": inner}}).status == "SUCCESS"
    assert marks(project) == ["a"]


def test_a_secret_must_be_given_again_and_what_came_of_it_is_computed_again(project):
    steps = {
        "e": {"type": "expression", "derive": {"loud": "upper(:token)"}},
        "a": needs_fix(after="e"),
        "b": shell("echo $T >> marks", env={"T": "${e.loud}"}, after="a"),
    }
    first = run(project, steps, {"parameters": {"token": "hush-hush"}}, parameters={"token": {"secret": True}})
    with pytest.raises(DefinitionError, match="-p token="):
        resumed(project, first)
    resumed(project, first, {"token": "hush-hush"})
    assert marks(project) == ["work", "HUSH-HUSH"]


def test_breakpoints_stepping_and_setting_a_variable(project):
    project.pipeline("child", {"x": mark("x"), "y": mark("y", after="x")})
    steps = {
        "a": mark("a"),
        "b": mark("b${n}", after="a"),
        "c": {"type": "pipeline", "pipeline": "child", "after": "b"},
    }
    paused = project.pipeline("p", steps, variables=COUNTER).json("run", "p", "--break", "b", "--break", "c/y")
    assert [step["status"] for step in paused["steps"].values()] == ["SUCCESS", "PAUSED", "WAITING"]
    assert (paused["status"], paused["values"]) == ("PAUSED", {"n": "0"})
    seen = []
    for arguments in (["--step", "-p", "n=5"], [], []):
        seen.append((project.json("resume", paused["id"], *arguments)["status"], " ".join(marks(project))))
    assert seen == [("PAUSED", "a b5"), ("PAUSED", "a b5 x"), ("SUCCESS", "a b5 x y")]


def test_going_on_from_a_breakpoint_does_not_retry_what_failed(project):
    steps = {"a": shell("echo a >> marks; false", may_fail=True), "b": mark("b", after="a", when="always")}
    result = resumed(project, run(project, steps, {"breakpoints": ["b"]}))
    assert (statuses(result), marks(project)) == ({"a": "ERROR", "b": "SUCCESS"}, ["a", "b"])


@pytest.mark.slow
def test_a_killed_run_is_interrupted_and_can_be_resumed(project):
    project.pipeline(
        "child", {"a": mark("a"), "b": shell("echo b >> marks; test -e fixed || sleep 60", after="a", repeatable=True)}
    )
    project.pipeline("p", {"call": {"type": "pipeline", "pipeline": "child"}})
    with started(project, "run", "p"):
        until(lambda: "b" in marks(project))
        [running] = project.json("history")["runs"]
        assert (running["status"], project.cli("resume", running["id"]).status) == ("RUNNING", 2)
    found = project.json("history", running["id"])
    assert [found["status"], found["children"][0]["steps"]["b"]["status"]] == ["INTERRUPTED"] * 2
    project.write("fixed", "")
    called = project.cli("resume", running["id"])
    assert (called.status, "'call/b' was cut short" in called.err, marks(project)) == (0, True, ["a", "b", "b"])


@pytest.mark.slow
def test_the_next_run_removes_the_lock_of_a_killed_one(project):
    project.pipeline("p", {"a": shell("echo a >> marks; test -e fixed || sleep 60")})
    with started(project, "run", "p"):
        until(lambda: marks(project))
    project.write("fixed", "")
    project.json("run", "p")
    assert not list(project.root.glob(".workbench/locks/*"))


def test_a_failure_that_was_allowed_and_made_up_for_stands(project):
    steps = {"a": needs_fix(may_fail=True), "instead": mark("instead", after="a", when="failure"), "b": needs_fix("2")}
    assert (resumed(project, run(project, steps)).status, marks(project)) == ("SUCCESS", ["instead", "work2"])


def test_a_finished_step_stays_finished_while_a_secret_cannot_be_had_again(project):
    steps = {
        "login": {"type": "group", "steps": {"e": {"type": "expression", "derive": {"n": "length(:key) / :divisor"}}}},
        "a": mark("a", after="login"),
        "b": needs_fix(after="a"),
    }
    declared = {"key": {"secret": True}, "divisor": {"type": "int", "secret": True}}
    first = run(project, steps, {"parameters": {"key": "hush", "divisor": 1}}, parameters=declared)
    found = [resumed(project, first, {"key": "hush", "divisor": divisor}).status for divisor in (0, 1)]
    assert (found, marks(project)) == (["ERROR", "SUCCESS"], ["a", "work"])


def test_a_step_that_now_calls_another_pipeline_does_not_take_up_the_old_ones_run(project):
    project.pipeline("old", {"a": mark("old"), "b": fail(after="a")}).pipeline("new", {"a": mark("new")})
    failed = run(project, {"call": {"type": "pipeline", "pipeline": "old"}})
    project.pipeline("p", {"call": {"type": "pipeline", "pipeline": "new"}})
    assert (outcome(resume, project.open(), failed.id).status, marks(project)) == ("SUCCESS", ["old", "new"])
