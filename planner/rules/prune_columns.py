"""This rule reads and computes only the columns that something needs, and drops each as soon as it has served.

Project[a](Filter[b > 1](Scan[a, b, c]))  →  Project[a](Filter[b > 1](Scan[a, b]))
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from planner.columns.column import Column
from planner.expressions.nodes import Literal, columns_of
from planner.relations import (
    Aggregate,
    Definitions,
    Filter,
    Join,
    Nary,
    Project,
    Relation,
    Scan,
    SetOperation,
    Shared,
    Sort,
    Stored,
    Window,
    extend,
    nodes,
    select,
)
from planner.rules.context import Roots, RuleContext
from planner.types import INT


def prune_columns(roots: Roots, context: RuleContext) -> Roots:
    order = list(nodes(*roots))
    needed: defaultdict[Relation, set[Column]] = defaultdict(set, {root: set(root.columns) for root in roots})
    narrowed: dict[Relation, Relation] = {}
    for node in reversed(order):
        narrowed[node] = _narrowed(node, needed[node])
        for child, columns in zip(node.inputs, _needs(node, narrowed[node], needed[node]), strict=True):
            needed[child] |= columns
    done: dict[Relation, Relation] = {}
    for node in order:
        inputs = [done[child] for child in node.inputs]
        if node in roots or isinstance(node, Nary):  # These nodes take their columns by position.
            wanted = _needs(node, narrowed[node], needed[node])
            inputs = [
                _exactly(new, [column for column in old.columns if column in columns])
                for old, new, columns in zip(node.inputs, inputs, wanted, strict=True)
            ]
        done[node] = _trimmed(narrowed[node].with_inputs(*inputs), needed[node])
    return tuple(done[root] for root in roots)


def _narrowed(node: Relation, needed: set[Column]) -> Relation:
    def kept(definitions: Definitions) -> Definitions:
        return tuple(definition for definition in definitions if definition[0] in needed)

    def some(columns: tuple[Column, ...]) -> tuple[Column, ...]:
        """Rows need a column to be counted by."""
        cheapest = sorted(columns, key=lambda column: not column.type.is_integral)[:1]
        return tuple(column for column in columns if column in needed) or tuple(cheapest)

    if needed.issuperset(node.columns):
        return node  # A new node would have its SQL built again.
    match node:
        case Scan():
            return replace(node, output=some(node.output))
        case Stored():
            names = dict(zip(node.output, node.names, strict=True))
            return replace(node, output=some(node.output), names=tuple(names[c] for c in some(node.output)))
        case Project() | Window():
            return replace(node, definitions=kept(node.definitions))
        case Aggregate():
            return replace(node, measures=kept(node.measures) or node.measures[: not node.keys])
        case Shared():
            return replace(node, aliases=tuple(pair for pair in node.aliases if pair[0] in needed))
        case SetOperation() if node.kind == "union" and node.all:
            return replace(node, output=some(node.output))
    return node


def _needs(node: Relation, narrowed: Relation, needed: set[Column]) -> list[set[Column]]:
    match node, narrowed:
        case _, Shared(aliases=aliases):
            return [{own for _, own in aliases}]
        case SetOperation(), _:
            kept = list(map(set(narrowed.columns).__contains__, node.output))
            return [{c for c, is_kept in zip(part.columns, kept, strict=True) if is_kept} for part in node.parts]
        case Nary(), _:
            return [set(part.columns) for part in node.inputs]
    used = columns_of(*narrowed.expressions)
    wanted = used if isinstance(node, Project | Aggregate) else used | needed
    return [wanted.intersection(child.columns) for child in node.inputs]


def _trimmed(node: Relation, needed: set[Column]) -> Relation:
    """A transfer may come after any node, and takes all of that node's columns."""
    if isinstance(node, Window) and not node.definitions:
        node = node.input
    if isinstance(node, Project) and not node.computed and set(node.columns) == set(node.input.columns):
        node = node.input
    if not isinstance(node, Sort | Scan) and len(node.columns) > len(needed):
        node = select(node, (column for column in node.columns if column in needed))
    if not node.columns and isinstance(node, Project | Shared | Filter | Join):
        return extend(node, [(Column("one", INT, nullable=False), Literal(1, INT))])
    return node


def _exactly(node: Relation, columns: Iterable[Column]) -> Relation:
    columns = tuple(columns)
    return node if isinstance(node, Project) and node.columns == columns else select(node, columns)
