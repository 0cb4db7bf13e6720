"""This rule reorders inner joins across systems. Tables of one database meet first, and then the smallest results.

(orders@shop ⋈ regions@csv) ⋈ items@shop  →  (orders ⋈ items)@shop ⋈ regions@csv

A filter or expression between the joins is taken up again once all that was below it has been joined, so it never
meets a row that it did not meet before.
"""

from dataclasses import dataclass
from itertools import combinations

from planner.columns.column import Column
from planner.expressions.build import call
from planner.expressions.logic import all_of, conjuncts
from planner.expressions.nodes import Call, Expr, Ref, columns_of
from planner.expressions.properties import is_volatile
from planner.relations import Filter, Join, Project, Relation, equated, extend, select, where
from planner.rules.context import Roots, RuleContext
from planner.rules.predicates import is_movable

_MOST_TABLES = 40
_MOST_GROWTH, _FEW_ROWS = 10, 100_000


def regroup_joins(roots: Roots, context: RuleContext) -> Roots:
    done: dict[Relation, Relation] = {}

    def visit(node: Relation) -> Relation:
        if node not in done:
            done[node] = node if context.placement.home(node) else regrouped(node)
        return done[node]

    def regrouped(node: Relation) -> Relation:
        if _is_free_join(node):
            graph = _JoinGraph(node, context)
            if len(graph.leaves) <= _MOST_TABLES:
                context.estimates.require(node)
                return select(graph.joined([visit(leaf) for leaf in graph.leaves]), node.columns)
        return node.with_inputs(*map(visit, node.inputs))

    return tuple(map(visit, roots))


def _is_free_join(node: Relation) -> bool:
    return isinstance(node, Join) and node.how == "inner" and all(map(is_movable, node.expressions))


def _has_key(join: Join) -> bool:
    return any(equated(part, join) for part in conjuncts(join.condition))


def _key_sides(join: Join) -> list[tuple[Relation, set[Column]]]:
    pairs = [pair for part in conjuncts(join.condition) if (pair := equated(part, join))]
    return [(side, columns_of(*(pair[at] for pair in pairs))) for at, side in enumerate(join.inputs)]


def _pairs_all_rows(node: Relation) -> bool:
    """Tells whether the node joins tables without a key. They should then meet through another system's table."""
    if isinstance(node, Join) and _is_free_join(node) and not _has_key(node):
        return True
    return (isinstance(node, Filter | Project) or _is_free_join(node)) and any(map(_pairs_all_rows, node.inputs))


@dataclass(frozen=True, eq=False)
class _Group:
    relation: Relation
    leaves: frozenset[int]


