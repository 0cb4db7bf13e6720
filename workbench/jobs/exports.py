"""This module writes an operator's rows to a file anywhere, by a flow to a connection that exists only for that."""

import tempfile
from collections import ChainMap
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from planner.cdc.model import JournalOf
from planner.diagnostics import Problem
from planner.flow import Flow, parse_operator
from planner.formats import FileFormat
from workbench.base.cancellation import Cancellation
from workbench.plugin.discovery import PLUGINS
from workbench.plugin.registry import Connectors
from workbench.project import OpenProject
from workbench.runtime.execution.runtime import Options, Runtime
from workbench.runtime.results import FlowResult

_EXPORT = "(export)"  # This names the flow, its target and its connection, so that none is one of the workspace's.


def check_destination(path: Path) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise Problem(f"{path} is a folder" if path.is_dir() else f"there is no folder {path.parent}")
    try:
        FileFormat().of_file(path.name)
    except Problem:
        raise Problem("the name's ending must tell the format", "Use .csv, .parquet, .xlsx or .jsonl.") from None


def write_file(
    workspace: OpenProject, flow: Flow, at: str, options: Options, path: Path, cancellation: Cancellation
) -> FlowResult:
    """Writes all rows of the operator `at`, in a flow that has no target. The file appears whole, or not at all."""
    check_destination(path)
    fields = {"input": at, "connection": _EXPORT, "entity": path.name, "mode": "overwrite", "allow_empty": True}
    target, _ = parse_operator(_EXPORT, {"type": "target", **fields})
    flow = replace(flow, name=_EXPORT, operators={**flow.operators, _EXPORT: target})
    with tempfile.TemporaryDirectory(prefix=".export-", dir=path.parent) as folder:
        files = PLUGINS["files"].settings.model_validate({"path": str(Path(folder).resolve())})
        connections: Any = ChainMap({_EXPORT: files}, workspace.connections(options.context))  # type: ignore[arg-type]
        with closing(Runtime(Connectors(connections, workspace.root), workspace.root, workspace)) as runtime:
            runtime.lower_flow(flow, options)
            if runtime.answer(lambda facts: any(isinstance(question, JournalOf) for question in facts.answers)):
                raise Problem("these rows are a journal's changes, which an export would consume")
            result = runtime.run(flow, options, cancellation=cancellation)
        (Path(folder) / path.name).replace(path)
    return result
