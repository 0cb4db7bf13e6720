"""The table in which a dialect gives the form of each function that it computes."""

from collections.abc import Mapping

from planner.functions.entry import Form

Forms = Mapping[str, Form]
