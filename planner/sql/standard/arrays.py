"""The parts of the forms of arrays that the engines with arrays share."""

from planner.sql.forms import CallContext, Tree, require
from planner.types import STRING, array

LOOKUPS = "item get element_at try_element_at"


def element(call: CallContext, template: str) -> Tree:
    """Returns an array's element, given a template in which `{place}` is its position from 1."""
    from_zero = call.name in ("item", "get")
    place = ":key + 1" if from_zero else "CASE WHEN :key < 0 THEN :size + :key + 1 ELSE :key END"
    inside = ":key >= 0 AND :key < :size" if from_zero else ":key <> 0 AND :key BETWEEN -:size AND :size"
    wrong = {"get": "", "try_element_at": ":key = 0 AND :size >= 0"}.get(call.name, ":key IS NOT NULL AND :size >= 0")
    failure = wrong and f"WHEN {wrong} THEN FAIL('an array has no such element')"
    found = template.format(place=place)
    return call.sql(f"CASE WHEN {inside} THEN {found} {failure} END", size=call.spark("size(collection)"))


def refuse_nested(call: CallContext) -> None:
    require(not call.args[0].type.children[0].is_nested, "it compares the nulls inside elements in another way")


def check_join(call: CallContext) -> None:
    require(call["items"].type == array(STRING), "it prints the elements otherwise than Spark")
    require("for_null" not in call or call.known("for_null") is not None, "its text for null is not a constant")
