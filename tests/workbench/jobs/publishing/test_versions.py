import shutil
from pathlib import Path

import pytest

from tests.support.pipelines import copying, mark, marks, shell
from tests.support.workspace import Project


def call(name, **fields):
    return {"call": {"type": "pipeline", "pipeline": name, **fields}}


def test_a_version_keeps_all_that_it_calls(project):
    project.pipeline("p", call("child")).pipeline("child", {"a": mark("one")}).pipeline("other", {"a": mark("x")})
    first = project.json("publish", "p", "--comment", "first")
    assert (first["version"], first["files"]) == (1, ["pipelines/child.yaml", "pipelines/p.yaml"])
    project.pipeline("child", {"a": mark("two")}).json("publish", "p")
    project.pipeline("child", {"a": mark("design")})
    for name in ("p@1", "p@latest", "p"):
        project.json("run", name)
    assert marks(project) == ["one", "two", "design"]
    assert [run["name"] for run in project.json("history", "--name", "p")["runs"]] == ["p", "p@2", "p@1"]
    assert '+      "run": "echo two >> marks"' in project.cli("versions", "compare", "p@1", "p@2").out
    assert "echo design" in project.cli("versions", "compare", "p").out
    assert project.json("versions", "compare", "p@1", "p@1")["same"]


@pytest.mark.slow
def test_flows_scripts_and_functions_are_frozen_and_run_in_any_context(project, scratch):
    dev, prod = scratch("sqlite"), scratch("sqlite")
    prod.create("t", {"id": "int"})
    function = {"arguments": ["x"], "expression": "x * 2"}
    project.connect(db=dev).configure(
        contexts={"prod": {"connections": {"db": prod.settings}}}, functions={"f": function}
    )
    operators = copying("t", "copy", input="more") | {
        "more": {"type": "expression", "input": "rows", "derive": {"id": "f(id)"}}
    }
    project.flow("load", operators).write("fill.sql", "insert into t values (4)")
    steps = {
        "fill": {"type": "sql", "connection": "db", "file": "fill.sql"},
        "load": {"type": "flow", "flow": "load", "after": "fill"},
    }
    project.pipeline("p", steps).json("publish", "p")
    project.json("publish", "load")
    project.configure(functions={"f": function | {"expression": "0"}})
    for path in ("fill.sql", "flows/load.yaml", "pipelines/p.yaml"):
        (project.root / path).unlink()
    project.json("run", "p@1", "--context", "prod")
    project.json("run", "load@1", "--context", "prod")
    assert prod.rows("select * from copy") == [(8,), (8,)]


@pytest.mark.slow
def test_python_code_is_frozen(project, sqlite):
    sqlite.create("t", {"id": "int"}, [(1,)])
    python = {"type": "python", "input": "rows", "function": "code/f.py:f", "schema": {"id": "int"}}
    project.connect(db=sqlite).flow("load", copying("t", "copy", input="f") | {"f": python})
    project.write("code/f.py", "def f(frame): return frame + 1")
    project.json("publish", "load")
    project.write("code/f.py", "def f(frame): return frame + 100")
    project.json("run", "load@1")
    assert sqlite.rows("select * from copy") == [(2,)]


def test_latest_is_fixed_when_its_caller_is_published(project):
    project.pipeline("child", {"a": mark("one")}).json("publish", "child")
    project.pipeline("p", call("child@latest")).json("publish", "p")
    project.pipeline("child", {"a": mark("two")}).json("publish", "child")
    project.json("run", "p@1")
    project.json("run", "p")
    assert marks(project) == ["one", "two"]
    assert "called by p@1" in project.cli("versions", "delete", "child@1").err


def test_a_name_that_a_run_chooses_freezes_all_that_fit(project):
    project.pipeline("load_eu", {"a": mark("eu")}).pipeline("load_us", {"a": mark("us")})
    project.pipeline("p", call("load_${region}"), parameters={"region": {}}).json("publish", "p")
    project.pipeline("load_us", {"a": mark("design")}).json("run", "p@1", "-p", "region=us")
    assert marks(project) == ["us"]


