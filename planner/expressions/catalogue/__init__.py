"""The functions that Flow Workbench types itself, and pushes to the engines that agree with Spark on them."""

from planner.expressions.catalogue.entry import FUNCTIONS, Function, No, call

__all__ = ["FUNCTIONS", "Function", "No", "call"]
