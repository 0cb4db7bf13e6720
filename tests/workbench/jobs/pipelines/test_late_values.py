"""Values that only a run has: in numbers and lengths of time, and for names that nothing declares."""

import pytest

from tests.support.pipelines import fail, mark, marks, ok, run, shell, statuses
from workbench import DefinitionError
from workbench.jobs.pipelines import resume

pytestmark = pytest.mark.slow


def test_retries_and_timeouts_take_values(project):
    steps = {
        "a": fail(retries="${tries}", retry_delay="${short}ms"),
        "b": ok(duration="${tries}h", timeout="${short}ms"),
        "c": {"type": "repeat", "max_passes": "${tries}", "steps": {"x": mark("x")}},
        "d": ok(timeout="${tries}"),
    }
    result = run(project, steps, parameters={"tries": {"type": "int", "default": 2}, "short": {"default": 5}})
    assert [result.steps[name].status for name in steps] == ["ERROR", "TIMEOUT", "SUCCESS", "INVALID"]
    assert (result.steps["a"].attempts, marks(project)) == (3, ["x", "x"])
    assert "'2' is not a length of time" in result.steps["d"].error


def test_the_pipelines_own_timeout_takes_one_and_its_handlers_hear_which_step_was_stopped(project):
    handlers = [shell("echo ${SYS.FAILED_STEP} ${SYS.ERROR_MESSAGE} >> marks")]
    rest = {"timeout": "${limit}", "parameters": {"limit": {"default": "200ms"}}, "on_failure": handlers}
    assert run(project, {"slow": ok(duration="1h")}, **rest).status == "TIMEOUT"
    assert marks(project) == ["slow timed out after 200ms"]


def test_a_misspelt_value_in_a_number_is_found_before_the_run(project):
    with pytest.raises(DefinitionError, match=r"a\.retries: there is no parameter or variable 'tris'"):
        run(project, {"a": ok(retries="${tris}")}, parameters={"tries": {"default": 1}})


def test_a_value_that_is_given_and_read_needs_no_declaration(project):
    steps = {"a": shell("echo ${day} >> marks; test -e go")}
    failed = run(project, steps, {"parameters": {"day": "2024-01-31"}})
    (project.root / "go").touch()
    assert resume(project.open(), failed.id).status == "SUCCESS"
    assert marks(project) == ["2024-01-31"] * 2
    for given, message in (({}, "no parameter or variable 'day'"), ({"day": "1", "dya": "1"}, "no parameter 'dya'")):
        with pytest.raises(DefinitionError, match=message):
            run(project, steps, {"parameters": given})


def test_a_call_that_a_value_names_cannot_recurse(project):
    call = {"type": "pipeline", "pipeline": "${name}"}
    result = run(project, {"a": call, "b": call}, parameters={"name": {"default": "p"}})
    assert statuses(result) == {"a": "INVALID", "b": "INVALID"}
    assert "recursive: p -> p" in result.steps["a"].error


def test_a_backfill_takes_dates_for_a_parameter_of_text(project):
    project.pipeline("p", {"a": mark("${day}")})
    project.json("backfill", "p", "--over", "day", "--from", "2024-02-28", "--to", "2024-03-01")
    assert marks(project) == ["2024-02-28", "2024-02-29", "2024-03-01"]
