"""Every link, merge and end rule against every way in which a step can end, through the real runner."""

from itertools import product
from typing import Literal

import pytest

from tests.support.pipelines import fail, ok, run, statuses
from workbench.jobs.pipelines.running.outcome import Failure
from workbench.jobs.pipelines.steps import STEPS, Step
from workbench.runtime.history import Status


class Ends(Step):
    type: Literal["ends"] = "ends"
    status: Status = Status.SUCCESS
    changed: bool = False

    def run(self, task):
        task.record.changed = self.changed
        if self.status is not Status.SUCCESS:
            raise Failure(self.status, "as it was told to")


@pytest.fixture(autouse=True)
def step_that_ends_as_told(monkeypatch):
    monkeypatch.setitem(STEPS, "ends", Ends)


FAILURES = ["error", "timeout", "invalid", "rejected"]
UPSTREAM = {
    "changed": {"type": "ends", "changed": True},
    "unchanged": {"type": "ends"},
    **{name: {"type": "ends", "status": name.upper()} for name in [*FAILURES, "canceled"]},
    "unneeded": {"type": "ends", "after": "changed", "when": "failure"},
    "blocked": {"type": "ends", "after": "error"},
}

LINKS = [
    ("success", ["changed", "unchanged"]),
    ("failure", FAILURES),
    ("always", list(UPSTREAM)),
    ("changed", ["changed"]),
    (["SUCCESS"], ["changed", "unchanged"]),
    (["SKIPPED"], ["unneeded", "blocked"]),
    *(([name.upper()], [name]) for name in [*FAILURES, "canceled"]),
    (["SUCCESS", "TIMEOUT"], ["changed", "unchanged", "timeout"]),
    (["changed", "INVALID"], ["changed", "invalid"]),
]


@pytest.mark.parametrize(("when", "runs_after"), LINKS, ids=str)
def test_link(project, when, runs_after):
    followers = {f"after_{name}": ok(after=name, when=when) for name in UPSTREAM}
    found = statuses(run(project, UPSTREAM | followers))
    assert {name: found[f"after_{name}"] for name in UPSTREAM} == {
        name: "SUCCESS" if name in runs_after else "SKIPPED" for name in UPSTREAM
    }


# S succeeded, F failed or was skipped because of a failure, C was canceled, and - is a branch that was not taken.
KINDS = {"changed": "S", "unchanged": "S", "canceled": "C", "unneeded": "-"} | dict.fromkeys(
    [*FAILURES, "blocked"], "F"
)
MERGES = {
    "all_success": {"SS", "-S"},
    "all_failed": {"FF", "-F"},
    "all_completed": {"SS", "FF", "CC", "FS", "CS", "CF", "-S", "-F", "-C"},
    "any_success": {"SS", "FS", "CS", "-S"},
    "any_failed": {"FF", "FS", "CF", "-F"},
}


@pytest.mark.parametrize("condition", MERGES)
def test_merge(project, condition):
    pairs = list(product(UPSTREAM, repeat=2))
    merges = {f"{a}_{b}": {"type": "merge", "after": [a, b], "condition": condition} for a, b in pairs}
    found = statuses(run(project, UPSTREAM | merges))
    assert {(a, b): found[f"{a}_{b}"] for a, b in pairs} == {
        (a, b): "SUCCESS" if "".join(sorted(KINDS[a] + KINDS[b])) in MERGES[condition] else "SKIPPED" for a, b in pairs
    }


ENDS = {"all_success": {"SS"}, "all_completed": {"SS", "FS", "FF"}, "all_failed": {"FF"}}


@pytest.mark.parametrize("end", ENDS)
def test_end(project, end):
    for pair in product(["unchanged", *FAILURES, "canceled"], ["unchanged", "error"]):
        skipped = ok(after="a", when="changed")
        result = run(project, {"a": UPSTREAM[pair[0]], "b": UPSTREAM[pair[1]], "skipped": skipped}, end=end)
        kinds = "".join(sorted(map(KINDS.get, pair)))
        failure = "REJECTED" if pair == ("rejected", "unchanged") and end == "all_success" else "ERROR"
        assert result.status == ("CANCELED" if "C" in kinds else "SUCCESS" if kinds in ENDS[end] else failure), pair


def test_followers_of_a_skipped_step_are_skipped_unless_always(project):
    steps = {"a": fail(), "b": ok(after="a"), "c": ok(after="b", when="failure"), "d": ok(after="c", when="always")}
    assert statuses(run(project, steps)) == {"a": "ERROR", "b": "SKIPPED", "c": "SKIPPED", "d": "SUCCESS"}


@pytest.mark.parametrize(("may_fail", "status"), [(False, "ERROR"), (True, "SUCCESS")])
def test_only_may_fail_clears_a_failure(project, may_fail, status):
    result = run(project, {"a": fail(may_fail=may_fail), "handler": ok(after="a", when="failure"), "b": ok(after="a")})
    assert (result.status, statuses(result)) == (status, {"a": "ERROR", "handler": "SUCCESS", "b": "SKIPPED"})


@pytest.mark.parametrize(
    ("condition", "way"), [("1 < 2", "true"), ("1 > 2", "false"), ("null > 1", "false"), ("1 / :zero > 0", "error")]
)
def test_a_decision_takes_one_way_and_a_merge_ignores_the_others(project, condition, way):
    ways = {f"if_{port}": ok(after=f"d.{port}") for port in ("true", "false", "error")}
    later = {f"then_{name}": ok(after=name) for name in ways}
    steps = {
        "d": {"type": "decision", "condition": condition},
        **ways,
        **later,
        "m": {"type": "merge", "after": [*later]},
    }
    result = run(project, steps, parameters={"zero": {"type": "int", "default": 0}})
    assert {name for name, status in statuses(result).items() if status == "SUCCESS"} - {"d"} == {
        f"if_{way}",
        f"then_if_{way}",
        "m",
    }
    assert result.status == ("ERROR" if way == "error" else "SUCCESS")


def test_a_way_not_taken_stays_shut_even_for_always(project):
    steps = {"d": {"type": "decision", "condition": "false"}, "a": ok(after="d.true", when="always")}
    assert statuses(run(project, steps))["a"] == "SKIPPED"


def test_a_failed_decision_blocks_the_merge_of_its_ways(project):
    steps = {
        "d": {"type": "decision", "condition": "cast('x' as int) > 0"},
        "yes": ok(after="d.true"),
        "other": ok(),
        "m": {"type": "merge", "after": ["yes", "other"]},
    }
    assert statuses(run(project, steps))["m"] == "SKIPPED"


def test_a_step_after_several_needs_all_to_succeed_and_any_to_fail(project):
    steps = {"a": ok(), "b": fail(), "both": ok(after=["a", "b"]), "alarm": ok(after=["a", "b"], when="failure")}
    assert statuses(run(project, steps)) == {"a": "SUCCESS", "b": "ERROR", "both": "SKIPPED", "alarm": "SUCCESS"}


def test_a_group_ends_with_the_status_of_its_failure(project):
    steps = {"g": {"type": "group", "steps": {"a": UPSTREAM["invalid"]}}, "h": ok(after="g", when=["INVALID"])}
    assert statuses(run(project, steps))["h"] == "SUCCESS"


def test_the_error_way_is_open_to_a_link_that_asks_for_a_failure(project):
    steps = {"d": {"type": "decision", "condition": "1 / 0 > 1"}, "a": ok(after="d.error", when="failure")}
    assert statuses(run(project, steps)) == {"d": "ERROR", "a": "SUCCESS"}
