"""Connecting to PostgreSQL."""

import os
import ssl
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psycopg

from planner.facts import Table
from workbench.cancellation import Cancellation
from workbench.connectors.postgres import catalog
from workbench.connectors.postgres.session import PostgresSession
from workbench.connectors.settings import PostgresSettings
from workbench.connectors.sql.connector import SqlConnector
from workbench.connectors.sql.login import is_local, login_of, unreachable
from workbench.errors import RunError

_OWN_AUTHORITY = Path("~/.postgresql/root.crt")  # where libpq looks


class PostgresConnector(SqlConnector[PostgresSession]):
    mistake_codes = "42(?!501)..."

    def __init__(self, name: str, settings: PostgresSettings, root: Path) -> None:
        super().__init__(name)
        self._settings = settings
        self._root = root

    def _connect(self, cancellation: Cancellation, writes: bool) -> PostgresSession:
        try:
            conninfo = psycopg.conninfo.make_conninfo(**self._options())
            connect = partial(psycopg.connect, conninfo, autocommit=True, prepare_threshold=None)
            connection = connect()
            if self._system is None and _is_shared(connection, connect):
                connection.close()
                fix = "Connect to the server itself, or to a pool in session mode."
                raise RunError(f"'{self.name}' leads to a pooler that shares its sessions between clients", fix)
        except psycopg.Error as error:
            reason = str(error).splitlines()[0].removeprefix("connection failed: ").replace("FATAL:  ", "")
            raise unreachable(self.name, reason) from None
        return PostgresSession(connection)

    def _options(self) -> dict[str, str]:
        login, tls = login_of(self.name, self._settings, ("postgresql", "postgres")), self._settings.tls
        files = {"sslrootcert": tls.ca, "sslcert": tls.cert, "sslkey": tls.key}
        given = {
            "host": login.host,
            "port": login.port,
            "dbname": login.database,
            "user": login.user,
            "password": login.password,
            "sslmode": tls.mode,
            **{key: file and self._root / Path(file).expanduser() for key, file in files.items()},
        }
        options = {
            "host": "localhost",
            "connect_timeout": str(self._settings.connect_timeout),
            "application_name": "flow-workbench",
            "keepalives_idle": "60",
            **login.options,
            "client_encoding": "UTF8",
            **{key: str(value) for key, value in given.items() if value},
        }
        places = (options.get("hostaddr") or os.environ.get("PGHOSTADDR") or options["host"]).split(",")
        default = "verify-full" if "sslrootcert" in options or not all(map(is_local, places)) else "prefer"
        mode = options.setdefault("sslmode", os.environ.get("PGSSLMODE") or default)
        if mode.startswith("verify") and not (os.environ.get("PGSSLROOTCERT") or _OWN_AUTHORITY.expanduser().exists()):
            options.setdefault("sslrootcert", ssl.get_default_verify_paths().cafile or "system")
        return options

    def _identity(self, session: PostgresSession) -> str:
        # Copies of a server share all else that they could be known by, but they did not start in the same microsecond.
        sql = """SELECT concat_ws('/', extract(epoch FROM pg_postmaster_start_time()), current_setting('port'),
                                  current_database(), current_user, current_setting('search_path'))"""
        return f"postgres:{session.fetch(sql)[0][0]}"

    def _tables(self, session: PostgresSession) -> list[tuple[tuple[str, ...], bool]]:
        return catalog.tables(session)

    def _describe_table(self, session: PostgresSession, name: str) -> Table | None:
        return catalog.describe_table(session, name)

    def _describe_query(self, session: PostgresSession, query: str) -> Table:
        return catalog.describe_query(session, query)

    def _estimate(self, session: PostgresSession, sql: str) -> float | None:
        return catalog.estimate(session, sql)[0]


def _is_shared(connection: psycopg.Connection, connect: Callable[[], psycopg.Connection]) -> bool:
    """Settings, locks and temporary tables would then be lost to us, and left to others."""

    def process(of: psycopg.Connection) -> object:
        return of.execute("SELECT pg_backend_pid()").fetchall()[0][0]

    if (own := process(connection)) == connection.info.backend_pid:  # a pooler gives a number of its own
        return False
    with connect() as other:
        return process(other) == own or process(connection) != own
