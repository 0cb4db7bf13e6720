"""This module holds the empty databases and workspaces on which the suites run."""

import json
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Self

import duckdb

from planner.types import DataType, Kind, parse_type
from workbench import Workspace

Rows = list[tuple[Any, ...]]


class ScratchDatabase:
    """An empty database that is reached through its own DB-API driver, so that the connector does not check itself."""

    settings: dict[str, Any]  # These go into workbench.yaml, and their `type` finds the plug-in.
    quote_mark = '"'
    marker = "?"
    types: Mapping[Kind, str] = {}  # These are the names of the types that the database does not spell as Spark does.
    cannot_store: tuple[Any, ...] = ()  # The suite of types sends nulls in place of these values.
    typeof: str | None = None  # This function gives a value's type, if the database computes by type.
    least_share = 0.0  # The database must compute this share of the conformance cases, and may refuse the others.

    def connect(self) -> Any:
        """Returns a new connection of the driver, in autocommit."""
        raise NotImplementedError

    def execute(self, sql: str) -> None:
        """Runs one or more statements, and commits."""
        with closing(self.connect()) as connection:
            connection.execute(sql)

    def rows(self, sql: str) -> Rows:
        with closing(self.connect()) as connection:
            cursor = connection.cursor()
            cursor.execute(sql)
            return [tuple(row) for row in cursor.fetchall()]

    def create(self, name: str, columns: Mapping[str, str], rows: Iterable[Sequence[Any]] = ()) -> None:
        """Creates a table. A column's type is Spark's, optionally followed by ` not null` or ` primary key`."""
        definitions = ", ".join(f"{self.quote(column)} {self.declare(type)}" for column, type in columns.items())
        self.execute(f"CREATE TABLE {self.quote(name)} ({definitions})")
        self.insert(name, rows)

    def insert(self, name: str, rows: Iterable[Sequence[Any]]) -> None:
        if rows := [tuple(map(self.adapt, row)) for row in rows]:
            table = self.quote(name).replace("%", "%%") if self.marker == "%s" else self.quote(name)
            with closing(self.connect()) as connection:
                cursor = connection.cursor()
                cursor.execute("BEGIN")
                cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join([self.marker] * len(rows[0]))})", rows)
                cursor.execute("COMMIT")

    def quote(self, name: str) -> str:
        return self.quote_mark + name.replace(self.quote_mark, self.quote_mark * 2) + self.quote_mark

    def declare(self, text: str) -> str:
        bare = text.removesuffix(" not null").removesuffix(" primary key")
        return self.type_name(parse_type(bare)) + text[len(bare) :]

    def type_name(self, type: DataType) -> str:
        if type.kind is Kind.ARRAY:
            return f"{self.type_name(type.children[0])}[]"
        return self.types.get(type.kind, str(type))

    def adapt(self, value: Any) -> Any:
        """Returns a Python value in the form in which the driver takes it."""
        return value

    def running_queries(self) -> list[str | None]:
        """Returns the statements that a server is running in this database."""
        return []


class ScratchDuckDb(ScratchDatabase):
    kind = engine = "duckdb"
    types = {Kind.BINARY: "blob", Kind.TIMESTAMP_NTZ: "timestamp", Kind.TIMESTAMP: "timestamptz"}
    typeof = "typeof"
    least_share = 0.90

    def __init__(self, path: Path) -> None:
        self.path = path
        self.settings = {"type": "duckdb", "path": str(path)}
        self.connect().close()

    def connect(self) -> duckdb.DuckDBPyConnection:
        return duckdb.connect(self.path).execute("SET GLOBAL TimeZone = 'UTC'")


class ScratchWorkspace:
    """The files of a workspace, written from dicts or from YAML text."""

    def __init__(self, root: Path) -> None:
        self.root = Path(root)
        self.settings: dict[str, Any] = {"format": 1, "connections": {}}
        self._opened: list[Workspace] = []
        self.configure()

    def configure(self, **settings: Any) -> Self:
        """Sets top-level keys of workbench.yaml."""
        self.settings |= settings
        self.write("workbench.yaml", self.settings)
        return self

    def connect(self, **connections: ScratchDatabase | dict[str, Any]) -> Self:
        added = {name: getattr(value, "settings", value) for name, value in connections.items()}
        return self.configure(connections=self.settings["connections"] | added)

    def write(self, path: str, content: Any) -> Path:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else as_yaml(content).encode())
        return file

    def flow(self, name: str, operators: str | Mapping[str, Any], **rest: Any) -> Self:
        """Writes a flow from the whole file's text, or from its operators and its other top-level keys."""
        self.write(f"flows/{name}.yaml", operators if isinstance(operators, str) else {**rest, "operators": operators})
        return self

    def open(self, context: str | None = None) -> Workspace:
        self._opened.append(Workspace(self.root, context))
        return self._opened[-1]

    def close(self) -> None:
        for workspace in self._opened:
            workspace.close()


def as_yaml(content: Any) -> str:
    """JSON is YAML, and its double quotes leave every expression as it is."""
    if isinstance(content, str):
        return textwrap.dedent(content).lstrip("\n")
    return json.dumps(content, indent=2, default=str, ensure_ascii=False)
