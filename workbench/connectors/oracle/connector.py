"""This module connects to Oracle, by service name or through a wallet."""

import ssl
from pathlib import Path
from typing import Any

import oracledb

from planner.incremental.origin import Origin
from workbench.base import secrets
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.connectors.oracle import OracleSettings, catalog
from workbench.connectors.oracle.dialect import OracleDialect
from workbench.connectors.oracle.session import OracleSession, message_of
from workbench.plugin.probing.connector import ProbedConnector
from workbench.plugin.sql.login import is_local, login_of, public_authorities
from workbench.plugin.sql.server import ServerConnector


class OracleConnector(ProbedConnector[OracleSession, OracleDialect], ServerConnector[OracleSession]):
    catalog = catalog
    query_error_codes = "ORA-009.."
    login_refusals = f"{ServerConnector.login_refusals}|ORA-01017"
    tls_fix = "Check its tls settings: a `wallet` holds a private authority, and `tls: false` goes without TLS."
    driver_limits_login = False

    def __init__(self, name: str, settings: OracleSettings, root: Path) -> None:
        super().__init__(name, settings, root)
        self._settings = settings

    def parameters(self) -> oracledb.ConnectParams:
        settings = self._settings
        login = login_of(self.name, settings, ("oracle",))
        if login.options.keys() - {"service_name", "sid"}:
            raise RunError(f"the url of '{self.name}' has an unknown option", "It takes service_name or sid.")
        given: dict[str, Any] = {"user": login.user, "password": login.password, "program": "flow-workbench"}
        if settings.wallet:
            folder = str(self._root / Path(settings.wallet).expanduser())
            password = settings.wallet_password.get_secret_value() if settings.wallet_password else None
            secrets.remember(password or "")
            given |= {"config_dir": folder, "wallet_location": folder, "wallet_password": password}
        parameters: oracledb.ConnectParams = oracledb.ConnectParams(**given)
        if settings.wallet and not login.host:
            parameters.parse_connect_string(login.database or "")
        else:
            host = login.host or "localhost"
            is_encrypted = bool(settings.wallet) or not is_local(host) if settings.tls is None else settings.tls
            parameters.set(
                host=host,
                port=login.port or 1521,
                protocol="tcps" if is_encrypted else "tcp",
                service_name=login.database or login.options.get("service_name"),
                sid=login.options.get("sid"),
            )
        # A wallet's aliases ask for twenty retries, which would make an unreachable server a long wait.
        parameters.set(tcp_connect_timeout=settings.connect_timeout, retry_count=0, expire_time=1)
        return parameters

    def origin(self) -> Origin:
        keys = ("CON_NAME", "CURRENT_SCHEMA", "DB_NAME", "SERVER_HOST")
        parts = ", ".join(f"SYS_CONTEXT('USERENV', '{key}')" for key in keys)
        with self._borrow(Cancellation()) as session:
            database, schema, server, host = map(str, session.fetch(f"SELECT {parts} FROM dual")[0])
        address = self.parameters()
        return Origin(database, schema, server, f"{self._via}{address.host}:{address.port}", f"{host}:{address.port}")

    def _log_in(self) -> oracledb.Connection:
        try:
            parameters, thick = self.parameters(), self._settings.thick
            if thick:
                self._load_client(thick)
            elif parameters.protocol == "tcps" and not self._settings.wallet:
                context = ssl.create_default_context()
                context.load_verify_locations(public_authorities())
                parameters.set(ssl_context=context)
            if self._tunnel:
                self._lead_through_tunnel(parameters)
            return oracledb.connect(params=parameters)
        except (oracledb.Error, OSError) as error:
            raise self._unreachable(message_of(error)) from None

    def _load_client(self, thick: bool | str) -> None:
        """The mode holds for the whole process, and cannot follow a connection in the other."""
        try:
            oracledb.init_oracle_client(str(self._root / Path(thick).expanduser()) if isinstance(thick, str) else None)
        except oracledb.Error as error:
            fix = "Install Oracle Instant Client, and give all Oracle connections of the workspace the same `thick`."
            raise RunError(f"cannot start the thick mode for '{self.name}': {message_of(error)}", fix) from None

    def _lead_through_tunnel(self, parameters: oracledb.ConnectParams) -> None:
        """With TLS the tunnel poses as a proxy, so that the certificate is checked against the database's name."""
        host, port = parameters.host, parameters.port
        if not (isinstance(host, str) and isinstance(port, int)):
            raise RunError(f"the SSH tunnel of '{self.name}' cannot lead to several addresses", "Give one `host`.")
        is_encrypted = parameters.protocol == "tcps"
        host, port = self._tunnel_address(host, port, as_proxy=is_encrypted)
        if is_encrypted:
            parameters.set(https_proxy=host, https_proxy_port=port)
        else:
            parameters.set(host=host, port=port)

    def _session(self, connection: oracledb.Connection) -> OracleSession:
        dialect = OracleDialect(tuple(map(int, connection.version.split(".")[:2])))
        return OracleSession(connection, self._probed(dialect, f"{self._via}{connection.username}@{connection.dsn}"))

    def _identity(self, session: OracleSession) -> str:
        parts = (
            f"SYS_CONTEXT('USERENV', '{key}')" for key in ("SERVER_HOST", "DB_UNIQUE_NAME", "CON_NAME", "SESSION_USER")
        )
        found = session.fetch(f"SELECT {', '.join(parts)} FROM dual")
        address = self.parameters()
        return f"oracle:{self._via}{address.host}:{address.port}/{'/'.join(map(str, found[0]))}"
