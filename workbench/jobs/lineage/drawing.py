"""This module draws lineage as a tree of text, and as a Mermaid diagram."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.jobs.lineage.graph import ColumnName, Lineage, by_source, by_target
from workbench.project.table_names import TableName

End = TableName | ColumnName


@dataclass(frozen=True)
class Branch:
    """One line of a tree, in the order of the lines."""

    guides: str  # These are the lines that join it to its parent.
    end: End
    flow: str | None = None
    note: str | None = None

    def __str__(self) -> str:
        remarks = ", ".join(filter(None, (self.flow, self.note)))
        return f"{self.guides}{self.end}" + (f"  ({remarks})" if remarks else "")


def tree(lineage: Lineage, roots: Sequence[End], upstream: bool) -> Iterator[Branch]:
    """Yields what each root is made from, or else what is made from it. Each end is unfolded once."""
    links: dict[End, list[tuple[End, str, str | None]]] = {}
    for edges in (by_target if upstream else by_source)(lineage.edges).values():
        links[edges[0].target if upstream else edges[0].source] = [
            (each.source if upstream else each.target, each.flow, None) for each in edges
        ]
    for tables in (by_target if upstream else by_source)(lineage.tables).values():
        links[tables[0].target if upstream else tables[0].source] = [
            (each.source if upstream else each.target, each.flow, None) for each in tables
        ]
    for condition in () if upstream else lineage.conditions:
        links.setdefault(condition.source, []).append((condition.target, condition.flow, "decides its rows"))

    unfolded: set[End] = set()
    pending = [(Branch("", root), "") for root in reversed(roots)]
    while pending:
        branch, indent = pending.pop()
        children = [] if branch.note else links.get(branch.end, [])
        if children and branch.end in unfolded:
            yield Branch(branch.guides, branch.end, branch.flow, "see above")
            continue
        yield branch
        unfolded.update([branch.end] if children else [])
        for at, link in enumerate(reversed(children)):
            joint, below = ("├─ ", "│  ") if at else ("└─ ", "   ")
            pending.append((Branch(indent + joint, *link), indent + below))


def roots(lineage: Lineage, chosen: Sequence[End], upstream: bool, columns: bool) -> list[End]:
    """Returns where the trees start: at the chosen ends or else the outermost tables, or at the columns of those."""
    ends = list(chosen or _outermost(lineage, upstream))
    if not columns or isinstance(ends[0], ColumnName):
        return ends
    linked = [edge.target if upstream else edge.source for edge in lineage.edges]
    linked += () if upstream else (edge.source for edge in lineage.conditions)
    return [column for table in ends for column in sorted({each for each in linked if each.table == table})]


def _outermost(lineage: Lineage, upstream: bool) -> list[End]:
    """Returns the tables that are in no other's tree, and then one of each cycle that is in none of their trees."""
    links = [(edge.target, edge.source) if upstream else (edge.source, edge.target) for edge in lineage.tables]
    parents, children = {parent for parent, _ in links}, {child for parent, child in links if child != parent}
    found: list[End] = [*sorted(parents - children)]
    while missing := parents - {branch.end for branch in tree(lineage, found, upstream)}:
        found.append(min(missing))
    return found


def mermaid(lineage: Lineage, columns: bool) -> str:
    """Returns a flowchart of the tables. With `columns`, each table is a box around its columns."""
    ids: dict[End, str] = {}

    def id_of(end: End) -> str:
        return ids.setdefault(end, f"n{len(ids) + 1}")

    lines = ["flowchart LR"]
    shown = {end for edge in lineage.edges for end in (edge.source, edge.target)} if columns else set()
    shown.update(edge.source for edge in lineage.conditions if columns)
    for table in sorted({end for edge in lineage.tables for end in (edge.source, edge.target)}):
        if own := sorted(column for column in shown if column.table == table):
            boxes = (f"    {id_of(column)}[{_label(column.name)}]" for column in own)
            lines += (f"  subgraph {id_of(table)}[{_label(table)}]", *boxes, "  end")
        else:
            lines.append(f"  {id_of(table)}[{_label(table)}]")
    if columns:
        lines += (f"  {id_of(edge.source)} --> {id_of(edge.target)}" for edge in lineage.edges)
        lines += (f"  {id_of(edge.source)} -.-> {id_of(edge.target)}" for edge in lineage.conditions)
    else:
        lines += (f"  {id_of(edge.source)} -->|{_label(edge.flow)}| {id_of(edge.target)}" for edge in lineage.tables)
    return "\n".join(lines)


def _label(name: object) -> str:
    """Mermaid reads HTML and Markdown in a label, so every other sign is written as its number."""
    return '"' + re.sub(r"[^\w .,/-]", lambda sign: f"#{ord(sign[0])};", str(name)) + '"'
