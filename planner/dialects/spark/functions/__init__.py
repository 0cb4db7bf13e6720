"""The form of each function that Spark computes as Spark does."""

from planner.functions.forms import Forms

FORMS: Forms = {}
