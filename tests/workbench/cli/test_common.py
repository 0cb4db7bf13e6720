import datetime
import os
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest

from tests.support.workspace import cli
from workbench.cli import main
from workbench.cli.commands import COMMANDS, Command
from workbench.cli.output import jsonable, printable

WORKBENCH = Path(sys.executable).with_name("workbench")


@pytest.mark.parametrize("name", ["open", *COMMANDS])
def test_every_command_has_help(name):
    called = cli(name, "--help")
    assert (called.status, called.err) == (0, "")
    assert called.out.startswith(f"Usage: workbench {name}")
    assert f"  {name} " in cli("--help").out


def test_help_imports_nothing_heavy():
    code = "import sys; from tui.main import main; main(['--help']); print(*sys.modules, file=sys.stderr)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stderr.split()
    assert {"pydantic", "sqlglot", "pyarrow", "duckdb", "textual", "rich", "yaml"}.isdisjoint(modules)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["rnu", "f"], "Did you mean 'run'?"),
        (["run"], "Missing argument"),
        (["run", "f", "--contxt", "a"], "--context"),
        (["run", "f", "-C", "."], "before the command"),
        (["preview", "g"], "--at"),
        (["preview", "f", "--at", "a", "--rows", "many"], "integer"),
        (["run", "f"], "no flow, pipeline or feed named 'f'"),
        (["open", "f"], "--json"),
    ],
)
def test_a_wrong_call_gives_one_message_and_one_document(project, arguments, words):
    project.write("flows/g.yaml", "operators: {}")
    called = project.cli(*arguments, "--json")
    assert (called.status, called.json["status"]) == (2, "INVALID")
    assert words in called.json["error"]
    assert called.err == f"error: {called.json['error']}\n"
    assert project.cli(*arguments).out == ""


def broken():
    raise ZeroDivisionError("oops")


def test_a_fault_of_ours_has_no_traceback_unless_asked(capsys, monkeypatch):
    monkeypatch.setattr(main, "broken", broken, raising=False)
    commands = {"broken": Command("workbench.cli.main:broken", "")}
    assert main.main(["broken"], commands) == 1
    assert capsys.readouterr().err.startswith("error: unexpected ZeroDivisionError: oops.")
    monkeypatch.setenv("WORKBENCH_DEBUG", "1")
    main.main(["broken"], commands)
    assert "Traceback" in capsys.readouterr().err


def test_a_command_finds_the_workspace_that_it_is_in(project, monkeypatch):
    monkeypatch.chdir(project.write("flows/f.yaml", "operatrs:").parent)
    assert cli("validate").err.startswith("error: f.yaml:1:")
    assert "no workbench.yaml" in cli("-C", ".", "validate").err


def test_init_makes_a_valid_workspace_once(tmp_path):
    assert cli("-C", tmp_path / "new", "init").status == 0
    assert cli("-C", tmp_path / "new", "validate").status == 0
    assert cli("init", tmp_path / "new").status == 2


@pytest.mark.slow
def test_a_reader_that_has_gone_fails_no_run(project):
    out = {"type": "target", "input": "rows", "connection": "files", "entity": "out.csv", "mode": "append"}
    project.connect(files={"type": "files", "path": "."}).write("in.csv", "a\n1\n")
    project.flow("f", {"rows": {"type": "source", "connection": "files", "entity": "in.csv"}, "out": out})
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as gone:
        assert subprocess.run([WORKBENCH, "-C", project.root, "run", "f"], stdout=gone, stderr=gone).returncode == 0
    assert (project.root / "out.csv").read_text() == "a\n1\n"


def test_control_characters_are_spelt_out():
    assert printable("a\x1b]0;x\x07\u202eb\r\n") == r"a\x1b]0;x\x07\u202eb\r\n"
    assert printable("a\n\tü\x9b", lines=True) == "a\n\tü\\x9b"


def test_json_keeps_values_exact():
    moment = datetime.datetime(2024, 1, 2, 3, 4, 5, 6)
    values = [Decimal("0E-10"), Decimal("1.50"), moment, moment.date(), b"\0\xff", float("nan"), -float("inf"), 2**63]
    expected = ["0.0000000000", "1.50", "2024-01-02 03:04:05.000006", "2024-01-02", "00ff", "NaN", "-Infinity", 2**63]
    assert jsonable(values) == expected


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ex", "explain"),
        ("run da", "daily"),
        ("preview daily --at so", "sold"),
        ("run daily --eng", "--engine"),
        ("run daily -p d", "day="),
        ("run daily --context p", "prod"),
    ],
)
@pytest.mark.slow
def test_the_shell_completes(project, typed, offered):
    project.configure(contexts={"prod": {}}).flow("daily", {"sold": {}, "other": {}}, parameters={"day": {}})
    line = f"workbench -C {project.root} {typed}"
    shell = {"_WORKBENCH_COMPLETE": "complete_bash", "COMP_WORDS": line, "COMP_CWORD": str(len(line.split()) - 1)}
    done = subprocess.run([WORKBENCH], env=os.environ | shell, capture_output=True, text=True, check=True)
    assert done.stdout.split() == [offered]
