"""Candidates for comparisons, for AND, OR and NOT, and for conditionals."""

import math

from planner.expressions.nodes import Literal
from planner.probing.candidates.templates import Candidates, for_each, typed
from planner.sql.expressions.comparisons import equality
from planner.sql.forms import CallContext, Tree, require
from planner.sql.standard import STANDARD
from planner.types import STRING

# In Spark NaN equals itself, and is greater than any number. By IEEE 754 it is the one value that differs from itself.
_WITH_NAN = {
    "=": ":a = :b OR (:a <> :a AND :b <> :b)",
    "<": ":a < :b OR (:a = :a AND :b <> :b)",
    ">": ":a > :b OR (:a <> :a AND :b = :b)",
    "<=": ":a <= :b OR :b <> :b",
    ">=": ":a >= :b OR :a <> :a",
}


def _compare(call: CallContext) -> Tree:
    return call.sql(f":a {call.name} :b")


def _compare_with_nan(call: CallContext) -> Tree:
    require(call["a"].type.is_floating, "this form is for doubles")
    if (bound := call.known("b")) is not None and not math.isnan(bound):  # A server can prune by this form.
        return call.sql(f":a {call.name} :b" + " OR :a <> :a" * call.name.startswith(">"))
    return call.sql(f"(CASE WHEN :a IS NOT NULL AND :b IS NOT NULL THEN {_WITH_NAN[call.name]} END)")


def _equal_with_blanks(call: CallContext) -> Tree:
    """Standard SQL pads the shorter text with blanks, so each is given an end."""
    require(call["a"].type == STRING, "this form is for text")
    return call.sql(":a = :b", a=call.spark("a || '.'"), b=call.spark("b || '.'"))


def _in(call: CallContext) -> Tree:
    is_plain = all(isinstance(item, Literal) and item.value is not None for item in call.args[1:])
    require(is_plain, "its list holds more than constants")
    return equality(call, [call.tree(arg) for arg in call.args])


CANDIDATES: Candidates = {
    "=": [_compare, _compare_with_nan, _equal_with_blanks],
    **for_each("< <= > >=", _compare, _compare_with_nan),
    "<=>": [":a IS NOT DISTINCT FROM :b", ":a <=> :b"],
    "in": [_in],
    **{name: [STANDARD[name]] for name in ("isnull", "isnotnull", "and", "or")},
    "not": ["NOT (:condition)"],
    "isnan": [STANDARD["isnan"], "COALESCE(:value = CAST('NaN' AS DOUBLE PRECISION), FALSE)"],
    "case": [typed(STANDARD["case"])],
    "coalesce": [typed("COALESCE(:values)")],
    "nullif": [typed("NULLIF(:value, :other)")],
}
