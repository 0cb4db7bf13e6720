"""This package reads Avro."""

from planner.format_plugins import Format

AVRO = Format((".avro",), f"{__name__}.reader:infer_schema", has_types=True, rank=9)
