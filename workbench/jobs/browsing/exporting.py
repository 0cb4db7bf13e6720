"""This module takes a grid's rows elsewhere: all of them to a file, by an ordinary flow, or some to the clipboard."""

import csv
import io
import tempfile
from collections import ChainMap
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from planner.cdc.model import JournalOf
from planner.diagnostics import Diagnostic, Problem
from planner.formats import FileFormat
from planner.templates import FLOW_SYNTAX
from workbench.base.cancellation import Cancellation
from workbench.base.errors import DefinitionError
from workbench.jobs.browsing.rows import Origin, Rows
from workbench.jobs.browsing.values import column_reader, value_text
from workbench.plugin.discovery import PLUGINS
from workbench.plugin.registry import Connectors
from workbench.project import OpenProject
from workbench.runtime.execution.pages import PageRequest
from workbench.runtime.execution.runtime import Runtime

_FOLDER = "(export)"  # This names the flow and its connection, so that neither is one of the workspace's.


def check_destination(path: Path) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise Problem(f"{path} is a folder" if path.is_dir() else f"there is no folder {path.parent}")
    try:
        FileFormat().of_file(path.name)
    except Problem:
        raise Problem("the name's ending must tell the format", "Use .csv, .parquet, .xlsx or .jsonl.") from None


def export(workspace: OpenProject, origin: Origin, path: Path, cancellation: Cancellation) -> int:
    """Writes all rows of an origin, and returns their number. The file appears whole, or not at all."""
    check_destination(path)
    target = {"type": "target", "connection": _FOLDER, "entity": FLOW_SYNTAX.escape(path.name), "mode": "overwrite"}
    writing = origin.then([("export", target | {"allow_empty": "true"})]).alone()
    flow, options = replace(writing, name=_FOLDER).flow(workspace)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=path.parent) as folder:
        files = PLUGINS["files"].settings.model_validate({"path": str(Path(folder).resolve())})
        connections: Any = ChainMap({_FOLDER: files}, workspace.connections())  # type: ignore[arg-type]
        with closing(Runtime(Connectors(connections, workspace.root), workspace.root, workspace)) as runtime:
            runtime.lower_flow(flow, options)
            if runtime.answer(lambda facts: any(isinstance(question, JournalOf) for question in facts.answers)):
                raise DefinitionError(Diagnostic("these rows are a journal's changes, which an export would consume"))
            written = runtime.run(flow, options, cancellation=cancellation).rows_written
        (Path(folder) / path.name).replace(path)
    return written


def tab_separated(rows: Rows, most: int, cancellation: Cancellation) -> tuple[str, int, bool]:
    """Returns the first rows under their names as a spreadsheet takes them, their number, and whether that is all."""
    page, text = rows.page(PageRequest(most + 1), cancellation), io.StringIO()
    shown, values = rows.view.shown(page.columns), column_reader(page.table.slice(0, most))
    writer = csv.writer(text, "excel-tab", lineterminator="\n")
    writer.writerow(page.columns[at].name for at in shown)
    for row in zip(*map(values, shown), strict=True):
        writer.writerow("" if value is None else value_text(value) for value in row)
    return text.getvalue(), min(most, len(page.table)), len(page.table) <= most
