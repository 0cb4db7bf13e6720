"""Scratch databases for tests. They use the drivers directly, so they check the connectors without relying on them.

`kind` tells MariaDB from MySQL; `engine` does not.
"""

import sqlite3
import uuid
from contextlib import closing
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import chain
from urllib.parse import unquote, urlsplit

from planner.types import Kind
from workbench.plugin.discovery import PLUGINS
from workbench.testing.scratch import ScratchDatabase


class OnServer(ScratchDatabase):
    marker = "%s"

    def __init__(self, kind, url):
        parts = urlsplit(url)
        self.kind = kind
        self.name = f"test_{uuid.uuid4().hex[:12]}"
        self.login = {
            "host": parts.hostname,
            "port": parts.port,
            "user": unquote(parts.username),
            "password": unquote(parts.password or ""),
        }
        self.settings = {"type": self.engine, **self.login, "database": self.name}
        self.administer(f"CREATE DATABASE {self.name}")


class ScratchPostgres(OnServer):
    engine = "postgres"
    typeof = "pg_typeof"
    least_share = 0.85
    types = {
        Kind.TINYINT: "smallint",
        Kind.FLOAT: "real",
        Kind.DOUBLE: "double precision",
        Kind.STRING: "text",
        Kind.BINARY: "bytea",
        Kind.TIMESTAMP_NTZ: "timestamp",
        Kind.TIMESTAMP: "timestamptz",
    }

    def connect(self, database=None):
        import psycopg

        return psycopg.connect(**self.login, dbname=database or self.name, autocommit=True, options="-c TimeZone=UTC")

    def administer(self, sql):
        with self.connect("postgres") as connection:
            connection.execute(sql)

    def drop(self):
        self.administer(f"DROP DATABASE {self.name} WITH (FORCE)")

    def running_queries(self):
        sql = f"SELECT query FROM pg_stat_activity WHERE datname = '{self.name}' AND state = 'active'"
        return [query for (query,) in self.rows(sql)]


class ScratchMySql(OnServer):
    engine = "mysql"
    least_share = 0.70
    quote_mark = "`"
    types = {
        Kind.STRING: "varchar(255)",
        Kind.BINARY: "blob",
        Kind.TIMESTAMP_NTZ: "datetime(6)",
        Kind.TIMESTAMP: "timestamp(6) null",
    }

    def connect(self, database=None):
        import pymysql

        return pymysql.connect(
            **self.login,
            database=database or self.name,
            autocommit=True,
            init_command="SET time_zone = '+00:00'",
            client_flag=pymysql.constants.CLIENT.MULTI_STATEMENTS,
            ssl_disabled=True,
        )

    def execute(self, sql, database=None):
        with self.connect(database) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            while cursor.nextset():
                pass

    def administer(self, sql):
        self.execute(sql, "information_schema")

    def running_queries(self):
        return [
            info for (info,) in self.rows(f"SELECT info FROM information_schema.processlist WHERE db = '{self.name}'")
        ]

    def drop(self):
        import pymysql

        # A connection that a test left in a transaction would block the drop.
        with self.connect("information_schema") as connection, connection.cursor() as cursor:
            cursor.execute("SELECT id FROM processlist WHERE db = %s", [self.name])
            for (process,) in cursor.fetchall():
                try:
                    cursor.execute(f"KILL {process}")
                except pymysql.OperationalError:
                    continue  # it has just left
            cursor.execute(f"DROP DATABASE {self.name}")

    def adapt(self, value):
        return value.astimezone(UTC) if isinstance(value, datetime) and value.tzinfo else value


class ScratchOracle(ScratchDatabase):
    """A user of its own. It takes one statement at a time, and only `execute` and `rows`."""

    kind = engine = "oracle"
    # Oracle has no empty value, no text this long outside a CLOB, and none of the days that October 1582 skipped.
    cannot_store = ("", b"", "y" * 70_000, date(1582, 10, 10))

    def __init__(self, kind, url):
        parts = urlsplit(url)
        self.name = f"TEST_{uuid.uuid4().hex[:12].upper()}"
        self.address = {"host": parts.hostname, "port": parts.port or 1521, "service_name": parts.path[1:]}
        self.administrator = {"user": unquote(parts.username), "password": unquote(parts.password)}
        self.login = {"user": self.name, "password": f"Pw1_{uuid.uuid4().hex[:20]}"}
        self.settings = {"type": "oracle", "url": url, **self.login}
        self.execute(f'CREATE USER {self.name} IDENTIFIED BY "{self.login["password"]}"', self.administrator)
        self.execute(f"GRANT CONNECT, RESOURCE, CREATE VIEW, UNLIMITED TABLESPACE TO {self.name}", self.administrator)

    def connect(self, login=None):
        import oracledb

        return oracledb.connect(**self.address, **(login or self.login))

    def execute(self, sql, login=None):
        with self.connect(login) as connection:
            connection.cursor().execute(sql)
            connection.commit()

    def drop(self):
        self.execute(f"DROP USER {self.name} CASCADE", self.administrator)


class ScratchSqlite(ScratchDatabase):
    kind = engine = "sqlite"
    least_share = 0.40
    types = {Kind.STRING: "text", Kind.BINARY: "blob", Kind.TIMESTAMP_NTZ: "datetime", Kind.TIMESTAMP: "timestamptz"}

    def __init__(self, path):
        self.path = path
        self.settings = {"type": "sqlite", "path": str(path)}
        self.execute("VACUUM")

    def connect(self):
        connection = sqlite3.connect(self.path, isolation_level=None, timeout=30)
        connection.execute("PRAGMA synchronous = OFF")
        return connection

    def execute(self, sql):
        with closing(self.connect()) as connection:
            connection.executescript(sql)

    def type_name(self, type):
        if type.precision > 15:  # more digits than a SQLite number keeps
            return f"decimal_text({type.precision},{type.scale})"
        return {Kind.INT: "int4"}.get(type.kind) or super().type_name(type)

    def adapt(self, value):
        if isinstance(value, datetime) and value.tzinfo:
            value = value.astimezone(UTC).replace(tzinfo=None)
        if isinstance(value, Decimal):
            return f"{value:f}"
        return str(value) if isinstance(value, date) else value


# The shared suites run on these kinds. Oracle has no server that can be had freely, so its tests ask for it by name.
_KINDS_OF_TYPE = {
    "duckdb": ["duckdb"],
    "sqlite": ["sqlite"],
    "postgres": ["postgres"],
    "mysql": ["mysql", "mariadb"],
    "oracle": [],
}
KINDS = tuple(chain.from_iterable(_KINDS_OF_TYPE.values()))
_BUILT_IN = {
    type for type, each in PLUGINS.working().items() if each.dialect and each.connector.startswith("workbench.")
}
assert {*_KINDS_OF_TYPE, "sqlalchemy"} == _BUILT_IN, (
    "Each built-in database must be in the registry, and needs a scratch database."
)
