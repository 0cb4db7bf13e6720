"""The SQL of MySQL."""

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


class MySqlDialect(Dialect):
    name = sqlglot = "mysql"
    title = "MySQL"

    def __str__(self) -> str:
        return "MariaDB" if "mariadb" in self.traits else self.title

    @cached_property
    def capabilities(self) -> Capabilities:
        from workbench.connectors.mysql.dialect.capabilities import capabilities

        return capabilities(self)

    @cached_property
    def types(self) -> NativeTypes:
        from workbench.connectors.mysql.dialect.types import MySqlTypes

        return MySqlTypes(self)

    @cached_property
    def literals(self) -> Literals:
        from workbench.connectors.mysql.dialect.literals import MySqlLiterals

        return MySqlLiterals(self)

    @cached_property
    def collation(self) -> Collation:
        from workbench.connectors.mysql.dialect.collation import MariaDbCollation, MySqlCollation

        return MariaDbCollation(self) if "mariadb" in self.traits else MySqlCollation(self)

    @cached_property
    def functions(self) -> Forms:
        from workbench.connectors.mysql.dialect.functions import FORMS

        return FORMS

    @cached_property
    def writes(self) -> Writes:
        from workbench.connectors.mysql.dialect.writes import MySqlWrites

        return MySqlWrites(self)
