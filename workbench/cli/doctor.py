import typer

from workbench.cli import common
from workbench.cli.output import console, emit, styled

_STYLES = {"ok": "green", "warning": "yellow", "error": "bold red"}


def doctor(ctx: typer.Context, context: common.ContextName = None, as_json: common.Json = False) -> None:
    """Check Java, the drivers, and that each connection of the workspace answers."""
    from workbench.jobs.doctor import examine

    checks = []
    for check in examine(common.directory_of(ctx), context):
        checks.append(check)
        if not as_json:
            status = styled(f"{check.status:8}", _STYLES[check.status])
            console().print(status + styled(f"{check.subject}: ", "bold") + styled(check.detail), soft_wrap=True)
    failed = any(check.status == "error" for check in checks)
    if as_json:
        emit({"status": "ERROR" if failed else "SUCCESS", "checks": checks})
    raise typer.Exit(int(failed))
