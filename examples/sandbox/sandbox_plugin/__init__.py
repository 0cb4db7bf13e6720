"""This plug-in adds a database in memory, which a script fills and which is gone when the command ends."""

from typing import Literal

from planner.dialects.duckdb import DuckDbDialect
from workbench.plugin import ConnectionSettings, Plugin


class SandboxSettings(ConnectionSettings):
    """A database in memory, for trial runs."""

    type: Literal["sandbox"] = "sandbox"
    database: str = "sandbox"
    """Connections with the same name here share their tables."""
    seed: str | None = None
    """A file of SQL that fills the database, relative to the workspace."""


class SandboxDialect(DuckDbDialect):
    name = "sandbox"
    title = "the sandbox"


PLUGIN = Plugin(
    title="sandboxes",
    settings=SandboxSettings,
    connector="sandbox_plugin.connector:SandboxConnector",
    dialect=SandboxDialect,
    drivers={"duckdb": "duckdb"},
)
