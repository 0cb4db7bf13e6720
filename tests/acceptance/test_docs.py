"""The manual's examples work as they are printed.

A YAML block that starts with `# PATH` is a file to save. In a console block, `$` starts a command, and the lines after
it are its whole output, with `...` for any text. A command with no such lines has only to succeed.
"""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from planner.flow import parse_flow, parse_operator
from planner.operators import OPERATORS
from tests.support.workspace import cli
from workbench.cli.commands import COMMANDS
from workbench.cli.main import load
from workbench.feeds.definition import Feed
from workbench.pipelines.model import parse_pipeline
from workbench.workspace import Document
from workbench.workspace.connections import Connections
from workbench.workspace.settings import Settings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return [(language, text) for language, text in found if language in languages]


def follow(page):
    for language, text in blocks(page, "yaml", "console", "python"):
        if language == "python":
            exec(text, {})
        elif language == "console":
            for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                output = "".join(
                    f"{line.rstrip()}\n" for line in call(*shlex.split(command, comments=True)).splitlines()
                )
                pattern = ".*".join(map(re.escape, re.split(r"\.\.\.(?:\n(?=.|$))?", expected)))
                assert not expected or re.fullmatch(pattern, output, re.S), f"{command}\n{output}"
        elif saved := re.match(r"# (\w+/\S+\.yaml)\n", text):
            Path(saved[1]).write_text(text, "utf-8")


def call(program, *arguments):
    if program == "cd":
        os.chdir(*arguments)
        return ""
    if program == "cat":
        return Path(*arguments).read_text("utf-8")
    called = cli(*arguments)
    assert (program, called.status) == ("workbench", 0), called.err
    return called.out


@pytest.mark.spark
def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow(ROOT / "docs/tutorial.md")


@pytest.mark.slow
def test_the_workspace_page(project, tmp_path, monkeypatch):
    from workbench.workspace.creating import copy_sample

    page = ROOT / "docs/workspace.md"
    project.write("workbench.yaml", blocks(page, "yaml")[0][1])
    assert [found for found in project.open().validate() if found.severity == "error"] == []
    copy_sample(tmp_path / "demo")
    shutil.rmtree(tmp_path / "demo/tests")
    (tmp_path / "tests").mkdir()
    monkeypatch.chdir(tmp_path)
    follow(page)
    shutil.move("tests", "demo")
    assert cli("-C", "demo", "test").out == "passed  discounts\n1 passed, 0 failed\n"


@each_page
def test_every_yaml_example_has_the_right_shape(page):
    for _, text in blocks(page, "yaml"):
        document = Document.parse(text, page)
        data = document.data
        if "operators" in data:
            assert parse_flow("example", data).diagnostics == (), text
        elif "steps" in data:
            assert parse_pipeline("example", data).diagnostics == (), text
        elif data.keys() <= Settings.model_fields.keys():
            assert Connections(document.read(Settings), document, None).check() == [], text
        elif "location" in data:
            document.read(Feed)
        elif all(isinstance(entry, dict) and entry.get("type") in OPERATORS for entry in data.values()):
            problems = [problem for name, entry in data.items() for problem in parse_operator(name, entry)[1]]
            assert problems == [], text


@each_page
def test_every_command_and_option_exists(page):
    lines = re.findall(r"(?:`|^(?:\$ )?)workbench (?:-C \S+ )?([a-z][^`\n#]*)", page.read_text("utf-8"), re.M)
    for name, *words in (line.split() for line in lines if not line.startswith("open")):
        command = load(name, COMMANDS[name])
        commands = [command, *getattr(command, "commands", {}).values()]
        known = {option for each in commands for parameter in each.params for option in parameter.opts}
        assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", " ".join(words))) <= known | {"--help"}, (name, words)


@each_page
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_commands_page_and_the_readme_leave_nothing_out():
    commands = (ROOT / "docs/commands.md").read_text("utf-8")
    assert [name for name in COMMANDS if not re.search(rf"^\| `{name}\b", commands, re.M)] == []
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.relative_to(ROOT / 'docs')}" not in readme] == []
