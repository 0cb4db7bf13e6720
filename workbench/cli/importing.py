from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import common
from workbench.cli.output import emit, report, say


def import_xml(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE.xml", help="An xMart flow pipeline.")],
    name: Annotated[
        str | None, typer.Option(metavar="NAME", help="The pipeline's name; by default the file's.")
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Turn an xMart flow into a pipeline that behaves the same."""
    from workbench.jobs.pipelines import validate_pipeline
    from workbench.jobs.pipelines.xmart import import_xmart

    workspace = common.open_workspace(ctx)
    document = import_xmart(workspace, file if file.exists() else workspace.root / file, name)
    name, path = document.path.stem, document.path.relative_to(workspace.root)
    to_do = [replace(problem, severity="warning") for problem in validate_pipeline(workspace, name)]
    report(to_do)
    if as_json:
        emit({"name": name, "file": str(path), "diagnostics": to_do})
    else:
        say(f"Wrote {path}.")
