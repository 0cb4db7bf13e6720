import json
import threading
from datetime import UTC, datetime, timedelta

import pytest

from workbench.base.errors import Canceled, DefinitionError
from workbench.jobs.feeds import due_times, run_once, status, stop

pytestmark = pytest.mark.slow


def test_a_feed_is_built_from_commands(feeds):
    assert feeds("create", "made", "--type", "LOAD", "--description", "Orders").status == 0
    assert feeds("create", "made", "--type", "load").status == 2
    assert feeds("start", "made").status == 2
    assert feeds("set", "made", "priority", "high").status == 0
    assert "'interval'" in feeds("set", "made", "intervall", "5").err
    assert "for export feeds" in feeds("set", "made", "key_column", "stamp").err
    document = {"location": {"connection": "landing", "entity": "in/*"}, "table": {"connection": "shop"}, "interval": 5}
    assert feeds("set", "made", "--attributes", json.dumps(document)).status == 0
    assert feeds("set", "made", "table.entity", "orders").status == 0
    assert set(feeds.project.open().document("made").data) == {"type", "description", "location", "table", "interval"}
    assert feeds.run("made")["status"] == "SUCCESS"


def test_a_started_feed_refuses_what_needs_a_stopped_one(feeds):
    assert feeds("start", "in", "--at", "2999-01-01T06:00Z").status == 0
    refused = [
        ("start",),
        ("run-once",),
        ("reset",),
        ("drop",),
        ("set", "table.entity", "x"),
        ("set", "location.entity", "x"),
    ]
    for command, *more in refused:
        called = feeds(command, "in", *more)
        assert called.status == 2 and "is started" in called.err
    assert feeds("set", "in", "interval", "1h").status == 0
    assert due_times(feeds.project.open()) == {"in": datetime(2999, 1, 1, 6, tzinfo=UTC)}
    assert "started" in feeds("status").out
    assert feeds("drop", "in", "--force").status == 0
    assert feeds.project.open().names("feed") == ["out"]


def test_a_reset_loads_again_and_a_drop_keeps_the_rows(feeds):
    feeds.arrive(1)
    feeds.run("in")
    feeds("reset", "in")
    feeds.run("in")
    assert feeds("drop", "in").status == 0
    assert (feeds.loaded(), feeds.database.rows("SELECT * FROM workbench_ledger")) == ([1, 1, 1, 1], [])


def test_a_scheduled_run_moves_the_due_time_past_those_missed(feeds):
    began = datetime.now(UTC) - timedelta(minutes=40)
    feeds.arrive(1)
    feeds("start", "in", "--at", began.isoformat())
    workspace = feeds.project.open()
    assert run_once(workspace, "in", scheduled=True).rows_written == 2
    assert due_times(workspace) == {"in": began + timedelta(minutes=45)}
    feeds.load(location={"connection": "landing", "entity": "*"})
    with pytest.raises(DefinitionError, match="edited while it was started"):
        run_once(workspace, "in", scheduled=True)
    feeds("stop", "in")
    assert run_once(workspace, "in", scheduled=True).status == "SKIPPED"


def test_a_forced_stop_cancels_the_run(feeds):
    feeds.load(settle="5s")
    feeds.arrive(1)
    feeds("start", "in")
    workspace = feeds.project.open()
    stopper = threading.Thread(target=stop, args=(feeds.project.open(), "in", True))
    with pytest.raises(Canceled):
        run_once(workspace, "in", scheduled=True, listener=lambda _: stopper.ident or stopper.start())
    stopper.join()
    found = status(workspace, "in")
    assert (found.state, found.running, found.last_run["status"], feeds.loaded()) == ("stopped", False, "CANCELED", [])
