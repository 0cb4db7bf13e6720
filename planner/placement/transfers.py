"""This module finds rows that several queries need, so that they are transferred once and read under several names."""

from collections import defaultdict
from collections.abc import Iterator

from planner.columns.column import Column
from planner.expressions.nodes import Ref
from planner.placement.homes import Placement
from planner.relations import Once, Project, Relation, Shared, nodes, select

Origin = tuple[Relation, tuple[Column, ...]]  # This is a relation, and its column for each column of another relation.


class SharedTransfers:
    def __init__(self, roots: tuple[Relation, ...], placement: Placement) -> None:
        uses: defaultdict[Relation, list[set[Column]]] = defaultdict(list)
        readers = (node for node in nodes(*roots) if node not in roots and not placement.in_database(node))
        for leaving in {child for reader in readers for child in reader.inputs if placement.in_database(child)}:
            for below, columns in _same_rows(leaving):
                uses[below].append(set(columns))
        # What would leave its database whole several times leaves once, with the columns that any use needs.
        self._sent: dict[Relation, Relation] = {
            node: select(node, (column for column in node.columns if any(column in use for use in each)))
            for node, each in uses.items()
            if len(each) > 1
        }

    def of(self, node: Relation) -> Origin:
        found: Origin = node, node.columns
        for below, columns in _same_rows(node):
            if isinstance(below, Once) and not below.kept:
                found = below, columns
            elif (sent := self._sent.get(below)) and set(columns) <= set(sent.columns):
                found = sent, columns
        return found


def only_renames(node: Relation) -> bool:
    return isinstance(node, Shared | Project) and all(isinstance(expr, Ref) for expr in node.expressions)


def _same_rows(node: Relation) -> Iterator[Origin]:
    """Yields the node and those below it, for as long as only the names of columns change."""
    columns = node.columns
    yield node, columns
    while only_renames(node) or (isinstance(node, Once) and not node.kept):
        if isinstance(node, Shared):
            columns = tuple(map(dict(node.aliases).__getitem__, columns))
        elif isinstance(node, Project):
            own = {column: expr.column for column, expr in node.definitions if isinstance(expr, Ref)}
            columns = tuple(map(own.__getitem__, columns))
        node = node.inputs[0]
        yield node, columns
