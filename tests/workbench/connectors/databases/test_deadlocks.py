"""A run gives way when its second connection queues behind a TRUNCATE that waits for its first."""

import time

import pytest

from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.base.threads import in_background
from workbench.plugin.sql import deadlocks, server

WAITING = {
    "postgres": "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
    "mysql": "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE '%metadata lock'",
}


@pytest.mark.timeout(120)
@pytest.mark.parametrize("database", ["postgres", "mysql", "mariadb"], indirect=True)
def test_a_run_that_needs_a_table_twice_gives_way(project, database, monkeypatch):
    monkeypatch.setattr(server, "QUIET_SECONDS", 0.2)
    monkeypatch.setattr(server, "SILENT_SECONDS", 1.0)
    database.create("t", {"n": "int"}, [(1,)])
    project.connect(db=database, other=database)
    connectors, query = project.open().runtime().connectors, "SELECT n FROM t"
    with deadlocks.one_run(), connectors["db"].reader(Cancellation(), [query]):
        truncating = in_background(database.execute, "TRUNCATE t")
        while not (truncating.done() or database.rows(WAITING.get(database.kind, WAITING["mysql"]))):
            time.sleep(0.01)
        with connectors["other"].session(Cancellation()) as second, pytest.raises(RunError, match="has given way"):
            second.fetch(query)
    truncating.result()
