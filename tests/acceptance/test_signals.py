"""Ctrl+C and SIGTERM stop the database's query, and leave the target as it was."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

WORKBENCH = Path(sys.executable).with_name("workbench")
SLEEPING = "select count(*) from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(("sent", "target"), [(signal.SIGINT, "shop"), (signal.SIGTERM, "other")])
def test_a_signal_cancels_the_run(project, postgres, sqlite, sent, target):
    database = {"shop": postgres, "other": sqlite}[target]
    database.create("kept", {"n": "int"}, [(7,)])
    slow = {"type": "source", "connection": "shop", "query": "select 1 as n from pg_sleep(300)"}
    out = {"type": "target", "input": "slow", "connection": target, "entity": "kept", "mode": "overwrite"}
    project.connect(shop=postgres, other=sqlite).flow("f", {"slow": slow, "out": out})
    command = [WORKBENCH, "-C", project.root, "run", "f", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: process.poll() is not None or postgres.rows(SLEEPING)[0][0])
            process.send_signal(sent)
            printed, messages = process.communicate(timeout=60)
        finally:
            process.kill()
    document = json.loads(printed)
    assert (process.returncode, document["status"]) == (1, "CANCELED")
    assert "Traceback" not in messages
    wait_until(lambda: not postgres.rows(SLEEPING)[0][0])
    assert list(database.rows("select n from kept")) == [(7,)]
    assert project.json("history", document["id"])["status"] == "CANCELED"