class _JoinGraph:
    """A run of inner joins that follow one another, taken apart into its inputs, conditions and steps."""

    def __init__(self, top: Relation, context: RuleContext) -> None:
        self._placement, self._estimates = context.placement, context.estimates
        self.leaves: list[Relation] = []
        self._conditions: dict[Expr, str] = {}  # Each condition has the name of its operator.
        self._steps: list[tuple[Filter | Project, frozenset[int]]] = []  # Each step has the leaves below it.
        self._operator = top.operator
        self._take_apart(top)
        self._classes = _equal_columns(list(self._conditions))

    def joined(self, leaves: list[Relation]) -> Relation:
        groups = [_Group(leaf, frozenset([at])) for at, leaf in enumerate(leaves)]
        groups = [self._stepped(group, only_at_home=True) for group in groups]
        while together := next(filter(self._stays_home, combinations(groups, 2)), None):
            groups = self._merged(groups, *together, only_at_home=True)
        groups = [self._stepped(group) for group in groups]
        while len(groups) > 1:
            groups = self._merged(groups, *min(combinations(groups, 2), key=self._cost))
        return groups[0].relation

    def _take_apart(self, node: Relation) -> frozenset[int]:
        is_step = isinstance(node, Filter | Project) and not any(map(is_volatile, node.expressions))
        if (self._placement.home(node) and not _pairs_all_rows(node)) or not (is_step or _is_free_join(node)):
            self.leaves.append(node)
            return frozenset([len(self.leaves) - 1])
        below = frozenset().union(*map(self._take_apart, node.inputs))
        if isinstance(node, Filter | Project):
            self._steps.append((node, below))
        elif isinstance(node, Join):
            self._conditions |= dict.fromkeys(conjuncts(node.condition), node.operator)
        return below

    def _join(self, left: _Group, right: _Group) -> Join:
        lefts, rights = set(left.relation.columns), set(right.relation.columns)
        parts = [part for part in self._conditions if columns_of(part) <= lefts | rights]
        operator = self._conditions[parts[0]] if parts else self._operator
        for equal in self._classes:  # With a = b and b = c, a can be joined to c before b is there.
            ours, theirs = ([column for column in equal if column in side] for side in (lefts, rights))
            if ours and theirs and not any(_equates(part) and columns_of(part) <= set(equal) for part in parts):
                parts.append(call("=", Ref(ours[0]), Ref(theirs[0])))
        return Join(left.relation, right.relation, "inner", all_of(parts) if parts else None, operator=operator)

    def _stays_home(self, pair: tuple[_Group, _Group]) -> bool:
        left, right = (group.relation for group in pair)
        if not self._placement.in_database(left) or self._placement.home(left) != self._placement.home(right):
            return False
        return _has_key(join := self._join(*pair)) and not self._multiplies(join)

    def _multiplies(self, join: Join) -> bool:
        """Tells whether the database expects far more rows of a join than its sides have. Then the sides move."""
        if any(self._estimates.is_unique(side, key) for side, key in _key_sides(join)):
            return False
        sides = sum(map(self._estimates.rows, join.inputs))
        return (self._estimates.told(join) or 0) > max(sides * _MOST_GROWTH, _FEW_ROWS)

    def _cost(self, pair: tuple[_Group, _Group]) -> tuple[bool, bool, float]:
        join = self._join(*pair)
        is_product = not _has_key(join) or (self._placement.in_database(join) and self._multiplies(join))
        return is_product, join.condition is None, sum(map(self._estimates.rows, (join, *join.inputs)))

    def _merged(self, groups: list[_Group], left: _Group, right: _Group, only_at_home: bool = False) -> list[_Group]:
        join = self._join(left, right)
        for part in conjuncts(join.condition):
            self._conditions.pop(part, None)
        merged = self._stepped(_Group(join, left.leaves | right.leaves), only_at_home)
        return [merged if group is left else group for group in groups if group is not right]

    def _stepped(self, group: _Group, only_at_home: bool = False) -> _Group:
        """Takes up the steps that are due, in their order. What a database refuses waits until it has joined."""
        relation = group.relation
        for step, below in [each for each in self._steps if each[1] <= group.leaves]:
            stepped: Relation
            if isinstance(step, Filter):
                stepped = step.with_inputs(relation)
            else:
                stepped = extend(relation, step.computed.items(), step.operator) if step.computed else relation
            if only_at_home and not self._placement.home(stepped):
                break
            self._steps.remove((step, below))
            columns = set(stepped.columns)
            due = [part for part in self._conditions if columns_of(part) <= columns]
            relation = where(stepped, due, next((self._conditions[part] for part in due), ""))
            self._conditions = {part: name for part, name in self._conditions.items() if part not in due}
        return _Group(relation, group.leaves)


def _equates(condition: Expr) -> bool:
    match condition:
        case Call("=", (Ref(), Ref())):
            return True
    return False


def _equal_columns(conditions: list[Expr]) -> list[list[Column]]:
    classes: list[set[Column]] = []
    for pair in map(columns_of, filter(_equates, conditions)):
        touched = [each for each in classes if each & pair]
        classes = [*(each for each in classes if each not in touched), pair.union(*touched)]
    return [sorted(each, key=lambda column: column.id) for each in classes]
