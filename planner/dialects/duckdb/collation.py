"""DuckDB compares text exactly, since a column with a collation is read without it."""

from sqlglot import exp

from planner.expressions.nodes import Expr
from planner.expressions.properties import can_raise
from planner.sql.collation import Collation
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree


class DuckDbCollation(Collation):
    compares_text = places_nulls = True

    def operand(self, call: CallContext, expr: Expr, tree: Tree) -> Tree:
        """DuckDB would solve `a + 1 > 5` for a, and miss the overflow, unless a function hides the sum."""
        is_solvable = expr.type.is_integral and can_raise(expr) and isinstance(tree, exp.Binary | exp.Cast)
        return call.sql("GREATEST(:it)", it=tree) if is_solvable else tree
