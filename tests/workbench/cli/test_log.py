import json
import re
from datetime import datetime

import pytest

from tests.support.pipelines import copying, fail, shell, started


def lines_of(text):
    lines = list(map(json.loads, text.splitlines()))
    assert all(datetime.fromisoformat(line["time"]).tzinfo for line in lines)
    return lines


@pytest.fixture
def nightly(project, sqlite):
    sqlite.create("t", {"id": "int"}, [(1,)])
    steps = {"load": {"type": "flow", "flow": "f"}, "say": shell("echo one; echo two"), "last": fail(after="load")}
    return project.connect(db=sqlite).flow("f", copying("t", "u")).pipeline("p", steps)


def test_each_line_of_a_run_has_its_time_and_id(nightly):
    called = nightly.cli("run", "p", "--json")
    *log, error = called.err.splitlines()
    assert all(re.match(rf"\d{{4}}-\d\d-\d\dT[\d:+-]+ \[{called.json['id']}\] ", line) for line in log)
    assert ("pipeline p: started" in log[0], "pipeline p: ERROR" in log[-1], error[:7]) == (True, True, "error: ")
    assert nightly.cli("run", "f", "-q").err == ""


@pytest.mark.parametrize("call", ["run p", "run f -v", "copy db:t db:v --mode append"])
def test_json_lines(nightly, call):
    called = nightly.cli("--log-format", "json", *call.split(), "--json")
    lines = lines_of(called.err)
    assert {line["run"] for line in lines} == {called.json["id"]}
    assert [line["status"] for line in lines if "seconds" in line] == [called.json["status"]]
    assert lines[-1]["level"] == ("error" if called.status else "info")


@pytest.mark.parametrize("call", ["run nonesuch", "run --nonsense", "nonsense"])
def test_a_wrong_call_is_json_too(project, call):
    [line] = lines_of(project.cli("--log-format", "json", *call.split()).err)
    assert (line["run"], line["level"]) == (None, "error")


def test_what_python_code_prints_becomes_json(nightly, monkeypatch):
    monkeypatch.setenv("WORKBENCH_LOG_FORMAT", "json")
    nightly.write("noisy.py", "import sys\ndef f(frame):\n    print('hello', file=sys.stderr)\n    return frame\n")
    operators = copying("t", "u") | {"code": {"type": "python", "input": "rows", "function": "noisy.py:f"}}
    operators["code"]["schema"] = {"id": "bigint"}
    operators["out"]["input"] = "code"
    assert "hello" in [line["message"] for line in lines_of(nightly.flow("f", operators).cli("run", "f").err)]


@pytest.mark.slow
def test_the_scheduler_names_each_run(project):
    project.pipeline("p", {"a": fail()})
    project.configure(schedules={"s": {"run": "p", "interval": "1h"}}, notify={"command": ["false"]})
    with started(project, "--log-format", "json", "scheduler") as scheduler:
        lines = lines_of("".join(scheduler.stderr.readline() for _ in range(4)))
    [run] = project.json("history")["runs"]
    assert [(line["run"], line["level"]) for line in lines[2:]] == [(run["id"], "error"), (run["id"], "warning")]
