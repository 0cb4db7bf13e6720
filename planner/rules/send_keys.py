"""This rule sends the keys of a join's small side to the database of its large side, which then sends fewer rows.

small@crm ⋈ large@shop  →  small@crm ⋈ KeyFilter[keys of small](large)@shop

It comes last: a KeyFilter knows its source by identity, which another rewrite would change.
"""

from collections.abc import Callable
from dataclasses import replace

from planner.columns.column import Column
from planner.expressions.logic import conjuncts
from planner.expressions.nodes import Expr, Ref, columns_of
from planner.placement.estimates import reads_one_table
from planner.placement.partitions import pruned_scan
from planner.placement.target_pushdown import inputs_to_send
from planner.plan import MOST_KEYS
from planner.relations import Filter, Join, KeyFilter, Limit, Relation, SetOperation, equated, extend, nodes
from planner.rules.context import Roots, RuleContext
from planner.rules.predicates import is_movable, key_column, restated_below, with_filtered_inputs
from planner.types import DataType

_FEWEST_ROWS = 50  # A smaller table is not worth the wait for the other side.
_MOST_COMPARED_KEYS = 2

Accepts = Callable[[KeyFilter], bool]


def send_keys(roots: Roots, context: RuleContext) -> Roots:
    placement, estimates = context.placement, context.estimates
    done: dict[Relation, Relation] = {}

    def visit(node: Relation) -> Relation:
        if node not in done:
            if placement.home(node):
                done[node] = node
            elif isinstance(node, Join) and node not in finished_at_target and (sides := small_and_large(node)):
                small, large = with_key_filters(node, visit(sides[0]), sides[1], spares_rows)
                pair = (small, visit(large))
                done[node] = node.with_inputs(*(pair if sides[0] is node.left else reversed(pair)))
            elif isinstance(node, SetOperation) and node.kind != "union" and node not in finished_at_target:
                done[node] = compared(node)
            else:
                done[node] = node.with_inputs(*map(visit, node.inputs))
        return done[node]

    def spares_rows(node: KeyFilter) -> bool:
        return placement.in_database(node) or (placement.home(node) is not None and pruned_scan(node) is not None)

    def small_and_large(node: Join) -> tuple[Relation, Relation] | None:
        if node.looks_up:
            return node.right, node.left
        estimates.require(node)
        return next((sides for sides in key_directions(node) if is_worthwhile(*sides)), None)

    def is_worthwhile(small: Relation, large: Relation) -> bool:
        is_selective = any(isinstance(below, Filter | KeyFilter | Limit) for below in nodes(small))
        rows = estimates.rows(small)
        if not is_selective and rows > MOST_KEYS:
            return False  # The range of a whole large table spares little, and the two sides could be read at once.
        return max(rows * (1 if is_selective else 2), _FEWEST_ROWS) <= estimates.rows(large)

    def compared(node: SetOperation) -> Relation:
        """Only rows that the first input of a minus has can matter, or that any input of an intersect has."""
        estimates.require(node)
        small = node.parts[0] if node.kind == "minus" else min(node.parts, key=estimates.rows)
        source = visit(small)

        def reduced(part: Relation) -> Relation:
            pairs = [pair for pair in zip(part.columns, source.columns, strict=True) if _can_send(pair[0].type)]
            for own, theirs in pairs[:_MOST_COMPARED_KEYS] if is_worthwhile(small, part) else ():
                sent = KeyFilter(part, Ref(own), source, theirs, keeps_nulls=True)
                part = _pushed_down(part, sent.key, sent, placement.in_database) or part
            return visit(part)

        return node.with_inputs(*(source if part is small else reduced(part) for part in node.parts))

    finished_at_target: set[Relation] = set()
    for root in roots:
        if sent := inputs_to_send(root, placement, estimates):
            finished_at_target |= set(nodes(root)) - set(nodes(*sent))
    return tuple(root.with_inputs(visit(root.inputs[0])) for root in roots)


def key_directions(node: Join) -> list[tuple[Relation, Relation]]:
    """Returns each side whose keys may filter the other, with the other. A side that keeps all rows is not filtered."""
    to_right, to_left = node.how != "full", node.how in ("inner", "semi")
    return [(node.left, node.right)] * to_right + [(node.right, node.left)] * to_left


def with_key_filters(node: Join, source: Relation, reduced: Relation, accepts: Accepts) -> tuple[Relation, Relation]:
    """Returns the two sides of a join, one of them filtered by the other's keys wherever `accepts` allows."""
    pairs = [pair for part in conjuncts(node.condition) if (pair := equated(part, node)) and is_movable(part)]
    pairs = [pair if columns_of(pair[0]) <= set(source.columns) else (pair[1], pair[0]) for pair in pairs]
    pairs = [(own, key) for own, key in pairs if _can_send(own.type)]
    computed = {own: Column("key", own.type) for own, _ in pairs if not key_column(own)}
    with_keys = extend(source, ((column, own) for own, column in computed.items())) if computed else source
    filtered = reduced
    for own, key in pairs:
        column = key_column(key)
        sent = KeyFilter(reduced, Ref(column) if column else key, with_keys, key_column(own) or computed[own])
        filtered = _pushed_down(filtered, sent.key, sent, accepts) or filtered
    return (source, reduced) if filtered is reduced else (with_keys, filtered)


def _can_send(type: DataType) -> bool:
    return not (type.is_floating or type.is_nested)


def _pushed_down(node: Relation, key: Expr, sent: KeyFilter, accepts: Accepts) -> Relation | None:
    """Returns the node with the filter as deep in it as it can go, or None if it is accepted nowhere."""
    filtered = replace(sent, input=node, key=key)
    if isinstance(node, Filter | KeyFilter) and reads_one_table(node) and accepts(filtered):
        return filtered  # It is all one WHERE, and the database's estimate of the filter stays good.
    inputs = [
        _pushed_down(child, below, sent, accepts) if below and is_movable(below) else None
        for child, below in zip(node.inputs, restated_below(node, key), strict=True)
    ]
    return with_filtered_inputs(node, inputs) or (filtered if accepts(filtered) else None)
