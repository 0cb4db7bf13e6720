"""This module finds text that a cast or a database would read without complaint, and yet as another value."""

from collections.abc import Sequence

from planner.columns.column import NativeType
from planner.expressions.build import call, literal
from planner.expressions.logic import all_of, any_of
from planner.expressions.nodes import Expr
from planner.expressions.resolve import compose
from planner.sql.meanings import CLOCK
from planner.types import DOUBLE

_NUMBER = r" *[-+]?(?:(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]{1,5})?|NaN|Infinity) *"
_DAY = r"\s*[-+]?[0-9]{4,7}-[0-9]{1,2}-[0-9]{1,2}"
_MIDNIGHT = r"(?:[ T]00?(?::00?){0,2}(?:[.]0*)? ?(?:Z|UTC|[-+]00(?::?00)?)?)?\s*"


def has_digit_after(text: Expr, places: int) -> Expr:
    return _has(text, f"[.][0-9]{{{places}}}0*[1-9]")


def has_more_places(number: Expr, scale: int) -> Expr:
    """Tests the text of a number, which may have an exponent. The scale may be negative."""
    exactly = call(">", call("carried:places", number), literal(scale))
    if not 0 <= scale < 100:  # The quicker test needs a count that every engine's patterns take.
        return exactly
    return all_of([_has(number, f"[eE]|[.][0-9]{{{scale}}}0*[1-9]"), exactly])


def has_foreign_digits(number: Expr) -> Expr:
    """Spark reads a decimal in the digits of any script, whose places the other tests cannot count."""
    return call("<>", call("length", number), call("octet_length", number))


def loses_digits(text: Expr, double: Expr) -> Expr:
    """Tests whether a double has other digits than the text that it was read from. Fifteen always survive."""
    assert double.type == DOUBLE
    digits = "regexp_replace(regexp_replace({}, '[eE].*|[^0-9]', ''), '^0+|0+$', '')"
    variables = {"text": text, "printed": call("carried:printed", double)}
    differs = compose(f"{digits.format('text')} <> {digits.format('printed')}", variables)
    return any_of([_has(text, r"[0-9.][dDfF]"), all_of([_has(text, "[0-9.]{16}|[eE][-+]?[0-9]{3}"), differs])])


def is_no_number(text: Expr) -> Expr:
    return _is_not(text, _NUMBER)


def is_not_finite(number: Expr) -> Expr:
    return call("in", call("trim", number), *map(literal, ("NaN", "Infinity", "-Infinity")))


def is_no_day(text: Expr) -> Expr:
    """Spark would fill in a missing month or day, and ignore whatever follows the day."""
    return _is_not(text, _DAY + _MIDNIGHT)


def lacks_day(text: Expr) -> Expr:
    """Spark would fill in a missing month or day, and give a bare time today's date."""
    return call("not", _has(text, f"^{_DAY}"))


def is_no_time(text: Expr, target: NativeType) -> Expr:
    """The databases would drop a date or an offset, and read `5` as five seconds."""
    return _is_not(text, target.pattern or f"-?{CLOCK}")


def is_no_address(text: Expr) -> Expr:
    """A database could read `10` as the network 10.0.0.0/8."""
    return _is_not(text, r"(?:[0-9]{1,3}(?:[.][0-9]{1,3}){3}|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*)(?:/[0-9]+)?")


def could_be_bits(text: Expr) -> Expr:
    """Such text could stand for a number or for its bits."""
    return _has(text, r"^[01]{2,}\z")


def is_no_bit_string(text: Expr, length: int | None = None) -> Expr:
    return _is_not(text, "[01]*" if length is None else f"[01]{{{length}}}")


def is_no_label(text: Expr, labels: Sequence[str], is_set: bool) -> Expr | None:
    """The database would take a number for a label's position, and would change the case and the order of labels."""
    if not is_set and not any("?" in label for label in labels):
        return call("not", call("in", text, *map(literal, labels))) if labels else None
    # The catalogue shows a question mark in place of a character such as an emoji.
    patterns = ["".join(map(_as_pattern, label)) for label in labels]
    if not is_set:
        return _is_not(text, "|".join(patterns))
    members = "".join(f"(?:{pattern},)?" for pattern in patterns)
    return all_of([call("<>", text, literal("")), _is_not(call("concat", text, literal(",")), members)])


def loses_a_part(text: Expr, target: NativeType) -> Expr | None:
    """Tests text for a type whose database reads it in many spellings, where some say more than the type keeps."""
    if target.pattern:
        return _is_not(text, target.pattern)
    return _has(text, target.loss) if target.loss else None


def _as_pattern(character: str) -> str:
    if character == "?":
        return r"[^\x00-\x3e\x40-\x7f]"
    return f"\\{character}" if character in r"\.^$*+()[]{}|" else character


def _has(text: Expr, pattern: str) -> Expr:
    return call("rlike", text, literal(pattern))


def _is_not(text: Expr, pattern: str) -> Expr:
    return call("not", _has(text, rf"^(?:{pattern})\z"))
