"""Oracle's real driver against seerdb, which emulates the protocol. No SQL is run."""

import threading
from types import SimpleNamespace

import pytest
from seerdb.server import Result
from seerdb.server.service import Server

from tests.support.lines import SilentLine
from tests.support.ssh import SshServer
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, RunError
from workbench.base.threads import in_background
from workbench.plugin.sql import session

pytestmark = pytest.mark.timeout(120)


class Agreeable:
    capabilities = frozenset()

    def authenticate(self, user):
        return "emulated-secret"

    def execute(self, sql, binds=()):
        return Result(rowcount=3)

    def commit(self):
        pass

    rollback = close = commit


@pytest.fixture
def emulator():
    server = Server(port=0, backend_factory=Agreeable, field_version=12)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    login = {"host": "127.0.0.1", "port": server.port, "user": "me", "password": "emulated-secret"}
    yield SimpleNamespace(settings={"type": "oracle", "database": "sales", **login})
    server.close()


def test_a_session_goes_through_a_tunnel(emulator, connect):
    with SshServer() as ssh, connect(emulator, ssh=ssh.settings()).session() as own:
        assert own.execute("DELETE FROM t") == 3
        assert ssh.forwarded == [("127.0.0.1", emulator.settings["port"])]


def test_a_cancel_ends_a_wait_for_a_silent_server(emulator, connect, monkeypatch):
    monkeypatch.setattr(session, "CANCEL_SECONDS", 0.2)
    with SilentLine(emulator) as line, connect(line).session(cancellation := Cancellation()) as own:
        line.trigger = b"DELETE"
        statement = in_background(own.execute, "DELETE FROM t")
        line.silent.wait()
        cancellation.cancel()
        assert isinstance(statement.exception(), Canceled)


def test_a_login_that_is_never_answered_times_out(emulator, connect):
    with SilentLine(emulator) as line, pytest.raises(RunError, match="does not answer"):
        line.silent.set()
        connect(line, connect_timeout=1).connector.system()
