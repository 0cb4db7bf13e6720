"""The form of each function that Oracle computes as Spark does."""

from planner.functions.forms import Forms

FORMS: Forms = {}
