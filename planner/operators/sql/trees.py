"""This module answers questions about sqlglot's trees, before any name in them is resolved."""

from collections.abc import Iterator

from sqlglot import exp

from planner.diagnostics import Problem, suggest
from planner.expressions import spark_functions
from planner.expressions.parse import span_of

_AROUND_A_CALL = (exp.Filter, exp.WithinGroup, exp.IgnoreNulls, exp.RespectNulls)


def is_subquery(node: exp.Expr) -> bool:
    """Returns whether the node is a query within an expression, or the EXISTS, IN, ANY or ALL that takes one."""
    if isinstance(node, exp.Exists | exp.Any | exp.All):
        return isinstance(node.this, exp.Query)
    return isinstance(node, exp.Query) or is_in_query(node)


def is_in_query(node: exp.Expr) -> bool:
    return isinstance(node, exp.In) and node.args.get("query") is not None


def is_negated(node: exp.Expr) -> bool:
    """Returns whether the node is under an odd number of NOTs, within its ANDs and ORs."""
    negated = False
    while isinstance(node.parent, exp.Not | exp.Paren | exp.And | exp.Or):
        node, negated = node.parent, negated != isinstance(node.parent, exp.Not)
    return negated


def is_aggregate(node: exp.Expr) -> bool:
    """Returns whether the node calls an aggregate without OVER, or is the FILTER or order around such a call."""
    inner, outer = node, node
    while isinstance(inner, _AROUND_A_CALL):
        inner = inner.this
    while isinstance(outer.parent, _AROUND_A_CALL):
        outer = outer.parent
    is_windowed = isinstance(outer.parent, exp.Window) and outer.arg_key == "this"
    return isinstance(inner, exp.Anonymous) and inner.name.lower() in spark_functions.AGGREGATES and not is_windowed


def has_aggregates(tree: exp.Expr) -> bool:
    return any(isinstance(node, exp.Window) or is_aggregate(node) for node in tree.walk(prune=is_subquery))


def conjuncts_of(tree: exp.Expr) -> Iterator[exp.Expr]:
    pending = [tree]
    while pending:
        if isinstance(node := pending.pop(), exp.And):
            pending += [node.expression, node.this]
        elif isinstance(node, exp.Paren):
            pending.append(node.this)
        else:
            yield node


def unbracketed(tree: exp.Expr) -> exp.Expr:
    while isinstance(tree, exp.Subquery) and not any(value for key, value in tree.args.items() if key != "this"):
        tree = tree.this
    return tree


def with_windows_written_out(tree: exp.Expr) -> exp.Expr:
    """Returns the query with the definitions of its WINDOW clause in place of each `OVER name`."""
    if not tree.args.get("windows"):
        return tree
    tree = tree.copy()
    named = {window.name.casefold(): window for window in tree.args["windows"]}
    for window in [*named.values(), *tree.find_all(exp.Window)]:
        if window.parent_select is tree and (name := window.args.get("alias")):
            if name.name.casefold() not in named:
                raise Problem(f"there is no window '{name.name}'", suggest(name.name, named), span=span_of(name))
            definition = named[name.name.casefold()].copy()
            window.set("alias", None)
            for key in ("partition_by", "order", "spec"):
                window.set(key, window.args.get(key) or definition.args.get(key))
    return tree
