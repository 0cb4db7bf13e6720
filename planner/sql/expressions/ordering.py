"""ORDER BY keys and window definitions, with Spark's order of nulls."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING
from zlib import crc32

from sqlglot import exp

from planner.dialects.native import meaning_of
from planner.expressions.nodes import Call, Expr, Frame, Literal, Ref, SortKey, WindowCall
from planner.expressions.text import spark_text
from planner.functions.behaviour import is_nullable
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.collation import stored_as
from planner.sql.expressions.stored import stored_order
from planner.sql.expressions.templates import Tree
from planner.sql.expressions.values import SQLITE_DIGITS
from planner.sql.meanings import Meaning
from planner.types import BINARY, BOOLEAN, STRING

if TYPE_CHECKING:
    from planner.sql.expressions.render import Renderer

_NULLS_LOWEST = ("spark", "mysql", "sqlite")
_UNBOUNDED = ("text", "mediumtext", "longtext", "blob", "mediumblob", "longblob")
_MARIADB_SORTS = 16_384
_SHORT = 1000
_OF_FIXED_LENGTH = ("md5", "sha1", "sha2", "date_format")
# These give no more characters than their arguments have together.
_NO_LONGER = {"case", "coalesce", "nullif", "greatest", "least", "cast", "concat", "trim", "ltrim", "rtrim", "reverse"}
_NO_LONGER |= {"substring", "left", "right", "split_part", "substring_index", "regexp_extract", "translate"}


def ordering(renderer: Renderer, key: SortKey) -> list[exp.Ordered]:
    """The place of nulls is left unsaid where there are none, since saying it keeps PostgreSQL from an index."""
    dialect = renderer.dialect
    if isinstance(key.expr, Literal):
        return []
    if dialect.name == "sqlite" and key.expr.type.precision > SQLITE_DIGITS and not stored_as(key.expr, dialect):
        return [ordered for part in _long_decimal_keys(renderer, key) for ordered in ordering(renderer, part)]
    tree, descending = stored_order(renderer, key.expr) or renderer.ordered(key.expr), key.descending or None
    by_default = dialect.name != "duckdb" and (dialect.name in _NULLS_LOWEST) != key.descending
    nulls_first = key.nulls_first if is_nullable(key.expr) else by_default
    if dialect.name != "mysql" or nulls_first == by_default:
        return [exp.Ordered(this=tree, desc=descending, nulls_first=nulls_first)]
    is_null = renderer.tree(Call("isnull", (key.expr,), BOOLEAN))
    return [
        exp.Ordered(this=is_null, desc=nulls_first or None, nulls_first=not nulls_first),
        exp.Ordered(this=tree, desc=descending, nulls_first=by_default),
    ]


def _long_decimal_keys(renderer: Renderer, key: SortKey) -> list[SortKey]:
    """SQLite has it as text with all its places: by its length with its sign, then its digits, backward below zero."""
    site = renderer.site(Call("", (), STRING))
    text = site.expr(renderer.tree(key.expr), STRING)
    parts = ("if(t LIKE '-%', 0 - length(t), length(t))", "if(t LIKE '-%', NULL, t)", "if(t LIKE '-%', t, NULL)")
    size, positive, negative = (site.spark(part, t=text) for part in parts)
    return [replace(key, expr=size), replace(key, expr=positive), SortKey(negative, not key.descending)]


def refuse_long_keys(dialect: Dialect, expr: Expr | SortKey) -> None:
    """MariaDB sorts by the first 16,384 characters only. The columns must have the native types of their sources."""
    if "mariadb" not in dialect.traits:
        return
    keys = [expr.expr] if isinstance(expr, SortKey) else []
    if isinstance(expr, WindowCall):  # Its least and greatest values are found by sorting too.
        keys = [*(key.expr for key in expr.order), *(expr.args if expr.function in ("min", "max") else ())]
    for key in keys:
        if _longest(key) > _MARIADB_SORTS:
            raise Refusal(f"MariaDB sorts only by the start of {spark_text(key)[:80]}, which may be a long text")


def _longest(expr: Expr) -> float:
    """Returns a bound on the length of a value's text."""
    if expr.type not in (STRING, BINARY):
        return math.inf if expr.type.is_nested else _SHORT
    if isinstance(expr, Literal):
        return len(expr.value or "")
    if isinstance(expr, Ref):
        native = expr.column.native
        is_short = meaning_of(expr.column) in (Meaning.NUMBER, Meaning.TIME, Meaning.UUID, Meaning.LABEL)
        return (native and native.length) or (_SHORT if is_short else math.inf)
    if expr.function in _OF_FIXED_LENGTH:
        return _SHORT
    if expr.function in ("upper", "lower", "initcap"):  # One letter can become three.
        return 3 * _longest(expr.args[0])
    is_bounded = expr.function in _NO_LONGER or expr.function.startswith("carried:")
    return sum(map(_longest, expr.args)) if is_bounded else math.inf


def _partition_key(renderer: Renderer, key: Expr) -> Tree:
    """MariaDB finds a partition by sorting, so a value that may be long goes by its digest."""
    native = stored_as(key, renderer.dialect)
    may_be_long = key.type in (STRING, BINARY) and (native is None or native.name in _UNBOUNDED)
    tree = renderer.grouped(key)
    if may_be_long and "mariadb" in renderer.dialect.traits:
        return exp.Anonymous(this="SHA2", expressions=[tree, exp.Literal.number(256)])
    return tree


def over(renderer: Renderer, function: Tree, node: WindowCall) -> Tree:
    dialect = renderer.dialect
    partition = [_partition_key(renderer, key) for key in node.partition if not isinstance(key, Literal)]
    order = [ordered for key in node.order for ordered in ordering(renderer, key)]
    if node.order and not order:  # all rows are peers, but ranking functions still want an order
        order = [exp.Ordered(this=exp.Paren(this=exp.Null()), nulls_first=dialect.name in _NULLS_LOWEST)]
    has_offsets = node.frame and node.frame.unit == "range" and (node.frame.start or node.frame.end)
    if has_offsets and dialect.name != "spark" and not (node.order[0].expr.type.is_integral and len(order) == 1):
        raise Refusal("its RANGE offsets agree with Spark's only over an integer, in its own order of nulls")
    if "mariadb" in dialect.traits:
        # It shares sorts between windows that start alike, and wrongly. So each starts with a truth of its own.
        mark = crc32(str([[tree.sql() for tree in trees] for trees in (partition, order)]).encode())
        partition.insert(0, exp.LT(this=exp.Anonymous(this="RAND"), expression=exp.Literal.number(mark + 1)))
    return exp.Window(
        this=function,
        partition_by=partition,
        order=exp.Order(expressions=order) if order else None,
        spec=node.frame and _frame(node.frame),
        over="OVER",
    )


def _frame(frame: Frame) -> exp.WindowSpec:
    spec = exp.WindowSpec(kind=frame.unit.upper())
    for edge, offset, unbounded in (("start", frame.start, "PRECEDING"), ("end", frame.end, "FOLLOWING")):
        if offset:
            spec.set(edge, exp.Literal.number(abs(offset)))
            spec.set(f"{edge}_side", "PRECEDING" if offset < 0 else "FOLLOWING")
        else:
            spec.set(edge, "UNBOUNDED" if offset is None else "CURRENT ROW")
            spec.set(f"{edge}_side", unbounded if offset is None else None)
    return spec
