"""This package reads ORC."""

from planner.format_plugins import Format

ORC = Format((".orc",), f"{__name__}.reader:infer_schema", has_types=True, rank=10)
