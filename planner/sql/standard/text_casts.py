"""Spark's casts to and from text. Its grammar is checked first, since each engine takes and refuses other spellings."""

from planner.expressions.coercion import cast, whole_digits
from planner.expressions.folding import FALSE_WORDS, TRUE_WORDS
from planner.expressions.nodes import Call, Expr, Literal
from planner.expressions.regex import any_case
from planner.sql.forms import CallContext, Refusal, Tree
from planner.sql.regex import captured, matches
from planner.types import BINARY, BOOLEAN, DATE, DOUBLE, INT, STRING, TIMESTAMP_NTZ, DataType, Kind, decimal

BLANKS = r"[\x01- \x7f]*"  # Spark trims these before it reads an integer or a date.
_SPACES = r"[\x01- ]*"
_MANTISSA = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_LEAP_YEAR = "(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)"
# This matches only days that exist, so that the engine's own cast cannot fail.
DAY = (
    "(?:[0-9]{4}-(?:(?:0?[1-9]|1[0-2])-(?:0?[1-9]|1[0-9]|2[0-8])|(?:0?[13-9]|1[0-2])-(?:29|30)|(?:0?[13578]|1[02])-31)"
    f"|{_LEAP_YEAR}-0?2-29)"
)
MONTH = "[0-9]{4}(?:-(?:0?[1-9]|1[0-2]))?"


class TextCasts:
    """The steps of `Casts` that read and print text."""

    encoding = ""  # This template gives a text's bytes in UTF-8, where a cast does not.
    timestamp_text = "CAST(:value AS TEXT)"
    has_nan = False

    def from_text(self, call: CallContext) -> Tree:
        value = call["value"]
        if call.type == BINARY:
            return call.sql(self.encoding) if self.encoding else call.typed(value)
        general = or_failure(call, self.parsed(call), value, str(call.type))
        if isinstance(value, Literal) or not (plain := self.plain_spelling(call.type)):
            return general
        template = "CASE WHEN :is_plain THEN :own ELSE :general END"
        return call.sql(template, is_plain=matches(call, value, plain), own=call.typed(value), general=general)

    def plain_spelling(self, type: DataType) -> str | None:
        """Returns a pattern for the usual text, which the engine's own cast reads as Spark does, many times faster."""
        if type.is_integral:
            return f"-?[0-9]{{1,{whole_digits(type) - 1}}}"
        if type.kind is Kind.DECIMAL and whole_digits(type) > 1:
            return rf"-?[0-9]{{1,{whole_digits(type) - 1}}}(?:\.[0-9]{{1,18}})?"
        if type.is_floating:
            return r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?"
        return DAY if type == DATE else None

    def parsed(self, call: CallContext) -> Tree:
        """Returns the value that the text spells, or null where Spark would not read it."""
        type = call.type
        if type.is_integral:
            wide = call.expr(call.typed(integer_text(call), decimal(19)), decimal(19))
            return call.tree(Call("try_cast", (wide,), type))
        if type != BOOLEAN:
            fix = "to_timestamp with a format"
            raise Refusal(f"it does not read all the spellings of a {type} that Spark does", fix)
        # Both cases are spelt out, since lowering would also turn the Kelvin sign and the like into ASCII.
        yes, no = (matches(call, call["value"], BLANKS + any_case(*its) + BLANKS) for its in (TRUE_WORDS, FALSE_WORDS))
        return call.sql("CASE WHEN :yes THEN TRUE WHEN :no THEN FALSE END", yes=yes, no=no)

    def to_text(self, call: CallContext) -> Tree | Expr:
        value, source = call["value"], call["value"].type
        if source == BOOLEAN:
            return call.spark("CASE WHEN value THEN 'true' WHEN NOT value THEN 'false' END")
        if source.is_integral or source == DATE:
            return call.typed(value)
        if source.is_temporal:
            return call.sql(self.timestamp_text, value=cast(value, TIMESTAMP_NTZ))
        if source.kind is Kind.DECIMAL:
            return call.typed(call.typed(value, source))
        if source == DOUBLE:
            return _double_as_text(call, self.has_nan)
        raise Refusal(f"it prints {source} otherwise than Spark")


def is_lenient(call: CallContext) -> bool:
    return call.name.startswith("try_")


def or_failure(call: CallContext, result: Tree, text: Expr, what: str) -> Tree:
    """Returns the result of a `try_` function as it is. For its strict twin, a null result raises instead."""
    template = f"CASE WHEN :text IS NOT NULL THEN COALESCE(:result, FAIL('not a valid {what}: ', :text)) END"
    return result if is_lenient(call) else call.sql(template, text=text, result=result)


