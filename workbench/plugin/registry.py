"""A workspace's connectors, by name. A driver is imported only when a connection needs it."""

import threading
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name

from planner.diagnostics import Diagnostic, suggest
from workbench.base.errors import DefinitionError
from workbench.plugin.connector import Connector, Database
from workbench.plugin.settings import ConnectionSettings

# Each takes the connection's name, its settings and the workspace's folder.
_CONNECTORS = {
    "duckdb": "duckdb.connector:DuckDbConnector",
    "files": "files.connector:FilesConnector",
    "mysql": "mysql.connector:MySqlConnector",
    "oracle": "oracle.connector:OracleConnector",
    "postgres": "postgres.connector:PostgresConnector",
    "rest": "rest.connector:RestConnector",
    "sqlite": "sqlite.connector:SqliteConnector",
}


class Connectors:
    def __init__(self, settings: Mapping[str, ConnectionSettings], root: Path) -> None:
        self.settings = settings
        self.root = root
        self._open: dict[str, Connector] = {}
        self._lock = threading.Lock()

    def __getitem__(self, name: str) -> Connector:
        if name not in self.settings:
            fix = suggest(name, self.settings, "connections")
            raise DefinitionError(Diagnostic(f"there is no connection '{name}'", fix))
        with self._lock:
            if name not in self._open:
                settings = self.settings[name]
                make = resolve_name(f"workbench.connectors.{_CONNECTORS[settings.type]}")
                self._open[name] = make(name, settings, self.root)
            return self._open[name]

    def database(self, name: str) -> Database:
        if not isinstance(connector := self[name], Database):
            raise DefinitionError(Diagnostic(f"the connection '{name}' is not a database"))
        return connector

    def close(self) -> None:
        with self._lock:
            while self._open:
                self._open.popitem()[1].close()
