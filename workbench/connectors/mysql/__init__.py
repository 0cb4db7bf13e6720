"""This plug-in connects to MySQL and MariaDB through PyMySQL."""

from typing import Literal, Self

from pydantic import model_validator

from workbench.connectors.mysql.dialect import MySqlDialect
from workbench.plugin import Plugin
from workbench.plugin.declaration import ScriptRules
from workbench.plugin.settings import ServerSettings, Tls


class MySqlSettings(ServerSettings):
    """A MySQL or MariaDB database."""

    type: Literal["mysql"] = "mysql"
    tls: Tls = Tls()
    """Encryption."""

    @model_validator(mode="after")
    def _has_a_database(self) -> Self:
        if not (self.database or self.url):
            raise ValueError("'database' is missing")
        return self


PLUGIN = Plugin(
    title="MySQL and MariaDB",
    settings=MySqlSettings,
    connector="workbench.connectors.mysql.connector:MySqlConnector",
    change_capture="workbench.connectors.mysql.cdc:MySqlTriggers",
    shared_state="workbench.connectors.mysql.state:state_sql",
    change_log="workbench.connectors.mysql.log.capture:BinaryLog",
    dialect=MySqlDialect,
    scripts=ScriptRules(has_procedures=True, has_limit_clause=True),
    tested_dialects=(MySqlDialect((9, 6)), MySqlDialect((10, 11), frozenset({"mariadb"}))),
    drivers={"pymysql": "pymysql"},
)
