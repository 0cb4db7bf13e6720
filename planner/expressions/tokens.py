"""This module mends sqlglot's tokens, so that its parser keeps strings, calls and intervals as they were written."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from planner.diagnostics import Problem
from planner.expressions import spark_functions

MAX_NESTING = 60

# sqlglot reorders, adds and drops the arguments of functions that it knows. It knows no name with this ending.
_MASK = "\0"
_SYNTAX = frozenset({"cast", "try_cast", "decimal", "group", "sets", "cube", "rollup", "by", "nulls", "escape", "to"})
_KEYWORD_ARGUMENTS = {
    "extract": {"from"},
    "overlay": {"placing"},
    "position": {"in"},
    "substr": {"from"},
    "substring": {"from"},
    "trim": {"from"},
}
_ALSO_OPERATORS = frozenset({"div", "exists", "filter", "ilike", "like", "regexp", "rlike"})
_STRINGS = (TokenType.STRING, TokenType.RAW_STRING)
_NESTED_TYPES = (TokenType.ARRAY, TokenType.MAP, TokenType.STRUCT)
_OPENERS = (TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.CASE)
_CLOSERS = (TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.END)
_BEFORE_OPERAND = """
    L_PAREN L_BRACKET COMMA ARROW PLUS DASH STAR SLASH MOD DPIPE EQ NEQ NULLSAFE_EQ LT LTE GT GTE AND OR NOT BETWEEN
    CASE WHEN THEN ELSE SELECT DISTINCT WHERE ON HAVING QUALIFY GROUP_BY ORDER_BY PARTITION_BY
""".split()  # noqa: SIM905
_UNIT = re.compile(r"(year|month|week|day|hour|minute|second|millisecond|microsecond)s?", re.I)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[01][0-7]{2}|.)", re.S)
_ESCAPES = {"0": "\0", "b": "\b", "n": "\n", "r": "\r", "t": "\t", "Z": "\x1a", "%": "\\%", "_": "\\_"}


def as_written(tokens: list[Token], text: str) -> list[Token]:
    _check_nesting(tokens)
    tokens = list(_with_intervals(list(_with_unsigned_shifts(_with_strings(tokens, text)))))
    tokens = [_unary_plus(token) if _is_unary_plus(tokens, at) else token for at, token in enumerate(tokens)]
    return [mask(token) if _is_call(tokens, at) else token for at, token in enumerate(tokens)]


def mask(token: Token) -> Token:
    return _like(token, TokenType.VAR, token.text + _MASK)


def unmask(tree: exp.Expr) -> None:
    for node in tree.find_all(exp.Anonymous, exp.Identifier, exp.Var):
        if isinstance(node.this, str) and node.this.endswith(_MASK):
            node.set("this", node.this.removesuffix(_MASK))


def restore_unary_plus(tree: exp.Expr) -> exp.Expr:
    root = exp.Paren(this=tree)
    for node in reversed(list(root.find_all(exp.Sqrt))):
        node.replace(exp.Anonymous(this="positive", expressions=[node.this]))
    restored: exp.Expr = root.this.pop()
    return restored


def _unary_plus(token: Token) -> Token:
    """Spark's `+text` is a number, and sqlglot drops the sign. It travels as the root operator, which Spark lacks."""
    return _like(token, TokenType.PIPE_SLASH, "+")


def _is_unary_plus(tokens: list[Token], at: int) -> bool:
    if tokens[at].token_type is not TokenType.PLUS or at + 1 == len(tokens):
        return False
    has_effect = tokens[at + 1].token_type is not TokenType.NUMBER and tokens[at + 1].text.lower() != "interval"
    return has_effect and (at == 0 or tokens[at - 1].token_type.name in _BEFORE_OPERAND)


def _like(token: Token, kind: TokenType, text: str, end: int | None = None) -> Token:
    return Token(kind, text, token.line, token.col, token.start, token.end if end is None else end)


def _check_nesting(tokens: list[Token]) -> None:
    """The parser recurses on the machine's own stack, so depth is refused before it starts."""
    depth = prefixes = types = 0
    for before, token in pairwise([*tokens[:1], *tokens]):
        opens_type = before.token_type in _NESTED_TYPES and token.token_type is TokenType.LT
        types = max(0, types + opens_type - (token.token_type is TokenType.GT))
        depth += (token.token_type in _OPENERS) - (token.token_type in _CLOSERS)
        is_prefix = token.token_type in (TokenType.NOT, TokenType.DASH, TokenType.PLUS, TokenType.TILDE)
        prefixes = prefixes + 1 if is_prefix else 0
        if depth + prefixes + types > MAX_NESTING:
            raise Problem(
                f"this is nested more than {MAX_NESTING} deep",
                "Give an inner part a column of its own.",
                span=(token.start, token.end + 1),
            )


