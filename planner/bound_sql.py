"""Binding `:name` parameters in a database's own SQL, which is otherwise left exactly as the user wrote it."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NoReturn

from sqlglot import TokenType, tokenize
from sqlglot.errors import TokenError

from planner.diagnostics import Problem
from planner.engines import Engine, Refusal
from planner.expressions.nodes import Literal
from planner.expressions.render import Renderer, to_sql
from planner.parameters import refuse_unknown


def bind_sql(text: str, values: Mapping[str, Literal], engine: Engine) -> str:
    """Each parameter becomes a typed constant. Strings, comments and `::` casts are not looked into."""
    text = text.strip().removesuffix(";")
    if ":" not in text:
        return text
    try:
        tokens = tokenize(text, read=engine.name)
    except TokenError:
        raise Problem("the SQL has a quote or a comment that is never closed") from None
    pieces, done = [], 0
    for colon, name in pairwise(tokens):
        word = text[name.start : name.end + 1].split()[0]
        follows_a_value = colon.start > 0 and (text[colon.start - 1].isalnum() or text[colon.start - 1] in "_]'\"")
        if colon.token_type is TokenType.COLON and name.start == colon.end + 1 and word.isidentifier():
            if follows_a_value and word not in values:  # an array's slice, or a label
                continue
            pieces += [text[done : colon.start], _constant(word, values, engine, colon.start)]
            done = name.start + len(word)
    return "".join([*pieces, text[done:]])


def _constant(name: str, values: Mapping[str, Literal], engine: Engine, start: int) -> str:
    span = (start, start + len(name) + 1)
    try:
        refuse_unknown(name, values)
        sql = to_sql(Renderer(engine, _no_columns).value(values[name]), engine)
    except Problem as problem:
        raise Problem(problem.diagnostic.message, problem.diagnostic.fix, span=span) from None
    except Refusal as refusal:
        raise Problem(f":{name} cannot be given to {engine}: {refusal.reason}", span=span) from None
    return f"({sql})" if sql.startswith("-") else sql  # after a minus, a second would start a comment


def _no_columns(column: object) -> NoReturn:
    raise AssertionError("a constant has no columns")
