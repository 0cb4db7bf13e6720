"""Drives one database connector as the runtime does, without a flow."""

from pathlib import Path

import pyarrow as pa
from sqlglot import exp

from planner.columns.column import Column
from planner.facts import Entity
from planner.relations import Scan
from planner.types import parse_type
from workbench.base.cancellation import Cancellation
from workbench.plugin.arrow import arrow_schema
from workbench.plugin.discovery import PLUGINS


def columns_of(**types):
    return [Column(name, parse_type(type)) for name, type in types.items()]


def batches_of(columns, rows):
    schema = arrow_schema(columns)
    arrays = [pa.array([row[index] for row in rows], type) for index, type in enumerate(schema.types)]
    return pa.Table.from_arrays(arrays, schema=schema).to_reader()


def rows_of(batches):
    return list(zip(*(column.to_pylist() for column in batches.read_all().columns), strict=True))


class Link:
    def __init__(self, settings, root=Path(), **overrides):
        plugin = PLUGINS[settings["type"]]
        self.connector = plugin.connect("db", plugin.settings(**settings | overrides), root)

    @property
    def types(self):
        return self.connector.system().dialect.types

    def sql(self, tree):
        return tree.sql(self.types.dialect.name, identify=True)

    def describe(self, name=None, query=None):
        return self.connector.describe(Entity("db", name, query))

    def reader(self, cancellation=None):
        return self.connector.reader(cancellation or Cancellation())

    def session(self, cancellation=None):
        return self.connector.session(cancellation or Cancellation())

    def scan(self, name=None, query=None):
        """An entity's scan, and the SQL that reads it."""
        table = self.describe(name, query)
        columns = tuple(Column(c.name, c.type, c.nullable, c.native) for c in table.columns)
        values = ", ".join(self.sql(self.types.read(exp.column(c.name), c)) for c in columns)
        source = ".".join(self.sql(exp.to_identifier(part)) for part in table.path) or f"({query}) q"
        return Scan(columns, Entity("db", name, query), table), f"SELECT {values} FROM {source}"

    def read(self, name=None, query=None):
        scan, sql = self.scan(name, query)
        with self.reader() as reader:
            reader.verify(scan)
            return rows_of(reader.read(sql, scan.columns))

    def create(self, name, columns):
        listed = (f"{self.sql(exp.to_identifier(c.name))} {self.sql(self.types.column_type(c))}" for c in columns)
        with self.session() as session:
            session.execute(f"CREATE TABLE {session.quote(name)} ({', '.join(listed)})")

    def write(self, name, columns, batches):
        """Through a staging table, into a table that exists."""
        targets = map(self.types.taking, self.describe(name).columns, columns)
        values = ", ".join(self.sql(self.types.restore(exp.column(target.name), target)) for target in targets)
        with self.session() as session:
            session.receive("staged", columns, batches)
            return session.execute(f"INSERT INTO {session.quote(name)} SELECT {values} FROM {session.quote('staged')}")
