"""The form of each function that SQLite computes as Spark does."""

from planner.functions.forms import Forms

FORMS: Forms = {}
