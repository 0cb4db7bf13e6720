"""This module connects through SQLAlchemy's URL, and gives the dialect the verdicts of its server."""

import hashlib
import logging
import re
import threading
import time
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa
from sqlglot import exp

from planner.probing.dialect import VerdictOn
from planner.sql.expressions.render import to_sql
from planner.writes.load import Load
from workbench.base import secrets
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.base.threads import in_background, result_of
from workbench.connectors.sqlalchemy import SqlAlchemySettings, catalog
from workbench.connectors.sqlalchemy.dialect import BACKEND, UNGUARDED, SqlAlchemyDialect
from workbench.connectors.sqlalchemy.dialect.systems import DRIVER_PACKAGES, system_named
from workbench.connectors.sqlalchemy.dialect.writes import ROLLBACK
from workbench.connectors.sqlalchemy.session import SqlAlchemySession, message_of
from workbench.plugin.connector import DatabaseError
from workbench.plugin.probing.connector import ProbedConnector

_SECRET_OPTION = re.compile("pass|pwd|secret|token|key|odbc_connect", re.I)

# Otherwise Python would print a traceback for each connection that the server has closed first.
logging.getLogger("sqlalchemy.pool").addHandler(logging.NullHandler())


class SqlAlchemyConnector(ProbedConnector[SqlAlchemySession, SqlAlchemyDialect]):
    catalog = catalog
    query_error_codes = ""

    def __init__(self, name: str, settings: SqlAlchemySettings, root: Path) -> None:
        super().__init__(name)
        self._settings, self._url = settings, _url_of(name, settings, root)
        self._engine: sa.Engine | None = None
        self._halves_percents: bool | None = None
        self._first_use, self._trying_writes = threading.Lock(), threading.Lock()

    def comment(self, path: tuple[str, ...]) -> str:
        with self._borrow(Cancellation()) as session:
            return catalog.comment(session, path)

    def require_writes(self, load: Load, needs_rollback: bool, cancellation: Cancellation) -> None:
        from workbench.connectors.sqlalchemy.abilities import find_abilities, require_abilities

        dialect = self.verdicts.dialect
        with self._trying_writes:
            if VerdictOn(ROLLBACK) not in dialect.verdicts.answers:
                with self._borrow(cancellation) as session:
                    self.verdicts.record(find_abilities(session, catalog.default_schema(session)))
        require_abilities(dialect.writes, load, needs_rollback)

    def _connect(self, cancellation: Cancellation, writes: bool) -> SqlAlchemySession:
        connection = result_of(in_background(self._log_in), cancellation)
        version = connection.dialect.server_version_info or ()
        traits = {BACKEND + self._url.get_backend_name(), *[UNGUARDED] * (self._settings.guarantee == "none")}
        plain = SqlAlchemyDialect(tuple(map(int, re.findall(r"\d+", str(version))[:3])), frozenset(traits))
        # A driver may send this machine's time zone, and any option may change the session.
        settings = (self._url.render_as_string(), self._settings.connect_args, self._settings.on_connect, time.tzname)
        session = SqlAlchemySession(connection, self._probed(plain, repr(settings)), self._settings.on_connect)
        try:
            session.start()
            session.halves_percents = self._ask_about_percents(session)
        except BaseException:
            session.close()
            raise
        return session

    def _ask_about_percents(self, session: SqlAlchemySession) -> bool:
        """Some drivers turn `%%` into `%` even in a statement that has no parameters."""
        if self._halves_percents is None and "format" in session.connection.dialect.paramstyle:
            with suppress(DatabaseError):
                query = to_sql(exp.select(exp.convert("%%")), session.dialect)
                self._halves_percents = session.fetch(query) == [("%",)]
        return bool(self._halves_percents)

    def _log_in(self) -> sa.Connection:
        backend = self._url.get_backend_name()
        try:
            with self._first_use:
                arguments = self._settings.connect_args
                self._engine = self._engine or sa.create_engine(
                    self._url, poolclass=sa.NullPool, connect_args=arguments
                )
            return self._engine.connect()
        except sa.exc.NoSuchModuleError:
            package = system_named(backend).package
            fix = f"Install it with: pip install {package}" if package else "Install the package that has it."
            raise RunError(
                f"no SQLAlchemy dialect '{self._url.drivername}' is installed for '{self.name}'", fix
            ) from None
        except ImportError as error:
            module = (error.name or "").partition(".")[0]
            fix = f"Install it with: pip install {DRIVER_PACKAGES.get(module, module) or 'its package'}"
            raise RunError(f"the driver of '{self.name}' does not load: {error}", fix) from None
        except Exception as error:
            message = f"cannot connect to '{self.name}': {message_of(error)}"
            raise DatabaseError(message, "Check its url, and that the server is running.", "connect") from None

    def _identity(self, session: SqlAlchemySession) -> str:
        url = self._url
        options = sorted((key, value) for key, value in url.query.items() if not _SECRET_OPTION.search(key))
        # An ODBC string names the server among its secrets.
        server = re.sub(r"(?i)(pwd|password)=(\{.*?\}|[^;]*)", "", str(url.query.get("odbc_connect", "")))
        rest = hashlib.sha256(repr((options, server, self._settings.on_connect)).encode()).hexdigest()[:12]
        return f"{url.get_backend_name()}:{url.username}@{url.host}:{url.port}/{url.database}/{rest}"


def _url_of(name: str, settings: SqlAlchemySettings, root: Path) -> sa.URL:
    try:
        url = sa.make_url(settings.url.get_secret_value().strip())
    except (sa.exc.ArgumentError, ValueError):
        fix = "Write DIALECT+DRIVER://USER:PASSWORD@HOST:PORT/DATABASE."
        raise RunError(f"the url of '{name}' cannot be read", fix) from None
    if settings.password:
        url = url.set(password=settings.password.get_secret_value())
    given = (*url.query.items(), *settings.connect_args.items(), ("password", url.password or ""))
    for secret in (value for key, value in given if _SECRET_OPTION.search(key) and isinstance(value, str)):
        secrets.remember(secret)
    is_file = system_named(url.get_backend_name()).is_file and url.database and ":" not in url.database[:5]
    return url.set(database=str(root / Path(url.database or "").expanduser())) if is_file else url
