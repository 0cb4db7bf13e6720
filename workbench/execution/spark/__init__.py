"""Spark: its one session in this process, and the stages that run on it."""

from workbench.execution.spark.session import embedded_session

__all__ = ["embedded_session"]
