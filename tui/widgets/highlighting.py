"""This module colours SQL and bare expressions by sqlglot's tokens."""

from contextlib import suppress
from functools import lru_cache

from sqlglot import TokenType
from sqlglot.dialects.dialect import Dialect
from sqlglot.errors import TokenError

from tui.state.formatting import Piece

_NAMES = (TokenType.VAR, TokenType.IDENTIFIER)


@lru_cache(maxsize=1024)
def highlighted(text: str, dialect: str = "spark") -> tuple[Piece, ...]:
    tokenizer = Dialect.get_or_raise(dialect).tokenizer()
    with suppress(TokenError):  # The text before an open quote is still coloured.
        tokenizer.tokenize(text)
    pieces: list[Piece] = []
    position = 0
    for token in tokenizer.tokens:
        start, end = max(position, token.start), token.end + 1
        word = text[start:end]
        if token.token_type is TokenType.STRING:
            role = "string"
        elif token.token_type is TokenType.NUMBER:
            role = "number"
        elif (word == ":" and text[end : end + 1].isalpha()) or (pieces[-1:] == [(":", "parameter")]):
            role = "parameter"
        elif word.isidentifier() and text[end : end + 1] == "(":
            role = "function"
        else:
            role = "keyword" if word[:1].isalpha() and token.token_type not in _NAMES else ""
        pieces += [(text[position:start], "muted"), (word, role)]
        position = max(position, end)
    return (*(piece for piece in pieces if piece[0]), (text[position:], ""))
