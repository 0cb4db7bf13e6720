"""This module opens the sandbox. The workbench imports it only when a connection is used."""

from pathlib import Path

import duckdb
from workbench import RunError
from workbench.base.cancellation import Cancellation
from workbench.plugin.embedded.session import DuckDbSession
from workbench.plugin.sql.connector import SqlConnector

from sandbox_plugin import SandboxDialect, SandboxSettings, catalog


class SandboxConnector(SqlConnector[DuckDbSession]):
    catalog = catalog
    query_error_codes = "(Parser|Binder|Catalog)Exception"
    keeps_connections = False

    def __init__(self, name: str, settings: SandboxSettings, root: Path) -> None:
        super().__init__(name)
        self._settings = settings
        self._database = duckdb.connect(f":memory:{settings.database}")  # It lasts while this connection is open.
        if settings.seed and not self.entities():
            try:
                self._database.execute((root / settings.seed).read_text("utf-8"))
            except (OSError, duckdb.Error) as error:
                self.close()
                raise RunError(f"cannot fill '{name}' from {settings.seed}: {error}") from None

    def close(self) -> None:
        super().close()
        self._database.close()

    def _connect(self, cancellation: Cancellation, writes: bool) -> DuckDbSession:
        return DuckDbSession(self._database.cursor(), SandboxDialect((2, 0)))

    def _identity(self, session: DuckDbSession) -> str:
        return f"sandbox:{self._settings.database}"
