"""This module defines the functions that print and read numbers by a format, among them TO_CHAR and TO_NUMBER."""

import re

from planner.diagnostics import Problem
from planner.expressions.coercion import Unlisted, cast, literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.date_formats import formatted_by_template
from planner.functions.entry import Family, call
from planner.sql.forms import CallContext, require
from planner.types import MAX_PRECISION, STRING, decimal

define = Family("Formats")

_DIRECTIVE = re.compile(r"%([-0]?)([1-9]\d?)?(?:\.(\d))?([sdf%])|([^%]+)|(%)")


def _typed_format_number(value: Expr, places: Expr) -> Expr:
    if not places.type.is_integral:
        raise Unlisted("format_number with a pattern")
    return Call("format_number", (value, places), STRING)


def _format_string(context: CallContext) -> Expr:
    values, parts = list(context.args[1:]), list[Expr]()
    for flag, width, places, kind, text, stray in _DIRECTIVE.findall(context.constant("format")):
        require(not stray and (not flag or width), "it has no such printf format")
        if text or kind == "%":
            require(not width and not places, "it has no such printf format")
            parts.append(literal(text or "%"))
            continue
        require(values, "its format needs more arguments")
        value = values.pop(0)
        as_string = kind == "s" and not places and flag != "0" and (value.type == STRING or value.type.is_integral)
        require(
            as_string or (kind == "d" and not places and value.type.is_integral),
            f"it prints %{kind} of {value.type} otherwise than Java",
        )
        require(not width or value.type != STRING, "it pads by characters, and Java by UTF-16 units")
        shown, size = cast(value, STRING), literal(int(width or 0))
        if flag == "0":
            padded = "if(value < 0, '-' || lpad(substr(shown, 2), size - 1, '0'), lpad(shown, size, '0'))"
            shown = context.spark(f"if(length(shown) < size, {padded}, shown)", shown=shown, size=size, value=value)
        shown = call("coalesce", shown, literal("null"))
        if width:
            pad = "rpad" if flag == "-" else "lpad"
            shown = context.spark(f"if(length(shown) < size, {pad}(shown, size), shown)", shown=shown, size=size)
        parts.append(shown)
    return call("concat", literal(""), *parts)


def _typed_to_char(value: Expr, format: Expr | None = None) -> Expr:
    if format is None:
        return cast(value, STRING)
    if value.type.is_temporal:
        return formatted_by_template(value, format)
    if not value.type.is_numeric:
        raise Unlisted(f"to_char of {value.type}")
    return Call("to_char", (value, format), STRING)


def _typed_to_number(name: str, text: Expr, format: Expr | None = None) -> Expr:
    if format is None:
        return cast(text, decimal(38, 10), lenient=name.startswith("try_"))
    if not isinstance(format, Literal) or not re.search("[09]", format.value or ""):
        raise Problem(f"the format of {name} must be a constant such as '999,999.99'")
    whole, _, fraction = re.sub("[^09.]", "", format.value.upper().replace("D", ".")).partition(".")
    if len(whole + fraction) > MAX_PRECISION:
        raise Problem(f"this format has more than {MAX_PRECISION} digits")
    return Call(name, (text, format), decimal(len(whole + fraction), len(fraction)))


define(
    "format_number(value: numeric, places: any) -> string",
    "With commas between thousands and that many places, a half rounded to the even digit.",
    example="format_number(amount, 1)",
    typed=_typed_format_number,
    nulls="also otherwise",
)
define(
    "format_string(format: string, *values?: any) -> string",
    "The values in a printf format, such as '%05d'.",
    example="format_string('%05d', n)",
    aliases="printf",
    raises=True,
    nulls="own",
    rewrite=_format_string,
)
define(
    "to_char(value: any, format?: string) -> string",
    "A date by Spark's pattern or a template ('YYYY-MM-DD HH24:MI:SS'), a number by a format ('9,999.99'), or a cast.",
    example="to_char(day, 'YYYY-MM-DD')",
    aliases="to_varchar",
    typed=_typed_to_char,
    raises=True,
)
for _name, _words in {"to_number": "Raises", "try_to_number": "Null"}.items():
    define(
        f"{_name}(text: string, format?: string) -> varies",
        f"Text read by a format such as '9,999.99', or without one as decimal(38,10). {_words} if it does not fit.",
        example="{}(s, '9,999.99')",
        typed=lambda *args, name=_name: _typed_to_number(name, *args),
        raises=True,
        nulls="also otherwise",
    )
