"""What reaches a program: each value exactly, and no secret among its arguments."""

import os
import random
import subprocess
from types import SimpleNamespace

import pytest

from tests.support.pipelines import marks, run, shell
from workbench.jobs.pipelines.running.shell import through_environment
from workbench.jobs.pipelines.values import Value

ECHO = ["sh", "-c", "echo $0 >> marks"]
VALUE = """it's  "a" $HOME ) `b` * \\n"""


@pytest.mark.parametrize("reference", ["${env.API_TOKEN}", "--key=${keyring.shop/etl}", "${file.password.txt}"])
def test_validation_refuses_what_is_named_like_a_secret(project, reference):
    called = project.pipeline("p", {"a": {"type": "command", "run": [*ECHO, reference]}}).cli("validate")
    assert (called.status, "Pass it under `env`" in called.out + called.err) == (2, True)


@pytest.mark.parametrize(
    "step",
    [
        {"type": "command", "run": [*ECHO, "${env.SHOP_URL}"]},
        {"type": "command", "run": [*ECHO, "${part.start}"]},
        {"type": "spark", "application": "job.py", "conf": {"spark.driver.extraJavaOptions": "-Dpin=${pin}"}},
    ],
)
def test_the_run_refuses_what_proves_to_hold_a_secret(project, monkeypatch, step):
    monkeypatch.setenv("SHOP_URL", "postgresql://etl:in-a-url-7@db/shop")
    monkeypatch.setenv("PIN", "only-for-arguments")
    steps = {"part": {"type": "expression", "derive": {"start": "left(:pin, 6)"}}, "a": step | {"after": "part"}}
    called = project.pipeline("p", steps, parameters={"pin": {"secret": True, "default": "${env.PIN}"}}).cli("run", "p")
    assert called.status and "others can read a process's arguments" in called.err
    assert marks(project) == []


def test_the_shells_own_folder_is_no_password(project, monkeypatch):
    monkeypatch.setenv("PWD", "/srv/etl")
    run(project, {"a": {"type": "command", "run": [*ECHO, "${env.PWD}"]}})
    assert marks(project) == ["/srv/etl"]


@pytest.mark.parametrize(
    "condition", ["s like :pin", "s ilike :pin", "s like concat(:pin, '%')", "startswith(s, :pin)"]
)
def test_explain_shows_no_part_of_a_secret_pattern(project, mysql, monkeypatch, condition):
    monkeypatch.setenv("PIN", "Zebra9_Quartz%Walnut")
    mysql.create("t", {"s": "string primary key"})
    operators = {
        "rows": {"type": "source", "connection": "db", "entity": "t"},
        "some": {"type": "filter", "input": "rows", "condition": condition},
        "out": {"type": "target", "input": "some", "connection": "db", "entity": "u", "mode": "append", "create": True},
    }
    project.connect(db=mysql).flow("f", operators, parameters={"pin": {"secret": True, "default": "${env.PIN}"}})
    shown = project.cli("explain", "f").out.lower()
    assert "***" in shown and not any(part in shown for part in ("zebra", "quartz", "walnut"))


def test_a_backslash_before_a_value_is_refused(project):
    called = project.pipeline("p", {"a": shell('echo "C:\\${n}"')}, parameters={"n": {}}).cli("validate")
    assert "Write two backslashes" in called.out + called.err


def word(choose, depth):
    """Shell text that stands for VALUE as one word."""
    if not depth:
        return choose(["${v}", "'${v}'", '"${v}"', "$${no:-'${v}'}", '"$${no:-${v}}"', "''${v}\"\""])
    return f'"$({command(choose, depth - 1)})"'


def command(choose, depth):
    """A command that prints VALUE, after text that could mislead a reader of quotes and brackets."""
    noise = choose(["", ": case x in; ", ': ")" \\); ', ": $${no:-)}; ", "# it's )\n", ": '('; ", ": $((1 << 2)); "])
    inner = f"printf %s {word(choose, depth)}"
    forms = [
        inner,
        f"case x in y) : ;; x) {inner};; esac",
        f"case x in (x) {inner}\nesac",
        f"case x in x) case y in y) : ;; esac;; esac; {inner}",
        f"if true; then case x in x|y) {inner};; esac; fi",
        f"for i in 1; do case $i in *) ({inner});; esac; done",
        f"cat <<E{depth} | tr -d '\\n'\n$({inner})\nE{depth}\n",
    ]
    return noise + choose(forms)


def test_a_value_arrives_exactly_wherever_it_stands_in_a_script():
    """The shell itself is the oracle."""
    choose, names = random.Random(13).choice, SimpleNamespace(parameters={"v": Value.of(VALUE)})
    for _ in range(int(os.environ.get("WORKBENCH_TEST_SCRIPTS", 150))):
        script, values = through_environment(template := command(choose, choose(range(3))), names)
        done = subprocess.run(["/bin/sh", "-c", script], env=os.environ | values, capture_output=True, text=True)
        assert (done.stdout, done.stderr) == (VALUE, ""), template
