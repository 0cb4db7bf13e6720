"""The relations that PostgreSQL can compute."""

from planner.sql.capabilities import capabilities

__all__ = ["capabilities"]
