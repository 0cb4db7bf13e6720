"""This module refuses other databases' syntax, which sqlglot would silently drop or read as something else."""

from itertools import pairwise

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from planner.diagnostics import Problem
from planner.types import parse_type

_CAST = {"default": "DEFAULT in a cast", "format": "FORMAT in a cast"}
_CLAUSES: dict[type[exp.Expr], dict[str, str]] = {
    exp.Between: {"symmetric": "BETWEEN SYMMETRIC"},
    exp.Cast: _CAST,
    exp.TryCast: _CAST,
    exp.Distinct: {"on": "DISTINCT ON"},
    exp.Select: {"into": "SELECT INTO", "locks": "FOR UPDATE"},
    exp.Fetch: {"direction": "FETCH FIRST; it has LIMIT"},
    exp.SimilarTo: {"this": "SIMILAR TO"},
    exp.AtTimeZone: {"zone": "AT TIME ZONE; it has from_utc_timestamp and to_utc_timestamp"},
    exp.Ordered: {"with_fill": "WITH FILL"},
    exp.Window: {"first": "KEEP"},
    exp.WindowSpec: {"exclude": "EXCLUDE in a frame"},
}
_OTHER_SPARK_TYPES = ("array", "map", "struct", "variant", "geometry", "geography", "double precision")


def refuse_foreign_clauses(tree: exp.Expr) -> None:
    for node in tree.find_all(*_CLAUSES):
        for key, words in _CLAUSES[type(node)].items():
            if node.args.get(key):
                raise Problem(f"Spark SQL has no {words}")
        if isinstance(node, exp.WindowSpec):
            _check_frame(node)


def _check_frame(frame: exp.WindowSpec) -> None:
    if frame.text("kind").upper() not in ("ROWS", "RANGE"):
        raise Problem("a frame in Spark SQL is of ROWS or a RANGE")
    for edge, side in (("start", "FOLLOWING"), ("end", "PRECEDING")):
        if (frame.text(edge).upper(), frame.text(f"{edge}_side").upper()) == ("UNBOUNDED", side):
            raise Problem(f"a frame cannot {edge} at UNBOUNDED {side}")


def refuse_foreign_types(tokens: list[Token]) -> None:
    """sqlglot would read another database's `int8` as a tinyint, and its `time` as a timestamp."""
    called = [""]  # This holds the word before each open bracket.
    for before, token in pairwise(tokens):
        if token.token_type is TokenType.DARROW:
            raise Problem("Spark SQL has no ->>; it has get_json_object", span=(token.start, token.end + 1))
        if token.token_type is TokenType.L_BRACKET and before.token_type is TokenType.ARRAY:
            raise Problem("Spark SQL has no array[...]; it has array(...)", span=(before.start, token.end + 1))
        is_cast = before.token_type is TokenType.ALIAS and called[-1] in ("cast", "try_cast")
        is_cast |= before.token_type is TokenType.DCOLON and before.start != token.start  # sqlglot makes one for `1L`.
        if is_cast and token.text.lower() not in _OTHER_SPARK_TYPES:
            try:
                parse_type(token.text)
            except Problem as problem:
                found = problem.diagnostic
                raise Problem(found.message, found.fix, span=(token.start, token.end + 1)) from None
        if token.token_type is TokenType.L_PAREN:
            called.append(before.text.lower())
        elif token.token_type is TokenType.R_PAREN and len(called) > 1:
            called.pop()
