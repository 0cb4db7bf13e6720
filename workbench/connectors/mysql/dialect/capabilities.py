"""The relations that MySQL can compute."""

from planner.sql.capabilities import capabilities

__all__ = ["capabilities"]
