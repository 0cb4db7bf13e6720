"""This module turns text into a typed expression, and finds the columns, parameters and functions that it names."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import count, islice
from typing import TYPE_CHECKING, NoReturn

from sqlglot import exp

from planner.columns.column import Column
from planner.diagnostics import Problem, suggest
from planner.dialects.spark import SPARK
from planner.expressions import build, spark_functions, syntax
from planner.expressions.carried import calls, keys
from planner.expressions.coercion import INTERVALS, Unlisted, as_flag, held, released
from planner.expressions.nodes import (
    CLOCK,
    AggregateCall,
    Call,
    Expr,
    Literal,
    Ref,
    SortKey,
    WindowCall,
    children,
    walk,
    with_origins,
)
from planner.expressions.parse import parse_expression, parse_sort_key, span_of
from planner.expressions.spark_only import PREFIX, UNTYPED, unlisted
from planner.facts import Facts, SparkColumnsOf, TableColumn
from planner.functions import FUNCTIONS
from planner.functions.date_arithmetic import interval_as_number
from planner.sql.expressions.render import Renderer, to_sql
from planner.types import BOOLEAN, DATE, STRING, TIMESTAMP, TIMESTAMP_NTZ, VOID, DataType

if TYPE_CHECKING:
    from planner.expressions.named import NamedFunction

MAX_DEPTH = 200
MAX_NODES = 50_000

CLOCKS = {
    "current_date": DATE,
    "curdate": DATE,
    "current_timestamp": TIMESTAMP,
    "now": TIMESTAMP,
    "localtimestamp": TIMESTAMP_NTZ,
}
BARE_CLOCKS = ("current_date", "current_timestamp", "localtimestamp")  # These need no brackets.


@dataclass(frozen=True)
class Environment:
    # This finds the column of a dotted name, and the parts left over, which are struct fields. It may raise Problem.
    column: Callable[[tuple[str, ...]], tuple[Column, tuple[str, ...]]]
    parameters: Mapping[str, Expr] = field(default_factory=dict)
    facts: Facts = field(default_factory=Facts)
    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    functions: Mapping[str, NamedFunction] = field(default_factory=dict)
    starred: Callable[[exp.Expr], Sequence[Column]] | None = None  # This gives the columns of a `*` argument.


def resolve(text: str, env: Environment, *, aggregates: bool = False, windows: bool = False) -> Expr:
    """Returns the typed expression. It raises Problem with a span of the text, or Missing if it needs a fact."""
    return resolve_tree(parse_expression(text), env, aggregates=aggregates, windows=windows)


def resolve_tree(tree: exp.Expr, env: Environment, *, aggregates: bool = False, windows: bool = False) -> Expr:
    """Returns the typed expression for a part of a tree from `parse_query`."""
    return released(_bounded(_Resolver(env, aggregates, windows).expr(tree)))


def resolve_condition(text: str, env: Environment, *, aggregates: bool = False, windows: bool = False) -> Expr:
    condition = as_flag(resolve(text, env, aggregates=aggregates, windows=windows))
    if condition.type not in (BOOLEAN, VOID):
        fix = "Compare it with something, as in amount > 0."
        raise Problem(f"a condition must be boolean, and this is {condition.type}", fix, span=(0, len(text)))
    return build.cast(condition, BOOLEAN)


def resolve_sort_key(text: str, env: Environment, *, aggregates: bool = False, windows: bool = False) -> SortKey:
    key = _Resolver(env, aggregates, windows).sort_key(parse_sort_key(text))
    return replace(key, expr=released(_bounded(key.expr)))


def compose(text: str, variables: Mapping[str, Expr]) -> Expr:
    """Returns the typed expression for one of the catalogue's own definitions of a function by others."""

    def no_column(parts: tuple[str, ...]) -> NoReturn:
        raise KeyError(parts)

    return _Resolver(Environment(no_column), False, False, variables, is_users=False).expr(parse_expression(text))


