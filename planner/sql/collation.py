"""This module defines how a dialect compares and orders values as Spark does.

Spark compares text by code point. A stored column that does not is given a collation that does, where it is read.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from sqlglot import exp

from planner.columns.column import Column, NativeType
from planner.expressions.nodes import Expr, Literal, Ref, SortKey
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions import comparisons, keys
from planner.sql.expressions.stored import stored_as
from planner.sql.expressions.templates import Tree, fill
from planner.types import STRING, DataType

if TYPE_CHECKING:
    from planner.sql.expressions.call_context import CallContext
    from planner.sql.expressions.render import Renderer


@dataclass(frozen=True)
class Collation:
    """The comparisons and the order of a system's values. With the defaults, it compares no text."""

    dialect: Dialect

    compares_text: ClassVar[bool] = False  # Text that has passed `exact` and `in_order` compares as Spark's does.
    compares_mixed_times: ClassVar[bool] = False  # It compares a date with a timestamp rightly without a cast.
    compares_carried_values: ClassVar[bool] = False  # A number or a time that is read as text sorts rightly uncast.
    places_nulls: ClassVar[bool] = False  # It has NULLS FIRST and NULLS LAST.

    @property
    def binary(self) -> str:
        """Returns the name of the collation that compares text byte for byte."""
        raise Refusal("it has no known collation that compares text exactly")

    def require_comparable(self, type: DataType) -> None:
        if type == STRING and not self.compares_text:
            raise Refusal("it is not known to compare text as Spark does")

    def is_inexact(self, native: NativeType) -> bool:
        """Tells whether a text column of this type must be given the binary collation."""
        return False

    def is_recollated(self, expr: Expr) -> bool:
        """Tells whether this is a column that `exact` changes, so that its index no longer serves."""
        native = stored_as(expr, self.dialect)
        return native is not None and expr.type == STRING and self.is_inexact(native)

    def exact(self, tree: Tree, column: Column) -> Tree:
        """Returns a column's value such that two texts are equal only byte for byte."""
        return self.collated(tree, self.binary) if self.is_recollated(Ref(column)) else tree

    def collated(self, tree: Tree, collation: str) -> Tree:
        return fill(f":text COLLATE {collation}", self.dialect.sqlglot, lambda *_: tree)

    def operand(self, call: CallContext, expr: Expr, tree: Tree) -> Tree:
        """Returns an argument of a comparison in the form that the system compares rightly."""
        return tree

    # The next methods keep a column's index in use.

    def indexed(self, call: CallContext) -> Tree | None:
        """Returns a form of a condition that an index serves, or None if the plain form is as good."""
        return comparisons.in_own_collation(call)

    def meets_natively(self, native: NativeType, other: Expr) -> bool:
        """Tells whether the system compares `other`, as it is, in the collation of a column of this type."""
        theirs = stored_as(other, self.dialect)
        return isinstance(other, Literal) or (theirs is not None and theirs.collation == native.collation)

    def adopted(self, tree: Tree, native: NativeType) -> Tree | None:
        """Returns any text in the collation of a column of this type, or None if it could lose characters."""
        return None

    def among(self, call: CallContext, key: Expr, values: Sequence[Any]) -> Tree:
        """Returns a condition that is true at least where the key equals one of the values, none of which is null."""
        return keys.in_lists(call, keys.subject(call, key, values), values)

    # The next methods serve ORDER BY and windows.

    def in_order(self, tree: Tree, expr: Expr) -> Tree:
        """Returns the value such that `<`, ORDER BY and `min` order it as Spark does."""
        if expr.type.is_nested and not self.dialect.capabilities.is_reference:
            raise Refusal(f"it puts the nulls inside {expr.type} last, and Spark puts them first")
        self.require_comparable(expr.type)
        return tree

    def sort_keys(self, renderer: Renderer, key: SortKey) -> list[SortKey]:
        """Returns the keys that together order the rows as this one does in Spark."""
        return [key]

    def check_sorting(self, expr: Expr | SortKey) -> None:
        """Refuses a key or a window that the system would sort wrongly. The columns have their sources' types."""

    def partition_key(self, tree: Tree, key: Expr) -> Tree:
        return tree

    def partition(self, keys: list[Tree], order: Sequence[exp.Ordered]) -> list[Tree]:
        """Returns the whole PARTITION BY of a window with these keys and this order."""
        return keys
