"""SQLite compares text exactly, unless a column declares a collation such as NOCASE."""

from dataclasses import replace

from planner.columns.column import NativeType
from planner.expressions.nodes import Call, Expr, Literal, SortKey
from planner.sql.collation import Collation
from planner.sql.expressions.render import Renderer
from planner.sql.expressions.stored import stored_as
from planner.types import STRING
from workbench.connectors.sqlite.dialect.types import is_long_decimal


class SqliteCollation(Collation):
    compares_text = places_nulls = True
    binary = "BINARY"

    def is_inexact(self, native: NativeType) -> bool:
        return not native.exact_text

    def meets_natively(self, native: NativeType, other: Expr) -> bool:
        return isinstance(other, Literal) or stored_as(other, self.dialect) is not None

    def sort_keys(self, renderer: Renderer, key: SortKey) -> list[SortKey]:
        """A computed long decimal is text. It sorts by its signed length, then by its digits, backward below zero."""
        if not is_long_decimal(key.expr.type) or stored_as(key.expr, self.dialect):
            return [key]
        call = renderer.context(Call("", (), STRING))
        text = call.expr(renderer.tree(key.expr), STRING)
        parts = ("if(t LIKE '-%', 0 - length(t), length(t))", "if(t LIKE '-%', NULL, t)", "if(t LIKE '-%', t, NULL)")
        size, positive, negative = (call.spark(part, t=text) for part in parts)
        return [replace(key, expr=size), replace(key, expr=positive), SortKey(negative, not key.descending)]
