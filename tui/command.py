"""This command opens the screen."""

from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli import common

if TYPE_CHECKING:
    from workbench.api import Workspace


def open_command(
    ctx: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(
            help="What to show first: a flow, a pipeline, a feed, or CONNECTION:ENTITY.",
            autocompletion=common.names_of("flow", "pipeline", "feed"),
        ),
    ] = None,
    context: common.ContextName = None,
) -> None:
    from tui.typeahead import keys_typed_ahead

    with keys_typed_ahead() as typed:
        from tui.app import open_screen

        if name and ":" in name:
            _check_connection(common.open_workspace(ctx, context), name.partition(":")[0])
        elif name:
            common.open_workspace(ctx).kind_of(name)
        open_screen(common.directory_of(ctx), name, context, typed)


def _check_connection(workspace: "Workspace", name: str) -> None:
    """Reads only the settings' text, since the first paint must not wait for the planner."""
    from planner.diagnostics import Diagnostic, suggest
    from workbench.base.errors import DefinitionError
    from workbench.project.editing.requests import value_at

    places = (("connections",), ("contexts", workspace.context or "", "connections"))
    sections = (value_at(workspace.settings_document.data, place) for place in places)
    known = [each for section in sections if isinstance(section, dict) for each in section]
    if name not in known:
        raise DefinitionError(Diagnostic(f"there is no connection '{name}'", suggest(name, known, "connections")))
