"""A stored variable never starts again from its default without a word."""

import shutil

import pytest

from tests.support.pipelines import mark, marks

VARIABLES = {"n": {"type": "int", "default": 0, "stored": True}}
STEPS = {"load": mark("${n}"), "add": {"type": "variable", "after": "load", "variable": "n", "increment": 1}}


@pytest.fixture
def counted(project):
    project.configure(contexts={"prod": {}}).pipeline("p", STEPS, variables=VARIABLES).json("run", "p")
    return project


def test_deleting_the_history_stops_the_run_until_the_value_is_given(counted):
    shutil.rmtree(counted.root / ".workbench")
    called = counted.cli("run", "p")
    assert (called.status, marks(counted)) == (1, ["0"])
    assert "stored variable 'n'" in called.err and "-p n=VALUE" in called.err
    counted.json("run", "p", "-p", "n=7", "--only", "load")
    counted.json("run", "p")
    counted.json("run", "p", "--context", "prod")
    assert marks(counted) == ["0", "7", "7", "0"]


def test_deleting_its_line_starts_it_from_the_default(counted):
    shutil.rmtree(counted.root / ".workbench")
    counted.write("stored-variables.txt", (counted.root / "stored-variables.txt").read_text().replace("p\tn\n", ""))
    assert counted.json("run", "p")["values"] == {"n": "1"}


def test_a_value_from_before_there_was_a_list_is_put_on_it(counted):
    (counted.root / "stored-variables.txt").unlink()
    counted.json("run", "p", "--only", "load")
    shutil.rmtree(counted.root / ".workbench")
    assert (counted.cli("run", "p").status, marks(counted)) == (1, ["0", "1"])


def test_a_pipeline_whose_file_was_renamed_is_told_its_value(counted):
    counted.pipeline("other", STEPS, variables=VARIABLES).json("run", "other")
    (counted.root / "pipelines/p.yaml").rename(counted.root / "pipelines/q.yaml")
    assert "its value there is 1" in counted.cli("run", "q").err
    assert counted.json("run", "q", "-p", "n=1")["values"] == counted.json("run", "other")["values"] == {"n": "2"}
