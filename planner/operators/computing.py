"""This module turns expressions into plain columns, windows and aggregates, for the `sql` operator too."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.build import aggregate, call
from planner.expressions.carried.keys import group_key
from planner.expressions.carried.tracing import native_of
from planner.expressions.logic import FALSE
from planner.expressions.nodes import AggregateCall, Expr, Literal, Ref, WindowCall, map_children, walk
from planner.expressions.properties import is_nullable, spark_text
from planner.relations import Aggregate, Project, Relation, Window, extend
from planner.types import DataType, Kind


def column_for(name: str, expr: Expr) -> Column:
    """Returns a new column for an expression. A plain copy keeps its native type, so that a target can restore it."""
    return Column(name, expr.type, is_nullable(expr), native_of(expr))


def project(relation: Relation, definitions: Iterable[tuple[Column, Expr]], operator: str) -> Project:
    """Returns a Project, over the Windows that its expressions need."""
    definitions = list(definitions)
    relation, exprs = take_windows(relation, [expr for _, expr in definitions], operator)
    return Project(relation, tuple(zip((column for column, _ in definitions), exprs, strict=True)), operator=operator)


def take_windows(relation: Relation, exprs: Sequence[Expr], operator: str) -> tuple[Relation, list[Expr]]:
    windows: dict[Expr, Column] = {}

    def take(expr: Expr) -> Expr:
        if not isinstance(expr, WindowCall):
            return map_children(expr, take)
        if any(isinstance(node, WindowCall) and node is not expr for node in walk(expr)):
            raise Problem("a window function cannot be inside another", "Give the inner one a column of its own.")
        return Ref(windows.setdefault(expr, column_for(expr.function, expr)))

    taken = [take(expr) if contains(expr, WindowCall) else expr for expr in exprs]
    definitions = tuple((column, expr) for expr, column in windows.items())
    return Window(relation, definitions, operator=operator) if windows else relation, taken


def as_columns(relation: Relation, exprs: Sequence[Expr], operator: str) -> tuple[Relation, list[Column]]:
    """Returns a column for each expression, computed where it is not one already."""
    columns = [expr.column if isinstance(expr, Ref) else column_for("key", expr) for expr in exprs]
    computed = [(column, expr) for column, expr in zip(columns, exprs, strict=True) if not isinstance(expr, Ref)]
    return extend(relation, computed, operator) if computed else relation, columns


def is_true(condition: Expr) -> Expr:
    """Returns the condition, made false where it is null."""
    return call("coalesce", condition, FALSE) if is_nullable(condition) else condition


def contains(expr: Expr, kind: type) -> bool:
    return not isinstance(expr, Ref) and any(isinstance(node, kind) for node in walk(expr))


def require_comparable(columns: Iterable[Column]) -> None:
    def has_map(type: DataType) -> bool:
        return type.kind is Kind.MAP or any(map(has_map, type.children))

    for column in columns:
        if has_map(column.type):
            fix = "Exclude it, or turn it into text with to_json."
            raise Problem(f"'{column.name}' holds a map, and maps cannot be compared", fix)


@dataclass
class Grouping:
    """Splits expressions into what is computed before a GROUP BY, by it and after it."""

    keys: dict[Expr, Column] = field(default_factory=dict)
    measures: dict[Expr, Column] = field(default_factory=dict)
    constants: set[Column] = field(default_factory=set)  # These columns are joined on after the grouping.
    examples: dict[Expr, Column] = field(default_factory=dict)  # Each is one spelling of a key that has several.

    def by(self, expr: Expr, name: str = "key") -> Column:
        """Groups by what a user wrote. A value that is carried as text goes by its meaning."""
        if (key := group_key(expr)) is expr:
            return self.key(expr, name)
        self.key(key)
        least = aggregate("min", expr)
        return self.examples.setdefault(expr, self.measures.setdefault(least, column_for(name, least)))

    def key(self, expr: Expr, name: str = "key") -> Column:
        column = self.keys.setdefault(expr, expr.column if isinstance(expr, Ref) else column_for(name, expr))
        require_comparable([column])
        return column

    def after(self, expr: Expr, name: str | None = None) -> Expr:
        """Returns the expression over the grouped rows."""
        if expr in self.keys and not isinstance(expr, Literal):
            return Ref(self.keys[expr])
        if expr in self.examples:
            return Ref(self.examples[expr])
        if isinstance(expr, AggregateCall):
            if expr not in self.measures:
                self.measures[expr] = column_for(name or expr.function, expr)
            return Ref(self.measures[expr])
        if isinstance(expr, Ref) and expr.column not in self.constants:
            text = spark_text(expr)
            raise Problem(f"{text} is neither grouped nor aggregated", f"Group by it, or write max({text}), for one.")
        return map_children(expr, self.after)

    def over(self, relation: Relation, operator: str) -> Aggregate:
        if computed := [(column, expr) for expr, column in self.keys.items() if not isinstance(expr, Ref)]:
            relation = extend(relation, computed, operator)
        measures = tuple((column, expr) for expr, column in self.measures.items())
        return Aggregate(relation, tuple(self.keys.values()), measures, operator=operator)
