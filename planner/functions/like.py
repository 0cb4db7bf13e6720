"""This module defines LIKE and ILIKE."""

import re
from functools import partial

from planner.diagnostics import Problem
from planner.expressions.coercion import literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.entry import Family
from planner.types import BOOLEAN

define = Family("Patterns")


def escaped(text: str) -> str:
    """Returns a pattern that matches only this text."""
    return re.sub(r"[\\%_]", r"\\\g<0>", text)


def _typed(name: str, text: Expr, pattern: Expr, escape: Expr) -> Expr:
    """A constant pattern is rewritten to escape with the backslash."""
    if not isinstance(escape, Literal) or len(escape.value or "") != 1:
        raise Problem("the escape of LIKE must be one character")
    if not isinstance(pattern, Literal) or pattern.value is None:
        return Call(name, (text, pattern) if escape.value == "\\" else (text, pattern, escape), BOOLEAN)

    def piece(found: re.Match[str]) -> str:
        if found[1] is not None and found[1] not in ("%", "_", escape.value):
            fix = "To match a backslash write four: '%\\\\\\\\%'." if escape.value == "\\" else "Double it."
            raise Problem(f"in a pattern, {escape.value} must come before %, _ or itself", fix)
        return escaped(found[0][-1])

    plain = re.sub(rf"{re.escape(escape.value)}(.?)|\\", piece, pattern.value, flags=re.S)
    return Call(name, (text, literal(plain)), BOOLEAN)


def _raises(node: Call) -> bool:
    return not isinstance(node.args[1], Literal)


define(
    "like(text: string, pattern: string, escape: string = '\\') -> boolean",
    "text LIKE pattern, in which % is any text and _ any character. Case counts.",
    example="s LIKE 'a%'",
    typed=partial(_typed, "like"),
    raises=_raises,
)
define(
    "ilike(text: string, pattern: string, escape: string = '\\') -> boolean",
    "text ILIKE pattern: LIKE without regard to case.",
    example="s ILIKE 'a%'",
    typed=partial(_typed, "ilike"),
    raises=_raises,
)
