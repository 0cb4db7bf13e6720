"""This module runs a query that is typed ad hoc. It becomes an ordinary flow, which the history does not record."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planner.diagnostics import Problem
from planner.flow import parse_flow
from planner.parameters import text_of
from planner.query_flows import QUERY
from planner.relations import Write
from workbench.base.errors import DefinitionError, WorkbenchError
from workbench.base.secrets import redact
from workbench.jobs.flow_runs import RunRequest
from workbench.project import OpenProject
from workbench.runtime.results import QueryResult

if TYPE_CHECKING:
    from planner.diagnostics import Diagnostic

_TYPES = {bool: "boolean", int: "bigint", float: "double"}  # Any other value is text, which Spark SQL casts as needed.


def run_query(
    workspace: OpenProject,
    text: str,
    request: RunRequest,
    header: Mapping[str, Any],
    rows: int | None,
    output: str | os.PathLike[str] | None,
) -> QueryResult:
    """The text may be that of a SQL file, whose target and checks are left out. `header` overrides its header."""
    declared = {
        name: {"type": _TYPES.get(type(value), "string"), "default": None if value is None else text_of(value)}
        for name, value in request.parameters.items()
    }
    try:
        data = workspace.query_data(text, **{key: value for key, value in header.items() if value})
        data["parameters"] = declared | data.get("parameters", {})
        flow = parse_flow(QUERY, data)
        options = workspace.options(flow, request.parameters, request.context, request.engine, request.pushdown)
        if output is None:
            return workspace.runtime(request.context).query(flow, options, QUERY, rows, request.cancellation)
        import pyarrow as pa

        from workbench.jobs.exports import write_file

        result = write_file(workspace, flow, QUERY, options, Path(output), request.cancellation)
        [load] = (root.load for root, _ in result.plan.results if isinstance(root, Write))
        columns = tuple(field.column for field in load.fields)
        return QueryResult(columns, pa.table({}), result.rows_moved, rows_written=result.rows_written)
    except Problem as problem:
        raise DefinitionError(problem.diagnostic) from None
    except WorkbenchError as error:
        error.diagnostics = tuple(map(_plain, error.diagnostics))
        raise


def _plain(found: Diagnostic) -> Diagnostic:
    """The user has written no operators, so an error does not name them."""
    return replace(found, message=redact(found.message), operator=None, field=())
