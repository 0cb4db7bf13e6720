"""`workbench preview`."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from workbench.cli import frame
from workbench.cli.documents import preview_document
from workbench.cli.output import console, counted, emit, jsonable, print_table, printable, styled, tell
from workbench.errors import WorkbenchError

if TYPE_CHECKING:
    from rich.text import Text

    from planner.types import DataType
    from workbench.execution.results import Preview

_CELL_WIDTH = 60  # in a terminal


def _operators(ctx: typer.Context, incomplete: str) -> list[str]:
    with suppress(WorkbenchError):
        flow = ctx.params.get("name") or next(iter(ctx.args), "")  # unparsed while `--at` lacks its value
        operators = frame.open_workspace(ctx).document(flow).data.get("operators")
        return [name for name in operators or () if str(name).startswith(incomplete)]
    return []


def preview(
    ctx: typer.Context,
    name: frame.FlowName,
    at: Annotated[str, typer.Option(metavar="OPERATOR", help="An operator, or NAME.PORT.", autocompletion=_operators)],
    rows: Annotated[int, typer.Option(min=0, metavar="N", help="The most rows to show.")] = 100,
    parameters: frame.Parameters = None,
    context: frame.ContextName = None,
    engine: frame.Engine = None,
    no_pushdown: frame.NoPushdown = False,
    as_json: frame.Json = False,
) -> None:
    """Show the rows at an operator, computed from a sample of each source. Writes nothing."""
    workspace, values = frame.open_workspace(ctx, context), frame.parse_parameters(parameters)
    with frame.cancel_on_signals() as cancellation:
        found = workspace.preview(name, at, rows, values, None, engine, not no_pushdown, cancellation)
    if as_json:
        emit(preview_document(found))
    else:
        _show(found)
        tell(counted(found.table.num_rows, "row") + (", from a sample of the sources." if found.sampled else "."))


def _show(found: Preview) -> None:
    """As many columns side by side as the terminal takes, then the next ones below."""
    terminal = console()
    titles = [styled(column.name).append(f"\n{printable(column.type)}", "not bold dim") for column in found.columns]
    types = [column.type for column in found.columns]
    rows = [[_cell(*cell, cut=terminal.is_terminal) for cell in zip(row, types, strict=True)] for row in found.rows]
    groups: list[list[int]] = [[]]
    used = 0
    for index, title in enumerate(titles):
        width = 3 + max(cell.cell_len for cell in (*title.split(), *(row[index] for row in rows)))
        if groups[-1] and used + width > terminal.width + 3:
            groups.append([])
            used = 0
        groups[-1].append(index)
        used += width
    for group in groups:
        numeric = [place for place, index in enumerate(group) if found.columns[index].type.is_numeric]
        print_table([titles[index] for index in group], ([row[index] for index in group] for row in rows), numeric)
        if group is not groups[-1]:
            print()


def _cell(value: Any, type: DataType, cut: bool) -> Text:
    if value is None:
        return styled("NULL", "dim")
    if type.kind == "float":  # as a double, 1.1 would read 1.100000023841858
        import numpy as np

        value = float(str(np.float32(value)))
    plain = jsonable(value)
    text = styled(plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False))
    if cut:
        text.truncate(_CELL_WIDTH, overflow="ellipsis")
    return text
