"""This plug-in opens DuckDB files. Their dialect is in the planner, since the embedded engine shares it."""

from typing import Literal

from planner.dialects.duckdb import DUCKDB, DuckDbDialect
from workbench.plugin import Plugin
from workbench.plugin.declaration import ScriptRules
from workbench.plugin.settings import DatabaseFileSettings


class DuckDbSettings(DatabaseFileSettings):
    """A DuckDB file."""

    type: Literal["duckdb"] = "duckdb"


PLUGIN = Plugin(
    title="DuckDB",
    settings=DuckDbSettings,
    connector="workbench.connectors.duckdb.connector:DuckDbConnector",
    dialect=DuckDbDialect,
    scripts=ScriptRules(has_limit_clause=True, queries_only_read=True),
    tested_dialects=(DUCKDB,),
)
