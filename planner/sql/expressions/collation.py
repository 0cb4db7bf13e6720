"""Spark compares text by code point. A stored column that does not is given a collation that does, where it is read.

So all text is equal only byte for byte. PostgreSQL still orders it by locale, hence `in_order`.
"""

import re

from sqlglot import exp

from planner.columns.column import Column, NativeType
from planner.expressions.nodes import Expr, Literal, Ref
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.templates import Tree, fill
from planner.types import STRING

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_BYTEWISE = ("C", "POSIX", "ucs_basic", "C.utf8", "C.UTF-8", "pg_c_utf8")


def binary_collation(dialect: Dialect) -> str:
    if dialect.name == "mysql":
        if "mariadb" not in dialect.traits and dialect.version < (8, 0, 17):
            raise Refusal("it has no collation that compares text exactly before version 8.0.17")
        return "utf8mb4_nopad_bin" if "mariadb" in dialect.traits else "utf8mb4_0900_bin"
    return '"C"' if dialect.name == "postgres" else "BINARY"


def stored_as(expr: Expr, dialect: Dialect) -> NativeType | None:
    """The type of a base table's column in this engine."""
    native = expr.column.native if isinstance(expr, Ref) else None
    return native if native and native.engine == dialect.name else None


def is_recollated(expr: Expr, dialect: Dialect) -> bool:
    """Whether `exact_text` changes the column, so that its index no longer serves."""
    native = stored_as(expr, dialect)
    if native is None or expr.type != STRING:
        return False
    if dialect.name == "mysql":
        return native.collation != binary_collation(dialect)
    if dialect.name == "postgres":  # two collations in one expression are an error, even exact ones
        return native.collation not in (None, "default", "C") or not native.exact_text
    return dialect.name == "sqlite" and not native.exact_text


def exact_text(tree: Tree, column: Column, dialect: Dialect) -> Tree:
    if not is_recollated(Ref(column), dialect):
        return tree
    if dialect.name == "mysql" and not _is_utf8mb4(column.native):
        tree = fill("CONVERT(:text USING utf8mb4)", "mysql", lambda *_: tree)
    return collated(tree, binary_collation(dialect), dialect)


def in_order(tree: Tree, expr: Expr, dialect: Dialect) -> Tree:
    """The value, such that `<`, ORDER BY and `min` order it as Spark does."""
    if expr.type.is_nested and dialect.name != "spark":
        raise Refusal(f"it puts the nulls inside {expr.type} last, and Spark puts them first")
    if dialect.name != "postgres" or expr.type != STRING:
        return tree
    if "utf8" not in dialect.traits:
        raise Refusal("its encoding is not UTF-8")
    native = stored_as(expr, dialect)
    if isinstance(tree, exp.Collate) or (native and native.collation in _BYTEWISE):
        return tree
    return collated(tree, '"C"', dialect)


def collated(tree: Tree, collation: str, dialect: Dialect) -> Tree:
    return fill(f":text COLLATE {collation}", dialect.name, lambda *_: tree)


def meets_natively(native: NativeType, other: Expr, dialect: Dialect) -> bool:
    """Whether the engine compares `other`, as it is, in this column's own collation."""
    if dialect.name == "sqlite":
        return isinstance(other, Literal) or stored_as(other, dialect) is not None
    if isinstance(other, Literal):  # a character that the column's set lacks is an error in MySQL
        return dialect.name != "mysql" or _is_utf8mb4(native) or (other.value or "").isascii()
    theirs = stored_as(other, dialect)
    return theirs is not None and theirs.collation == native.collation


def adopted(tree: Tree, native: NativeType, dialect: Dialect) -> Tree | None:
    """Any text in a MySQL column's own collation, so that the column's index can look it up."""
    if dialect.name == "mysql" and _is_utf8mb4(native):
        return collated(tree.this if isinstance(tree, exp.Collate) else tree, str(native.collation), dialect)
    return None


def _is_utf8mb4(native: NativeType | None) -> bool:
    return native is not None and re.fullmatch(r"utf8mb4_\w+", native.collation or "", re.A) is not None


def uncast(tree: Tree, native: NativeType | None) -> Tree | None:
    """PostgreSQL's uuid or char(n) column without its cast to text, which would keep its index from serving."""
    is_plain = (
        native
        and native.engine == "postgres"
        and (native.name == "uuid" or (native.name == "char" and native.exact_text))
    )
    return tree.this.copy() if is_plain and isinstance(tree, exp.Cast) else None


def can_hold(native: NativeType, text: str) -> bool:
    """Whether such a column can read as this text. For any that it can, its own equality is exact."""
    return bool(_UUID.fullmatch(text)) if native.name == "uuid" else not text.endswith(" ")
