"""The process is killed at each step of a load and of an export. The next run leaves every row exactly once."""

import multiprocessing
import shutil
import signal

import pytest

from tests.support.dying import die

pytestmark = pytest.mark.slow

# Each doomed process is forked from one that has done the imports, which would take most of its time.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [
        "tests.support.dying",
        "pyarrow.compute",
        "workbench.cli.feed",
        "workbench.connectors.files.connector",
        "workbench.connectors.mysql.connector",
        "workbench.connectors.postgres.connector",
        "workbench.runtime.execution.running",
        "workbench.runtime.execution.runtime",
        "workbench.jobs.feeds.exporting",
        "workbench.jobs.feeds.loading",
    ]
)
DATABASE = "workbench.runtime.writing.database:DatabaseTransaction"
STORE = "workbench.connectors.files.stores.local:LocalStore"
LOAD_STEPS = [
    ("before", "workbench.formats.inference.inferrer:_WorkFolder.keep_as", 1),
    ("after", f"{DATABASE}.stage", 1),
    ("before", f"{DATABASE}.commit", 1),
    ("after", f"{DATABASE}.commit", 1),
    ("after", f"{STORE}.move", 1),
    ("before", f"{DATABASE}.commit", 2),
]
EXPORT_STEPS = [
    ("after", "workbench.connectors.files.writing.staging:StagedFiles.write", 1),
    ("after", f"{STORE}.put", 2),
    ("before", f"{STORE}.move", 1),
    ("after", f"{STORE}.move", 1),
    ("before", f"{STORE}.delete", 1),
    ("after", f"{STORE}.delete", 1),
]


def kill(feeds, name, step):
    arguments = ["-C", str(feeds.project.root), "feed", "run-once", name]
    (process := FORKS.Process(target=die, args=(*step, arguments))).start()
    process.join()
    assert process.exitcode == -signal.SIGKILL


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
