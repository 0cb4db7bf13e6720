"""This module has MySQL's locks on the names of tables."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from planner.writes import sql
from planner.writes.sql import Tree
from planner.writes.statements import NamedLocks, Path, Writes

_SERVER = "CONCAT_WS('/', CONVERT(@@hostname USING utf8mb4), @@port, @@server_id)"
_RELATED = """
    SELECT {server}, COALESCE({schema}, DATABASE(), ''), {table}, 0
    UNION
    SELECT {server}, CONVERT(referenced_table_schema USING utf8mb4) COLLATE utf8mb4_bin,
           CONVERT(referenced_table_name USING utf8mb4) COLLATE utf8mb4_bin, 1
    FROM information_schema.key_column_usage
    WHERE table_schema = {own_schema} AND table_name = {table} AND referenced_table_name IS NOT NULL"""
_VIEW = """SELECT view_definition FROM information_schema.views
    WHERE table_schema = {} AND table_name = {}"""
# MariaDB has no table of what a view uses, but both servers spell every table in a definition in one way.
_BASE = re.compile(r"\b(?:from|join) \(*`((?:[^`]|``)+)`\.`((?:[^`]|``)+)`")
_LONGEST_WAIT = 365 * 24 * 3600  # MariaDB takes no endless wait.


@dataclass(frozen=True)
class UserLocks(NamedLocks):
    writes: Writes

    def lock(self, path: Path, wait: bool = True, shared: bool = False) -> exp.Select:
        # These locks are the whole server's, and a wait that is cut short raises no error.
        schema = f"X'{path[-2].lower().encode().hex()}'" if len(path) > 1 else "LOWER(DATABASE())"
        name = f"CONCAT('workbench {sql.name_digest(path[-1:]).hex()} ', CRC32({schema}))"
        return sql.row_if(f"GET_LOCK({name}, {_LONGEST_WAIT if wait else 0}) IS NOT TRUE")

    def find_related(self, path: Path) -> Tree:
        schema = self.writes.text(path[-2]) if len(path) > 1 else None
        names = {"schema": schema or "NULL", "own_schema": schema or "DATABASE()", "table": self.writes.text(path[-1])}
        return self.writes.command(_RELATED.format(server=_SERVER, **names))

    def view_bases(self, path: Path, fetch: Callable[[Tree], list[Any]]) -> list[tuple[str, ...]]:
        definitions = fetch(self.writes.command(_VIEW.format(*map(self.writes.text, path))))
        bases = (base for (text,) in definitions for base in _BASE.findall(text))
        return [tuple(name.replace("``", "`") for name in base) for base in bases]
