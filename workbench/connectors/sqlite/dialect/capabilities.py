"""This module declares which relations SQLite computes."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from planner.sql.capabilities import STANDARD, Capabilities, endless_limit
from planner.sql.dialect import Dialect
from planner.sql.native_types import cast, function

CRC32 = "workbench_crc32"  # SQLite has no hash function, so each session is given this one.
_DEEPEST = 75  # The parser has 100 places, and the statement around an expression takes the rest.


def capabilities(dialect: Dialect) -> Capabilities:
    return replace(
        STANDARD,
        columns=2000,
        joined_tables=64,
        nesting=100,
        set_parts=500,
        full_join=dialect.version >= (3, 39),
        minus_all=False,
        indexes_subqueries=False,
        inlines_on_request=dialect.version >= (3, 35),
        fence=endless_limit,
        checksum=_checksum,
        is_too_deep=_is_too_deep if dialect.version < (3, 46) else None,
    )


def _checksum(values: Sequence[exp.Expression]) -> exp.Expression:
    text = function("printf", ",".join(["%s"] * len(values)), *(function("quote", value) for value in values))
    return function(CRC32, cast(text, "BLOB"))


def _is_too_deep(tree: exp.Expr) -> bool:
    """Counts the symbols that an LALR parser holds at once while it reads the tree, or a few more."""
    pending = [(tree, 3)]
    while pending:
        node, depth = pending.pop()
        if depth > _DEEPEST:
            return True
        for child in node.iter_expressions():
            if isinstance(node, exp.If | exp.Paren | exp.Unary):
                held = 2 if child.arg_key == "true" else int(not isinstance(node, exp.If))
            elif isinstance(node, exp.Binary | exp.Predicate):
                held = 0 if child.arg_key == "this" else 2 if isinstance(node, exp.Binary) else 5
            else:
                held = 2 if isinstance(node, exp.Cast) else 5 if child.index else 4 if isinstance(node, exp.Case) else 3
            pending.append((child, depth + held))
    return False
