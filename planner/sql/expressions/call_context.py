"""A form is given a CallContext, which holds one call on one engine and the means to write its SQL."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from planner.expressions.coercion import is_exact
from planner.expressions.nodes import AggregateCall, Call, Expr, Literal, WindowCall
from planner.sql.dialect import Refusal
from planner.sql.expressions.failures import with_failures
from planner.sql.expressions.stored import stored_as
from planner.sql.expressions.templates import Tree, fill, is_condition
from planner.types import BOOLEAN, INT, STRING, DataType

if TYPE_CHECKING:
    from planner.sql.expressions.render import Renderer

Hole = Expr | Tree | str | int | Sequence[Expr | Tree | str]


class CallContext:
    def __init__(self, renderer: Renderer, node: Call | AggregateCall | WindowCall, names: Sequence[str]) -> None:
        self.renderer = renderer
        self.dialect = renderer.dialect
        self.node = node
        self.name = node.function.rpartition(":")[2]  # This drops a prefix such as "spark:" or "carried:".
        self.type: DataType = node.type
        self.args = node.args
        self._named: dict[str, Any] = {"args": node.args}
        for at, name in enumerate(names):
            if name.startswith("*"):
                self._named[name[1:]] = node.args[at:]
            elif at < len(node.args):
                self._named[name] = node.args[at]

    def __getitem__(self, name: str) -> Expr:
        found: Expr = self._named[name]
        return found

    def __contains__(self, name: str) -> bool:
        return name in self._named

    def constant(self, name: str) -> Any:
        """Returns the value of an argument that the form must know, and refuses the call if it is not a constant."""
        argument = self[name]
        if not isinstance(argument, Literal) or argument.value is None:
            raise Refusal(f"its {name} is not a constant")
        return argument.value

    def known(self, name: str) -> Any:
        """Returns the value of a constant argument, or None for any other."""
        argument = self[name]
        return argument.value if isinstance(argument, Literal) else None

    def sql(self, template: str, /, **holes: Hole) -> Tree:
        """Fills a template with the call's arguments, by their names, and with `holes`."""
        given = self._named | holes

        def tree_of(value: Expr | Tree | str | int, as_condition: bool) -> Tree:
            tree = self.tree(value)
            if not self.dialect.capabilities.boolean_values and is_condition(tree) != as_condition:
                raise Refusal("it has no boolean values, only conditions")
            return tree

        def argument(name: str, as_condition: bool) -> Tree | list[Tree]:
            value = given[name]
            if isinstance(value, Sequence) and not isinstance(value, str):
                return [tree_of(item, as_condition) for item in value]
            return tree_of(value, as_condition)

        return fill(with_failures(template, self.node, self.dialect), self.dialect.sqlglot, argument)

    def spark(self, text: str, /, **variables: Expr) -> Expr:
        """Returns the typed expression for Spark SQL over the call's arguments and these variables."""
        from planner.expressions.resolve import compose  # That module imports the catalogue, which imports this.

        return compose(text, self._named | variables)

    def expr(self, tree: Tree, type: DataType) -> Expr:
        return self.renderer.standing_for(tree, type)

    def tree(self, value: Expr | Tree | str | int) -> Tree:
        if isinstance(value, str | int):
            type = STRING if isinstance(value, str) else BOOLEAN if isinstance(value, bool) else INT
            return self.dialect.literals.constant(Literal(value, type), loose=True)
        if isinstance(value, Tree):
            return self.renderer.unattached(value)
        native, tree = stored_as(value, self.dialect), self.renderer.tree(value)
        # The engine would compute in unsigned integers, and raise below zero.
        is_unsigned = native and "unsigned" in native.name and is_exact(value.type)
        return self.dialect.literals.cast(tree, value.type) if is_unsigned else tree

    def typed(self, value: Expr | Tree, type: DataType | None = None, lenient: bool = False) -> Tree:
        """Returns the engine's own CAST, to the call's type unless another is given."""
        return self.dialect.literals.cast(self.tree(value), type or self.type, lenient)

    def chain(self, operator: str, parts: Sequence[Expr | Tree | str]) -> Tree:
        """Joins the parts with an associative operator, in halves when many, since engines limit a tree's depth."""
        if len(parts) == 1:
            return self.tree(parts[0])
        cut = len(parts) // 2 if len(parts) > 8 else len(parts) - 1
        return self.sql(f":a {operator} :b", a=self.chain(operator, parts[:cut]), b=self.chain(operator, parts[cut:]))

    def aggregate(self, template: str, /, **holes: Hole) -> Tree:
        """Fills a template for an aggregate or a window function, and adds the call's DISTINCT and window."""
        tree, node = self.sql(template, **holes), self.node
        if isinstance(node, AggregateCall) and node.distinct:
            tree.set("expressions", [exp.Distinct(expressions=tree.expressions[:1]), *tree.expressions[1:]])
        return self.renderer.over(tree, node) if isinstance(node, WindowCall) else tree

    def sibling(self, function: str, type: DataType, *args: Expr) -> Expr:
        """Returns another aggregate over the same rows."""
        return replace(self.node, function=function, args=args, type=type)
