"""This module writes out what Spark would not know, or would decide anew, in a query that it runs as written."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from sqlglot import TokenType, exp, tokenize
from sqlglot.tokenizer_core import Token

from planner.bound_sql import bound_value
from planner.columns.scope import Scope
from planner.diagnostics import Problem
from planner.dialects.spark import SPARK
from planner.expressions import spark_functions
from planner.expressions.named import NamedFunction
from planner.expressions.parse import MAX_LENGTH, parse_expression
from planner.expressions.resolve import BARE_CLOCKS, CLOCKS, resolve
from planner.functions import FUNCTIONS
from planner.operators.context import Context

Edit = tuple[int, int, str]  # An edit is a span of the text, and what replaces it.

_DEPTHS = {TokenType.L_PAREN: 1, TokenType.L_BRACKET: 1, TokenType.R_PAREN: -1, TokenType.R_BRACKET: -1}
_QUOTED = (TokenType.STRING, TokenType.RAW_STRING, TokenType.IDENTIFIER)
_BEFORE_A_NAME = (TokenType.DOT, TokenType.ALIAS, TokenType.COLON)


def edited(text: str, edits: Iterable[Edit]) -> str:
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def with_definitions(context: Context, text: str) -> str:
    """Replaces the workspace's functions, and the parameters that are conditions, by what they stand for."""
    return _Expander(context).expanded(text)


def with_clocks(context: Context, text: str, columns: Container[str]) -> str:
    """Replaces `current_date` and its like by the run's one moment. A bare name among `columns` is that column."""
    tokens, edits = tokenize(text, read="spark"), []
    for at, name in _words(tokens):
        is_called = [token.token_type for token in tokens[at + 1 : at + 3]] == [TokenType.L_PAREN, TokenType.R_PAREN]
        if (name in CLOCKS or name == "unix_timestamp") if is_called else (name in BARE_CLOCKS and name not in columns):
            moment = resolve(f"{name}()", context.environment(Scope(())))
            edits.append((tokens[at].start, tokens[at + 2 * is_called].end + 1, bound_value(moment, SPARK)))
    return edited(text, edits)


@dataclass(frozen=True)
class _Expander:
    context: Context
    inside: tuple[str, ...] = ()

    def expanded(self, text: str) -> str:
        text = edited(text, self._edits(text, tokenize(text, read="spark")))
        if len(text) > MAX_LENGTH:
            raise Problem(f"with its functions written out, this is longer than {MAX_LENGTH:,} characters")
        return text

    def _edits(self, text: str, tokens: list[Token]) -> Iterator[Edit]:
        own = {name.lower(): function for name, function in self.context.bindings.functions.items()}
        conditions = {f":{name}" for name, each in self.context.flow.parameters.items() if each.type == "condition"}
        words, at = dict(_words(tokens)), 0
        while at < len(tokens) - 1:
            token, following, name = tokens[at], tokens[at + 1], words.get(at, "")
            is_built_in = name in FUNCTIONS or name in spark_functions.ALL
            if name in own and not is_built_in and following.token_type is TokenType.L_PAREN:
                arguments, at = _arguments(text, tokens, at + 1)
                yield token.start, tokens[at].end + 1, self._called(name, own[name], arguments)
            elif token.token_type is TokenType.COLON and text[token.start : following.end + 1] in conditions:
                condition = self.context.parameters[following.text].value or "NULL"
                yield token.start, following.end + 1, self._body(f":{following.text}", condition)
            at += 1

    def _called(self, name: str, function: NamedFunction, arguments: list[str]) -> str:
        function.check_call(name, len(arguments))
        given = dict(zip(map(str.lower, function.arguments), map(self.expanded, arguments), strict=True))
        body = self._body(name, function.expression)
        tree = parse_expression(body)
        variables = {variable.name.lower() for each in tree.find_all(exp.Lambda) for variable in each.expressions}
        if hidden := variables & {word.text.lower() for value in given.values() for word in tokenize(value, "spark")}:
            fix = "Give that column another name in a subquery."
            raise Problem(f"the function {name} has a variable '{min(hidden)}' of its own", fix)
        edits = []
        for first in (column.parts[0] for column in tree.find_all(exp.Column)):
            if first.name.lower() not in given:
                raise Problem(f"in the function {name}: '{first.name}' is not an argument")
            edits.append((first.meta["start"], first.meta["end"] + 1, f"({given[first.name.lower()]}\n)"))
        return edited(body, edits)

    def _body(self, name: str, text: str) -> str:
        if name in self.inside:
            raise Problem(f"{name} is defined by itself")
        parse_expression(text)
        return f"({replace(self, inside=(*self.inside, name)).expanded(text)}\n)"  # It may end in a comment.


def _words(tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """Returns the tokens that may name a function, by their places."""
    for at, token in enumerate(tokens):
        if token.token_type not in _QUOTED and not (at and tokens[at - 1].token_type in _BEFORE_A_NAME):
            yield at, token.text.lower()


def _arguments(text: str, tokens: Sequence[Token], opening: int) -> tuple[list[str], int]:
    """Returns the texts between a bracket's commas, and the place of the bracket that closes it."""
    arguments, depth, first = [], 0, opening + 1
    for at in range(opening, len(tokens)):
        depth += _DEPTHS.get(tokens[at].token_type, 0)
        if depth == 0 or (depth == 1 and tokens[at].token_type is TokenType.COMMA):
            arguments += [text[tokens[first].start : tokens[at - 1].end + 1]] if at > first else []
            first = at + 1
        if depth == 0:
            break
    return arguments, at
