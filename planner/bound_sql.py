"""This module binds `:name` parameters in a database's own SQL, which otherwise stays as the user wrote it."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NoReturn

import sqlglot
from sqlglot import TokenType, tokenize
from sqlglot.errors import TokenError

from planner.diagnostics import Problem
from planner.expressions.nodes import Expr, Literal
from planner.parameters import refuse_unknown
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.render import Renderer, to_sql

_TRIGGER_ROW = re.compile(r"(?:new|old|parent)\.", re.I)  # A trigger names its rows so.
_NAME = re.compile(r"[^\W\d]\w*")


def bind_sql(text: str, values: Mapping[str, Literal], dialect: Dialect) -> str:
    """Each parameter becomes a typed constant. Strings, comments and `::` casts are not looked into."""
    text = text.strip()
    if ":" not in text and ";" not in text:
        return text
    try:
        tokens = list(_tokens(text, dialect))
    except TokenError:
        raise Problem("the SQL has a quote or a comment that is never closed") from None
    while tokens and tokens[-1][0] is TokenType.SEMICOLON:  # A comment may follow the semicolon.
        text = text[: tokens.pop()[1]]
    pieces, done = [], 0
    for (kind, start), (_, name_start) in pairwise(tokens):
        name = _NAME.match(text, name_start)
        if kind is TokenType.COLON and name and name_start == start + 1:
            follows_a_value = start > 0 and (text[start - 1].isalnum() or text[start - 1] in "_]'\"")
            if _TRIGGER_ROW.match(text, name_start) and name[0] not in values:
                continue
            if name[0] in values or not follows_a_value:  # Otherwise it is an array's slice, or a label.
                pieces += [text[done:start], _constant(name[0], values, dialect, start)]
                done = name.end()
    return "".join([*pieces, text[done:]])


def _tokens(text: str, dialect: Dialect, offset: int = 0) -> Iterator[tuple[TokenType, int]]:
    """Yields each token's kind and start. After a word such as CALL, sqlglot reads the statement as one string."""
    commands = sqlglot.Dialect.get_or_raise(dialect.sqlglot).tokenizer_class.COMMANDS
    for token in tokenize(text[offset:], read=dialect.sqlglot):
        yield token.token_type, offset + token.start
        if token.token_type in commands:
            yield from _tokens(text, dialect, offset + token.end + 1)
            return


def _constant(name: str, values: Mapping[str, Literal], dialect: Dialect, start: int) -> str:
    span = (start, start + len(name) + 1)
    try:
        refuse_unknown(name, values)
        return bound_value(values[name], dialect)
    except Problem as problem:
        raise Problem(problem.diagnostic.message, problem.diagnostic.fix, span=span) from None
    except Refusal as refusal:
        raise Problem(f":{name} cannot be given to {dialect}: {refusal.reason}", span=span) from None


def bound_value(constant: Expr, dialect: Dialect) -> str:
    sql = to_sql(Renderer(dialect, _no_columns).value(constant), dialect)
    return f"({sql})" if sql.startswith("-") else sql  # After a minus, a second one would start a comment.


def _no_columns(column: object) -> NoReturn:
    raise AssertionError("a constant has no columns")
