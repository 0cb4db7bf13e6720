"""This module tests a value against many sent keys. The list is text, since a tree of 200,000 keys takes seconds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sqlglot import Dialect, exp

from planner.expressions.nodes import Expr, Literal
from planner.sql.expressions.comparisons import as_stored, loosely
from planner.sql.expressions.stored import stored_as
from planner.sql.expressions.templates import Tree
from planner.types import STRING

if TYPE_CHECKING:
    from planner.sql.expressions.call_context import CallContext


def subject(call: CallContext, key: Expr, values: Sequence[Any]) -> Tree:
    """Returns the key to look up. Text keeps its own collation where it can, since extra matches do no harm."""
    tree, native, collation = loosely(call, key), stored_as(key, call.dialect), call.dialect.collation
    if native and collation.is_recollated(key) and collation.meets_natively(native, Literal("".join(values), STRING)):
        return as_stored(call, key)
    return tree


def in_lists(call: CallContext, subject: Tree, values: Sequence[Any]) -> Tree:
    """Returns the test with IN, in as many lists as the system needs."""
    if not values:
        return call.tree(False)
    size = call.dialect.capabilities.list_items or len(values)
    lists = [_list(call, values[at : at + size]) for at in range(0, len(values), size)]
    return call.chain("OR", [call.sql(":subject IN (:keys)", subject=subject, keys=keys) for keys in lists])


def _list(call: CallContext, values: Sequence[Any]) -> Tree:
    type, constant = call.args[0].type, call.dialect.literals.constant
    if type.is_integral:
        return exp.Var(this=", ".join(map(str, map(int, values))))
    generator = Dialect.get_or_raise(call.dialect.sqlglot).generator()
    return exp.Var(this=", ".join(generator.sql(constant(Literal(value, type), loose=True)) for value in values))
