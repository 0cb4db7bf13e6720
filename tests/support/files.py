"""Reads and writes through a files or REST connector, without a flow around it."""

from dataclasses import dataclass

import pyarrow as pa
import pytest

from planner.columns.column import Column
from planner.columns.rules import ColumnRule
from planner.facts import Entity
from planner.formats import FileFormat, Reading
from planner.relations import Scan
from planner.types import parse_type
from workbench.base.cancellation import Cancellation
from workbench.connectors.files.connector import FilesConnector
from workbench.connectors.files.settings import FilesSettings
from workbench.connectors.files.writing.staging import FileTarget
from workbench.plugin.arrow import arrow_schema
from workbench.plugin.embedded import connect_embedded, stream


@dataclass
class Read:
    types: dict
    rows: list


def read(connector, entity, schema=None, rules=(), format=None, **more):
    reading = Reading(
        format and FileFormat.model_validate(format),
        tuple(map(ColumnRule.model_validate, rules)),
        tuple((name, parse_type(type)) for name, type in (schema or {}).items()),
        **more,
    )
    entity = Entity("files", entity, reading=reading)
    table = connector.describe(entity)
    columns = tuple(Column(column.name, column.type) for column in table.columns)
    with connect_embedded() as duck:
        connector.attach(duck, "t", Scan(columns, entity, table), Cancellation())
        rows = stream(duck, "SELECT * FROM t", columns, Cancellation()).read_all().to_pylist()
    return Read({column.name: str(column.type) for column in columns}, [tuple(row.values()) for row in rows])


class Folder:
    def __init__(self, root, **settings):
        root.mkdir(exist_ok=True)
        self.root, self.path, self.settings = root, root / "landing", FilesSettings(**{"path": "landing"} | settings)
        self.reopen()

    def reopen(self):
        self.connector = FilesConnector("landing", self.settings, self.root)

    def put(self, name, content):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.path / name

    def read(self, entity, **options):
        return read(self.connector, entity, **options)

    def parse(self, content, name="a.csv", **options):
        self.put(name, content)
        return self.read(name, **options)

    def stage(self, entity, types, rows, mode="overwrite", format=None, **more):
        columns = [Column(name, parse_type(type)) for name, type in types.items()]
        table = pa.Table.from_pylist([dict(zip(types, row, strict=True)) for row in rows], arrow_schema(columns))
        return self.stage_batches(entity, columns, table.to_reader(), mode, format, **more)

    def stage_batches(self, entity, columns, batches, mode="overwrite", format=None, **more):
        target = FileTarget(entity, mode, FileFormat.model_validate(format or {}), **more)
        return self.connector.sink().stage_files(target, columns, batches, Cancellation())

    def publish(self, *staged):
        self.connector.sink().publish(staged, {})

    def has_rows(self, entity):
        return self.connector.sink().holds_rows(FileTarget(entity, "overwrite", FileFormat()))

    def write(self, *arguments, **options):
        self.publish(self.stage(*arguments, **options))

    def listing(self):
        return sorted(str(path.relative_to(self.path)) for path in self.path.rglob("*") if path.is_file())


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
