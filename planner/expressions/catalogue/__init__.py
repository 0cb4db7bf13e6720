"""The functions that Flow Workbench types itself, and pushes to the engines that agree with Spark on them."""

from importlib import import_module

from planner.expressions.catalogue.entry import FUNCTIONS, Function, No, call

__all__ = ["FUNCTIONS", "Function", "No", "call"]

# One module per family. Importing it defines its functions.
for _family in [
    "arithmetic",
    "comparisons",
    "logic",
    "casts",
    "rounding",
    "mathematics",
    "bits",
    "text",
    "letters",
    "searching",
    "like",
    "regexes",
    "date_arithmetic",
    "date_parts",
    "time_zones",
    "date_formats",
    "number_formats",
    "hashes",
    "collections",
    "sequences",
    "json",
    "aggregates",
    "statistics",
    "windows",
]:
    import_module(f"{__name__}.{_family}")
