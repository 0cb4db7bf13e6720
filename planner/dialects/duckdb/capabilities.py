"""The relations that DuckDB can compute."""

from planner.sql.capabilities import capabilities

__all__ = ["capabilities"]
