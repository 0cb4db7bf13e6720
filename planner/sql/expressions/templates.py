"""This module fills SQL templates. Each is parsed once, and values enter as trees at its `:name` holes."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

from sqlglot import exp
from sqlglot.dialects.dialect import Dialect
from sqlglot.tokenizer_core import TokenType

from planner.expressions.tokens import mask, unmask

Tree = exp.Expression

_HOLE = re.compile(r"'(?:[^']|'')*'|(?<![:\w]):([a-z_]\w*)")
_HOLE_PREFIX = "hole_"
_SYNTAX = frozenset({"CAST", "TRY_CAST", "EXTRACT", "CONVERT", "GROUP", "BY", "ZONE"})
_FUNCTION_KEYWORDS = {"CHAR", "DATE", "DIV", "FIRST", "FORMAT", "INSERT", "LEFT", "MAP", "RANGE", "REPLACE", "RIGHT"}
_FUNCTION_KEYWORDS |= {"SEQUENCE", "TRUNCATE", "UUID"}
_OPERATORS = (exp.Binary, exp.Unary, exp.Predicate, exp.AtTimeZone, exp.Interval)
_STRENGTHS: dict[type[exp.Expr], int] = {
    exp.Or: 1,
    exp.And: 2,
    exp.Add: 5,
    exp.Sub: 5,
    exp.Mul: 6,
    exp.Div: 6,
    exp.Neg: 8,
    exp.Collate: 9,
}
_COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Like, exp.In, exp.Is, exp.Between)


def fill(template: str, dialect: str, argument: Callable[[str, bool], Tree | Sequence[Tree]]) -> Tree:
    """`argument` is asked once for each hole, and told whether a condition stands there. A list fills a list."""
    root = exp.Paren(this=_parsed(template, dialect).copy())
    for hole in [node for node in root.find_all(exp.Column) if node.name.startswith(_HOLE_PREFIX)]:
        value = argument(hole.name.removeprefix(_HOLE_PREFIX), _holds_condition(hole))
        if isinstance(value, Sequence):
            hole.replace(list(value))
        else:
            hole.replace(exp.Paren(this=value) if hole.parent is not root and _needs_brackets(value, hole) else value)
    filled: Tree = root.this.pop()
    return filled


def is_condition(tree: exp.Expr) -> bool:
    return isinstance(tree.unnest(), exp.Predicate | exp.Connector | exp.Not | exp.Escape)


@lru_cache(maxsize=2048)
def _parsed(template: str, dialect_name: str) -> exp.Expr:
    """Calls are masked, since sqlglot would otherwise print its own translation of them."""
    text = _HOLE.sub(lambda found: f" {_HOLE_PREFIX}{found[1]} " if found[1] else found[0], template)
    dialect = Dialect.get_or_raise(dialect_name)
    tokens = dialect.tokenize(f"({text})")[1:-1]  # At the start of a statement, REPLACE would be a command.
    for at, (token, following) in enumerate(pairwise(tokens)):
        name = token.text.upper()
        is_name = token.token_type is TokenType.VAR or name in _FUNCTION_KEYWORDS
        is_call = following.token_type is TokenType.L_PAREN and following.start == token.end + 1
        is_type = at > 0 and tokens[at - 1].token_type is TokenType.ALIAS
        if is_name and is_call and not is_type and name not in _SYNTAX:
            tokens[at] = mask(token)
    [tree] = dialect.parser().parse_into(exp.Condition, tokens, text)
    assert tree is not None
    unmask(tree)
    return tree.transform(_verbatim, copy=False)


def _verbatim(node: exp.Expr) -> exp.Expr:
    """sqlglot would quote a keyword such as MICROSECOND, and print `a IS NOT NULL` as `NOT a IS NULL`."""
    if isinstance(node, exp.Column) and node.name.isupper() and not node.this.quoted:
        return exp.Var(this=node.name)
    if isinstance(node, exp.Not) and isinstance(node.this, exp.Is):
        return exp.Is(this=node.this.this, expression=node.this.expression, negate=True)
    return node


def _holds_condition(hole: exp.Expr) -> bool:
    searched = isinstance(hole.parent, exp.If) and hole.arg_key == "this" and not (hole.parent.parent or hole).this
    return searched or isinstance(hole.parent, exp.Connector | exp.Not)


def _needs_brackets(value: Tree, hole: exp.Expr) -> bool:
    parent = hole.parent
    if isinstance(parent, exp.Bracket | exp.Dot) and hole.arg_key == "this":
        return not isinstance(value, exp.Column | exp.Paren)
    if isinstance(parent, exp.Paren) or not isinstance(parent, _OPERATORS):
        return False
    if isinstance(value, exp.Paren) or not isinstance(value, _OPERATORS):
        return False
    if isinstance(parent, exp.Connector):
        return isinstance(value, exp.Connector) and type(value) is not type(parent)
    inner = _STRENGTHS.get(type(value), 0)
    outer = 4 if isinstance(parent, _COMPARISONS) else _STRENGTHS.get(type(parent), 10)
    return inner < outer or (inner == outer and (hole.arg_key != "this" or isinstance(value, exp.Collate | exp.Neg)))
