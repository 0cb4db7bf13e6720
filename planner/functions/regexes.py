"""This module defines the functions of regular expressions, whose patterns are in Java's syntax."""

from functools import partial
from typing import Any

from planner.diagnostics import Problem
from planner.expressions.nodes import Call, Expr, Literal
from planner.expressions.regex import RegexSyntax, translate, translate_replacement
from planner.functions.entry import Family
from planner.sql.forms import Refusal
from planner.types import DataType, parse_type

define = Family("Patterns")


def _typed(name: str, type: DataType, *args: Expr) -> Expr:
    if isinstance(args[1], Literal) and "\b" in (args[1].value or ""):
        raise Problem(r"in a Spark string, \b is a backspace and not a word's edge", r"Write \\b, or r'...'.")
    return Call(name, args, type)


def _raises(node: Call) -> bool:
    """A call can raise unless its pattern is known to be valid, and to have the groups that are asked for."""
    constants = [getattr(arg, "value", None) for arg in node.args[1:]]
    try:
        groups = translate(constants[0] or "(", RegexSyntax()).groups
        if node.function == "regexp_replace":
            translate_replacement(constants[1] if constants[1] is not None else "$", groups, RegexSyntax())
    except Refusal:
        return True
    return node.function.startswith("regexp_extract") and constants[1] not in range(groups + 1)


def _define(signature: str, help: str, **options: Any) -> None:
    typed = partial(_typed, signature.partition("(")[0], parse_type(signature.rpartition(" -> ")[2]))
    define(signature, help, typed=typed, raises=_raises, **options)


_define(
    "rlike(text: string, pattern: string) -> boolean",
    "text RLIKE pattern: whether the regular expression matches anywhere in the text.",
    example="s RLIKE '^[0-9]+$'",
    aliases="regexp regexp_like",
)
_define(
    "regexp_extract(text: string, pattern: string, group: int = 1) -> string",
    "A group of the first match, 0 being all of it. Empty if nothing matches.",
)
_define("regexp_substr(text: string, pattern: string) -> string", "The first match, or null.", nulls="also otherwise")
_define(
    "regexp_replace(text: string, pattern: string, replacement: string, start: int = 1) -> string",
    "With every match replaced. $1 in the replacement is the first group.",
)
_define("regexp_count(text: string, pattern: string) -> int", "The number of matches.", within=(0, 2**30))
_define("regexp_extract_all(text: string, pattern: string, group: int = 1) -> array<string>", "A group of every match.")
_define(
    "split(text: string, pattern: string, limit: int = -1) -> array<string>",
    "The parts between the matches of a regular expression.",
)
