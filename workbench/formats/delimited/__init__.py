"""This package reads and writes CSV and TSV."""

from dataclasses import replace

from planner.format_plugins import Format

CSV = Format(
    (".csv", ".txt"),
    f"{__name__}.reader:infer_schema",
    f"{__name__}.writer:write",
    is_text=True,
    prints_nested_as_json=True,
    row_ends=b"\n\r",
    stored_options=f"{__name__}.writer:stored_options",
    rank=1,
)
TSV = replace(CSV, endings=(".tsv", ".tab"), rank=2)
