"""The few statement shapes that loads are made of, in each engine's syntax."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from sqlglot import exp

from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql

Tree = exp.Expr
Count = Literal["rows", "inserts", "updates", "deletes"]

_LONGEST_CHAIN = 100


@dataclass(frozen=True, slots=True)
class LoadStep:
    statement: Tree
    counts: tuple[Count, ...] = ()  # what the rows that it changes count as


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
    """A statement that sqlglot has no node for. Only constants may be passed as text."""
    return exp.Command(this=" ".join(word if isinstance(word, str) else to_sql(word, dialect) for word in words))


def text(value: str, dialect: Dialect) -> str:
    """A text as the engine's literal, for a query of its catalogue."""
    return to_sql(exp.convert(value), dialect)


def table_text(path: Sequence[str], dialect: Dialect) -> str:
    """A table's quoted name as a literal."""
    return text(to_sql(table(path), dialect), dialect)


def all_of(*conditions: Tree | None) -> Tree | None:
    present = [condition for condition in conditions if condition is not None]
    return exp.and_(*present, copy=False) if present else None


def any_of(conditions: Iterable[Tree]) -> Tree:
    """In halves, since an expression may be only 1,000 levels deep in SQLite and DuckDB."""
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
    return exp.Select(expressions=list(values), from_=exp.From(this=source), where=_where(where))


def exists(source: Tree, where: Tree | None = None) -> Tree:
    return exp.Exists(this=select([exp.convert(1)], source, where))


def over(function: Tree, partition: Iterable[Tree], order: Iterable[exp.Ordered]) -> Tree:
    by = exp.Order(expressions=list(order))
    return exp.Window(this=function, partition_by=list(partition), order=by, over="OVER")


def ascending(value: Tree, dialect: Dialect) -> exp.Ordered:
    """For a value that is never null, so the engine's own null order will do."""
    return exp.Ordered(this=value, nulls_first=dialect.name in ("mysql", "sqlite"))


def distinct(left: Tree, right: Tree, dialect: Dialect) -> Tree:
    match dialect.name:
        case "oracle":
            return exp.Anonymous(this="DECODE", expressions=[left, right, exp.convert(0), exp.convert(1)]).eq(1)
        case "sqlite":
            return negated(exp.Is(this=left, expression=right))
        case "mysql":
            return negated(exp.NullSafeEQ(this=left, expression=right))
    return exp.NullSafeNEQ(this=left, expression=right)


def insert(path: Sequence[str], names: Iterable[str], rows: Tree) -> Tree:
    return exp.Insert(this=exp.Schema(this=table(path), expressions=list(map(name, names))), expression=rows)


def delete(path: Sequence[str], where: Tree | None) -> Tree:
    return exp.Delete(this=table(path), where=_where(where))


def update(path: Sequence[str], values: Mapping[str, Tree], where: Tree | None) -> Tree:
    assignments = [exp.EQ(this=exp.Column(this=name(target)), expression=value) for target, value in values.items()]
    return exp.Update(this=table(path), expressions=assignments, where=_where(where))


def update_from(
    dialect: Dialect,
    path: Sequence[str],
    values: Mapping[str, Tree],
    source: Tree,
    on: Tree,
    where: Tree | None,
    indexed: exp.Table | None,
) -> Tree:
    """`indexed` is the table, if it has an index for `on`. Oracle cannot update a column that `on` reads."""
    if dialect.name not in ("mysql", "oracle"):
        statement = update(path, values, all_of(on, where))
        statement.set("from_", exp.From(this=source))
        return statement
    assignments = [exp.EQ(this=column(path[-1], target), expression=value) for target, value in values.items()]
    if dialect.name == "mysql":
        # It updates by nested loops, and its statistics on freshly loaded tables often pick the wrong inner one.
        joined, inner = (source, indexed) if indexed else (table(path), source)
        joined.append("joins", exp.Join(this=inner, on=on, kind="STRAIGHT_JOIN"))
        return exp.Update(this=joined, expressions=assignments, where=_where(where))
    sets = ", ".join(to_sql(assignment, dialect) for assignment in assignments)
    matched = ("WHEN MATCHED THEN UPDATE SET", sets, *(("WHERE", where) if where else ()))
    return command(dialect, "MERGE INTO", table(path), "USING", source, "ON", exp.Paren(this=on), *matched)


def _where(condition: Tree | None) -> exp.Where | None:
    return None if condition is None else exp.Where(this=condition)
