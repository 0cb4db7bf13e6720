"""The commands, in the order of `--help`. Each is imported only when it is called."""

from typing import NamedTuple


class Command(NamedTuple):
    target: str  # "module:name" of a function, or of a Typer with subcommands
    help: str


def _command(target: str, help: str) -> Command:
    return Command(f"workbench.cli.{target}", help)


COMMANDS = {
    "init": _command("create:init", "Make an empty workspace."),
    "demo": _command("create:demo", "Copy the sample workspace and run it."),
    "validate": _command("validate:validate", "Report every problem, without running anything."),
    "explain": _command("explain:explain", "Show a flow's stages, their SQL, and why each runs where it does."),
    "preview": _command("preview:preview", "Show sample rows at an operator."),
    "run": _command("run:run", "Run a flow or a pipeline."),
}
