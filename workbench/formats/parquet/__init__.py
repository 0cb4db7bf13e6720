"""This package reads and writes Parquet."""

from planner.format_plugins import Format

PARQUET = Format(
    (".parquet", ".pq"),
    f"{__name__}.reader:infer_schema",
    f"{__name__}.writer:write",
    has_types=True,
    holds_nested_binary=True,
    container_magic=b"PAR1",
    rank=6,
)
