"""The grids of rows and the Attributes tab choose a group of columns with these functions."""

from collections.abc import Sequence

from planner.columns.column import Column
from planner.columns.patterns import has_type, pattern
from planner.columns.preparation import ColumnGroup
from tui.dialogs.prompt import Prompt
from tui.host import Host
from tui.state.formatting import pluralize
from tui.widgets.lines import Line


def group_of(text: str) -> ColumnGroup:
    """Parses a pattern such as `cust_*`, a type such as `:decimal`, or both. A plain word matches anywhere."""
    name, _, type = (part.strip() for part in text.partition(":"))
    return ColumnGroup(name if name and not pattern(name).is_exact else f"*{name}*" if name else "*", type or None)


def within(group: ColumnGroup, columns: Sequence[Column]) -> list[int]:
    matches = pattern(group.pattern).matches
    return [index for index, column in enumerate(columns) if matches(column.name) and has_type(column.type, group.type)]


async def ask_filter(app: Host, text: str, columns: Sequence[Column]) -> str:
    def preview(text: str) -> list[Line]:
        found = [columns[index] for index in within(group_of(text), columns)]
        return [
            [(pluralize(len(found), "column"), "heading")],
            *([(c.name, ""), (f"  {c.type}", "muted")] for c in found[:50]),
        ]

    note = "A pattern, a type after a colon, or both: cust_*, :string, *_id:numeric. Empty shows all."
    return await app.ask(Prompt("Filter columns", text, note=note, preview=preview))
