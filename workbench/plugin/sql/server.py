"""This module logs in to a database server, perhaps through SSH, and notices when the server goes silent."""

import re
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from workbench.base import secrets
from workbench.base.cancellation import Cancellation, grace_after_cancel
from workbench.base.errors import RunError
from workbench.base.threads import in_background
from workbench.plugin.connector import DatabaseError
from workbench.plugin.settings import ServerSettings
from workbench.plugin.sql import deadlocks
from workbench.plugin.sql.connector import S, SqlConnector
from workbench.plugin.sql.session import CLEANUP_SECONDS
from workbench.plugin.ssh.tunnel import Tunnel

QUIET_SECONDS = 10.0  # After a wait of this length, we ask whether the server is still there.
SILENT_SECONDS = 30.0  # A server that answers no login for this long is taken for dead.

_TLS_FIXES = {
    # Cloud SQL is one service whose certificates do not hold the address.
    "does not match host|mismatch|does not contain|could not get server's host name": (
        "Use a host name that the certificate holds, or check only its authority: `tls: {mode: verify-ca, ca: FILE}`."
    ),
    "does not support SSL|doesn't support|not supported by": "For a server without TLS, write `tls: {mode: disable}`.",
    "secure transport|no encryption": "Check its user and password, and that `tls.mode` is not `disable`.",
    "": "Check its tls settings: `tls: {ca: FILE}` trusts a private authority.",
}


class ServerConnector(SqlConnector[S]):
    """The connector of a database that is reached across a network."""

    login_refusals: ClassVar[str] = "password|denied|authentic"  # This pattern finds that a server refused the user.
    tls_fix: ClassVar[str | None] = None  # This replaces the usual advice where the settings have no `tls.mode`.
    driver_limits_login: ClassVar[bool] = True  # The driver applies `connect_timeout` to the whole of a login.

    def __init__(self, name: str, settings: ServerSettings, root: Path) -> None:
        super().__init__(name)
        self._root = root
        self._timeout = settings.connect_timeout
        # Behind two SSH servers, one address means two machines.
        self._via = f"{settings.ssh.host}:{settings.ssh.port}/" if settings.ssh else ""
        self._tunnel = settings.ssh and Tunnel(settings.ssh, root, settings.connect_timeout)

    def is_reachable_by_executors(self) -> bool:
        return not self._tunnel  # Only this process has the keys for an SSH tunnel.

    def close(self) -> None:
        super().close()
        if self._tunnel:
            self._tunnel.close()

    def _log_in(self) -> Any:
        """Returns a new connection of the driver."""
        raise NotImplementedError

    def _session(self, connection: Any) -> S:
        raise NotImplementedError

    def _start(self, session: S) -> None:
        session.start()

    def _connect(self, cancellation: Cancellation, writes: bool) -> S:
        session = self._session(self._open(cancellation))
        session.cancellation = cancellation
        try:
            with self._watching(session):
                self._start(session)
        except BaseException:
            session.close()
            raise
        return session

    def _open(self, cancellation: Cancellation) -> Any:
        """No driver can be interrupted while it logs in, so a cancel leaves the attempt behind on its own thread."""
        attempt, over = in_background(self._log_in), threading.Event()
        attempt.add_done_callback(lambda _: over.set())
        try:
            with cancellation.interrupting(over.set), grace_after_cancel(CLEANUP_SECONDS, over.set):
                over.wait(None if self.driver_limits_login else self._timeout)
            cancellation.check()
            if not attempt.done():
                raise self._unreachable("the server does not answer")
            return attempt.result()
        except BaseException:
            attempt.add_done_callback(_close_abandoned)
            raise

    def _tunnel_address(self, host: str, port: int, as_proxy: bool = False) -> tuple[str, int]:
        """Returns the address at which the tunnel leads to the server."""
        assert self._tunnel
        if host.startswith("/") or "," in host:
            raise RunError(f"the SSH tunnel of '{self.name}' cannot lead to '{host}'", "Give one TCP `host`.")
        try:
            return self._tunnel.local_address(host, port, as_proxy)
        except RunError as error:
            found = error.diagnostics[0]
            raise DatabaseError(f"cannot connect to '{self.name}': {found.message}", found.fix, "connect") from None

    def _unreachable(self, reason: str) -> DatabaseError:
        if self._tunnel and self._tunnel.refusal:
            reason = f"the SSH server did not forward it: {self._tunnel.refusal}"
            fix = "Check its host and port as the SSH server sees them, and that the SSH server allows TCP forwarding."
        elif re.search("certificate|SSL|TLS|secure transport|no encryption", reason):
            fix = self.tls_fix or next(fix for pattern, fix in _TLS_FIXES.items() if re.search(pattern, reason))
        elif re.search(f"{self.login_refusals}|role ", reason, re.I):
            fix = "Check its user, password and database."
        elif re.search("database .* not exist|unknown database|not registered", reason, re.I):
            fix = "Check its database."
        else:
            fix = "Check its host and port, and that the server is running."
        return DatabaseError(secrets.redact(f"cannot connect to '{self.name}': {reason}"), fix, "connect")

    @contextmanager
    def _watching(self, session: S) -> Iterator[None]:
        over, readers = threading.Event(), deadlocks.readers_of_this_run()
        threading.Thread(target=self._watch, args=(session, over, readers), name="liveness", daemon=True).start()
        try:
            yield
        finally:
            over.set()

    def _watch(self, session: S, over: threading.Event, readers: list[deadlocks.OpenReader]) -> None:
        """Tells a slow query from a dead server, by logging in a second time while the session waits.

        TCP keepalives cannot do that alone: they rest while data is unsent, and a proxy answers them for the server.
        """
        pause = QUIET_SECONDS / 2
        while not over.wait(pause):
            pause, since, asked = QUIET_SECONDS / 2, session.waiting_since, time.monotonic()
            if since is None or asked - since < QUIET_SECONDS:
                continue
            try:
                while session.waiting_since == since and not self._answers():
                    if session.waiting_since == since and time.monotonic() - asked >= SILENT_SECONDS:
                        session.sever(f"the server has not answered for {time.monotonic() - since:.0f} s")
                        return
                    over.wait(QUIET_SECONDS / 10)
                if self._is_deadlocked(session, list(readers)) and session.waiting_since == since:
                    session.sever(deadlocks.REASON)
            except RunError as refusal:
                if re.search(self.login_refusals, refusal.diagnostics[0].message, re.I):
                    return  # More logins with a password that has expired could lock the account.
            pause = SILENT_SECONDS

    def _is_deadlocked(self, session: S, readers: list[deadlocks.OpenReader]) -> bool:
        others = [each for each in readers if type(each.session) is type(session) and each.session is not session]
        if not others:
            return False
        with closing(self._session(self._open(Cancellation()))) as probe, probe.answering_within(self._timeout):
            return any(probe.sees_deadlock(session, each.session, each.queries) for each in others)

    def _answers(self) -> bool:
        """Tells whether the server answers a login. A refusal is an answer too, and is raised."""
        started = time.monotonic()
        try:
            self._session(self._open(Cancellation())).close()
        except RunError as error:
            if time.monotonic() - started >= self._timeout or re.search("unreachable|no route", str(error), re.I):
                return False
            raise
        return True


def _close_abandoned(attempt: Future[Any]) -> None:
    with suppress(Exception):
        attempt.result().close()
