"""The form of each function that MySQL computes as Spark does."""

from planner.functions.forms import Forms

FORMS: Forms = {}
