"""SQLite's forms of the functions of numbers, among them those that are carried as text."""

from planner.sql.forms import CallContext, Forms, Unsupported, guarded, require
from planner.sql.standard import rewrites, standard
from planner.sql.standard.carried import CONVERSIONS, KEYS
from planner.types import BIGINT, Kind

_DIGITS = """printf('%06d', instr(ltrim(:value, '-') || '.', '.') - 1) || replace(ltrim(
    CASE WHEN instr(:value, '.') THEN rtrim(:value, '0') ELSE :value END, '-'), '.', '')"""
_MIRRORED = "replace(" * 10 + _DIGITS + "".join(f", '{at}', '{to}')" for at, to in enumerate("jihgfedcba"))
# The catalogue's rewrite of this key would nest too deep for SQLite's parser.
_NUMBER_ORDER = f"""CASE WHEN :value = '-Infinity' THEN '' WHEN :value IN ('Infinity', 'NaN') THEN :value
    WHEN :value LIKE '-%' THEN '0' || {_MIRRORED} || 'z' WHEN :value <> '' THEN '1' || {_DIGITS} END"""


def _check_math(call: CallContext) -> None:
    require("math" in call.dialect.traits, "it was built without its mathematical functions")


def _check_round(call: CallContext) -> None:
    type = call["value"].type
    if type.is_floating:
        _check_math(call)
    elif call.name == "round" and (type == BIGINT or type.kind is Kind.DECIMAL):
        require(call.constant("places") >= 0, "it does not round to tens")


FORMS: Forms = {
    **standard(f"asin acos sign to_char to_number try_to_number {CONVERSIONS}"),
    **guarded(_check_math, standard("sqrt power exp ln log10 log2 sin cos tan atan atan2 floor ceil")),
    **guarded(_check_round, standard("round bround")),
    **rewrites(f"log degrees radians rint array_min array_max {KEYS}"),
    "rand": "(random() & 9007199254740991) / 9007199254740992.0",
    "carried:number_order": _NUMBER_ORDER,
    "carried:printed": Unsupported("it prints only 15 digits of a double"),
}
