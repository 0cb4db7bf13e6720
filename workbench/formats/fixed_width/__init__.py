"""This package reads text in columns of fixed width."""

from planner.format_plugins import Format

FIXED = Format((".fwf",), f"{__name__}.reader:infer_schema", implied_by="widths", is_text=True, rank=3)
