"""This command opens the screen."""

from typing import Annotated

import typer

from workbench.cli import frame


def open_command(
    ctx: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(help="What to show first.", autocompletion=frame.names_of("flow", "pipeline", "feed")),
    ] = None,
    context: frame.ContextName = None,
) -> None:
    from tui.typeahead import keys_typed_ahead

    with keys_typed_ahead() as typed:
        from tui.app import open_screen

        if name:
            frame.open_workspace(ctx).kind_of(name)
        open_screen(frame.directory_of(ctx), name, context, typed)
