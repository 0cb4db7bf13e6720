"""This package reads Excel and OpenDocument workbooks, and writes Excel workbooks."""

from planner.format_plugins import Format

_ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

EXCEL = Format(_ENDINGS, f"{__name__}.reader:infer_schemas", f"{__name__}.writer:write", rank=7)
