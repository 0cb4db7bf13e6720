"""The relations that SQLite can compute."""

from planner.sql.capabilities import capabilities

__all__ = ["capabilities"]
