"""This command opens the screen."""

from typing import Annotated

import typer

from workbench.cli import common


def open_command(
    ctx: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(help="What to show first.", autocompletion=common.names_of("flow", "pipeline", "feed")),
    ] = None,
    context: common.ContextName = None,
) -> None:
    from tui.typeahead import keys_typed_ahead

    with keys_typed_ahead() as typed:
        from tui.app import open_screen

        if name:
            common.open_workspace(ctx).kind_of(name)
        open_screen(common.directory_of(ctx), name, context, typed)
