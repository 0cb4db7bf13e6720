"""This module gives a carried text a key that compares as its value does. Any other value is its own key."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from planner.expressions.carried.constants import spelling
from planner.expressions.carried.tracing import meaning, meanings_within, native_of, refusal
from planner.expressions.coercion import cast, common_type, is_exact, literal
from planner.expressions.nodes import Call, Expr, Literal, Ref, SortKey, walk
from planner.expressions.text import spark_text
from planner.functions import call
from planner.functions.date_arithmetic import length_of
from planner.sql.meanings import Meaning, TypeTrait, has_trait
from planner.sql.native_types import OPEN_DECIMAL
from planner.types import DOUBLE, MAX_PRECISION, MONTH_INTERVAL, STRING, VOID, DataType, Kind, decimal

_EQUAL_AS_TEXT = {Meaning.UUID, Meaning.BITS, Meaning.LABEL, Meaning.CANONICAL, Meaning.ADDRESS}
_ORDERED_AS_TEXT = {Meaning.UUID, Meaning.BITS}
_EQUALITY_KEYS = {
    Meaning.NUMBER: "carried:unpadded",
    Meaning.TIME: "carried:unpadded",
    Meaning.INTERVAL: "carried:seconds",
    Meaning.JSON: "carried:json",
}
_ORDER_KEYS = {
    Meaning.NUMBER: "carried:number_order",
    Meaning.TIME: "carried:clock",
    Meaning.INTERVAL: "carried:seconds",
}
_ORDER_FIXES = {Meaning.LABEL: "Give each label its place with CASE."}


def group_key(value: Expr) -> Expr:
    """Returns a key for grouping, for a window's partition, and for finding repeats."""
    return _equality_key(value) if not _have_one_spelling([value]) else value


def order_key(value: Expr) -> Expr:
    own = meaning(value)
    if meanings_within(value) <= _ORDERED_AS_TEXT or _is_time_of_day(value):
        return value
    if own not in _ORDER_KEYS:
        raise refusal(value, "ordered", _ORDER_FIXES.get(own, "") if own else "")
    return as_number(value) if may_have_exponent(value) else call(_ORDER_KEYS[own], value)


def sort_key(key: SortKey) -> SortKey:
    return replace(key, expr=order_key(key.expr))


def tie_breaker(value: Expr) -> Expr:
    """Returns a key for an order that the user did not ask for, and that only has to be the same on every engine."""
    return order_key(value) if meaning(value) in _ORDER_KEYS else value


def comparison_keys(values: Sequence[Expr], ordered: bool) -> tuple[Expr, ...]:
    """Returns keys for the operands of one comparison, of which at least one has a meaning of its own."""
    subject = next(value for value in values if meanings_within(value))
    if subject.type.is_nested:
        return tuple(map(order_key if ordered else _equality_key, values))
    own = meaning(subject)
    assert own is not None
    if own is Meaning.NUMBER and (numbers := _as_numbers(values)):
        return numbers
    texts = [_in_spelling_of(subject, own, value) for value in values]
    if ordered and not (own in _ORDERED_AS_TEXT or all(map(_is_time_of_day, texts))):
        order_key(subject)
        return tuple(call(_ORDER_KEYS[own], text) for text in texts)
    if own is Meaning.ADDRESS:
        return tuple(call("carried:host", text) if _may_show_mask(text) else text for text in texts)
    if ordered or _have_one_spelling(texts):
        return tuple(texts)
    _equality_key(subject)
    return tuple(call(_EQUALITY_KEYS[own], text) for text in texts)


def as_number(value: Expr, type: DataType | None = None) -> Expr:
    """Returns a carried number as a decimal. A value with too many digits stops the run, and names its column."""
    name = next((part.column.name for part in walk(value) if isinstance(part, Ref)), "")
    return Call("carried:decimal", (value, literal(name)), type or number_type(value))


def number_type(value: Expr) -> DataType:
    native = native_of(value)
    if native and native.fitting and native.fitting.kind is Kind.DECIMAL:
        return native.fitting
    if native is None or native.precision is None or native.scale is None:
        return decimal(MAX_PRECISION) if native and native.name == "bignum" else OPEN_DECIMAL
    room = MAX_PRECISION - max(native.precision - native.scale, 0)
    return decimal(MAX_PRECISION, max(0, min(native.scale, max(room, OPEN_DECIMAL.scale))))


def fits_decimal(value: Expr) -> bool:
    """Tells whether a carried number is expected to fit a decimal, as its table's first rows do."""
    native = native_of(value)
    return native is None or native.fitting != STRING


def beneath(key: Expr) -> Expr:
    """Returns the value of which this is a key."""
    return key.args[0] if isinstance(key, Call) and key.function.startswith("carried:") else key


