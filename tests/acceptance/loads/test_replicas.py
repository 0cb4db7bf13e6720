"""Replicas of a busy source whose runs are killed. After every kill, the replica is compared with the model.

WORKBENCH_TEST_REPLICA_KILLS=200 shares that many kills among the cases; `-m ""` includes the extended ones.
"""

import os
import random
import signal
import subprocess
import sys
import time
from math import ceil

import pytest

from tests.acceptance.loads.replicated import TABLES, BusySource
from tests.support.replicas import rows_of

pytestmark = [pytest.mark.slow, pytest.mark.servers]

CASES = [
    ("postgres", "log", "postgres"),
    ("mariadb", "log", "postgres"),
    ("mysql", "log", "sqlite"),
    ("postgres", "log", "mysql"),
    ("mysql", "log", "mariadb"),
    ("postgres", "triggers", "duckdb"),
    ("mariadb", "triggers", "postgres"),
    ("postgres", "compare", "sqlite"),
]
KILLS = ceil(int(os.environ.get("WORKBENCH_TEST_REPLICA_KILLS", "32")) / len(CASES))
_SESSION = "workbench.plugin.sql.session:SqlSession"
# A run dies at one of these methods' first calls.
_PLACES = {
    f"{_SESSION}.commit": 2,
    f"{_SESSION}.execute": 25,
    f"{_SESSION}.fetch": 60,
    "workbench.jobs.feeds.replication.cycle:Cycle.write": 1,
}
_STREAM = """
from workbench.jobs import feeds
from workbench.project import OpenProject
feeds.run_once(OpenProject("."), "mirror", scheduled=True, listener=lambda event: print(flush=True))"""


def launch(feed, code):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", code], env=environment, cwd=feed.project.root, **pipes)


def was_killed(process):
    _, said = process.communicate()
    assert process.returncode in (0, -signal.SIGKILL), said
    return bool(process.returncode)


def kill_a_run(feed, chance):
    method, calls = chance.choice(list(_PLACES.items()))
    call = chance.choice(("before", "after")), method, chance.randint(1, calls), ["feed", "run-once", "mirror"]
    return was_killed(launch(feed, f"from tests.support.dying import die; die{call}"))


def kill_a_stream(feed, chance):
    assert feed("start").status == 0
    process = launch(feed, _STREAM)
    process.stdout.readline()
    time.sleep(chance.uniform(0.2, 2))
    process.kill()
    killed = was_killed(process)
    assert feed("stop").status == 0
    return killed


def disturb(source, chance, number):
    """Changes a table that the writers leave alone, in the ways that a log does not show row by row."""
    source.execute(
        chance.choice(
            [
                f"INSERT INTO side (id) VALUES ({number})",
                f"TRUNCATE side; INSERT INTO side (id) VALUES ({number})",
                f"ALTER TABLE side ADD COLUMN c{number} int DEFAULT {number}",
                f"DELETE FROM side WHERE id % 2 = {number % 2}",
            ]
        )
    )


@pytest.mark.parametrize(
    ("kind", "capture", "target"),
    [pytest.param(*case, marks=[pytest.mark.extended] * bool(at)) for at, case in enumerate(CASES)],
)
def test_a_killed_replica_has_whole_transactions_and_loses_none(mirror, kind, capture, target, record_property):
    feed, chance = mirror(kind, capture, target), random.Random(f"{kind} {capture} {target}")
    feed.source.execute("CREATE TABLE side (id int PRIMARY KEY)")
    with BusySource(feed.source, chance.random()) as source:
        if kind == "postgres" and target == "postgres":
            feed.source.execute("ALTER TABLE notes REPLICA IDENTITY FULL")
        kills = sum(kill_a_run(feed, chance) for _ in range(1 + KILLS // 8))  # These interrupt the first copy.
        feed.run()
        source.check(feed.target)
        turn = 0
        while kills < KILLS:
            disturb(feed.source, chance, turn := turn + 1)
            kills += chance.choice((kill_a_run, kill_a_run, kill_a_stream))(feed, chance)
            source.check(feed.target)
            if chance.random() < 0.3:
                committed = source.committed
                feed.level("side")
                source.check(feed.target, committed)
    feed.level("side", *TABLES)
    source.check(feed.target, source.committed)
    assert min(source.committed) > 0 < len(rows_of(feed.target, "entries"))
    record_property("kills", kills)
