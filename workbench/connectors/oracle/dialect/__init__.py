"""The SQL of Oracle."""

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


class OracleDialect(Dialect):
    name = sqlglot = "oracle"
    title = "Oracle"

    @cached_property
    def capabilities(self) -> Capabilities:
        from workbench.connectors.oracle.dialect.capabilities import capabilities

        return capabilities(self)

    @cached_property
    def types(self) -> NativeTypes:
        from workbench.connectors.oracle.dialect.types import OracleTypes

        return OracleTypes(self)

    @cached_property
    def literals(self) -> Literals:
        from workbench.connectors.oracle.dialect.literals import OracleLiterals

        return OracleLiterals(self)

    @cached_property
    def collation(self) -> Collation:
        from workbench.connectors.oracle.dialect.collation import OracleCollation

        return OracleCollation(self)

    @cached_property
    def functions(self) -> Forms:
        from workbench.connectors.oracle.dialect.functions import FORMS

        return FORMS

    @cached_property
    def writes(self) -> Writes:
        from workbench.connectors.oracle.dialect.writes import OracleWrites

        return OracleWrites(self)
