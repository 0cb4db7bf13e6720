"""This module connects to MySQL and MariaDB."""

import socket
import ssl
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import pymysql
from pymysql.constants import CLIENT
from sqlglot import exp

from planner.facts import Table
from planner.incremental.origin import Origin
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.base.sockets import keep_alive
from workbench.connectors.mysql import MySqlSettings, catalog, origin, structure
from workbench.connectors.mysql.joins import with_hash_joins
from workbench.connectors.mysql.session import MySqlSession
from workbench.plugin.cdc import Cascade
from workbench.plugin.connector import DatabaseError, Session
from workbench.plugin.sql.login import Login, is_local, login_of, public_authorities
from workbench.plugin.sql.server import ServerConnector

_URL_MODES = {
    "disabled": "disable",
    "preferred": "prefer",
    "required": "require",
    "verify_ca": "verify-ca",
    "verify_identity": "verify-full",
}
_URL_OPTIONS = ("ssl-mode", "ssl-ca", "ssl-cert", "ssl-key", "charset")


class MySqlConnector(ServerConnector[MySqlSession]):
    catalog = catalog
    structure = structure
    query_error_codes = "1052|1054|1060|1064|1146|1305"
    outdated_snapshot_codes = "1412"

    def __init__(self, name: str, settings: MySqlSettings, root: Path) -> None:
        super().__init__(name, settings, root)
        self._settings = settings

    def _session(self, connection: Any) -> MySqlSession:
        return MySqlSession(connection, self._log_in)

    def origin(self) -> Origin:
        with self._borrow(Cancellation()) as session:
            found = origin.origin(session)
        return replace(found, address=self._via + found.address)

    def last_id(self, path: tuple[str, ...], column: str) -> int | None:
        with self._borrow(Cancellation()) as session:
            return origin.last_id(session, path, column)

    def storage_of(self, path: tuple[str, ...]) -> str:
        with self._borrow(Cancellation()) as session:
            return origin.storage_of(session, path)

    def try_lock(self, session: Session, prefix: str, number: int) -> bool:
        return bool(session.fetch(f"SELECT GET_LOCK('{prefix}{number}', 0)")[0][0])

    def cascades(self, schemas: Sequence[str]) -> list[Cascade]:
        with self._borrow(Cancellation()) as session:
            return [each for schema in schemas for each in catalog.cascades(session, schema)]

    def own_session(self, cancellation: Cancellation) -> MySqlSession:
        """Returns a session that is never lent again, for the caller to close."""
        return self._connect(cancellation, writes=False)

    def tuned(self, query: exp.Query, tables: Sequence[Table]) -> exp.Query:
        dialect = cast(Dialect, self.system().dialect)
        if "mariadb" in dialect.traits or dialect.version < (8, 0, 20):  # These have no hash join to fall back on.
            return query

        def explain(query: exp.Query) -> list[dict[str, Any]]:
            with self._borrow(Cancellation()) as session, suppress(DatabaseError):  # The query will report its error.
                names, rows = session.result(f"EXPLAIN FORMAT=TRADITIONAL {to_sql(query, dialect)}")
                return [dict(zip(names, row, strict=True)) for row in rows]
            return []

        sizes = {table.path[-1]: table.rows for table in tables if table.rows and not table.is_view and table.path}
        return with_hash_joins(query, explain, sizes)

    def _log_in(self) -> Any:
        login = login_of(self.name, self._settings, ("mysql", "mariadb"))
        host, port = login.host or "localhost", login.port or 3306
        try:
            mode, context = self._encryption(login, host)
            connection = pymysql.connect(
                **{"unix_socket" if host.startswith("/") else "host": host},
                port=port,
                user=login.user,
                password=(login.password or "").encode(),
                database=login.database,
                autocommit=True,
                connect_timeout=self._settings.connect_timeout,
                read_timeout=self._settings.connect_timeout,
                program_name="flow-workbench",
                # With the flag but without `local_infile`, PyMySQL never opens a file that a server asks for.
                client_flag=CLIENT.LOCAL_FILES | CLIENT.MULTI_STATEMENTS,
                ssl=context,
                ssl_disabled=mode == "disable",
                defer_connect=True,
            )
            connection.connect(self._through_tunnel(host, port) if self._tunnel else None)
            keep_alive(connection._sock)
        except (pymysql.Error, OSError, RuntimeError) as error:
            reason = getattr(error, "original_exception", None) or error.args[-1]
            raise self._unreachable(f"{host}, port {port}: {reason}") from None
        connection._read_timeout = None  # That limit was for the login. A query may take any time.
        return connection

    def _through_tunnel(self, host: str, port: int) -> socket.socket:
        """The driver is handed this socket, and still checks the certificate against `host`."""
        sock = socket.create_connection(self._tunnel_address(host, port), self._timeout)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return sock

    def _encryption(self, login: Login, host: str) -> tuple[str, ssl.SSLContext | None]:
        tls = self._settings.tls
        options = {key.lower().replace("_", "-").replace("sslmode", "ssl-mode"): v for key, v in login.options.items()}
        in_url = options.get("ssl-mode", "").lower()
        if options.keys() - _URL_OPTIONS or (in_url and in_url not in (*_URL_MODES, *_URL_MODES.values())):
            raise RunError(f"the url of '{self.name}' has an unknown option", f"It takes {', '.join(_URL_OPTIONS)}.")
        ca, cert, key = (
            (file := getattr(tls, part) or options.get(f"ssl-{part}")) and self._root / Path(file).expanduser()
            for part in ("ca", "cert", "key")
        )
        default = "verify-full" if ca or not is_local(host) else "require" if cert else "disable"
        mode = tls.mode or _URL_MODES.get(in_url, in_url) or default
        if mode == "disable" or (mode == "prefer" and not cert):
            return mode, None
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = mode == "verify-full"
        if not (ca or mode.startswith("verify")):
            context.verify_mode = ssl.CERT_NONE
        elif not ca:
            context.load_default_certs()
            context.load_verify_locations(public_authorities())
        try:
            if ca:
                context.load_verify_locations(ca)
            if cert:
                context.load_cert_chain(cert, key or None)
        except OSError as error:
            files = ", ".join(str(file) for file in (ca, cert, key) if file)
            raise self._unreachable(f"its TLS files ({files}) cannot be used: {error.strerror}") from None
        return mode, context

    def _identity(self, session: MySqlSession) -> str:
        # Copies of a server can agree in all that they say of themselves, so its address counts too.
        peer = session.connection._sock.getpeername()
        address = peer if isinstance(peer, str) else f"{'localhost' if is_local(peer[0]) else peer[0]}:{peer[1]}"
        if self._tunnel:
            address = f"{self._via}{session.connection.host}:{session.connection.port}"
        sql = "SELECT CONCAT_WS('/', CONVERT(@@hostname USING utf8mb4), @@port, DATABASE(), CURRENT_USER())"
        return f"mysql:{address}/{session.fetch(sql)[0][0]}"
