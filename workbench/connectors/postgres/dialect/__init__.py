"""The SQL of PostgreSQL."""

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


class PostgresDialect(Dialect):
    name = sqlglot = "postgres"
    title = "PostgreSQL"

    @cached_property
    def capabilities(self) -> Capabilities:
        from workbench.connectors.postgres.dialect.capabilities import capabilities

        return capabilities(self)

    @cached_property
    def types(self) -> NativeTypes:
        from workbench.connectors.postgres.dialect.types import PostgresTypes

        return PostgresTypes(self)

    @cached_property
    def literals(self) -> Literals:
        from workbench.connectors.postgres.dialect.literals import PostgresLiterals

        return PostgresLiterals(self)

    @cached_property
    def collation(self) -> Collation:
        from workbench.connectors.postgres.dialect.collation import PostgresCollation

        return PostgresCollation(self)

    @cached_property
    def functions(self) -> Forms:
        from workbench.connectors.postgres.dialect.functions import FORMS

        return FORMS

    @cached_property
    def writes(self) -> Writes:
        from workbench.connectors.postgres.dialect.writes import PostgresWrites

        return PostgresWrites(self)