def rounding_limit(type: DataType) -> str:
    """Returns the least number that is too large for a decimal type once it is rounded."""
    return f"{'9' * whole_digits(type) or '0'}.{'9' * type.scale}5"


def integer_text(call: CallContext) -> Tree:
    return captured(call, call["value"], f"{BLANKS}([+-]?0*[0-9]{{1,19}}){BLANKS}")


def decimal_text(call: CallContext, byte_length: str) -> Tree:
    """Returns the decimal that the text spells, in ASCII. Java reads the digits of any script."""
    digits = "".join(filter(str.isdecimal, map(chr, range(0x600, 0x10000))))
    translated = f"translate(:value, :digits, repeat('0123456789', {len(digits) // 10}))"
    text = call.sql(
        f"CASE WHEN {byte_length}(:value) = length(:value) THEN :value ELSE {translated} END", digits=digits
    )
    return captured(call, text, f"{_SPACES}({_MANTISSA}(?:[eE](?:-?|\\+)0*[0-9]{{1,2}})?){_SPACES}")


def floating_parts(call: CallContext) -> dict[str, Tree]:
    """Returns the `text` of a finite number, the `special` value that a word spells, and the `huge` one on overflow."""
    text = captured(call, call["value"], f"{_SPACES}({_MANTISSA}(?:[eE][+-]?[0-9]+)?)[dDfF]?{_SPACES}")
    words = f"[+-]?(?:{any_case('inf', 'infinity')}|NaN)|{any_case('nan')}"
    special = call.typed(captured(call, call["value"], f"{_SPACES}({words}){_SPACES}"))
    huge = call.typed(call.sql("CASE WHEN :text LIKE '-%' THEN '-Infinity' ELSE 'Infinity' END", text=text))
    return {"text": text, "special": special, "huge": huge}


def parsed_date(call: CallContext, first_day: str, more_digits: str = "") -> Tree:
    """Spark takes 2024, 2024-3 and 2024-3-5, and ignores whatever follows a whole date after a blank or a T.

    The template `first_day` completes the text in `:month`. The pattern `more_digits` allows years past 9999.
    """
    day = captured(call, call["value"], f"{BLANKS}\\+?({more_digits}{DAY})(?:[ T].*|{BLANKS})")
    month = captured(call, call["value"], f"{BLANKS}\\+?({more_digits}{MONTH}){BLANKS}")
    return call.typed(call.sql(f"COALESCE(:day, {first_day})", day=day, month=month))


def from_zone(clock: str, zone: str) -> str:
    """Returns a template for the UTC reading of a local clock. Of an hour that comes twice, Spark takes the first."""
    late = f"timezone('UTC', timezone({zone}, {clock}))"
    day = "INTERVAL '1 day'"
    early = f"timezone('UTC', timezone({zone}, {clock} - {day})) + {day}"
    return f"CASE WHEN timezone({zone}, timezone('UTC', {early})) = {clock} THEN {early} ELSE {late} END"


def _double_as_text(call: CallContext, has_nan: bool) -> Expr:
    """Returns the engine's shortest digits in Java's layout: 1.0, 0.001, 1.0E7, 1.5E-4."""
    text = call.expr(call.typed(call["value"]), STRING)
    mantissa = call.spark("split_part(text, 'e', 1)", text=text)
    unsigned = call.spark("replace(replace(mantissa, '-'), '.')", mantissa=mantissa)
    stripped = call.spark("ltrim('0', unsigned)", unsigned=unsigned)
    digits = call.spark("rtrim('0', stripped)", stripped=stripped)
    power = call.tree(call.spark("coalesce(nullif(split_part(text, 'e', 2), ''), '0')", text=text))
    exponent = call.sql(
        ":power + :whole - 1 - (:unsigned - :stripped)",
        power=call.typed(power, INT),
        whole=call.spark("length(split_part(replace(mantissa, '-'), '.', 1))", mantissa=mantissa),
        unsigned=call.spark("length(unsigned)", unsigned=unsigned),
        stripped=call.spark("length(stripped)", stripped=stripped),
    )
    special = "WHEN isnan(x) THEN 'NaN' WHEN x = double('inf') THEN 'Infinity' WHEN x = double('-inf') THEN '-Infinity'"
    layout = f"""CASE {special * has_nan}
        WHEN x = 0 OR (abs(x) >= 1e-3 AND abs(x) < 1e7) THEN if(instr(plain, '.') > 0, plain, plain || '.0')
        ELSE if(x < 0, '-', '') || left(digits, 1) || '.' || coalesce(nullif(substr(digits, 2), ''), '0')
            || 'E' || exponent END"""
    return call.spark(layout, x=call["value"], plain=text, digits=digits, exponent=call.expr(exponent, INT))