@dataclass(frozen=True)
class _Resolver:
    env: Environment
    aggregates: bool
    windows: bool
    variables: Mapping[str, Expr] = field(default_factory=dict)  # These are the variables of lambdas and functions.
    expanding: tuple[str, ...] = ()
    depth: int = 0
    steps: Iterator[int] = field(default_factory=count)  # The resolvers of its parts share this count.
    is_users: bool = True  # The catalogue's own definitions mean the text of a value that is carried as text.

    def expr(self, tree: exp.Expr) -> Expr:
        try:
            if self.depth > MAX_DEPTH:
                raise Problem(f"this is nested more than {MAX_DEPTH} deep", "Give an inner part a column of its own.")
            if next(self.steps) > MAX_NODES:
                raise _too_large()
            return replace(self, depth=self.depth + 1)._node(tree)
        except Problem as problem:
            if problem.diagnostic.span is None:
                problem.diagnostic = replace(problem.diagnostic, span=span_of(tree))
            raise

    def sort_key(self, tree: exp.Expr) -> SortKey:
        return SortKey(
            keys.order_key(self.expr(tree.this)), bool(tree.args.get("desc")), bool(tree.args.get("nulls_first"))
        )

    def _node(self, tree: exp.Expr) -> Expr:
        while isinstance(tree, exp.Paren):
            tree = tree.this
        if parts := syntax.name_parts(tree):
            return self._name(parts)
        if (constant := syntax.constant(tree)) is not None:
            self._check_quotes(tree)
            return constant
        match tree:
            case exp.Placeholder():
                return self._parameter(tree.name)
            case exp.Cast():
                return self._cast(tree)
            case exp.Lambda():
                names = [variable.name.lower() for variable in tree.expressions]
                suffix = "_" * len(self.expanding)  # So a named function's variable hides none in its arguments.
                variables = {name: unlisted("variable", (Literal(name + suffix, STRING),)) for name in names}
                body = replace(self, variables={**self.variables, **variables}).expr(tree.this)
                return unlisted("lambda", (body, *variables.values()))
        return self._call(syntax.parsed_call(tree))

    def _name(self, parts: tuple[str, ...]) -> Expr:
        value: Expr
        if parts[0].lower() in self.variables:
            value, fields = self.variables[parts[0].lower()], parts[1:]
        elif self.expanding:
            raise Problem(f"'{parts[0]}' is not an argument", suggest(parts[0], self.variables, "arguments"))
        else:
            try:
                column, fields = self.env.column(parts)
            except Problem:
                if len(parts) == 1 and parts[0].lower() in BARE_CLOCKS:
                    return self._clock(parts[0].lower())
                raise
            value = Ref(column)
        for name in fields:
            value = self._scalar("field", (value, Literal(name, STRING)))
        return value

    def _check_quotes(self, tree: exp.Expr) -> None:
        if not tree.meta.get("double_quoted") or self.expanding:
            return
        try:
            self.env.column((tree.name,))
        except Problem:
            return
        fix = f"Write `{tree.name.replace('`', '``')}` for the column, or '{tree.name}' for the text."
        raise Problem(f'"{tree.name}" is a string in Spark, not the column of that name', fix)

    def _parameter(self, name: str) -> Expr:
        if name in self.env.parameters:
            value = self.env.parameters[name]
            if not isinstance(value, Literal):
                return value
            value = replace(value, origin=value.origin or Call(f":{name}", (), value.type))
            return held(value) if value.type.is_integral else value
        raise Problem(f"there is no parameter '{name}'", suggest(name, self.env.parameters, "parameters"))

    def _clock(self, name: str) -> Expr:
        return build.cast(Literal(self.env.now.astimezone(UTC), TIMESTAMP, Call(CLOCK, (), TIMESTAMP)), CLOCKS[name])

    def _cast(self, tree: exp.Cast) -> Expr:
        value, type, lenient = self.expr(tree.this), syntax.type_of(tree), bool(tree.args.get("safe"))
        if value.type == UNTYPED:
            return unlisted("try_cast" if lenient else "cast", (value, Literal(None, type)))
        if self.is_users and (by_meaning := calls.explicit_cast(value, type, lenient)):
            return by_meaning
        result = interval_as_number(value, type) if value.type.kind in INTERVALS and type.is_numeric else value
        result = build.cast(result, type, lenient)
        return held(result) if isinstance(result, Literal) and type.is_integral else result

    def _call(self, parsed: syntax.ParsedCall) -> Expr:
        name = parsed.name
        own = next((key for key in self.env.functions if key.lower() == name), None)
        known = name in FUNCTIONS or name in spark_functions.ALL or name == "=>"
        if not known and own is None:
            names = {*filter(str.isidentifier, FUNCTIONS), *spark_functions.ALL, *self.env.functions}
            near = suggest(name, sorted(names))
            fix = near if near.startswith("Did") else "Spark SQL's built-in functions can be used."
            raise Problem(f"there is no function '{name}'", fix, span=parsed.span)
        if name in spark_functions.GENERATORS:
            raise syntax.UnsupportedSyntax(
                f"{name} makes rows, not a value", "Use the flatten or sql operator.", span=parsed.span
            )
        if parsed.window is not None or name in spark_functions.AGGREGATES | spark_functions.WINDOWS:
            return self._aggregate_or_window(parsed)
        if parsed.has_modifiers:
            raise Problem(f"{name} is not an aggregate, so it takes no DISTINCT, FILTER, order or IGNORE NULLS")
        args = self._arguments(parsed)
        if own is not None and not known:
            return self._expanded(own, args)
        if name in CLOCKS and not args:
            return self._clock(name)
        if name == "unix_timestamp" and not args:
            args = (self._clock("now"),)
        adapted = calls.adapted(name, args) if self.is_users else None
        if adapted is None or adapted[1] is args:
            return self._scalar(name, args)
        return with_origins(self._scalar(*adapted), name, args)

    def _arguments(self, parsed: syntax.ParsedCall) -> tuple[Expr, ...]:
        """`*` is every column, as in `hash(*)` and `count(DISTINCT *)`."""
        starred = None if self.expanding or (parsed.name == "count" and not parsed.distinct) else self.env.starred
        args: list[Expr] = []
        for tree in parsed.args:
            is_star = isinstance(tree, exp.Star | exp.Column) and tree.is_star
            args += map(Ref, starred(tree)) if starred and is_star else [self.expr(tree)]
        return tuple(map(_bounded, args)) if self.is_users else tuple(args)

    def _scalar(self, name: str, args: tuple[Expr, ...]) -> Expr:
        if name in FUNCTIONS and all(arg.type != UNTYPED for arg in args):
            try:
                return with_origins(build.call(name, *args), name, args)
            except Unlisted:
                pass
        node = unlisted(FUNCTIONS[name].name if name in FUNCTIONS and not name.isidentifier() else name, args)
        return node if name == "=>" or _free_variables(node) else replace(node, type=self._spark_type(node))

    def _aggregate_or_window(self, parsed: syntax.ParsedCall) -> Expr:
        name, window = parsed.name, parsed.window
        if name not in spark_functions.AGGREGATES | spark_functions.WINDOWS:
            raise Problem(f"{name} is neither an aggregate nor a window function, so it takes no OVER")
        if window is None and name in spark_functions.WINDOWS:
            raise Problem(f"{name} needs a window", f"Write {name}(...) OVER (ORDER BY ...).")
        if window is not None and not self.windows:
            raise Problem("a window function is not allowed here", "Compute it first, in an expression operator.")
        if window is None and not self.aggregates:
            fix = "Compute it in an aggregate operator, or add OVER (...) in an expression operator."
            raise Problem(f"the aggregate {name} is not allowed here", fix)
        inner = replace(self, windows=False, aggregates=self.aggregates and window is not None)
        args = inner._arguments(parsed)
        if self.is_users:
            name, args = calls.adapted(name, args)
            args = calls.distinct_arguments(name, args) if parsed.distinct else args
        where = None if parsed.where is None else build.call("and", inner.expr(parsed.where))
        order = tuple(map(inner.sort_key, parsed.order))
        if parsed.ignore_nulls and name in ("first", "first_value", "last", "last_value", "any_value"):
            args = (*args[:1], build.literal(True))
        ignore_nulls = parsed.ignore_nulls and name in spark_functions.WINDOWS
        node: AggregateCall | WindowCall
        if window is None:
            try:
                if name in FUNCTIONS:
                    return build.aggregate(name, *args, distinct=parsed.distinct, where=where, order=order)
            except Unlisted:
                pass
            node = AggregateCall(PREFIX + name, args, UNTYPED, parsed.distinct, where, order)
        else:
            if parsed.distinct or where is not None or order:
                raise syntax.UnsupportedSyntax(
                    "a window function takes no DISTINCT, FILTER or WITHIN GROUP", "Use CASE inside it."
                )
            partition = tuple(keys.group_key(inner.expr(key)) for key in window.partition)
            order = tuple(map(inner.sort_key, window.order))
            try:
                if name in FUNCTIONS:
                    return build.window(
                        name, *args, partition=partition, order=order, frame=window.frame, ignore_nulls=ignore_nulls
                    )
            except Unlisted:
                pass
            node = WindowCall(PREFIX + name, args, UNTYPED, partition, order, window.frame, ignore_nulls)
        return replace(node, type=self._spark_type(node))

    def _expanded(self, name: str, args: tuple[Expr, ...]) -> Expr:
        function = self.env.functions[name]
        if name in self.expanding:
            raise Problem(f"the function {name} calls itself")
        function.check_call(name, len(args))
        variables = dict(zip(map(str.lower, function.arguments), args, strict=True))
        inner = replace(self, variables=variables, expanding=(*self.expanding, name))
        try:
            result = inner.expr(parse_expression(function.expression))
        except Problem as problem:  # Its span is in the function's text, and not in the caller's.
            raise Problem(f"in the function {name}: {problem.diagnostic.message}", problem.diagnostic.fix) from None
        return _bounded(result)

    def _spark_type(self, node: Expr) -> DataType:
        """Columns go by position, so that the question is the same in every pass of the planner."""
        used = list(dict.fromkeys(part.column for part in walk(node) if isinstance(part, Ref)))
        names = {column: f"c{at}" for at, column in enumerate(used)}
        tree = Renderer(SPARK, lambda column: exp.column(names[column])).value(released(node))
        columns = tuple(TableColumn(names[column], column.type) for column in used) or (TableColumn("c0", STRING),)
        query = f"SELECT {to_sql(tree, SPARK)} AS value FROM input"
        return self.env.facts[SparkColumnsOf(query, (("input", columns),))][0].type


def _bounded(expr: Expr) -> Expr:
    """Functions that repeat an argument can make a short text a huge tree."""
    if next(islice(walk(expr), MAX_NODES, None), None):
        raise _too_large()
    return expr


def _too_large() -> Problem:
    return Problem(f"this expands to more than {MAX_NODES:,} parts", "Give an inner part a column of its own.")


def _free_variables(expr: Expr) -> set[Expr]:
    if isinstance(expr, Call) and expr.function == PREFIX + "variable":
        return {expr}
    free = {variable for child in children(expr) if child.type == UNTYPED for variable in _free_variables(child)}
    return free - set(expr.args[1:]) if isinstance(expr, Call) and expr.function == PREFIX + "lambda" else free
