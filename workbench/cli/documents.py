"""Plans and results as the JSON documents of `--json`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from planner.plan import Plan, Stage
    from workbench.execution.results import FlowResult, Measure, Preview


def plan_document(plan: Plan, measures: Mapping[str, Measure]) -> dict[str, Any]:
    stages = [_stage(stage, measures.get(stage.name)) for stage in plan.stages]
    return {"pushdown": plan.pushdown, "stages": stages, "reasons": plan.reasons}


def preview_document(preview: Preview) -> dict[str, Any]:
    columns = [{"name": column.name, "type": str(column.type)} for column in preview.columns]
    return {"columns": columns, "rows": preview.rows, "sampled": preview.sampled}


def result_document(result: Any) -> dict[str, Any]:
    """Of a flow, or of a pipeline's or a failed run's record."""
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


def _stage(stage: Stage, measure: Measure | None) -> dict[str, Any]:
    return {
        "name": stage.name,
        "engine": stage.place.engine.name,
        "connection": stage.place.connection,
        "operators": stage.operators,
        "sql": stage.sql,
        "inputs": [source.name for source in stage.inputs],
        "keys_from": [source.name for source in stage.key_sources],
        "estimated_rows": None if stage.estimated_rows is None else round(stage.estimated_rows),
        **({"rows": measure.rows, "seconds": round(measure.seconds, 3)} if measure else {}),
    }
