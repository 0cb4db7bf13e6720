"""This module defines the functions that find one text in another, and that split a text at another."""

from planner.expressions.coercion import literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.entry import Family, call
from planner.functions.like import escaped
from planner.functions.text import LENGTHS
from planner.sql.forms import CallContext
from planner.types import BOOLEAN

define = Family("Text")


def _locate(context: CallContext) -> Expr:
    if context.known("start") == 1:
        return context.spark("instr(text, part)")
    found = context.spark("instr(substr(text, start), part)")
    return context.spark(
        """CASE WHEN start IS NULL THEN 0 WHEN found IS NULL THEN NULL WHEN start < 1 THEN 0 WHEN part = '' THEN 1
        WHEN found = 0 THEN 0 ELSE found - 1 + start END""",
        found=found,
    )


def _typed_affix(name: str, pattern: str, text: Expr, part: Expr) -> Expr:
    if isinstance(part, Literal) and part.value is not None:  # As a LIKE, a prefix can use an index.
        return call("like", text, literal(pattern.format(escaped(part.value))))
    return Call(name, (text, part), BOOLEAN)


define(
    "instr(text: string, part: string) -> int",
    "The position of the first occurrence, or 0.",
    within=LENGTHS,
    overloaded=True,
)
define(
    "locate(part: string, text: string, start: int = 1) -> int",
    "The position of the first occurrence from the start on, or 0.",
    aliases="position",
    within=LENGTHS,
    nulls="own",
    rewrite=_locate,
)
define(
    "contains(text: string, part: string) -> boolean",
    "Whether the part occurs in the text.",
    rewrite="instr(text, part) > 0",
)
define(
    "startswith(text: string, part: string) -> boolean",
    "Whether the text starts with the part.",
    typed=lambda *args: _typed_affix("startswith", "{}%", *args),
    rewrite="left(text, length(part)) = part",
)
define(
    "endswith(text: string, part: string) -> boolean",
    "Whether the text ends with the part.",
    typed=lambda *args: _typed_affix("endswith", "%{}", *args),
    rewrite="right(text, length(part)) = part",
)
define(
    "split_part(text: string, delimiter: string, number: int) -> string",
    "One of the parts between delimiters, from 1, or from the end if negative. Empty if there is no such part.",
    raises=lambda node: not getattr(node.args[2], "value", 0),
)
define(
    "substring_index(text: string, delimiter: string, count: int) -> string",
    "What precedes that many delimiters, or what follows them from the end if the count is negative.",
)
define(
    "elt(number: int, *choices: string) -> string",
    "The choice with that number, from 1.",
    example="elt(n, 'a', 'b')",
    raises=True,
    nulls="own",
)
