"""This module parses text as Spark does. A function call becomes an `Anonymous` with its arguments as written."""

from functools import lru_cache

from sqlglot import exp
from sqlglot.dialects.dialect import Dialect
from sqlglot.errors import ParseError, TokenError

from planner.diagnostics import Problem
from planner.expressions.foreign import refuse_foreign_clauses, refuse_foreign_types
from planner.expressions.tokens import as_written, restore_unary_plus, unmask

MAX_LENGTH = 200_000

# These are Spark's binary operators, the tightest last. All of them group to the left.
OPERATORS: dict[type[exp.Expr], tuple[str, int]] = {
    exp.EQ: ("=", 1),
    exp.NEQ: ("<>", 1),
    exp.LT: ("<", 1),
    exp.LTE: ("<=", 1),
    exp.GT: (">", 1),
    exp.GTE: (">=", 1),
    exp.BitwiseOr: ("|", 2),
    exp.BitwiseXor: ("^", 3),
    exp.BitwiseAnd: ("&", 4),
    exp.BitwiseLeftShift: ("shiftleft", 5),
    exp.BitwiseRightShift: ("shiftright", 5),
    exp.Distance: ("shiftrightunsigned", 5),
    exp.Add: ("+", 6),
    exp.Sub: ("-", 6),
    exp.DPipe: ("concat", 6),
    exp.Mul: ("*", 7),
    exp.Div: ("/", 7),
    exp.Mod: ("%", 7),
    exp.IntDiv: ("div", 7),
}


@lru_cache(maxsize=8192)  # A wide flow has thousands of expressions, and is lowered again at each edit.
def parse_expression(text: str) -> exp.Expr:
    """Returns a tree that is shared with other callers, and must not be changed."""
    return _parse(text, exp.Condition)


def parse_sort_key(text: str) -> exp.Expr:
    return _parse(text, exp.Ordered)


def parse_query(text: str) -> exp.Expr:
    return _parse(text, exp.Query)


def span_of(tree: exp.Expr) -> tuple[int, int] | None:
    """Returns the span of the text from the first name or constant of a tree to its last."""
    places = [(node.meta["start"], node.meta["end"] + 1) for node in tree.walk() if node.meta.get("end") is not None]
    return (min(start for start, _ in places), max(end for _, end in places)) if places else None


def _parse(text: str, into: type[exp.Expr]) -> exp.Expr:
    if len(text) > MAX_LENGTH:
        raise Problem(f"this is longer than {MAX_LENGTH:,} characters", "Put a long list in a file, and join it.")
    dialect = Dialect.get_or_raise("spark")
    try:
        refuse_foreign_types(tokens := dialect.tokenize(text))
        tokens = as_written(tokens, text)
        if into is exp.Query:
            trees = dialect.parser().parse(tokens, text)
        else:
            trees = dialect.parser().parse_into(into, tokens, text) if tokens else []
    except TokenError:
        raise Problem("a quote or comment is not closed", span=(0, len(text))) from None
    except ParseError as error:
        raise _syntax_problem(error, text) from None
    except RecursionError:
        raise Problem("this is nested too deep", "Give an inner part a column of its own.") from None
    found = [tree for tree in trees if tree is not None and not isinstance(tree, exp.Semicolon)]
    if len(found) != 1:
        raise Problem("this is empty" if not found else "only one statement is allowed here")
    found[0] = restore_unary_plus(found[0])
    unmask(found[0])
    refuse_foreign_clauses(found[0])
    for literal in found[0].find_all(exp.Literal):
        if (start := literal.meta.get("start")) is not None:
            literal.meta["double_quoted"] = text[start] == '"'
            literal.meta["suffixed"] = not literal.is_string and text[literal.meta["end"]].isalpha()
    return _regrouped(found[0])


def _syntax_problem(error: ParseError, text: str) -> Problem:
    detail = error.errors[0] if error.errors else {}
    word = detail.get("highlight") or ""
    start = max(0, text.find((detail.get("start_context") or "") + word)) + len(detail.get("start_context") or "")
    description = detail.get("description") or ""
    if description.startswith("Expecting"):
        message = f"{description.lower()} near '{word}'"
    elif description.startswith("Required") or not text[start + len(word) :].strip():
        message = f"something is missing or wrong at '{word}'"
    else:
        message = f"'{word}' is not expected here"
    fix = "Check the brackets, commas and operators. A name with spaces goes in backticks."
    return Problem(message, fix, span=(start, start + len(word)))


def _regrouped(tree: exp.Expr) -> exp.Expr:
    """Builds each unbracketed chain of operators again by Spark's precedence, which is not sqlglot's."""
    root = exp.Paren(this=tree)
    for chain in [node for node in root.walk() if type(node) in OPERATORS and type(node.parent) not in OPERATORS]:
        _check_last_operand(chain)
        stand_in = exp.Null()
        chain.replace(stand_in)
        stand_in.replace(_by_precedence(_in_order(chain)))
    regrouped: exp.Expr = root.this.pop()
    return regrouped


def _check_last_operand(chain: exp.Expr) -> None:
    last = chain.expression.this if isinstance(chain.expression, exp.Not | exp.Escape) else chain.expression
    if isinstance(last, exp.In | exp.Like | exp.ILike | exp.RegexpLike | exp.Between):
        fix = "Put brackets around the part that you mean to come first."
        raise Problem("Spark makes this comparison before the IN, LIKE or BETWEEN after it", fix, span=span_of(chain))


def _in_order(chain: exp.Expr) -> list[exp.Expr]:
    """Returns the operands and operators by turns, from left to right."""
    items: list[exp.Expr] = []
    pending = [(chain, False)]
    while pending:
        node, opened = pending.pop()
        if opened or type(node) not in OPERATORS:
            items.append(node)
        else:
            pending += [(node.expression, False), (node, True), (node.this, False)]
    return items


def _by_precedence(items: list[exp.Expr]) -> exp.Expr:
    operands, waiting = [items[0]], list[exp.Expr]()

    def reduce(strength: int) -> None:
        while waiting and OPERATORS[type(waiting[-1])][1] >= strength:
            operator = waiting.pop()
            operator.set("expression", operands.pop())
            operator.set("this", operands.pop())
            operands.append(operator)

    for operator, operand in zip(items[1::2], items[2::2], strict=True):
        reduce(OPERATORS[type(operator)][1])
        waiting.append(operator)
        operands.append(operand)
    reduce(0)
    return operands[0]
