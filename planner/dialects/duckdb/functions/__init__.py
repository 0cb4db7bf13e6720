"""The form of each function that DuckDB computes as Spark does."""

from planner.functions.forms import Forms

FORMS: Forms = {}
