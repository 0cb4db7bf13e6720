"""The SQL of DuckDB."""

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


class DuckDbDialect(Dialect):
    name = sqlglot = "duckdb"
    title = "DuckDB"

    @cached_property
    def capabilities(self) -> Capabilities:
        from planner.dialects.duckdb.capabilities import capabilities

        return capabilities(self)

    @cached_property
    def types(self) -> NativeTypes:
        from planner.dialects.duckdb.types import DuckDbTypes

        return DuckDbTypes(self)

    @cached_property
    def literals(self) -> Literals:
        from planner.dialects.duckdb.literals import DuckDbLiterals

        return DuckDbLiterals(self)

    @cached_property
    def collation(self) -> Collation:
        from planner.dialects.duckdb.collation import DuckDbCollation

        return DuckDbCollation(self)

    @cached_property
    def functions(self) -> Forms:
        from planner.dialects.duckdb.functions import FORMS

        return FORMS

    @cached_property
    def writes(self) -> Writes:
        from planner.dialects.duckdb.writes import DuckDbWrites

        return DuckDbWrites(self)


DUCKDB = DuckDbDialect((2, 0))
