"""The process is killed at each step of a load and of an export. The next run leaves every row exactly once."""

import shutil
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

# Kills itself just before or after a method's nth call.
DYING = """
import itertools, os, pkgutil, signal, sys
from tui.main import main

when, method, nth, *arguments = sys.argv[1:]
place, _, name = method.rpartition(".")
owner, calls = pkgutil.resolve_name(place), itertools.count(1)
original = getattr(owner, name)

def dying(*given, **named):
    due = next(calls) == int(nth)
    result = None if due and when == "before" else original(*given, **named)
    return os.kill(os.getpid(), signal.SIGKILL) if due else result

setattr(owner, name, dying)
main(arguments)
"""
DATABASE = "workbench.writing.database:DatabaseTransaction"
STORE = "workbench.connectors.files.stores:LocalStore"
LOAD_STEPS = [
    ("before", "workbench.connectors.files.surveyor:_Workplace.keep_as", 1),
    ("after", f"{DATABASE}.stage", 1),
    ("before", f"{DATABASE}.commit", 1),
    ("after", f"{DATABASE}.commit", 1),
    ("after", f"{STORE}.move", 1),
    ("before", f"{DATABASE}.commit", 2),
]
EXPORT_STEPS = [
    ("after", "workbench.connectors.files.staging:StagedFiles.write", 1),
    ("after", f"{STORE}.put", 2),
    ("before", f"{STORE}.move", 1),
    ("after", f"{STORE}.move", 1),
    ("before", f"{STORE}.delete", 1),
    ("after", f"{STORE}.delete", 1),
]


def kill(feeds, name, step):
    command = [sys.executable, "-c", DYING, *map(str, step), "-C", feeds.project.root, "feed", "run-once", name]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == -signal.SIGKILL, ended.stderr


def load_through_every_kill(feeds, steps):
    feeds.load(archive="done", priority="low")
    expected = []
    for at, step in enumerate(steps):
        first, second, third = numbers = range(3 * at, 3 * at + 3)
        feeds.arrive(first, second)
        feeds.folder.put(f"in/{third}.jsonl", f'{{"id": {third}}}\n' * 2)
        kill(feeds, "in", step)
        assert all(feeds.loaded().count(number) in (0, 2) for number in numbers)
        shutil.rmtree(feeds.project.root / ".workbench")
        feeds.run("in")
        expected += sorted([*numbers, *numbers])
        assert feeds.loaded() == expected
        assert [name.partition("/")[0] for name in feeds.folder.listing()] == ["done"] * (third + 1)


def test_a_load_into_postgres(feeds_on_postgres):
    load_through_every_kill(feeds_on_postgres, LOAD_STEPS)


def test_a_load_into_mysql(feeds_on_mysql):
    load_through_every_kill(feeds_on_mysql, LOAD_STEPS[1:4])


def test_an_export(feeds_on_postgres):
    feeds = feeds_on_postgres
    for number, step in enumerate(EXPORT_STEPS):
        feeds.insert(number, "10:00")
        kill(feeds, "out", step)
        assert all(path.read_text().count("\n") == 2 for path in feeds.folder.path.glob("out/*"))
        feeds.run("out")
        assert feeds.exported() == list(range(number + 1))
        assert not (feeds.folder.path / ".workbench-staging").exists()
