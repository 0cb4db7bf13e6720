"""This module has the SQL with which MySQL and MariaDB keep a workspace's state."""

from workbench.connectors.mysql.dialect import MySqlDialect
from workbench.connectors.mysql.dialect.types import MySqlTypes
from workbench.plugin.shared_state import SILENCE_SECONDS, StateSql


def state_sql(dialect: MySqlDialect) -> StateSql:
    return StateSql(
        settings=(f"SET wait_timeout = {SILENCE_SECONDS}", "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED"),
        key_type="varchar({})",
        text_type="longtext",
        serial_type="bigint AUTO_INCREMENT",
        table_options=f"ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE {MySqlTypes(dialect).exact_collation}",
        on_conflict="ON DUPLICATE KEY UPDATE",
        table_identity="SELECT CONCAT(DATABASE(), '.', %s)",
        try_lock="SELECT GET_LOCK(CONCAT('workbench state ', %s), 0)",
        unlock="SELECT RELEASE_LOCK(CONCAT('workbench state ', %s))",
    )
