"""`workbench run`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from workbench.cli import frame
from workbench.cli.documents import result_document
from workbench.cli.output import counted, emit, say, tell
from workbench.cli.progress import showing_progress

if TYPE_CHECKING:
    from workbench.execution.results import FlowResult


def run(
    ctx: typer.Context,
    name: frame.Name,
    parameters: frame.Parameters = None,
    context: frame.ContextName = None,
    engine: frame.Engine = None,
    no_pushdown: frame.NoPushdown = False,
    hold: Annotated[bool, typer.Option("--hold", help="Stage the rows, and wait for `commit` or `reject`.")] = False,
    comment: Annotated[str | None, typer.Option(metavar="TEXT", help="A note to keep in the history.")] = None,
    quiet: Annotated[bool, typer.Option("-q", "--quiet", help="Show no progress.")] = False,
    as_json: frame.Json = False,
) -> None:
    """Run a flow or a pipeline. NAME@3 is a published version."""
    workspace, values = frame.open_workspace(ctx, context), frame.parse_parameters(parameters)
    with frame.cancel_on_signals() as cancellation, showing_progress(quiet) as listener:
        result = workspace.run(
            name,
            parameters=values,
            engine=engine,
            pushdown=not no_pushdown,
            hold=hold,
            comment=comment,
            listener=listener,
            cancellation=cancellation,
        )
    show_result(result, as_json)


def show_result(result: Any, as_json: bool) -> None:
    """The outcome of a flow or a pipeline that did not fail."""
    if as_json:
        emit(result_document(result))
    else:
        say(_of_pipeline(result.as_json()) if hasattr(result, "as_json") else _of_flow(result))
    if result.status == "HELD":
        tell(f"Nothing is published yet. End the run with `workbench commit {result.id}` or `reject {result.id}`.")


def _of_flow(result: FlowResult) -> str:
    lines = [
        f"{result.status} in {result.seconds:.1f} s (run {result.id}): {counted(result.rows_written, 'row')} written, "
        f"{result.rows_moved:,} moved between systems, pushdown {result.plan.pushdown}"
    ]
    for target, counts in result.targets.items():
        changes = {"inserted": counts.inserts, "updated": counts.updates, "deleted": counts.deletes}
        told = [f"{count:,} {change}" for change, count in (changes | {"rejected": counts.errors}).items() if count]
        lines.append(f"  {target}: {', '.join(told) or 'no change'}")
    return "\n".join(lines)


def _of_pipeline(record: dict[str, Any]) -> str:
    statuses = [step["status"] for step in record.get("steps", {}).values()]
    tally = ", ".join(f"{statuses.count(status)} {status}" for status in dict.fromkeys(statuses))
    took = f" in {record['seconds']:.1f} s" if record.get("seconds") is not None else ""
    return f"{record['status']}{took} (run {record['id']})" + (f": steps {tally}" if tally else "")
