"""This module holds one SELECT while it is being lowered: its rows so far, and the expressions over them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sqlglot import exp

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.build import cast
from planner.expressions.logic import all_of, common_factors, conjuncts
from planner.expressions.nodes import Expr, Ref, columns_of, substitute
from planner.expressions.parse import span_of
from planner.expressions.properties import is_volatile
from planner.expressions.resolve import resolve_tree
from planner.expressions.syntax import UnsupportedSyntax
from planner.operators.computing import column_for
from planner.operators.matching import LookupJoin
from planner.operators.sql import subqueries
from planner.operators.sql.names import CannotLower, Found, Names
from planner.operators.sql.trees import conjuncts_of, is_in_query, is_subquery
from planner.relations import Filter, Relation
from planner.types import BIGINT, BOOLEAN, TINYINT, VOID

if TYPE_CHECKING:
    from planner.operators.sql.queries import Catalog

Alias = Callable[[exp.Column], Expr | None]  # It resolves a bare name that is not the input's column.


@dataclass
class Block:
    catalog: Catalog
    relation: Relation
    names: Names
    correlations: list[Expr] = field(default_factory=list)  # These parts of WHERE use the outer query's columns.
    joins: list[LookupJoin] = field(default_factory=list)  # These joins bring the values of subqueries.
    # Under grouping sets, each of these columns stands for `grouping(key)`, or with None for `grouping_id()`.
    flags: dict[Column, Expr | None] | None = None

    @property
    def operator(self) -> str:
        return self.catalog.context.name

    def resolve(
        self, tree: exp.Expr, alias: Alias | None = None, aggregates: bool = False, outer: bool = False
    ) -> Expr:
        """`aggregates` allows aggregates and windows, and `outer` the columns of the query around this one."""
        stand_ins: dict[str, Column] = {}
        values: dict[Column, Expr] = {}
        root = exp.Paren(this=tree.copy())
        for node in list(root.walk(prune=lambda node: is_subquery(node) or _is_flag(node))):
            value = None
            if is_subquery(node):
                tested = node.this.find_all(exp.Column) if is_in_query(node) else ()
                if alias and any(not name.table and alias(name) is not None for name in tested):
                    raise CannotLower("an alias before IN with a subquery")
                value = subqueries.value_of(self, node)
            elif _is_flag(node):
                value = self._flag(node, aggregates)
            elif alias and isinstance(node, exp.Column) and not node.table:
                value = alias(node)
            if value is not None:
                column = stand_ins[name := f"\0{len(values)}"] = column_for(node.name or "subquery", value)
                values[column] = value
                node.replace(exp.column(name))

        def lookup(parts: tuple[str, ...]) -> Found:
            return (stand_ins[parts[0]], ()) if parts[0] in stand_ins else self.names.resolve(parts, outer)

        environment = replace(self.catalog.context.environment(lookup), starred=self.names.starred)
        try:
            expr = resolve_tree(root, environment, aggregates=aggregates, windows=aggregates)
        except UnsupportedSyntax:
            raise CannotLower(tree.sql("spark")[:60]) from None
        return substitute(expr, values) if values else expr

    def _flag(self, tree: exp.Expr, is_allowed: bool) -> Expr:
        keys = [self.resolve(each) for each in tree.expressions]
        if self.flags is None or not is_allowed or len(keys) != (tree.name.lower() == "grouping"):
            raise CannotLower(f"this use of {tree.sql('spark')[:40]}")
        key = keys[0] if keys else None
        known = (column for column, each in self.flags.items() if each == key)
        column = next(known, None) or Column("grouping", TINYINT if keys else BIGINT, nullable=False)
        self.flags[column] = key
        return Ref(column)

    def condition(
        self, tree: exp.Expr, alias: Alias | None = None, aggregates: bool = False, outer: bool = False
    ) -> Expr:
        condition = self.resolve(tree, alias, aggregates, outer)
        if condition.type not in (BOOLEAN, VOID):
            raise Problem(f"a condition must be boolean, and this is {condition.type}", span=span_of(tree))
        return cast(condition, BOOLEAN)

    def where(self, tree: exp.Expr, correlated: bool) -> None:
        parts = list(conjuncts_of(tree))
        plain = [self.condition(part, outer=correlated) for part in parts if not part.find(exp.Query)]
        own, local = set(self.relation.columns), list[Expr]()
        for condition in conjuncts(all_of(plain)):
            is_whole = columns_of(condition) <= own or is_volatile(condition)
            for factor in [condition] if is_whole else common_factors(condition):
                (local if columns_of(factor) <= own else self.correlations).append(factor)
        self.filter(local)
        for part in parts:
            if part.find(exp.Query) and not subqueries.filter_by(self, part):
                self.filter([self.condition(part)])

    def filter(self, conditions: list[Expr]) -> None:
        self.attach()
        if conditions:
            self.relation = Filter(self.relation, all_of(conditions), operator=self.operator)

    def attach(self) -> None:
        """Joins the subqueries met so far to the rows."""
        for join in self.joins:
            if not join.needs.issubset(self.relation.columns):
                raise CannotLower("a subquery that uses columns from before a grouping")
            self.relation = join.to(self.relation)
        self.joins = []


def _is_flag(node: exp.Expr) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.lower() in ("grouping", "grouping_id")
