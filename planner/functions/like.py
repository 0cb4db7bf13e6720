"""LIKE and ILIKE. A constant pattern is read here, and written again in each engine's own escapes."""

import re
from collections.abc import Callable

from planner.diagnostics import Problem
from planner.expressions.coercion import literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.entry import Family, call, require
from planner.functions.letters import lowered_to_meet
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.matching import matches
from planner.sql.expressions.templates import Tree
from planner.types import BOOLEAN

define = Family("Patterns")

_PIECE = re.compile(r"\\(.)|([%_])|(.)", re.S)


def escaped(text: str) -> str:
    """A pattern that matches only this text."""
    return re.sub(r"[\\%_]", r"\\\g<0>", text)


def _typed(name: str) -> Callable[..., Expr]:
    """A constant pattern is rewritten to escape with the backslash."""

    def typed(text: Expr, pattern: Expr, escape: Expr) -> Expr:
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

    return typed


def _like(site: CallContext) -> Tree:
    require(len(site.args) == 2, "its pattern is not a constant")
    if site.known("pattern") is not None:
        return _matching(site, site.tree(site["text"]), site.known("pattern"))
    require(site.on != "sqlite", "its LIKE ignores case, and its GLOB needs a constant pattern")
    valid = matches(site, site["pattern"], r"(?:[^\\]|\\[\\%_])*")
    invalid = "NOT :valid AND :text IS NOT NULL THEN FAIL('a LIKE pattern has a stray backslash')"
    escape = " ESCAPE '\\'" if site.on == "duckdb" else ""  # the others escape so by default
    return site.sql(f"CASE WHEN {invalid} ELSE :text LIKE :pattern{escape} END", valid=valid)


def _matching(site: CallContext, text: Tree, pattern: str) -> Tree:
    pieces = [(wildcard, quoted or plain) for quoted, wildcard, plain in _PIECE.findall(pattern)]
    if site.on == "sqlite":
        glob = "".join({"%": "*", "_": "?"}.get(wild) or (f"[{c}]" if c in "*?[" else c) for wild, c in pieces)
        return site.sql(":text GLOB :pattern", text=text, pattern=glob)
    if "\\" not in pattern:
        return site.sql(":text LIKE :pattern", text=text, pattern=pattern)
    with_marks = "".join(wild or ("!" + c if c in "!%_" else c) for wild, c in pieces)
    return site.sql(":text LIKE :pattern ESCAPE '!'", text=text, pattern=with_marks)


def _ilike(site: CallContext) -> Tree | Expr:
    if (pattern := site.known("pattern")) is not None:
        return _matching(site, lowered_to_meet(site, site["text"], pattern.lower()), pattern.lower())
    require(len(site.args) == 2, "its pattern is not a constant")
    return call("like", call("lower", site["text"]), call("lower", site["pattern"]))


def _raises(node: Call) -> bool:
    return not isinstance(node.args[1], Literal)


def _on_spark(site: CallContext) -> str:
    return f":text {site.name} :pattern" + " ESCAPE :escape" * (len(site.args) > 2)


define(
    "like(text: string, pattern: string, escape: string = '\\') -> boolean",
    "text LIKE pattern, in which % is any text and _ any character. Case counts.",
    example="s LIKE 'a%'",
    typed=_typed("like"),
    raises=_raises,
    sql=_like,
    oracle=_like,
    spark=_on_spark,
)
define(
    "ilike(text: string, pattern: string, escape: string = '\\') -> boolean",
    "text ILIKE pattern: LIKE without regard to case.",
    example="s ILIKE 'a%'",
    typed=_typed("ilike"),
    raises=_raises,
    sql=_ilike,
    spark=_on_spark,
)
