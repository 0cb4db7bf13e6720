"""This module builds the few shapes of statements that loads are made of."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import sqlglot
from sqlglot import exp

from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql

Tree = exp.Expr
Count = Literal["rows", "inserts", "updates", "deletes"]

_LONGEST_CHAIN = 100


@dataclass(frozen=True, slots=True)
class LoadStep:
    statement: Tree
    counts: tuple[Count, ...] = ()  # The rows that the statement changes add to these counts.


@dataclass(frozen=True, slots=True)
class LoadCheck:
    """The load fails if the query has a row. That row's values, under `labels`, go into the message."""

    query: exp.Select
    message: str
    fix: str
    labels: tuple[str, ...] = ()


def name(text: str) -> exp.Identifier:
    return exp.to_identifier(text, quoted=True)


def table(path: Sequence[str], alias: str | None = None) -> exp.Table:
    parts = dict(zip(("this", "db", "catalog"), map(name, reversed(path)), strict=False))
    return exp.Table(**parts, alias=alias and exp.TableAlias(this=name(alias)))


def column(qualifier: str, text: str) -> exp.Column:
    return exp.Column(this=name(text), table=name(qualifier))


def subquery(query: exp.Query, alias: str) -> exp.Subquery:
    return exp.Subquery(this=query, alias=exp.TableAlias(this=name(alias)))


def command(dialect: Dialect, *words: str | Tree) -> Tree:
    """Returns a statement that sqlglot has no node for. Only constants may be passed as text."""
    return exp.Command(this=" ".join(word if isinstance(word, str) else to_sql(word, dialect) for word in words))


def name_digest(path: Sequence[str]) -> bytes:
    """Returns a short digest of a table's name, for the names of its locks and side tables."""
    return hashlib.blake2b("\0".join(path).casefold().encode(), digest_size=8).digest()


def all_of(*conditions: Tree | None) -> Tree | None:
    present = [condition for condition in conditions if condition is not None]
    return exp.and_(*present, copy=False) if present else None


def any_of(conditions: Iterable[Tree]) -> Tree:
    """Joins conditions by OR. A long list is nested in halves, since engines limit an expression's depth."""
    listed = list(conditions) or [exp.convert(1).eq(0)]
    if len(listed) > _LONGEST_CHAIN:
        listed = [any_of(listed[: len(listed) // 2]), any_of(listed[len(listed) // 2 :])]
    return exp.or_(*listed, copy=False)


def negated(condition: Tree) -> Tree:
    return exp.Not(this=exp.Paren(this=condition))


def is_null(value: Tree) -> Tree:
    return exp.Is(this=value, expression=exp.Null())


def select(values: Iterable[Tree] | Mapping[str, Tree], source: Tree, where: Tree | None = None) -> exp.Select:
    if isinstance(values, Mapping):
        values = [exp.Alias(this=value, alias=name(alias)) for alias, value in values.items()]
    return exp.Select(expressions=list(values), from_=exp.From(this=source), where=where_clause(where))


def exists(source: Tree, where: Tree | None = None) -> Tree:
    return exp.Exists(this=select([exp.convert(1)], source, where))


def over(function: Tree, partition: Iterable[Tree], order: Iterable[exp.Ordered]) -> Tree:
    by = exp.Order(expressions=list(order))
    return exp.Window(this=function, partition_by=list(partition), order=by, over="OVER")


def ascending(value: Tree, dialect: Dialect) -> exp.Ordered:
    """Orders by a value that is never null, so that the engine's own order of nulls will do."""
    nulls_first = sqlglot.Dialect.get_or_raise(dialect.sqlglot).NULL_ORDERING == "nulls_are_small"
    return exp.Ordered(this=value, nulls_first=nulls_first)


def row_if(condition: str) -> exp.Select:
    """Returns a query that has one row if a condition, given as SQL, is true."""
    return select([exp.convert(1)], subquery(exp.select("1"), "once"), exp.var(condition))


def create_temporary(table: Tree, rows: exp.Select | None = None) -> Tree:
    temporary = exp.Properties(expressions=[exp.TemporaryProperty()])
    return exp.Create(this=table, kind="TABLE", properties=temporary, expression=rows)


def insert(path: Sequence[str], names: Iterable[str], rows: Tree) -> Tree:
    return exp.Insert(this=exp.Schema(this=table(path), expressions=list(map(name, names))), expression=rows)


def delete(path: Sequence[str], where: Tree | None) -> Tree:
    return exp.Delete(this=table(path), where=where_clause(where))


def update(path: Sequence[str], values: Mapping[str, Tree], where: Tree | None) -> Tree:
    assignments = [exp.EQ(this=exp.Column(this=name(target)), expression=value) for target, value in values.items()]
    return exp.Update(this=table(path), expressions=assignments, where=where_clause(where))


def qualified_assignments(path: Sequence[str], values: Mapping[str, Tree]) -> list[Tree]:
    return [exp.EQ(this=column(path[-1], target), expression=value) for target, value in values.items()]


def where_clause(condition: Tree | None) -> exp.Where | None:
    return None if condition is None else exp.Where(this=condition)
