"""This rule moves each condition down to the rows that it is about, and restates it across equal keys.

Filter[a.k > 5](Join[a.k = b.k](a, b))  →  Join[a.k = b.k](Filter[a.k > 5](a), Filter[b.k > 5](b))

A condition that may raise, or is volatile, stays where it was written: lower down it would meet more rows.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from planner.columns.column import Column
from planner.expressions.logic import all_of, any_of, conjuncts, disjuncts
from planner.expressions.nodes import Expr, Ref, WindowCall, columns_of, substitute, walk
from planner.expressions.properties import rejects_nulls
from planner.placement.homes import Placement
from planner.relations import (
    Aggregate,
    Explode,
    Filter,
    Join,
    JoinKind,
    Project,
    Relation,
    SetOperation,
    Shared,
    Sort,
    Window,
    equated,
    nodes,
    select,
    where,
)
from planner.rules.context import Roots, RuleContext
from planner.rules.predicates import (
    across_equality,
    always_holds,
    factored,
    is_movable,
    key_column,
    known_predicates,
    weakened,
)

_MOST_INLINED_NODES = 30


class _Predicate(NamedTuple):
    condition: Expr
    operator: str = ""
    is_taken: bool = False  # The database that it has reached can compute it.


def push_filters(roots: Roots, context: RuleContext) -> Roots:
    pushdown = _Pushdown(context.placement)
    pushed = [pushdown.push(root, []) for root in roots]
    # A shared relation is taken up once all its uses have been, and gets what they all agree to leave out.
    replacements: dict[Relation, Relation] = {}
    for node in reversed(list(nodes(*roots))):
        if node in pushdown.wanted:
            uses = pushdown.wanted[node]
            agreed = (
                factored(any_of(dict.fromkeys(each for use in uses for each in disjuncts(all_of(use)))))
                if all(uses)
                else []
            )
            replacements[node] = pushdown.push(node, [_Predicate(part) for part in agreed if not always_holds(part)])
    done: dict[Relation, Relation] = {}

    def resolved(node: Relation) -> Relation:
        if node not in done:
            inputs = [replacements[node.input]] if isinstance(node, Shared) else node.inputs
            done[node] = node.with_inputs(*map(resolved, inputs))
        return done[node]

    return tuple(map(resolved, pushed))


class _Pushdown:
    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        # These are the conditions that each use of a shared relation asks for.
        self.wanted: defaultdict[Relation, list[list[Expr]]] = defaultdict(list)

    def push(self, node: Relation, predicates: list[_Predicate]) -> Relation:
        if all(predicate.is_taken for predicate in predicates) or not self._placement.home(node):
            return self._into(node, predicates)
        # A condition that the database refuses would take all that it passes out of the database.
        refused = [
            predicate
            for predicate in predicates
            if not (predicate.is_taken or self._placement.home(Filter(node, predicate.condition)))
        ]
        taken = [predicate._replace(is_taken=True) for predicate in predicates if predicate not in refused]
        return _filtered(self._into(node, taken), refused)

    def _into(self, node: Relation, predicates: list[_Predicate]) -> Relation:
        match node:
            case Filter():
                own = [
                    _Predicate(part, node.operator) for whole in conjuncts(node.condition) for part in factored(whole)
                ]
                movable = [predicate for predicate in own if is_movable(predicate.condition)]
                return _filtered(
                    self.push(node.input, movable + predicates),
                    [predicate for predicate in own if predicate not in movable],
                )
            case Project():
                return self._through(node, predicates, node.computed)
            case Sort():
                return self._through(node, predicates, {})
            case Aggregate() if node.keys:
                return self._through(node, predicates, {}, _comparable(node.keys))
            case Window():
                partitions = [expr.partition for expr in node.expressions if isinstance(expr, WindowCall)]
                keys = (c for c in node.input.columns if all(Ref(c) in partition for partition in partitions))
                return self._through(node, predicates, {}, _comparable(keys))
            case Explode():
                return self._through(node, predicates, {}, set(node.input.columns))
            case Join():
                return self._join(node, predicates)
            case SetOperation():
                return self._set_operation(node, predicates)
            case Shared():
                origins = {alias: Ref(own) for alias, own in node.aliases}
                self.wanted[node.input].append([substitute(predicate.condition, origins) for predicate in predicates])
                return _filtered(node, predicates)
        return _filtered(node.with_inputs(*(self._positional(child, []) for child in node.inputs)), predicates)

    def _positional(self, node: Relation, predicates: list[_Predicate]) -> Relation:
        pushed = self.push(node, predicates)
        keeps_shape = pushed.columns == node.columns and isinstance(pushed, Project) >= isinstance(node, Project)
        return pushed if keeps_shape else select(pushed, node.columns)

    def _through(
        self,
        node: Relation,
        predicates: list[_Predicate],
        computed: Mapping[Column, Expr],
        allowed: set[Column] | None = None,
    ) -> Relation:
        below, above = [], []
        for predicate in predicates:
            used = columns_of(predicate.condition)
            inlined = [computed[column] for column in used if column in computed]
            if (allowed is None or used <= allowed) and all(map(_can_inline, inlined)):
                below.append(
                    predicate._replace(condition=substitute(predicate.condition, computed)) if inlined else predicate
                )
            else:
                above.append(predicate)
        return _filtered(node.with_inputs(self.push(node.inputs[0], below)), above)

    def _set_operation(self, node: SetOperation, predicates: list[_Predicate]) -> Relation:
        allowed = set(node.output) if node.kind == "union" and node.all else _comparable(node.output)
        below = [predicate for predicate in predicates if columns_of(predicate.condition) <= allowed]
        parts = []
        for part in node.parts:
            own = dict(zip(node.output, map(Ref, part.columns), strict=True))
            parts.append(self._positional(part, [_Predicate(substitute(t.condition, own), t.operator) for t in below]))
        return _filtered(node.with_inputs(*parts), [predicate for predicate in predicates if predicate not in below])

    def _join(self, node: Join, predicates: list[_Predicate]) -> Relation:
        lefts, rights = set(node.left.columns), set(node.right.columns)
        how = _strengthened(node.how, [predicate.condition for predicate in predicates], lefts, rights)
        if how == "right":
            return self._join(replace(node, left=node.right, right=node.left, how="left"), predicates)
        own = [_Predicate(part) for whole in conjuncts(node.condition) for part in factored(whole)]
        left: list[_Predicate] = []
        right: list[_Predicate] = []
        on: list[_Predicate] = []
        above: list[_Predicate] = []
        for predicate, is_own in (
            *((predicate, True) for predicate in own),
            *((predicate, False) for predicate in predicates),
        ):
            used, movable = columns_of(predicate.condition), is_movable(predicate.condition)
            to_left = movable and how in (("inner", "semi") if is_own else ("inner", "left", "semi", "anti"))
            to_right = movable and (how == "inner" or (is_own and how != "full"))
            if to_left and used <= lefts:
                left.append(predicate)
            elif to_right and used <= rights:
                right.append(predicate)
            else:
                (on if is_own or how == "inner" else above).append(predicate)
                for side, columns, may in ((left, lefts, to_left), (right, rights, to_right)):
                    if may and (implied := weakened(predicate.condition, columns)):
                        side.append(_Predicate(implied))
        node = replace(node, how=how, condition=all_of(predicate.condition for predicate in on) if on else None)
        _restate_across_keys(node, left, right)
        return _filtered(node.with_inputs(self.push(node.left, left), self.push(node.right, right)), above)


def _strengthened(how: JoinKind, conditions: list[Expr], lefts: set[Column], rights: set[Column]) -> JoinKind:
    """An outer join need not pad rows that a condition above it then drops."""
    if how not in ("left", "full"):
        return how
    pads_left = how == "full" and not any(rejects_nulls(condition, lefts) for condition in conditions)
    pads_right = not any(rejects_nulls(condition, rights) for condition in conditions)
    return ("full" if pads_right else "right") if pads_left else ("left" if pads_right else "inner")


def _restate_across_keys(node: Join, left: list[_Predicate], right: list[_Predicate]) -> None:
    pairs = filter(None, (equated(part, node) for part in conjuncts(node.condition)))
    keys = [(a, b) for first, second in pairs if (a := key_column(first)) and (b := key_column(second))]
    if node.how == "full" or not keys:
        return
    of_left = [*(predicate.condition for predicate in left), *known_predicates(node.left)]
    of_right = [*(predicate.condition for predicate in right), *known_predicates(node.right)]
    for a, b in keys:
        right += (_Predicate(implied) for implied in across_equality(of_left, a, b) if implied not in of_right)
        if node.how in ("inner", "semi"):
            left += (_Predicate(implied) for implied in across_equality(of_right, b, a) if implied not in of_left)


def _filtered(node: Relation, predicates: list[_Predicate]) -> Relation:
    firsts = {predicate.condition: predicate for predicate in reversed(predicates) if is_movable(predicate.condition)}
    distinct = (predicate for predicate in predicates if firsts.get(predicate.condition, predicate) is predicate)
    for operator, group in groupby(distinct, lambda predicate: predicate.operator):
        node = where(node, (predicate.condition for predicate in group), operator)
    return node


def _can_inline(expr: Expr) -> bool:
    return is_movable(expr) and sum(1 for _ in walk(expr)) <= _MOST_INLINED_NODES


def _comparable(keys: Iterable[Column]) -> set[Column]:
    """A condition can tell 0.0 from -0.0, which are one group."""
    return {key for key in keys if not key.type.is_floating}
