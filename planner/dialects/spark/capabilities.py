"""The relations that Spark can compute."""

from planner.sql.capabilities import capabilities

__all__ = ["capabilities"]
