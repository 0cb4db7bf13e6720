import json
from typing import Annotated, Literal

import typer


def schema(
    kind: Annotated[Literal["flow", "pipeline", "feed", "test", "workspace"], typer.Argument(help="The kind of file.")],
) -> None:
    """Print the JSON Schema of a kind of file, with which an editor completes and checks it."""
    from workbench.jobs.editing.json_schema import json_schema

    print(json.dumps(json_schema(kind), indent=1))
