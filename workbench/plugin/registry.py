"""This module keeps a workspace's connectors by name, and makes each one when it is first used."""

import threading
from collections.abc import Mapping
from pathlib import Path

from planner.diagnostics import Diagnostic, suggest
from workbench.base.errors import DefinitionError
from workbench.plugin.connector import Connector, Database, Source
from workbench.plugin.discovery import PLUGINS
from workbench.plugin.settings import ConnectionSettings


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
                self._open[name] = PLUGINS[settings.type].connect(name, settings, self.root)
            return self._open[name]

    def database(self, name: str) -> Database:
        if not isinstance(connector := self[name], Database):
            raise DefinitionError(Diagnostic(f"the connection '{name}' is not a database"))
        return connector

    def source(self, name: str) -> Source:
        if not isinstance(connector := self[name], Source):
            raise DefinitionError(Diagnostic(f"the connection '{name}' can be read neither with SQL nor by DuckDB"))
        return connector

    def close(self) -> None:
        with self._lock:
            while self._open:
                self._open.popitem()[1].close()
