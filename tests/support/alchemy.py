"""Scratch databases that the product reaches through SQLAlchemy. The tests reach them through their own drivers."""

import copy
import tempfile
import uuid
from contextlib import closing
from datetime import date, datetime
from functools import cache
from urllib.parse import urlsplit

from planner.types import Kind
from workbench.testing.scratch import ScratchDatabase

DRIVERS = {"postgres": "postgresql+pg8000", "mysql": "mysql+pymysql", "mariadb": "mariadb+pymysql"}
_LEAST_SHARES = {"postgres": 0.6, "mysql": 0.5, "mariadb": 0.5, "sqlite": 0.2}


def through_sqlalchemy(scratch, kind):
    """Returns the same database, with our own dialect switched off."""
    other = copy.copy(scratch)
    if kind == "sqlite":
        url = f"sqlite:///{scratch.settings['path']}"
    else:
        url = "{}://{user}:{password}@{host}:{port}/{}".format(DRIVERS[kind], scratch.name, **scratch.login)
    other.settings, other.typeof, other.least_share = {"type": "sqlalchemy", "url": url}, None, _LEAST_SHARES[kind]
    return other


class ScratchTrino(ScratchDatabase):
    least_share = 0.6
    types = {
        Kind.STRING: "varchar",
        Kind.TINYINT: "int",
        Kind.SMALLINT: "int",
        Kind.FLOAT: "real",
        Kind.BINARY: "varbinary",
        Kind.TIMESTAMP_NTZ: "timestamp(6)",
        Kind.TIMESTAMP: "timestamp(6) with time zone",
    }

    def __init__(self, kind, url, catalog="lake"):
        self.port, self.catalog, self.name = urlsplit(url).port, catalog, f"test_{uuid.uuid4().hex[:12]}"
        self.settings = {"type": "sqlalchemy", "url": f"{url}/{catalog}/{self.name}", "guarantee": "none"}
        self.execute(f"CREATE SCHEMA {self.name}")

    def connect(self):
        import trino

        return trino.dbapi.connect("127.0.0.1", self.port, "tester", catalog=self.catalog, schema=self.name)

    def execute(self, sql):
        self.rows(sql)

    def declare(self, text):
        return super().declare(text.removesuffix(" primary key"))

    def insert(self, name, rows):
        if rows := list(rows):
            # The driver misspells a year before 1000.
            types = [type for _, type, *_ in self.rows(f"DESCRIBE {self.quote(name)}")]
            marks = ", ".join([f"({', '.join(f'CAST(? AS {type})' for type in types)})"] * len(rows))
            with closing(self.connect()) as connection:
                cells = [str(cell) if isinstance(cell, date) else cell for row in rows for cell in row]
                connection.cursor().execute(f"INSERT INTO {self.quote(name)} VALUES {marks}", cells).fetchall()

    def drop(self):
        for (table,) in self.rows("SHOW TABLES"):
            self.execute(f"DROP TABLE {self.quote(table)}")


@cache
def _engine_folder():
    """One process can open only one folder of ClickHouse's engine."""
    return tempfile.TemporaryDirectory(prefix="clickhouse-", ignore_cleanup_errors=True)


class ScratchClickHouse(ScratchDatabase):
    least_share = 0.6
    types = {
        Kind.STRING: "String",
        Kind.DATE: "Date32",
        Kind.TIMESTAMP_NTZ: "DateTime64(6)",
        Kind.TIMESTAMP: "DateTime64(6, 'UTC')",
    }

    def __init__(self):
        self.name, self.path = f"test_{uuid.uuid4().hex[:12]}", _engine_folder().name
        url = f"clickhousedb:///{self.name}?interface=chdb&path={self.path}"
        self.settings = {"type": "sqlalchemy", "url": url, "guarantee": "none"}
        with closing(self.connect("default")) as client:
            client.command(f"CREATE DATABASE {self.name}")

    def connect(self, database=None):
        import clickhouse_connect

        return clickhouse_connect.get_client(interface="chdb", path=self.path, database=database or self.name)

    def execute(self, sql):
        with closing(self.connect()) as client:
            client.command(sql)

    def rows(self, sql):
        with closing(self.connect()) as client:
            return list(map(tuple, client.query(sql).result_rows))

    def declare(self, text):
        bare = text.removesuffix(" not null").removesuffix(" primary key")
        return super().declare(bare) if bare != text else f"Nullable({super().declare(bare)})"

    def insert(self, name, rows):
        if rows := [[str(cell) if isinstance(cell, datetime) else cell for cell in row] for row in rows]:
            marks = ", ".join([f"({', '.join(['%s'] * len(rows[0]))})"] * len(rows))
            with closing(self.connect()) as client:
                table = self.quote(name).replace("%", "%%")
                client.command(f"INSERT INTO {table} VALUES {marks}", [cell for row in rows for cell in row])
