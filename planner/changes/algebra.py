"""This module holds the small relational steps from which deltas are built.

While changes are derived, a relation may be used in several places and keep its column ids in all of them. Only the two
sides of a join must differ. `unfold` then restores the rule that each use has columns of its own.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from typing import Any, TypeVar

from planner.columns.column import Column
from planner.expressions.build import aggregate, call, literal
from planner.expressions.logic import all_of
from planner.expressions.nodes import AggregateCall, Call, Expr, Ref, SortKey, WindowCall
from planner.operators.computing import column_for
from planner.relations import (
    Aggregate,
    Join,
    JoinKind,
    Nary,
    Project,
    Relation,
    SetOperation,
    Shared,
    extend,
    nodes,
    rewrite,
    select,
    share,
)
from planner.types import BIGINT, INT

Root = TypeVar("Root", bound=Relation)
Renumbered = dict[Column, int]


def union(parts: Sequence[Relation], columns: Sequence[Column]) -> Relation:
    """Returns the rows of all parts, each of which has these columns."""
    selected = tuple(select(part, columns) for part in parts)
    return SetOperation(selected, tuple(columns), "union", True) if len(selected) > 1 else selected[0]


def distinct(rows: Relation, keys: Sequence[Expr]) -> Aggregate:
    """Returns each value of the keys once, in new columns."""
    values = Project(rows, tuple((column_for(f"key_{at}", key), key) for at, key in enumerate(keys, 1)))
    return Aggregate(values, values.columns, ())


def matched(rows: Relation, keys: Sequence[Expr], values: Relation, how: JoinKind = "semi") -> Join:
    """Joins the rows to the values whose first columns their keys equal. A null equals nothing."""
    use = share(values)
    return Join(rows, use, how, all_of(call("=", key, Ref(own)) for key, own in zip(keys, use.columns, strict=False)))


def count_difference(rows: Relation, others: Relation | None, keys: Sequence[Column] = ()) -> Aggregate:
    """Returns each value of the keys, with the number of `rows` that have it less the number of `others`."""
    weight = Column("weight", INT, nullable=False)
    weighted = [extend(part, [(weight, literal(sign))]) for part, sign in ((rows, 1), (others, -1)) if part]
    total = (Column("older", BIGINT), aggregate("sum", Ref(weight)))
    return Aggregate(union(weighted, (*keys, weight)), tuple(keys), (total,))


def with_side(join: Join, side: Relation, rows: Relation) -> Relation:
    """Returns the join, with these rows in the place of one of its sides."""
    return join.with_inputs(*(rows if each is side else each for each in join.inputs))


def once(rows: Relation) -> Relation:
    """Returns the same rows under the same columns, computed once however often the result is used."""
    use = share(rows)
    return Project(use, tuple((own, Ref(alias)) for alias, own in use.aliases))


def unfold(roots: Iterable[Root]) -> list[Root]:
    """Copies each relation for each of its uses, with new column ids. What is below a `Shared` is copied once."""
    shared: dict[Relation, tuple[Relation, Renumbered]] = {}

    def copy(node: Relation) -> tuple[Relation, Renumbered]:
        if isinstance(node, Shared) and node.input not in shared:
            shared[node.input] = copy(node.input)
        inputs = [shared[node.input]] if isinstance(node, Shared) else list(map(copy, node.inputs))
        # The parts of a set operation meet by position, so its columns are new even where they bear a part's ids.
        ids = {} if isinstance(node, Nary) else {old: new for _, own in inputs for old, new in own.items()}
        changed = {each.name: _renumbered(getattr(node, each.name), ids) for each in fields(node)}
        copied = replace(node, **changed).with_inputs(*(relation for relation, _ in inputs))
        return copied, {column: ids[column] for column in node.columns}

    copies = [copy(root)[0] for root in roots]
    uses = Counter(node.input for node in nodes(*copies) if isinstance(node, Shared))

    def inlined(node: Relation) -> Relation:
        """A `Shared` stops filters and keys from being pushed down, which is needless where it has only one use."""
        if isinstance(node, Shared) and node.aliases[0][1] in single:
            return Project(node.input, node.definitions)
        return node

    single = {column for node, count in uses.items() if count == 1 for column in node.columns}
    return list(rewrite(copies, inlined))  # type: ignore[arg-type]


def _renumbered(value: Any, ids: Renumbered) -> Any:
    match value:
        case Column():
            return replace(value, id=ids.get(value) or ids.setdefault(value, value.fresh().id))
        case tuple():
            return tuple(_renumbered(each, ids) for each in value)
        case Ref() | Call() | AggregateCall() | WindowCall() | SortKey():
            return replace(value, **{each.name: _renumbered(getattr(value, each.name), ids) for each in fields(value)})
    return value
