"""Text is compared as it is where that has been seen to be exact, and otherwise in a collation that has been."""

from dataclasses import dataclass

from sqlglot import exp

from planner.columns.column import Column, NativeType
from planner.expressions.nodes import Expr, Literal
from planner.sql.collation import Collation
from planner.sql.dialect import Refusal
from planner.sql.expressions.templates import Tree
from planner.types import STRING, DataType
from workbench.connectors.sqlalchemy.dialect import SqlAlchemyDialect
from workbench.connectors.sqlalchemy.dialect.spellings import COLLATE, PLAIN_TEXT


@dataclass(frozen=True)
class ProbedCollation(Collation):
    dialect: SqlAlchemyDialect

    places_nulls = True  # sqlglot writes a CASE for a system that has no NULLS FIRST.

    @property
    def binary(self) -> str:
        name: str = self.dialect.chosen(COLLATE)
        return name

    def require_comparable(self, type: DataType) -> None:
        if type == STRING and not (self.dialect.has(PLAIN_TEXT) or self.dialect.has(COLLATE)):
            raise Refusal("it has no collation that has been seen to compare text as Spark does")

    def is_inexact(self, native: NativeType) -> bool:
        is_text = self.dialect.types.is_read_as_text(native)
        return is_text and not native.exact_text and self.dialect.has(COLLATE)

    def exact(self, tree: Tree, column: Column) -> Tree:
        """The cast brings a column of another character set into that of the collation."""
        native = self.dialect.types.own(column)
        if native and column.type == STRING and self.is_inexact(native):
            return self.collated(self.dialect.types.as_text(tree), self.binary)
        return tree if native or column.type != STRING else self.computed(tree)

    def computed(self, tree: Tree) -> Tree:
        """Returns text that is not a stored column, such that it compares exactly."""
        is_as_good = self.dialect.on_trial in (PLAIN_TEXT, COLLATE) or self.dialect.has(PLAIN_TEXT)
        if is_as_good or isinstance(tree.unnest(), exp.Collate) or not self.dialect.has(COLLATE):
            return tree
        return self.collated(tree, self.binary)

    def meets_natively(self, native: NativeType, other: Expr) -> bool:
        """A column's character set may lack any other letters."""
        return isinstance(other, Literal) and str(other.value).isascii() and native.meaning is None
