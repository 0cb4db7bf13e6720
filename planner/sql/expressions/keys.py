"""A test against many sent keys, built as text in one pass, since a tree of 200,000 constants takes seconds."""

from collections.abc import Sequence
from typing import Any

from sqlglot import Dialect, exp

from planner.columns.column import NativeType
from planner.expressions.nodes import Call, Literal, Ref
from planner.functions.comparisons import fits_timestamp, is_mysql_timestamp, loosely
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.collation import can_hold, is_recollated, meets_natively, stored_as, uncast
from planner.sql.expressions.templates import Tree
from planner.sql.expressions.values import constant, type_name, typed
from planner.types import STRING, Kind, array

_ORACLE_LIST = 1000


def among(site: CallContext, values: Sequence[Any]) -> Tree:
    [expr], dialect = site.args, site.dialect
    if (
        isinstance(expr, Call)
        and expr.function == "carried:lower_hex"
        and _ignores_case(stored_as(expr.args[0], dialect))
    ):
        [expr] = expr.args
    type_name(expr.type, dialect)
    values = [value for value in values if value is not None]
    if expr.type == STRING and site.on in ("postgres", "oracle"):  # neither can store these
        values = [value for value in values if ("\0" not in value if site.on == "postgres" else value)]
    subject, native = loosely(site, expr), stored_as(expr, dialect)
    if is_mysql_timestamp(expr, site) and not all(map(fits_timestamp, values)):
        subject = site.typed(subject, expr.type)
    if isinstance(expr, Ref) and native and is_recollated(expr, dialect):
        in_own_collation = meets_natively(native, Literal("".join(values), STRING), dialect)
        subject = site.renderer.column_sql(expr.column).copy() if in_own_collation else subject
    if isinstance(expr, Ref) and native and (bare := uncast(site.renderer.column_sql(expr.column), native)):
        text = _array_text([value for value in values if can_hold(native, value)], True)
        return site.sql(":subject = ANY(:keys)", subject=bare, keys=text)  # which takes the column's type
    if not values:
        return site.tree(False)
    if site.on == "postgres" and not expr.type.is_nested and expr.type.kind is not Kind.BINARY:
        keys = typed(site.tree(_array_text(values, not expr.type.is_numeric)), array(expr.type), dialect)
        return site.sql(":subject = ANY(:keys)", subject=subject, keys=keys)
    size = _ORACLE_LIST if site.on == "oracle" else len(values)
    lists = [_list(site, values[at : at + size]) for at in range(0, len(values), size)]
    return site.chain("OR", [site.sql(":subject IN (:keys)", subject=subject, keys=keys) for keys in lists])


def _ignores_case(native: NativeType | None) -> bool:
    """Such a column's own index finds a uuid in either case."""
    return (
        native is not None and (native.collation or "").startswith("utf8mb4_") and str(native.collation).endswith("_ci")
    )


def _list(site: CallContext, values: Sequence[Any]) -> Tree:
    type = site.args[0].type
    if type.is_integral:
        return exp.Var(this=", ".join(map(str, map(int, values))))
    generator = Dialect.get_or_raise(site.on).generator()
    trees = (constant(Literal(value, type), site.dialect, loose=True) for value in values)
    return exp.Var(this=", ".join(map(generator.sql, trees)))


def _array_text(values: Sequence[Any], quote: bool) -> str:
    texts = [str(value) for value in values]
    if quote:
        texts = ['"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"' for text in texts]
    return "{" + ",".join(texts) + "}"
