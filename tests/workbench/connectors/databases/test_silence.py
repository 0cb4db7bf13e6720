"""A server that goes silent at each point of a run. Every test would hang if nothing ended the wait."""

import socket
import threading

import pytest

from tests.support.lines import SilentLine
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, RunError
from workbench.base.threads import in_background
from workbench.plugin.sql import server, session
from workbench.testing.harness import ConnectorHarness

pytestmark = [pytest.mark.timeout(120), pytest.mark.parametrize("database", ["postgres", "mysql"], indirect=True)]


@pytest.fixture
def line(database, project, monkeypatch):
    monkeypatch.setattr(session, "CANCEL_SECONDS", 0.2)
    monkeypatch.setattr(session, "CLEANUP_SECONDS", 0.2)
    monkeypatch.setattr(server, "CLEANUP_SECONDS", 0.2)
    database.create("numbers", {"n": "int", "filler": "string"}, [(n, "x" * 200) for n in range(1000)])
    database.create("copy", {"n": "int", "filler": "string"})
    with SilentLine(database) as line:
        project.connect(far=line.settings | {"connect_timeout": 600}, near={"type": "duckdb", "path": "near.duckdb"})
        yield line


def load(project, source, target):
    project.flow("load", {"rows": {"type": "source", **source}, "out": {"type": "target", "input": "rows", **target}})


def reading(project):
    target = {"connection": "near", "entity": "copy", "mode": "overwrite", "create": True}
    load(project, {"connection": "far", "entity": "numbers"}, target)


def writing(project):
    import duckdb

    duckdb.connect(project.root / "near.duckdb").close()
    many = "SELECT range::int AS n, repeat('x', 200) AS filler FROM range(100000)"  # more than the kernel buffers
    load(project, {"connection": "near", "query": many}, {"connection": "far", "entity": "copy", "mode": "overwrite"})


def canceled_once_silent(project, line):
    cancellation = Cancellation()
    run = in_background(project.open().run, "load", cancellation=cancellation)
    run.add_done_callback(lambda _: line.silent.set())
    line.silent.wait()
    cancellation.cancel()
    return run.exception()


@pytest.mark.parametrize(
    ("flow", "triggers", "grace"),
    [
        (reading, (b"flow-workbench",) * 2, 0),
        (reading, (b"SET TimeZone", b"sql_mode"), 0),
        (reading, (b"TO STDOUT", b"AS locked"), 10_000),
        (writing, (b"FROM STDIN", b"LOAD DATA"), 100_000),
    ],
    ids=["login", "set-up", "read", "write"],
)
def test_a_cancel_ends_the_wait(project, database, line, flow, triggers, grace):
    flow(project)
    line.trigger, line.grace = triggers[database.kind == "mysql"], grace
    assert isinstance(canceled_once_silent(project, line), Canceled)
    assert database.rows("SELECT count(*) FROM copy") == [(0,)]


def test_a_commit_that_is_never_answered_is_in_doubt(project, line):
    source = {"connection": "far", "entity": "numbers"}
    load(project, source, {"connection": "far", "entity": "copy", "mode": "append"})
    line.trigger = b"COMMIT\x00" if line.settings["type"] == "postgres" else b"\x03COMMIT"
    assert "lost during the commit" in str(canceled_once_silent(project, line))


def test_a_pooled_connection_that_went_silent_does_not_hold_up_a_timeout(project, line):
    project.pipeline("job", {"ask": {"type": "sql", "connection": "far", "statement": "SELECT 1", "timeout": "1s"}})
    workspace = project.open()
    workspace.runtime().connectors["far"].system()
    line.silent.set()
    with pytest.raises(RunError, match="timed out after 1s"):
        workspace.run("job")


def test_a_dead_server_is_noticed_without_a_timeout_and_a_slow_one_is_waited_for(database, line, monkeypatch):
    monkeypatch.setattr(server, "QUIET_SECONDS", 0.1)
    monkeypatch.setattr(server, "SILENT_SECONDS", 0.1)
    link, asked = ConnectorHarness(line.settings, connect_timeout=3), threading.Event()
    answers = link.connector._answers
    monkeypatch.setattr(link.connector, "_answers", lambda: answers() and not asked.set())
    lock = "SELECT pg_advisory_lock(1)" if database.kind == "postgres" else f"SELECT GET_LOCK('{database.name}', 600)"
    with link.session() as waiting:
        with database.connect() as holder:
            holder.cursor().execute(lock)
            slow = in_background(waiting.fetch, lock)
            asked.wait()
        assert len(slow.result()) == 1
        line.silent.set()
        with pytest.raises(RunError, match="was lost: the server has not answered for"):
            waiting.fetch("SELECT 1")


def test_the_kernel_probes_an_idle_connection(database, link):
    with link.session() as own, socket.fromfd(own._socket(), socket.AF_INET, socket.SOCK_STREAM) as sock:
        assert sock.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        interval, count = (sock.getsockopt(socket.IPPROTO_TCP, n) for n in (socket.TCP_KEEPINTVL, socket.TCP_KEEPCNT))
        assert interval * count <= 30
