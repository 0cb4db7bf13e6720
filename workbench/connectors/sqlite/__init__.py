"""This plug-in opens SQLite files through the standard library."""

from typing import Literal

from workbench.connectors.sqlite.dialect import SqliteDialect
from workbench.plugin import Plugin
from workbench.plugin.declaration import ScriptRules
from workbench.plugin.settings import DatabaseFileSettings


class SqliteSettings(DatabaseFileSettings):
    """A SQLite file."""

    type: Literal["sqlite"] = "sqlite"


PLUGIN = Plugin(
    title="SQLite",
    settings=SqliteSettings,
    connector="workbench.connectors.sqlite.connector:SqliteConnector",
    change_capture="workbench.connectors.sqlite.cdc:SqliteTriggers",
    dialect=SqliteDialect,
    scripts=ScriptRules(has_limit_clause=True, queries_only_read=True),
    tested_dialects=(SqliteDialect((3, 40), frozenset({"math"})),),
)
