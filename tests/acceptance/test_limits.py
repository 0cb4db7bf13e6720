"""Input past a limit of docs/limits.md is refused in words, by a process that has little memory and time."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

WORKBENCH = Path(sys.executable).with_name("workbench")
MEMORY, CPU_SECONDS = 1 << 30, 15

pytestmark = pytest.mark.slow


def flow(entity="in.csv", source=None, **middle):
    rows = {"type": "source", "connection": "files", "entity": entity, **(source or {})}
    out = {"type": "target", "input": "middle", "connection": "files", "entity": "out.csv", "mode": "overwrite"}
    middle = {"input": "rows"} | (middle or {"type": "distinct"})
    if middle["type"] == "sql":
        middle["inputs"] = [middle.pop("input")]
    return {"flows/big.yaml": {"operators": {"rows": rows, "middle": middle, "out": out}}}


def condition(text):
    return flow(type="filter", condition=text)


def file(name, text):
    return flow(name) | {name: text}


def pipeline(**steps):
    return {"pipelines/big.yaml": {"steps": steps}}


def aliases():
    levels = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
    return {"flows/big.yaml": "a0: &a0 x\n" + "".join(levels)}


def functions():
    named = {f"f{n}": {"arguments": ["x"], "expression": f"f{n + 1}(x) + f{n + 1}(x)"} for n in range(40)}
    named["f40"] = {"arguments": ["x"], "expression": "x"}
    settings = {"connections": {"files": {"type": "files", "path": "."}}, "functions": named}
    return condition("f0(a) > 0") | {"workbench.yaml": settings}


def entities():
    levels = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    return f'<!DOCTYPE a [<!ENTITY e0 "x">{levels}]><a><b><c>&e11;</c></b><b><c>1</c></b></a>'


def chain(length):
    files = {
        f"pipelines/p{n}.yaml": {"steps": {"a": {"type": "pipeline", "pipeline": f"p{n + 1}"}}} for n in range(length)
    }
    last = {f"pipelines/p{length}.yaml": {"steps": {"a": WAIT}}}
    return files | last | pipeline(a={"type": "pipeline", "pipeline": "p0"})


WAIT = {"type": "expression", "derive": {"n": "1"}}
CASES = {
    "definition size": (lambda: {"flows/big.yaml": "# " + "x" * 5_000_000}, "4 MB"),
    "definition nesting": (lambda: {"flows/big.yaml": "a: " + "[" * 1_000_000}, "50"),
    "aliases": (aliases, "200,000"),
    "expression length": (lambda: condition("a = 1 or " * 100_000 + "true"), "200,000"),
    "brackets": (lambda: condition("(" * 50_000 + "a" + ")" * 50_000), "60"),
    "operators": (lambda: condition("not " * 40_000 + "true"), "nested"),
    "cases": (lambda: condition("case when true then " * 5000 + "true" + " end" * 5000), "nested"),
    "named functions": (functions, "50,000"),
    "subqueries": (lambda: flow(type="sql", query="select * from (" * 5000 + "select 1" + ")" * 5000), "60"),
    "type": (lambda: flow(source={"schema": {"a": "array<" * 100_000 + "int" + ">" * 100_000}}), "100 deep"),
    "type in a cast": (lambda: condition(f"cast(null as {'array<' * 20_000}int{'>' * 20_000}) is null"), "nested"),
    "JSON nesting": (lambda: file("in.json", '{"a":' * 200_000 + "1" + "}" * 200_000), "64"),
    "JSON Lines nesting": (lambda: file("in.jsonl", '{"a":' + "[" * 200_000 + "]" * 200_000 + "}\n"), "64"),
    "XML nesting": (lambda: file("in.xml", "<a>" * 200_000 + "</a>" * 200_000), "64"),
    "XML entities": (lambda: file("in.xml", entities()), "entit"),
    "columns": (
        lambda: file("in.csv", ",".join(f"c{n}" for n in range(100_000)) + "\n" + "1," * 99_999 + "1\n"),
        "20,000",
    ),
    "row": (lambda: file("in.csv", "a\n" + "x" * (70 << 20) + "\n"), "64 MB"),
    "pivot": (
        lambda: (
            flow(type="pivot", column="a", group_by=["b"], aggregates={"n": "count(*)"})
            | {"in.csv": "a,b\n" + "".join(f"{n},1\n" for n in range(200_000))}
        ),
        "1,000",
    ),
    "steps": (lambda: pipeline(**{f"s{n}": WAIT for n in range(20_000)}), "10,000"),
    "pipeline nesting": (lambda: chain(100), "32"),
    "loop": (lambda: pipeline(a={"type": "for_each", "items": ["x"] * 150_000, "steps": {"b": WAIT}}), "100,000"),
}


def capped(project, *arguments):
    caps = f"ulimit -d {MEMORY >> 10} -t {CPU_SECONDS}"
    command = ["bash", "-c", f'{caps}; exec "$@"', "-", WORKBENCH, *arguments, "--json"]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, timeout=120)
    assert done.returncode in (1, 2), done.stderr[-500:]
    assert "unexpected" not in done.stderr
    assert len(done.stderr) < 5000
    return json.loads(done.stdout)["error"]


@pytest.mark.parametrize("name", CASES)
def test_past_a_limit(project, name):
    files, told = CASES[name]
    project.connect(files={"type": "files", "path": "."}).write("in.csv", "a\n1\n")
    for path, content in files().items():
        project.write(path, content.encode() if isinstance(content, str) else content)
    assert told in capped(project, "run", "big")
    assert not (project.root / "out.csv").exists()


@pytest.mark.parametrize(
    ("text", "told"),
    [(entities(), "DOCTYPE"), ("<a>" * 500_000, "20 deep"), ("<a>" + " " * 5_000_000 + "</a>", "4 MB")],
    ids=["entities", "nesting", "size"],
)
def test_an_import_past_a_limit(project, text, told):
    assert told in capped(project, "import", project.write("flow.xml", text.encode()))
