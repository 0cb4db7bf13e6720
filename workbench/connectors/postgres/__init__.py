"""This plug-in connects to PostgreSQL through psycopg. Rows travel by COPY."""

from typing import Literal

from workbench.connectors.postgres.dialect import PostgresDialect
from workbench.plugin import Plugin
from workbench.plugin.declaration import ScriptRules
from workbench.plugin.settings import ServerSettings, Tls


class PostgresSettings(ServerSettings):
    """A PostgreSQL database."""

    type: Literal["postgres"] = "postgres"
    tls: Tls = Tls()
    """Encryption."""


PLUGIN = Plugin(
    title="PostgreSQL",
    settings=PostgresSettings,
    connector="workbench.connectors.postgres.connector:PostgresConnector",
    change_capture="workbench.connectors.postgres.cdc:PostgresTriggers",
    shared_state="workbench.connectors.postgres.state:state_sql",
    change_log="workbench.connectors.postgres.log.capture:PostgresLog",
    dialect=PostgresDialect,
    scripts=ScriptRules(has_procedures=True, has_limit_clause=True, one_transaction_per_text=True),
    tested_dialects=(PostgresDialect((18,), frozenset({"utf8", "icu"})),),
    drivers={"psycopg": "psycopg"},
)
