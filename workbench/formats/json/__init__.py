"""This package reads and writes JSON and JSON Lines."""

from dataclasses import replace

from planner.format_plugins import Format

JSON = Format(
    (".json",),
    f"{__name__}.reader:infer_schema",
    f"{__name__}.writer:write",
    is_text=True,
    has_types=True,
    embeds_json=True,
    unpack_check=f"{__name__}.reader:within_document_limit",
    rank=4,
)
JSON_LINES = replace(JSON, endings=(".jsonl", ".ndjson"), rank=5)