def _with_strings(tokens: list[Token], text: str) -> list[Token]:
    """Strings side by side are one string, and a doubled quote within one is a quote."""
    mended: list[Token] = []
    for token in tokens:
        if token.token_type is TokenType.HEX_STRING and text[token.start] == "0":
            fix = f"Write the number {int(token.text, 16)}, or X'{token.text}' for the bytes."
            raise Problem("Spark has no hexadecimal numbers", fix, span=(token.start, token.end + 1))
        if token.token_type not in _STRINGS:
            mended.append(token)
            continue
        value = token.text if token.token_type is TokenType.RAW_STRING else _unescaped(text, token)
        if mended and mended[-1].token_type is TokenType.STRING:
            before = mended.pop()
            doubled = before.end + 1 == token.start and text[before.end] == text[token.start]
            mended.append(_like(before, TokenType.STRING, before.text + text[token.start] * doubled + value, token.end))
        else:
            mended.append(_like(token, TokenType.STRING, value))
    return mended


def _unescaped(text: str, token: Token) -> str:
    body, span = text[token.start + 1 : token.end], (token.start, token.end + 1)

    def character(found: re.Match[str]) -> str:
        code = found[1]
        if len(code) > 1:
            return chr(int(code[1:], 16) if code[0] in "uU" else int(code, 8))
        if code not in _ESCAPES and code not in "\\'\"":
            doubled = re.sub(r"""(\\[\\'"])|\\""", lambda escape: escape[1] or "\\\\", body)
            fix = f"Write {text[token.end]}{doubled}{text[token.end]}, or r'{body}'."
            raise Problem(f"Spark drops the backslash of \\{code} in a string", fix, span=span)
        return _ESCAPES.get(code, code)

    try:  # The round trip joins a pair of surrogates into their character.
        return _ESCAPE.sub(character, body).encode("utf-16", "surrogatepass").decode("utf-16")
    except ValueError:
        raise Problem("this string has an escape that is no character", span=span) from None


def _with_unsigned_shifts(tokens: list[Token]) -> Iterator[Token]:
    """sqlglot lacks `>>>`, so it travels as the distance operator, which Spark lacks."""
    at = types = 0
    while at < len(tokens):
        kinds = [token.token_type for token in tokens[at : at + 3]]
        if kinds == [TokenType.GT] * 3 and not types:
            yield _like(tokens[at], TokenType.LR_ARROW, ">>>", tokens[at + 2].end)
            at += 3
            continue
        opens_type = kinds[0] in _NESTED_TYPES and kinds[1:2] == [TokenType.LT]
        types = max(0, types + opens_type - (kinds[0] is TokenType.GT))
        yield tokens[at]
        at += 1


def _with_intervals(tokens: list[Token]) -> Iterator[Token]:
    """`INTERVAL 1 DAY 2 HOURS` becomes the call `interval('1 DAY 2 HOURS')`, which is one operand."""
    at = 0
    while at < len(tokens):
        token = tokens[at]
        words, after = _interval_words(tokens, at + 1) if token.token_type is TokenType.INTERVAL else ([], at)
        if words:
            end = tokens[after - 1].end
            yield _like(token, TokenType.VAR, "interval", end)
            yield _like(token, TokenType.L_PAREN, "(")
            yield _like(token, TokenType.STRING, " ".join(words), end)
            yield _like(token, TokenType.R_PAREN, ")")
            at = after
        else:
            yield token
            at += 1


def _interval_words(tokens: list[Token], at: int) -> tuple[list[str], int]:
    words: list[str] = []
    while True:
        signed = [token.token_type for token in tokens[at : at + 1]] in ([TokenType.DASH], [TokenType.PLUS])
        amount, unit, to, last = [*tokens[at + signed : at + signed + 4], None, None, None, None][:4]
        if not amount or amount.token_type not in (TokenType.NUMBER, TokenType.STRING):
            return words, at
        if not unit or not _UNIT.fullmatch(unit.text):
            whole = not words and not signed and amount.token_type is TokenType.STRING
            return ([amount.text], at + 1) if whole else (words, at)
        words += [tokens[at].text * signed + amount.text, unit.text]
        at += signed + 2
        if to and last and to.text.lower() == "to":
            return [*words, "to", last.text], at + 2


def _is_call(tokens: list[Token], at: int) -> bool:
    token, name = tokens[at], tokens[at].text.lower()
    if at + 1 == len(tokens) or tokens[at + 1].token_type is not TokenType.L_PAREN or name in _SYNTAX:
        return False
    if token.token_type is not TokenType.VAR and (name not in spark_functions.ALL or token.token_type in _STRINGS):
        return False
    before = tokens[at - 1].text.lower() if at else ""
    inside = list(_top_level_words(tokens, at + 2))
    if inside[:1] in (["select"], ["with"]):
        return False
    if name in _ALSO_OPERATORS:
        return "," in inside
    if name in ("any", "some"):
        return before not in ("like", "ilike")
    if name in ("char", "time", "timestamp"):  # These are also types.
        return before not in ("as", "::", ":")
    return not _KEYWORD_ARGUMENTS.get(name, set()).intersection(inside)


def _top_level_words(tokens: list[Token], at: int) -> Iterator[str]:
    depth = 0
    while at < len(tokens) and depth >= 0:
        kind = tokens[at].token_type
        if depth == 0 and kind not in (TokenType.STRING, TokenType.IDENTIFIER):
            yield tokens[at].text.lower()
        depth += (kind in _OPENERS) - (kind in _CLOSERS)
        at += 1
