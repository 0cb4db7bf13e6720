"""The form of each function that PostgreSQL computes as Spark does."""

from planner.functions.forms import Forms

FORMS: Forms = {}
