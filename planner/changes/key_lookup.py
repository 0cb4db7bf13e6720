"""This module computes only the rows that have given keys, by looking the keys up as near the tables as it can.

Restrict[k](Aggregate[k](Filter(Scan)))  →  Aggregate[k](Filter(Scan ⋉ keys))
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from planner.changes.algebra import matched, union
from planner.changes.analysis import key_pairs
from planner.expressions.build import call, literal
from planner.expressions.logic import all_of, any_of
from planner.expressions.nodes import Expr, Ref, substitute
from planner.expressions.properties import is_nullable
from planner.relations import Aggregate, Filter, Join, Relation, Shared, Window, nodes, share
from planner.rules.predicates import is_movable, key_column, restated_below, with_filtered_inputs

Keys = tuple[Expr, ...]


@dataclass
class KeyLookup:
    values: Relation  # This has a column for each key.
    parts: dict[Relation, Relation]  # This receives each part that is made of a shared relation, with that relation.
    systems_of: Callable[[Relation], set[str]]
    finds_nulls: bool = True  # A grouping matches null keys, and a join does not.
    _done: dict[tuple[Relation, Keys], Relation] = field(default_factory=dict)

    def of(self, node: Relation, keys: Keys) -> Relation:
        """Returns exactly those rows of the node whose keys are among the values."""
        if (node, keys) not in self._done:
            below = None if self._is_remote_query(node) else self._below(node, keys)
            self._done[node, keys] = below or self._looked_up(node, keys)
        return self._done[node, keys]

    def _is_remote_query(self, node: Relation) -> bool:
        """Returns whether one system has all of the node's rows, and the values come from elsewhere.

        A join further down would take the rest of the node out of that database. Left here, it only sends its keys.
        """
        own, theirs = self.systems_of(node), self.systems_of(self.values)
        return len(own) == 1 and own != theirs and not any(isinstance(each, Shared) for each in nodes(node))

    def _below(self, node: Relation, keys: Keys) -> Relation | None:
        if isinstance(node, Shared):
            own = {alias: Ref(column) for alias, column in node.aliases}
            part = self.of(node.input, tuple(substitute(key, own) for key in keys))
            self.parts[part] = node.input
            return node.with_inputs(part)
        restated = list(zip(*(restated_below(node, key) for key in keys), strict=True))
        below = [own if all(key and is_movable(key) for key in own) else None for own in restated]
        if isinstance(node, Join) and below.count(None) == 1:
            at = below.index(None)
            # A database finds the matches in its own tables, but would summarise all rows, or send them all out.
            summarises = any(isinstance(each, Aggregate | Window) for each in nodes(node.inputs[at]))
            if summarises or len(self.systems_of(node)) > 1:
                below[at] = _across(node, node.inputs[at], keys)
        elif None in below:
            return None
        inputs = zip(node.inputs, below, strict=True)
        return with_filtered_inputs(node, [self.of(child, own) if own else None for child, own in inputs])

    def _looked_up(self, node: Relation, keys: Keys) -> Relation:
        found = replace(matched(node, keys, self.values), looks_up=True)
        nullable = [at for at, key in enumerate(keys) if is_nullable(key)]
        if not (nullable and self.finds_nulls):
            return found
        # No database can hash `<=>` or find it in an index, so only the rows with a null key are compared that way.
        use = share(self.values)
        values = tuple(map(Ref, use.columns))
        ours, theirs = (any_of(call("isnull", side[at]) for at in nullable) for side in (keys, values))
        # This equality adds nothing but a key to send, which spares the read when no value has a null.
        flags = call("=", *(call("if", has_null, literal(1), literal(0)) for has_null in (ours, theirs)))
        same = all_of([flags, *(call("<=>", key, value) for key, value in zip(keys, values, strict=True))])
        nulls = replace(found, left=Filter(node, ours), right=Filter(use, theirs), condition=same)
        return union([found, nulls], node.columns)


def _across(join: Join, side: Relation, keys: Keys) -> Keys | None:
    """Returns the same keys on this side of a join, if it equates them all."""
    equal = {key_column(other): own for own, other in key_pairs(join, side) if key_column(own) and key_column(other)}
    found = [equal.get(key_column(key)) for key in keys]
    return tuple(filter(None, found)) if all(found) else None
