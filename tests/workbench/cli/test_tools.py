"""`workbench schema` and `workbench doctor`."""

from functools import cache
from pathlib import Path

import jsonschema
import pytest
import yaml

import sample_data
from tests.support.pipelines import Service
from tests.support.servers import free_port
from tests.support.workspace import cli

SAMPLE = Path(sample_data.__file__).parent


class AsAnEditorReads(yaml.SafeLoader):
    """YAML 1.2 has no dates."""


AsAnEditorReads.add_constructor("tag:yaml.org,2002:timestamp", AsAnEditorReads.construct_scalar)


@cache
def validator(kind):
    return jsonschema.Draft202012Validator(cli("schema", kind).json)


def complaints(kind, text):
    return [error.message for error in validator(kind).iter_errors(yaml.load(text, AsAnEditorReads))]


@pytest.mark.parametrize("kind", ["flow", "pipeline", "feed", "test", "workspace"])
def test_the_sample_fits_the_schema(kind):
    paths = list(SAMPLE.glob("workbench.yaml" if kind == "workspace" else f"{kind}s/*.yaml"))
    assert paths
    for path in paths:
        assert complaints(kind, path.read_text("utf-8")) == [], path.name


def test_the_schema_takes_short_forms_parameters_and_help():
    assert complaints("flow", 'operators: {a: {type: sort, input: b, by: 1, limit: "${n}"}}') == []
    assert "The rows to write." in cli("schema", "flow").out


@pytest.mark.parametrize(
    ("kind", "text", "word"),
    [
        ("flow", "operators: {a: {type: filter, input: b, condition: c, limit: 1}}", "limit"),
        ("flow", "operators: {a: {type: fitler}}", "fitler"),
        ("flow", "operators: {a: {type: target, input: b, connection: c, entity: d, mode: add}}", "add"),
        ("pipeline", "steps: {g: {type: group, steps: {a: {type: flow}}}}", "flow"),
        ("workspace", "connections: {a: {type: sqlite, path: x, host: y}}", "host"),
    ],
)
def test_the_schema_makes_one_complaint_of_one_mistake(kind, text, word):
    (complaint,) = complaints(kind, text)
    assert f"'{word}'" in complaint


def test_the_doctor_checks_each_connection(project, sqlite):
    sqlite.create("t", {"a": "int"})
    down = {"type": "postgres", "host": "127.0.0.1", "port": free_port()}
    assert project.connect(up=sqlite).cli("doctor").status == 0
    called = project.connect(down=down).cli("doctor", "--json")
    checks = {check["subject"]: check for check in called.json["checks"]}
    assert (called.status, checks["connection up"]["status"], checks["connection down"]["status"]) == (1, "ok", "error")
    assert checks["connection up"]["detail"].endswith("with 1 table")


def test_the_doctor_calls_a_service_and_misses_a_folder(project):
    with Service() as service:
        service.replies = {"/bare": [(404, {})], "/locked": [(401, {})]}
        project.connect(**{name: {"type": "rest", "url": f"{service.url}/{name}"} for name in ("bare", "locked")})
        project.connect(gone={"type": "rest", "url": f"http://127.0.0.1:{free_port()}"})
        checks = project.connect(typo={"type": "files", "path": "typo"}).cli("doctor", "--json").json["checks"]
    assert [check["status"] for check in checks[-4:]] == ["ok", "warning", "error", "warning"]


def test_without_java_the_doctor_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setattr("sys.prefix", str(tmp_path))
    called = cli("-C", tmp_path, "doctor")
    assert called.status == 0
    assert "warning Java: not found" in called.out
    assert "Install Java 17" in called.out
