"""This module finds what identifies a MySQL or MariaDB database over time, and reads its AUTO_INCREMENT counters."""

import re
from contextlib import suppress

from planner.incremental.origin import Origin
from workbench.connectors.mysql.session import MySqlSession
from workbench.plugin.connector import DatabaseError


def origin(session: MySqlSession) -> Origin:
    """MariaDB has no number of its own for a server, so its host and its data folder stand in.

    The upper bits of UUID_SHORT hold the second in which the server started.
    """
    place = "CONCAT_WS('/', CONVERT(@@hostname USING utf8mb4), @@port, CONVERT(@@datadir USING utf8mb4))"
    server = place if session.is_mariadb else "@@server_uuid"
    [(database, server, instance)] = session.fetch(
        f"SELECT COALESCE(DATABASE(), ''), {server}, CONCAT({place}, '/', UUID_SHORT() >> 24)"
    )
    return Origin("", database, server, f"{session.connection.host}:{session.connection.port}", instance)


def storage_of(session: MySqlSession, path: tuple[str, ...]) -> str:
    """InnoDB numbers a table anew when it is truncated. Only a user with the PROCESS privilege may see the number."""
    catalogue = "innodb_sys_tables" if session.is_mariadb else "innodb_tables"
    with suppress(DatabaseError):
        query = f"SELECT table_id FROM information_schema.{catalogue} WHERE name = %s"
        return "".join(str(number) for (number,) in session.fetch(query, "/".join(path[-2:])))
    return ""


def last_id(session: MySqlSession, path: tuple[str, ...], column: str) -> int | None:
    """The table's definition has the counter as it is now, which `information_schema` caches for a day."""
    with suppress(DatabaseError):  # A user who may read only some columns may not see the definition.
        definition = session.fetch(f"SHOW CREATE TABLE {session.quote(*path)}")[0][1]
        counts = re.search(rf"^  {re.escape(session.quote(column))} .* AUTO_INCREMENT", definition, re.MULTILINE)
        if counts and (counter := re.search(r"^\) .*?AUTO_INCREMENT=(\d+)", definition, re.MULTILINE)):
            return int(counter[1]) - 1
    return None
