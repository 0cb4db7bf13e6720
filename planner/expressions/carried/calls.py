"""This module adapts a call that a user wrote, so that none of its carried arguments is taken for plain text."""

from collections.abc import Sequence

from planner.expressions.carried.keys import (
    as_number,
    comparison_keys,
    fits_decimal,
    group_key,
    may_have_exponent,
    order_key,
)
from planner.expressions.carried.tracing import choice_places, meaning, meanings_within, refusal
from planner.expressions.coercion import cast, literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.expressions.text import spark_text
from planner.functions import FUNCTIONS, call, wide_decimals
from planner.functions.casts import TYPE_FUNCTIONS
from planner.sql.meanings import Meaning
from planner.types import BOOLEAN, MAX_PRECISION, STRING, VOID, DataType, Kind, decimal, parse_type

Arguments = tuple[Expr, ...]

_EQUALITIES = ("=", "<>", "<=>", "in")
_ORDERINGS = ("<", "<=", ">", ">=", "between")
_SEARCHES = ("array_contains", "array_position", "array_remove")
_SORTS = ("array_min", "array_max", "sort_array", "array_sort")
_SETS = ("collect_set", "array_distinct", "array_union", "array_except", "array_intersect", "arrays_overlap", "mode")
# The catalogue lets these take any type, but text is not what they are for.
_OF_NUMBERS = ("&", "|", "^", "sequence", "to_char", "nullifzero", "zeroifnull", "and", "or", "not")
_OF_CLOCKS = ("hour", "minute", "second", "date_format")


def equal(left: Expr, right: Expr) -> Expr:
    return call("=", *adapted("=", (left, right))[1])


def adapted(written: str, args: Arguments) -> tuple[str, Arguments]:
    """Returns the function to call in place of the one that was written, and its arguments."""
    if written in wide_decimals.OPERATORS and len(args) == 2:
        numbers = _by_parameters(written, args)
        if all(number.type.is_numeric for number in numbers) and any(map(wide_decimals.is_wide, numbers)):
            return f"carried:{written}", numbers
    if not any(map(meanings_within, args)):
        return written, args
    name = FUNCTIONS[written].name if written in FUNCTIONS else written
    match name, args:
        case _, [_, _, *_] if name in (*_EQUALITIES, *_ORDERINGS):
            return name, comparison_keys(args, ordered=name in _ORDERINGS)
        case "nullif", [value, other]:
            return "case", (equal(value, other), literal(None, value.type), value)
        case "decode", [value, _, _, *_]:
            tests = [call("<=>", *adapted("<=>", (value, match))[1]) for match in args[1:-1:2]]
            branches = (part for pair in zip(tests, args[2::2], strict=True) for part in pair)
            return adapted("case", (*branches, *args[len(tests) * 2 + 1 :]))
        case "min" | "max", [value]:
            if meaning(value) is Meaning.NUMBER and fits_decimal(value):
                return name, (as_number(value),)
            return (name, args) if (key := order_key(value)) is value else (f"{name}_by", (value, key))
        case "min_by" | "max_by", [value, key, *rest]:
            return name, (value, order_key(key), *rest)
        case "greatest" | "least", _:
            return name, _extremes(args)
        case "approx_count_distinct", [value, *rest]:
            return name, (group_key(value), *rest)
        case "round", [value, Literal(int(scale))] if meaning(value) is Meaning.NUMBER and 0 <= scale <= 18:
            return name, (cast(value, decimal(MAX_PRECISION, scale)), args[1])
        case _, [value] if name in TYPE_FUNCTIONS.split() and (converted := explicit_cast(value, parse_type(name))):
            return name, (converted,)
    if name in (*_SEARCHES, *_SORTS, *_SETS):
        return name, _collections(name, args)
    if places := choice_places(name, len(args)):
        chosen = dict(zip(places, aligned([args[at] for at in places]), strict=True))
        return name, tuple(chosen.get(at, arg) for at, arg in enumerate(args))
    return name, _by_parameters(name, args) if name in FUNCTIONS else args


def distinct_arguments(name: str, args: Arguments) -> Arguments:
    """Returns the arguments of an aggregate with DISTINCT. Only a count can take keys in place of the values."""
    return tuple(map(group_key, args)) if name == "count" else _collections(f"{name}(DISTINCT)", args)


def aligned(values: Sequence[Expr]) -> Sequence[Expr]:
    """Returns values that are to share one column. Beside numbers, a carried number becomes a decimal."""
    if not (other := next((value for value in values if value.type not in (STRING, VOID)), None)):
        return values
    for value in values:
        if (own := meaning(value)) and not (own is Meaning.NUMBER and other.type.is_numeric):
            raise refusal(value, f"mixed with {other.type}")
    return [as_number(value) if meaning(value) else value for value in values]


def explicit_cast(value: Expr, type: DataType, lenient: bool = False) -> Expr | None:
    """Returns the cast of a carried value, or None where Spark's cast of its text is the right one."""
    own = meaning(value)
    if type == value.type and meanings_within(value):
        return Call("cast", (value,), type)  # The call changes nothing, but its result is plain text.
    if own is Meaning.NUMBER and type.is_integral:
        whole = as_number(value) if may_have_exponent(value) else call("split_part", value, literal("."), literal(1))
        return cast(whole, type, lenient)
    if own is Meaning.NUMBER and type == BOOLEAN:
        return call("<>", call("carried:unpadded", value), literal("0"))
    if (own is Meaning.NUMBER and type.is_temporal) or (own is Meaning.BITS and type.is_numeric):
        fix = f"For the number that the bits spell, write conv({spark_text(value)}, 2, 10)." * (own is Meaning.BITS)
        raise refusal(value, f"cast to {type}", fix)
    return None


def _extremes(values: Arguments) -> Arguments:
    values = tuple(as_number(value) if meaning(value) is Meaning.NUMBER else value for value in values)
    if not (carried := [value for value in values if meanings_within(value)]):
        return values
    keys = comparison_keys(values, ordered=True)
    if not all(any(key is value for key in keys) for value in carried):
        raise refusal(carried[0], "given to greatest or least", "Compare the values in a CASE.")
    return keys


def _collections(name: str, args: Arguments) -> Arguments:
    """Inside an array a value has no key, so it must be one whose text will do."""
    for arg in filter(meanings_within, args):
        if (order_key(arg) if name in _SORTS else group_key(arg)) is not arg:
            raise refusal(arg, f"given to {name}")
    return args


def _by_parameters(name: str, args: Arguments) -> Arguments:
    """Spark would cast text to whatever a parameter takes. Only a function of text is given a carried value's text."""
    parameters, converted = FUNCTIONS[name].parameters, []
    for at, arg in enumerate(args):
        accepts = parameters[min(at, len(parameters) - 1)].accepts if parameters else "any"
        own = meaning(arg)
        if not own or (accepts in ("any", "string", "binary", "T") and name not in _OF_NUMBERS):
            converted.append(arg)
        elif own is Meaning.NUMBER and accepts not in ("time", Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMP_NTZ):
            converted.append(as_number(arg))
        elif own is Meaning.TIME and name in _OF_CLOCKS:
            converted.append(arg)
        else:
            raise refusal(arg, f"given to {name}")
    return tuple(converted)
