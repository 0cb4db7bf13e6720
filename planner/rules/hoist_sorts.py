"""This rule moves each sort to where it matters, under a limit or a root, so that nothing else must keep an order.

Write(Project(Filter(Sort(x))))  →  Write(Project(Sort(Project(Filter(x)))))
"""

from dataclasses import replace

from planner.columns.column import Column
from planner.expressions.nodes import Ref, SortKey, substitute
from planner.expressions.properties import is_nullable
from planner.relations import Filter, Limit, Project, Relation, Shared, Sort, extend, nodes, select
from planner.rules.context import Roots, RuleContext

Order = tuple[tuple[SortKey, ...], str]  # These are keys that are plain columns, and the operator that asked for them.


def hoist_sorts(roots: Roots, context: RuleContext) -> Roots:
    done: dict[Relation, Relation] = {}
    orders: dict[Relation, Order] = {}
    for node in nodes(*roots):
        new = node.with_inputs(*(done[child] for child in node.inputs))
        order = orders.get(node.inputs[0]) if node.inputs else None
        if isinstance(new, Sort):
            new, orders[node] = _without_sort(new)
        elif order and node in roots:
            new = new.with_inputs(select(_sorted(new.inputs[0], order), node.columns))
        elif order and isinstance(new, Filter | Project | Limit | Shared):
            new, orders[node] = _carry(new, order)
        elif any(child in orders and isinstance(child, Project) for child in node.inputs):
            new = new.with_inputs(*(select(done[child], child.columns) for child in node.inputs))
        done[node] = new
    return tuple(done[root] for root in roots)


def _without_sort(node: Sort) -> tuple[Relation, Order]:
    added = {
        key.expr: Column("sort_key", key.expr.type, is_nullable(key.expr))
        for key in node.keys
        if not isinstance(key.expr, Ref)
    }
    keys = tuple(replace(key, expr=Ref(added[key.expr])) if key.expr in added else key for key in node.keys)
    rows = extend(node.input, ((c, expr) for expr, c in added.items()), node.operator) if added else node.input
    return rows, (keys, node.operator)


def _carry(node: Filter | Project | Limit | Shared, order: Order) -> tuple[Relation, Order]:
    keys, operator = order
    columns = list(dict.fromkeys(key.expr.column for key in keys if isinstance(key.expr, Ref)))
    match node:
        case Project():
            aliases = {expr.column: column for column, expr in node.definitions if isinstance(expr, Ref)}
            hidden = ((column, Ref(column)) for column in columns if column not in aliases)
            return replace(node, definitions=(*node.definitions, *hidden)), (_renamed(keys, aliases), operator)
        case Limit():
            return node.with_inputs(_sorted(node.input, order)), (keys, "")
        case Shared():
            aliases = {column: column.fresh() for column in columns} | {own: alias for alias, own in node.aliases}
            pairs = tuple((alias, own) for own, alias in aliases.items())
            return replace(node, aliases=pairs), (_renamed(keys, aliases), operator)
    return node, order


def _renamed(keys: tuple[SortKey, ...], aliases: dict[Column, Column]) -> tuple[SortKey, ...]:
    references = {column: Ref(alias) for column, alias in aliases.items()}
    return tuple(replace(key, expr=substitute(key.expr, references)) for key in keys)


def _sorted(rows: Relation, order: Order) -> Sort:
    return Sort(rows, order[0], operator=order[1])
