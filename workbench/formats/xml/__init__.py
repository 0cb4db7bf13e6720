"""This package reads and writes XML."""

from planner.format_plugins import Format

XML = Format(
    (".xml",), f"{__name__}.reader:infer_schema", f"{__name__}.writer:write", is_text=True, row_ends=b">", rank=8
)