def test_a_deleted_versions_number_is_not_used_again(project):
    project.pipeline("p", {"a": mark("a")}).json("publish", "p")
    project.json("versions", "delete", "p@1")
    assert project.cli("run", "p@1").status == 2
    project.json("publish", "p")
    assert [version["version"] for version in project.json("versions", "list")["versions"]] == [2]


def test_a_step_can_name_another_workspace(project, tmp_path):
    other = Project(tmp_path / "other").pipeline("job", {"a": mark("published")})
    other.json("publish", "job")
    other.pipeline("job", {"a": mark("design")})
    project.pipeline("p", call("job", workspace="../other")).json("run", "p")
    assert "cannot be frozen" in project.cli("publish", "p").err
    project.pipeline("p", call("job@1", workspace="../other")).json("publish", "p")
    id = project.json("run", "p@1")["id"]
    assert (marks(other), project.json("history", id)["children"][0]["name"]) == (["design", "published"], "job@1")


def test_a_resume_stays_with_its_version(project):
    project.pipeline("p", {"a": shell("test -e fixed && echo one >> marks")}).json("publish", "p")
    id = project.cli("run", "p@latest", "--json").json["id"]
    project.pipeline("p", {"a": mark("two")}).json("publish", "p")
    project.write("fixed", "")
    project.json("resume", id)
    assert marks(project) == ["one"]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"type": "flow", "flow": "gone"}, "named 'gone'"),
        (
            {"type": "rest", "url": "https://example.com", "headers": {"Authorization": "Bearer abc"}},
            "would be published",
        ),
    ],
)
def test_a_broken_design_or_a_written_secret_is_not_published(project, step, message):
    called = project.pipeline("p", {"a": step}).cli("publish", "p")
    assert (called.status, message in called.err, (project.root / "published").exists()) == (2, True, False)


@pytest.fixture
def stored(project):
    return shutil.copytree(Path(__file__).with_name("format_1"), project.root / "published/p/1")


def test_format_1_runs_also_with_windows_line_endings(project, stored):
    for file in stored.rglob("*.yaml"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert project.json("run", "p@1")["status"] == "SUCCESS"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [("version.yaml", "format: 1", "format: 2", "has format 2"), ("pipelines/p.yaml", "0s", "1s", "has changed since")],
)
def test_a_newer_or_edited_version_is_refused(project, stored, file, old, new, message):
    (stored / file).write_text((stored / file).read_text().replace(old, new))
    called = project.cli("run", "p@1")
    assert (called.status, message in called.err) == (2, True)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"type": "rest", "url": "https://me:hunter22@example.com/"}, "a secret is written here"),
        ({"type": "rest", "url": "https://example.com/?a=1&api_key=abcd"}, "a secret is written here"),
        ({"type": "rest", "url": "https://example.com/", "body": {"password": "abcd"}}, "a secret is written here"),
        ({"type": "sql", "connection": "db", "file": "sql/../../outside.sql"}, "outside the workspace"),
    ],
)
def test_what_would_leak_or_could_change_is_not_published(project, step, message):
    project.connect(db={"type": "sqlite", "path": "db.sqlite"}).write("sql/inside.sql", "select 1")
    (project.root.parent / "outside.sql").write_text("select 1")
    called = project.pipeline("p", {"a": step}).cli("publish", "p")
    assert (called.status, message in called.err) == (2, True)
    assert not (project.root / "published").exists()


def test_a_flow_that_cannot_run_is_not_published(project):
    called = project.flow("f", {"s": {"type": "source", "connection": "nowhere", "entity": "t"}}).cli("publish", "f")
    assert (called.status, "there is no connection 'nowhere'" in called.err) == (2, True)
