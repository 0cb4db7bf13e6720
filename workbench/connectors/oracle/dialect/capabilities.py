"""The relations that Oracle can compute."""

from planner.sql.capabilities import capabilities

__all__ = ["capabilities"]
