"""The SQL of SQLite."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from planner.sql.dialect import Dialect

if TYPE_CHECKING:
    from planner.functions.forms import Forms
    from planner.sql.capabilities import Capabilities
    from planner.sql.collation import Collation
    from planner.sql.literals import Literals
    from planner.sql.native_types import NativeTypes
    from planner.writes.statements import Writes


class SqliteDialect(Dialect):
    name = sqlglot = "sqlite"
    title = "SQLite"

    @cached_property
    def capabilities(self) -> Capabilities:
        from workbench.connectors.sqlite.dialect.capabilities import capabilities

        return capabilities(self)

    @cached_property
    def types(self) -> NativeTypes:
        from workbench.connectors.sqlite.dialect.types import SqliteTypes

        return SqliteTypes(self)

    @cached_property
    def literals(self) -> Literals:
        from workbench.connectors.sqlite.dialect.literals import SqliteLiterals

        return SqliteLiterals(self)

    @cached_property
    def collation(self) -> Collation:
        from workbench.connectors.sqlite.dialect.collation import SqliteCollation

        return SqliteCollation(self)

    @cached_property
    def functions(self) -> Forms:
        from workbench.connectors.sqlite.dialect.functions import FORMS

        return FORMS

    @cached_property
    def writes(self) -> Writes:
        from workbench.connectors.sqlite.dialect.writes import SqliteWrites

        return SqliteWrites(self)
