"""Choosing a group of columns, which the Data and Attributes tabs share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from planner.columns.column import Column
from planner.columns.patterns import has_type, pattern
from planner.columns.preparation import Group
from tui.dialogs.prompt import Prompt
from tui.state.picture import links_of
from tui.state.sheet import Sheet
from tui.state.words import counted
from tui.widgets.lines import Line
from workbench.project.editing.catalogue import ports_of

if TYPE_CHECKING:
    from tui.app import WorkbenchApp


def outputs_of(sheet: Sheet) -> list[str]:
    """Of the selected operator; or the one that the selected link carries."""
    if sheet.node:
        return [
            f"{sheet.node}.{port}" if port else sheet.node for port in ports_of("flow", sheet.graph.nodes[sheet.node])
        ]
    return [link.output for link in links_of(sheet)[:1]]


def group_of(text: str) -> Group:
    """`cust_*`, `:decimal`, or both. A plain word is looked for anywhere in a name."""
    name, _, type = (part.strip() for part in text.partition(":"))
    return Group(name if name and not pattern(name).is_exact else f"*{name}*" if name else "*", type or None)


def within(group: Group, columns: Sequence[Column]) -> list[int]:
    matches = pattern(group.pattern).matches
    return [index for index, column in enumerate(columns) if matches(column.name) and has_type(column.type, group.type)]


async def ask_filter(app: WorkbenchApp, text: str, columns: Sequence[Column]) -> str:
    def preview(text: str) -> list[Line]:
        found = [columns[index] for index in within(group_of(text), columns)]
        return [
            [(counted(len(found), "column"), "heading")],
            *([(c.name, ""), (f"  {c.type}", "muted")] for c in found[:50]),
        ]

    note = "A pattern, a type after a colon, or both: cust_*, :string, *_id:numeric. Empty shows all."
    return await app.ask(Prompt("Filter columns", text, note=note, preview=preview))
