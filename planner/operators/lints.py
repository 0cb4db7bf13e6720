"""This module warns of expressions that are legal Spark SQL and yet surely not meant."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from sqlglot import TokenType, tokenize
from sqlglot.errors import TokenError

from planner.definition import holds
from planner.diagnostics import Diagnostic
from planner.operators.base import Operator, texts_in

_TESTS = {TokenType.EQ: "is null", TokenType.NEQ: "is not null"}
_PERHAPS = re.compile(r"[=>]\s*null", re.I)  # This test spares the tokenizer nearly every text.


def null_comparisons(operator: Operator) -> Iterator[Diagnostic]:
    """`id = null` holds for no row, not even one whose id is null."""
    for path, text in texts_in(operator.model_dump(by_alias=True, exclude_defaults=True)):
        if _PERHAPS.search(text) and holds(type(operator), path) in ("expression", "sql"):
            with suppress(TokenError):
                for sign, value in pairwise(tokenize(text, read="spark")):
                    if sign.token_type in _TESTS and value.token_type is TokenType.NULL:
                        message, fix = f"`{sign.text} null` is never true", f"Write `{_TESTS[sign.token_type]}`."
                        yield Diagnostic(message, fix, field=path, span=(sign.start, value.end + 1), severity="warning")
