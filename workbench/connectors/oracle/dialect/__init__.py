"""This package holds all that the planner knows of Oracle's SQL. No test meets a server, so each form is probed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from planner.probing.dialect import ProbedDialect
from planner.sql.dialect import part

if TYPE_CHECKING:
    from planner.expressions.nodes import Expr
    from planner.relations import Relation


class OracleDialect(ProbedDialect):
    name = sqlglot = "oracle"
    title = "Oracle"

    capabilities = part(f"{__name__}.capabilities:capabilities")
    types = part(f"{__name__}.types:OracleTypes")
    literals = part(f"{__name__}.literals:OracleLiterals")
    collation = part(f"{__name__}.collation:OracleCollation")
    functions = part(f"{__name__}.functions:FORMS")
    writes = part(f"{__name__}.writes:OracleWrites")

    def check_operand(self, operand: Expr) -> None:
        from workbench.connectors.oracle.dialect.limits import check_operand

        check_operand(operand, self)

    def check_relation(self, node: Relation) -> None:
        from workbench.connectors.oracle.dialect.limits import check_relation

        check_relation(node)
        super().check_relation(node)
