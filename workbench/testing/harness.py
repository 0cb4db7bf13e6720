"""This module drives a database's connector as the runtime does, either directly or through a flow."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pytest
from sqlglot import exp

from planner.columns.column import Column
from planner.facts import Entity
from planner.relations import Scan
from planner.sql.dialect import Dialect
from planner.types import parse_type
from workbench.base.cancellation import Cancellation
from workbench.base.errors import WorkbenchError
from workbench.plugin.arrow import arrow_schema
from workbench.plugin.connector import Reader, Session
from workbench.plugin.discovery import PLUGINS
from workbench.plugin.registry import Connectors
from workbench.testing.scratch import Rows, ScratchDatabase, ScratchDuckDb, ScratchWorkspace


def columns_of(**types: str) -> list[Column]:
    return [Column(name, parse_type(type)) for name, type in types.items()]


def batches_of(columns: Sequence[Column], rows: Sequence[Sequence[Any]]) -> pa.RecordBatchReader:
    schema = arrow_schema(columns)
    arrays = [pa.array([row[index] for row in rows], type) for index, type in enumerate(schema.types)]
    return pa.Table.from_arrays(arrays, schema=schema).to_reader()


def rows_of(batches: pa.RecordBatchReader) -> Rows:
    return list(zip(*(column.to_pylist() for column in batches.read_all().columns), strict=True))


class ConnectorHarness:
    """The connector that the registry gives for a connection's settings, without a flow."""

    def __init__(self, settings: dict[str, Any], root: Path = Path(), **overrides: Any) -> None:
        model = PLUGINS[settings["type"]].settings
        self.connector = Connectors({"db": model(**settings | overrides)}, root).database("db")

    @property
    def dialect(self) -> Dialect:
        dialect = self.connector.system().dialect
        assert dialect
        return dialect

    def sql(self, tree: exp.Expression) -> str:
        return tree.sql(self.dialect.sqlglot, identify=True)

    def quote(self, *path: str) -> str:
        return ".".join(self.sql(exp.to_identifier(part)) for part in path)

    def describe(self, name: str | None = None, query: str | None = None) -> Any:
        return self.connector.describe(Entity("db", name, query))

    def reader(self, cancellation: Cancellation | None = None) -> AbstractContextManager[Reader]:
        return self.connector.reader(cancellation or Cancellation())

    def session(self, cancellation: Cancellation | None = None) -> AbstractContextManager[Session]:
        return self.connector.session(cancellation or Cancellation())

    def scan(self, name: str | None = None, query: str | None = None) -> tuple[Scan, str]:
        """Returns the scan of a table or a query, and the SQL that reads it."""
        table = self.describe(name, query)
        columns = tuple(Column(c.name, c.type, c.nullable, c.native) for c in table.columns)
        values = ", ".join(self.sql(self.dialect.types.read(exp.column(c.name), c)) for c in columns)
        source = self.quote(*table.path) or f"({query}) q"
        return Scan(columns, Entity("db", name, query), table), f"SELECT {values} FROM {source}"

    def read(self, name: str | None = None, query: str | None = None) -> Rows:
        scan, sql = self.scan(name, query)
        with self.reader() as reader:
            reader.verify(scan)
            return rows_of(reader.read(sql, scan.columns))

    def create(self, name: str, columns: Sequence[Column]) -> None:
        listed = (f"{self.quote(c.name)} {self.sql(self.dialect.types.column_type(c))}" for c in columns)
        with self.session() as session:
            session.execute(f"CREATE TABLE {self.quote(name)} ({', '.join(listed)})")

    def write(self, name: str, columns: Sequence[Column], batches: pa.RecordBatchReader) -> int:
        """Loads a table that exists, through a staging table."""
        types = self.dialect.types
        targets = map(types.taking, self.describe(name).columns, columns)
        values = ", ".join(self.sql(types.restore(exp.column(target.name), target)) for target in targets)
        with self.session() as session:
            session.load_temporary("staged", columns, batches)
            return session.execute(f"INSERT INTO {self.quote(name)} SELECT {values} FROM {self.quote('staged')}")


