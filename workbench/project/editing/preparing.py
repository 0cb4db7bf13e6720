"""This module decides where in a flow a preparation, a column rule or a mapping rule goes."""

from collections.abc import Sequence
from typing import Any

from planner.columns.mapping import ColumnMap
from planner.columns.patterns import exactly, verbatim
from planner.columns.preparation import OperatorEdit
from planner.definition import as_list
from workbench.project.editing.graph import Graph
from workbench.project.editing.requests import Data, Drop, Put, Request


def prepared(graph: Graph, output: str, content: OperatorEdit) -> tuple[list[Request], str, str]:
    """Returns the edit, the output that it works on, and the output that shows its result. A target shows its input."""
    name, _, port = output.partition(".")
    readers = [link for link in graph.links if link.output == output]
    if graph.type(name) == "target" and (readers := graph.into(name)):
        output = readers[0].output
    elif not port and (fields := content.added_to(graph.nodes[name])) is not None:
        return [Put((*graph.at, name, key), value) for key, value in fields.items()], output, output
    new = graph.free_name("prepared")
    return (
        graph.insert(new, content.as_operator(output), *readers)
        if readers
        else graph.add(new, content.as_operator(output), output),
        output,
        new,
    )


def items_of(node: Data, key: str) -> list[Any]:
    return list(as_list(node.get(key) or []))


def with_items(graph: Graph, name: str, key: str, items: Sequence[Any]) -> Request:
    path = (*graph.at, name, key)
    return Put(path, list(items)) if items else Drop(path)


def by_hand(rules: Sequence[Data], source: str, target: str) -> list[Data]:
    return [*_without(rules, target), {"from": exactly(source), "to": verbatim(target)}]


def unmapped(rules: Sequence[Data], found: ColumnMap, target: str) -> list[Data]:
    """Removes a pair. No rule can do that, so if an automatic rule made it, the other pairs are written out."""
    if any(pair.target == target and pair.by == "hand" for pair in found.pairs):
        return _without(rules, target)
    kept = (pair for pair in found.pairs if pair.target != target)
    return [{"by": "none"}, *({"from": exactly(pair.source.name), "to": verbatim(pair.target)} for pair in kept)]


def _without(rules: Sequence[Data], target: str) -> list[Data]:
    return [rule for rule in rules if str(rule.get("to")).casefold() != verbatim(target).casefold()]
