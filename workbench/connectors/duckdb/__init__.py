"""This plug-in opens DuckDB files. Their dialect is in the planner, since the embedded engine shares it."""

from typing import Literal

from planner.dialects.duckdb import DUCKDB, DuckDbDialect
from workbench.plugin import Plugin
from workbench.plugin.settings import DatabaseFileSettings


class DuckDbSettings(DatabaseFileSettings):
    """A DuckDB file."""

    type: Literal["duckdb"] = "duckdb"


PLUGIN = Plugin(
    title="DuckDB",
    settings=DuckDbSettings,
    connector="workbench.connectors.duckdb.connector:DuckDbConnector",
    dialect=DuckDbDialect,
    tested_dialects=(DUCKDB,),
)
