"""The `workbench` program: the commands of `workbench.cli`, and the screen."""

from collections.abc import Sequence
from typing import Annotated

import typer

from workbench.cli import main as cli
from workbench.cli.commands import COMMANDS, Command
from workbench.cli.frame import names_of, open_workspace


def main(arguments: Sequence[str] | None = None) -> int:
    return cli.main(arguments, {"open": Command("tui.main:open_command", "Open the screen."), **COMMANDS})


def open_command(
    ctx: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(help="What to show first.", autocompletion=names_of("flow", "pipeline", "feed")),
    ] = None,
) -> None:
    workspace = open_workspace(ctx)
    if name:
        workspace.kind_of(name)
    from tui.app import open_screen

    open_screen(workspace.root, name)
