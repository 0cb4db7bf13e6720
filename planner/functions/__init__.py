"""The functions that Flow Workbench types itself, and pushes to the engines that agree with Spark on them."""

from planner.functions.entry import FUNCTIONS, Function, Unsupported, call

__all__ = ["FUNCTIONS", "Function", "Unsupported", "call"]
