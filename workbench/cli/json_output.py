"""This module turns plans and results into the JSON documents of `--json`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from workbench.base.errors import Canceled, DefinitionError, WorkbenchError
from workbench.base.secrets import redact

if TYPE_CHECKING:
    from planner.plan import Plan, Reason, Stage
    from workbench.runtime.results import FlowResult, Measure, Preview, RowSet


_OF_A_RUN: dict[str, Any] = {"id": None, "stages": [], "rows_moved": 0, "rows_written": 0, "steps": {}}
_BLANKS: dict[str, dict[str, Any]] = {  # A program finds these keys however the command ended.
    "explain": {"pushdown": None, "stages": [], "reasons": []},
    "preview": {"columns": [], "rows": []},
    "compare": {"rows_moved": 0, "tables": {}},
    "query": {"columns": [], "rows": [], "rows_moved": 0},
    "run": _OF_A_RUN,
    "resume": _OF_A_RUN,
    "build": _OF_A_RUN,
}


def failure_document(error: WorkbenchError, arguments: Sequence[str]) -> dict[str, Any]:
    blank = next((_BLANKS[word] for word in arguments if word in _BLANKS), {})
    status = "INVALID" if isinstance(error, DefinitionError) else "CANCELED" if isinstance(error, Canceled) else "ERROR"
    record = {} if error.result is None else result_document(error.result)
    if error.plan is not None:
        record |= plan_document(error.plan, {})
    errors = [found for found in error.diagnostics if found.severity == "error"]
    told: dict[str, Any]
    told = {"error": redact("\n".join(map(str, errors))), "errors": errors, "diagnostics": error.diagnostics}
    if committed := getattr(error, "committed", None):
        told |= {"committed": committed, "rows_moved": None, "rows_written": None}
    return {"status": status, **blank, **record, **told}


def plan_document(plan: Plan, measures: Mapping[str, Measure]) -> dict[str, Any]:
    stages = [_stage(stage, measures.get(stage.name)) for stage in plan.stages]
    return {"pushdown": plan.pushdown, "stages": stages, "reasons": [_reason(reason) for reason in plan.reasons]}


def rows_document(found: RowSet) -> dict[str, Any]:
    columns = [{"name": column.name, "type": str(column.type)} for column in found.columns]
    return {"columns": columns, "rows": found.rows}


def preview_document(preview: Preview) -> dict[str, Any]:
    return rows_document(preview) | {"sampled": preview.sampled}


def result_document(result: Any) -> dict[str, Any]:
    """Returns the document of a flow's result, of a pipeline's result, or of a failed run's record."""
    return dict(result.as_json()) if hasattr(result, "as_json") else _flow_result(result)


def _flow_result(result: FlowResult) -> dict[str, Any]:
    return {
        "id": result.id,
        "status": result.status,
        "rows_moved": result.rows_moved,
        "rows_written": result.rows_written,
        "targets": result.targets,
        "notes": result.notes,
        "seconds": round(result.seconds, 3),
        **plan_document(result.plan, result.measures),
    }


def _reason(reason: Reason) -> dict[str, Any]:
    rewrite = reason.rewrite and redact(reason.rewrite)
    return {"operator": reason.operator, "reason": redact(reason.reason), "rewrite": rewrite}


def _stage(stage: Stage, measure: Measure | None) -> dict[str, Any]:
    return {
        "name": stage.name,
        "engine": stage.place.dialect.name,
        "connection": stage.place.connection,
        "operators": stage.operators,
        "sql": redact(stage.sql),
        "inputs": [source.name for source in stage.inputs],
        "keys_from": [source.name for source in stage.key_sources],
        "estimated_rows": None if stage.estimated_rows is None else round(stage.estimated_rows),
        **({"rows": measure.rows, "seconds": round(measure.seconds, 3)} if measure else {}),
    }
