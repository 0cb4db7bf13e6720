"""Typed expressions to sqlglot trees that give Spark's answer on an engine, or a refusal that says why not."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, cast

from sqlglot import ErrorLevel, exp
from sqlglot.errors import UnsupportedError

from planner.columns.column import Column
from planner.expressions import spark_only
from planner.expressions.logic import TRUE
from planner.expressions.nodes import AggregateCall, Call, Expr, Literal, Ref, SortKey, WindowCall, walk
from planner.expressions.prefilter import prefilter
from planner.expressions.properties import is_volatile, is_volatile_call, spark_text
from planner.functions import FUNCTIONS, Function, Unsupported
from planner.functions.comparisons import indexed
from planner.functions.like import indexed_prefix
from planner.functions.logic import in_turn
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions import collation
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.keys import among
from planner.sql.expressions.open_numbers import with_checked_arguments
from planner.sql.expressions.ordering import ordering, over
from planner.sql.expressions.templates import Tree, is_condition, parser_depth
from planner.sql.expressions.values import constant, type_name
from planner.types import BOOLEAN, STRING, DataType, Kind

__all__ = ["Renderer", "prefilter", "to_sql"]

# Forms that repeat an argument grow exponentially when nested. This many repeated nodes end that.
MAX_REPEATED_NODES = 12_000
MAX_SQLITE_DEPTH = 75  # of its parser's 100 places, the statement around an expression takes the rest


class _Explained(Refusal):
    """A refusal that already names the engine and the call."""


def to_sql(tree: exp.Expr, dialect: Dialect, pretty: bool = False) -> str:
    try:
        return tree.sql(dialect.name, identify=True, pretty=pretty, comments=False, unsupported_level=ErrorLevel.RAISE)
    except UnsupportedError as error:
        raise Refusal(f"{dialect} lacks this syntax: {error}") from None


class Renderer:
    def __init__(self, dialect: Dialect, column_sql: Callable[[Column], exp.Expression]) -> None:
        self.dialect = dialect
        self.column_sql = column_sql
        self._written: Expr = TRUE
        self._repeated, self._binding = 0, False
        self._ahead: dict[int, Tree] = {}  # rendered, and not used yet
        self._rendered: dict[int, tuple[Expr, Tree]] = {}  # by identity, since hashing a deep expression is slow

    def value(self, expr: Expr) -> Tree:
        """For a select list, in the planned type."""
        tree = self._whole(expr, self.tree)
        if self.dialect.name == "oracle" and is_condition(tree):
            raise Refusal(f"Oracle cannot compute {_brief(expr)}: it has no boolean values, only conditions")
        return tree

    def condition(self, expr: Expr) -> Tree:
        """For WHERE and ON, where null is as good as false and indexes matter."""
        return self._whole(expr, self.test)

    def key(self, expr: Expr) -> Tree:
        """For GROUP BY, DISTINCT and set operations."""
        return self._whole(expr, self.grouped)

    def order(self, key: SortKey) -> list[exp.Ordered]:
        """Nothing for a constant, which SQL would read as a column's position."""
        keys = self._whole(key.expr, lambda _: exp.Order(expressions=self.ordering(key))).expressions
        return [ordered.pop() for ordered in list(keys)]

    def among(self, expr: Expr, values: Sequence[Any]) -> Tree:
        """A prefilter: true at least where the expression equals one of the values."""
        return self._whole(expr, lambda _: among(self.site(Call("in", (expr,), BOOLEAN)), values))

    # The rest serves the catalogue's forms.

    def tree(self, expr: Expr) -> Tree:
        if id(expr) in self._rendered:
            return self._copy(self._rendered[id(expr)][1])
        if isinstance(expr, Ref):
            return collation.exact_text(self.column_sql(expr.column).copy(), expr.column, self.dialect)
        if isinstance(expr, Literal):
            return constant(expr, self.dialect)
        if id(expr) not in self._ahead:
            for link in _chain(expr):
                self._ahead[id(link)] = self._explained(link, self._call)
        self._rendered[id(expr)] = (expr, self._ahead.pop(id(expr)))
        return self._rendered[id(expr)][1]

    def test(self, expr: Expr) -> Tree:
        if isinstance(expr, Call) and expr.function in ("and", "or"):
            return in_turn(self.site(expr), self.test)
        site = self.site(expr) if isinstance(expr, Call) else None
        tree = (site and (indexed(site) or indexed_prefix(site))) or self.tree(expr)
        if self.dialect.name == "oracle" and not is_condition(tree):
            raise Refusal("it has no boolean values, only conditions")
        return tree

    def grouped(self, expr: Expr) -> Tree:
        if self.dialect.name != "spark" and expr.type.kind is Kind.MAP:
            raise Refusal("maps have no equality")
        if expr.type.is_nested or expr.type.kind is Kind.DECIMAL:
            type_name(expr.type, self.dialect)  # some engines only carry these, as text
        return self.tree(expr)

    def ordered(self, expr: Expr) -> Tree:
        if expr.type.kind is Kind.DECIMAL:
            type_name(expr.type, self.dialect)  # SQLite keeps long decimals as text
        return collation.in_order(self.tree(expr), expr, self.dialect)

    def ordering(self, key: SortKey) -> list[exp.Ordered]:
        return ordering(self, key)

    def over(self, function: Tree, node: WindowCall) -> Tree:
        return over(self, function, node)

    def unattached(self, tree: Tree) -> Tree:
        """The tree itself on its first use, and a copy after that."""
        return tree if tree.parent is None else self._copy(tree)

    def standing_for(self, tree: Tree, type: DataType) -> Expr:
        """An expression that is rendered as this tree."""
        stand_in = Ref(Column("value", type))
        self._rendered[id(stand_in)] = (stand_in, tree)
        return stand_in

    def _copy(self, tree: Tree) -> Tree:
        self._repeated += sum(1 for _ in tree.walk())
        if self._repeated > MAX_REPEATED_NODES and self.dialect.name != "spark":
            raise Refusal("its exact SQL would be too long", "the inner part as a column of its own")
        return tree.copy()

    def _whole(self, expr: Expr, render: Callable[[Expr], Tree], binding: bool = False) -> Tree:
        self._repeated, self._rendered, self._ahead, self._binding = 0, {}, {}, binding
        self._written = expr
        try:
            return self._explained(expr, lambda _: self._within_limits(render(expr), expr))
        except Refusal:
            repeats = self._repeated > MAX_REPEATED_NODES or is_volatile(expr)
            if binding or not (repeats and self.dialect.name == "duckdb"):
                raise
        return self._whole(expr, render, binding=True)

    def _within_limits(self, tree: Tree, expr: Expr) -> Tree:
        if self.dialect.name == "sqlite" and self.dialect.version < (3, 46) and parser_depth(tree) > MAX_SQLITE_DEPTH:
            raise Refusal("its exact SQL would nest too deep for its parser", "the inner part as a column of its own")
        if self.dialect.name != "spark" and is_volatile(expr):
            written = sum(bool(node.meta.get("volatile")) for node in tree.walk())
            if written != sum(map(is_volatile_call, walk(expr))):
                raise Refusal("its exact SQL would draw a random value twice", "that value as a column of its own")
        return tree

    def _bound(self, node: Call) -> Tree:
        """DuckDB can compute the arguments once, as a lambda's, for a form to repeat freely."""
        site, computed = self.site(node), {f"a{at}": arg for at, arg in enumerate(node.args) if isinstance(arg, Call)}
        fields = site.sql("{" + ", ".join(f"'{name}': :{name}" for name in computed) + "}", **computed)
        args = (
            self.standing_for(site.sql(f"arguments['a{at}']"), arg.type) if isinstance(arg, Call) else arg
            for at, arg in enumerate(node.args)
        )
        self._binding = False
        body = self.tree(replace(node, args=tuple(args)))
        self._binding = True
        return site.sql("list_transform([:fields], lambda arguments: :body)[1]", fields=fields, body=body)

    def _explained(self, expr: Any, render: Callable[[Any], Tree]) -> Tree:
        try:
            return render(expr)
        except _Explained:
            raise
        except RecursionError:
            raise _Explained(f"{self.dialect} cannot compute this: it is nested too deep") from None
        except Refusal as refusal:
            if not any(part is expr for part in walk(self._written)):
                raise  # from a part that a form made up: the call that the user wrote takes the blame
            reason = f"{self.dialect} cannot compute {_brief(expr)}: {refusal.reason}"
            raise _Explained(reason, refusal.rewrite) from None

    def site(self, node: Call | AggregateCall | WindowCall) -> CallContext:
        function = FUNCTIONS.get(node.function)
        return CallContext(self, node, function.holes if function else ())

    def _call(self, node: Call | AggregateCall | WindowCall) -> Tree:
        if self.dialect.name == "spark":
            return spark_only.render(self.site(node))
        if node.function not in FUNCTIONS:
            raise Refusal("only Spark has it")
        is_eager = isinstance(node, Call) and node.function not in ("case", "coalesce", "and", "or")
        if self._binding and is_eager and any(isinstance(arg, Call) for arg in node.args):
            return self._bound(cast(Call, node))
        function = FUNCTIONS[node.function]
        form = function.form(self.dialect) or Unsupported("no form of it there is known to agree with Spark")
        if isinstance(form, Unsupported):
            raise Refusal(form.reason, form.rewrite)
        self._check_types(node)
        if self.dialect.name == "postgres":
            node = with_checked_arguments(self, node)
        site = self.site(_without_filter(node) if isinstance(node, AggregateCall) else node)
        made = form if isinstance(form, str) else form(site)
        if isinstance(made, str):
            made = site.sql(made) if isinstance(node, Call) else site.gather(made)
        if not isinstance(made, Tree):
            return self.tree(made)
        if is_volatile_call(node):
            made.meta["volatile"] = True
        return site.typed(made) if self._needs_cast(function, node) else made

    def _check_types(self, node: Call | AggregateCall | WindowCall) -> None:
        if node.function in ("isnull", "isnotnull", "count"):
            return
        result = node.args[0].type if (node.function, self.dialect.name) == ("sum", "sqlite") else node.type
        for type in {result, *(arg.type for arg in node.args if not isinstance(arg, Literal))}:
            if type.kind not in (Kind.VOID, Kind.BOOLEAN) and (node.function, type.kind) != ("cast", Kind.FLOAT):
                type_name(type, self.dialect)
            is_foreign = type == STRING and self.dialect.name == "postgres" and "utf8" not in self.dialect.traits
            if is_foreign and node.function not in ("=", "<=>", "in", "case", "coalesce"):
                raise Refusal("its encoding is not UTF-8")

    def _needs_cast(self, function: Function, node: Expr) -> bool:
        if function.result in ("T", "same", "varies") or self.dialect.name == "oracle":
            return False
        return node.type.is_numeric or (node.type.is_temporal and self.dialect.name != "sqlite")


def _chain(expr: Call | AggregateCall | WindowCall) -> list[Call | AggregateCall | WindowCall]:
    """The links of `a + b + c ...`, innermost first, so that a long sum is rendered without recursion."""
    links = [expr]
    while links[-1].function in ("+", "-") and isinstance(first := links[-1].args[0], Call):
        if first.function not in ("+", "-"):
            break
        links.append(first)
    return links[::-1]


def _without_filter(node: AggregateCall) -> AggregateCall:
    """FILTER as null arguments, which every engine has, and which spares the other rows from raising."""
    if node.where is None:
        return node
    if FUNCTIONS[node.function].nulls == "own":
        raise Refusal("it has no FILTER for an aggregate that keeps nulls")
    where = node.where
    args = [
        arg if at and isinstance(arg, Literal) else Call("case", (where, arg, Literal(None, arg.type)), arg.type)
        for at, arg in enumerate(node.args or (Literal("x", STRING),))
    ]
    return replace(node, args=tuple(args), where=None)


def _brief(expr: Expr) -> str:
    text = spark_text(expr)
    return text if len(text) <= 80 else text[:77] + "..."
