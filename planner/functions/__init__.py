"""This is the catalogue of the functions that Flow Workbench types itself. Each dialect says which it can compute."""

from planner.functions.entry import FUNCTIONS, Function, call

__all__ = ["FUNCTIONS", "Function", "call"]