def _equality_key(value: Expr) -> Expr:
    if meanings_within(value) <= _EQUAL_AS_TEXT:
        return value
    if (own := meaning(value)) not in _EQUALITY_KEYS:
        raise refusal(value, "compared")
    return call(_EQUALITY_KEYS[own], value)


def _have_one_spelling(values: Sequence[Expr]) -> bool:
    """A column of a fixed scale pads all its values alike, and a constant is spelt without padding."""
    columns = [value for value in values if not isinstance(value, Literal)]
    if all(meanings_within(value) <= _EQUAL_AS_TEXT or _is_time_of_day(value) for value in columns):
        return True
    if not all(meaning(value) in (Meaning.NUMBER, Meaning.TIME) for value in columns):
        return False
    places = {_padded_places(value) for value in values if value != Literal(None, STRING)}
    return len(places) == 1 and None not in places


def _padded_places(value: Expr) -> int | None:
    if isinstance(value, Literal) or _is_time_of_day(value):
        return 0
    native = native_of(value)
    if native is None or TypeTrait.FIXED_PLACES not in native.traits:
        return None
    return native.precision if native.name == "time" else native.scale


def _is_time_of_day(value: Expr) -> bool:
    """Tells whether a time is printed with two digits for its hour and no padding, so that its text is in order."""
    if isinstance(value, Literal):
        return value.type == STRING and (value.value is None or value.value[2:3] == ":")
    return meaning(value) is Meaning.TIME and has_trait(native_of(value), TypeTrait.TIME_OF_DAY)


def may_have_exponent(number: Expr) -> bool:
    """Tells whether a wide decimal may be kept and printed as a double. Its digits then tell nothing by themselves."""
    return has_trait(native_of(number), TypeTrait.MAY_HAVE_EXPONENT)


def _may_show_mask(address: Expr) -> bool:
    native = native_of(address)
    return native is not None and not native.name.startswith("inet")


def _as_numbers(values: Sequence[Expr]) -> tuple[Expr, ...] | None:
    """Returns the operands in one of Spark's types, or None where they are better compared by their digits."""
    carried = [value for value in values if meaning(value) is Meaning.NUMBER]
    others = [_number(value) for value in values if value not in carried and value.type != VOID]
    if any(value.type.is_floating for value in others):
        return tuple(cast(value, DOUBLE) if value in carried else _number(value) for value in values)
    type = common_type(*map(number_type, carried), *(_own_digits(value) for value in others if is_exact(value.type)))
    rounds_none = all(is_exact(value.type) and value.type.scale <= type.scale for value in others)
    as_decimals = others and rounds_none and all(map(fits_decimal, carried))
    if not (as_decimals or any(map(may_have_exponent, carried))):
        return None
    return tuple(as_number(value, type) if value in carried else _number(value) for value in values)


def _own_digits(number: Expr) -> DataType:
    """A constant takes no more room than its digits, whatever its type."""
    is_constant = isinstance(number, Literal) and number.type.is_integral and number.value is not None
    return decimal(len(str(abs(number.value)))) if isinstance(number, Literal) and is_constant else number.type


def _number(value: Expr) -> Expr:
    """Returns a quoted number as a number, if it has few enough digits."""
    text = (
        spelling(value.value, Meaning.NUMBER) if isinstance(value, Literal) and isinstance(value.value, str) else None
    )
    return literal(Decimal(text)) if text and len(text) <= MAX_PRECISION else value


def _in_spelling_of(subject: Expr, own: Meaning, value: Expr) -> Expr:
    """Returns another operand as text that stands for a value of the same kind."""
    if meaning(value) is own or value.type == VOID or value == Literal(None, STRING):
        return cast(value, STRING)
    if own is Meaning.NUMBER and is_exact(value.type):
        value = cast(value, STRING)
        if not isinstance(value, Literal):
            return value
    if own is Meaning.INTERVAL and (length := length_of(value)) is not None:
        value = literal(f"{length} months" if value.type == MONTH_INTERVAL else f"0:0:0 {length // 10**6} seconds")
        if length % 10**6 and value.value.endswith("seconds"):
            raise refusal(subject, "compared with a fraction of a second", "Write it as text, such as '00:00:00.5'.")
    if isinstance(value, Literal) and value.type == STRING and (text := spelling(value.value, own)) is not None:
        return literal(text)
    if own is Meaning.UUID and isinstance(value, Literal) and value.type == STRING:
        return value  # It equals no uuid, and may be the start of some.
    if value.type == STRING and not isinstance(value, Literal) and meaning(value) is None:
        if own in (Meaning.LABEL, Meaning.BITS):
            return value
        if own is Meaning.UUID:
            return call("carried:lower_hex", value)
    raise refusal(subject, f"compared with {spark_text(value)[:60]}")