class Loads:
    """One flow from the table `src` on the connection `source` to the table `dst` on `db`.

    The `way` is `pushed` for a flow that must run inside the database, `streamed`, or `spark`.
    """

    def __init__(self, project: ScratchWorkspace, database: ScratchDatabase, source: ScratchDatabase, way: str) -> None:
        self.project, self.db, self.source, self.way = project, database, source, way
        project.connect(db=database, source=source, out={"type": "files", "path": "out"})
        self.workspace = project.open()

    def given(self, columns: Mapping[str, str], rows: Iterable[Sequence[Any]] = (), table: str = "src") -> None:
        self.source.execute(f"DROP TABLE IF EXISTS {table}")
        self.source.create(table, columns, rows)

    def only(self, rows: Iterable[Sequence[Any]], table: str = "src") -> None:
        self.source.execute(f"DELETE FROM {table}")
        self.source.insert(table, rows)

    def reads(self, table: str = "src", **fields: Any) -> dict[str, Any]:
        return {"type": "source", "connection": "source", "entity": table, **fields}

    def writes(self, mode: str, input: str = "rows", entity: str = "dst", **fields: Any) -> dict[str, Any]:
        return {"type": "target", "input": input, "connection": "db", "entity": entity, "mode": mode, **fields}

    def define(self, operators: Mapping[str, Any], **rest: Any) -> Self:
        self.project.flow("load", operators, **rest)
        return self

    def go(self, **call: Any) -> Any:
        call |= {"engine": "spark", "pushdown": False} if self.way == "spark" else {}
        return self.workspace.run("load", **call)

    def run(self, mode: str, **fields: Any) -> tuple[int, int, int]:
        """Loads the target, and returns its inserts, updates and deletes."""
        result = self.define({"rows": self.reads(), "out": self.writes(mode, **fields)}).go()
        engines = {stage.place.dialect.name for stage in result.plan.stages}
        assert ("spark" in engines) == (self.way == "spark")
        assert self.way != "pushed" or (result.plan.pushdown, result.rows_moved) == ("full", 0), result.plan.reasons
        return changes(result)

    def failure(self, mode: str | None = None, **fields: Any) -> str:
        with pytest.raises(WorkbenchError) as raised:
            self.run(mode, **fields) if mode else self.go()
        return str(raised.value)

    def rows(self, query: str = "SELECT * FROM dst") -> Rows:
        found = [tuple(map(plain, row)) for row in self.db.rows(query)]
        return sorted(found, key=lambda row: [(value is not None, value) for value in row])

    def tables(self) -> list[str]:
        return self.workspace.runtime().connectors["db"].entities()

    def describe(self, table: str = "dst") -> Any:
        return self.workspace.runtime().connectors["db"].describe(Entity("db", table))


def changes(result: Any, target: str = "out") -> tuple[int, int, int]:
    counts = result.targets[target]
    return counts.inserts, counts.updates, counts.deletes


def plain(value: Any) -> Any:
    """Returns a time as text and a decimal as a float, since some drivers can give nothing else."""
    if isinstance(value, datetime):
        return str(value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value)
    return float(value) if isinstance(value, Decimal) else str(value) if isinstance(value, date | time) else value


class Suite:
    """The fixtures of all suites. They need a fixture `database` that gives a new `ScratchDatabase`."""

    @pytest.fixture
    def link(self, database: ScratchDatabase) -> Iterator[ConnectorHarness]:
        link = ConnectorHarness(database.settings)
        with closing(link.connector):
            yield link

    @pytest.fixture(params=["pushed", "streamed"])
    def loads(self, request: pytest.FixtureRequest, database: ScratchDatabase, tmp_path: Path) -> Iterator[Loads]:
        source = database if request.param == "pushed" else ScratchDuckDb(tmp_path / "source.duckdb")
        with closing(ScratchWorkspace(tmp_path / "workspace")) as project:
            yield Loads(project, database, source, request.param)
