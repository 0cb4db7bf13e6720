from typing import Annotated

import typer

from workbench.base.errors import DefinitionError
from workbench.cli import common
from workbench.cli.output import counted, emit, report, say


def validate(
    ctx: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(help="By default, everything.", autocompletion=common.names_of("flow", "pipeline", "feed")),
    ] = None,
    parameters: common.Parameters = None,
    context: common.ContextName = None,
    as_json: common.Json = False,
) -> None:
    """Report every problem of a flow, pipeline or feed, or of the whole workspace.

    Reads the columns of sources and targets. Runs nothing and writes nothing.
    """
    workspace = common.open_workspace(ctx, context)
    found = workspace.validate(name, common.parse_parameters(parameters))
    if any(diagnostic.severity == "error" for diagnostic in found):
        raise DefinitionError(*found)
    report(found)
    names = [name] if name else workspace.names()
    if as_json:
        emit({"status": "SUCCESS", "checked": names, "errors": [], "diagnostics": found})
    else:
        say(f"{name} is valid." if name else f"Checked {counted(len(names), 'definition')}: no errors.")
