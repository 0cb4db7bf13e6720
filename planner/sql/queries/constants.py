"""This module writes a table of constants."""

from dataclasses import replace
from functools import reduce

from sqlglot import exp

from planner.expressions.nodes import Literal
from planner.relations import Values
from planner.sql.dialect import Refusal
from planner.sql.queries.block import ColumnSql, QueryBlock
from planner.sql.queries.blocks import BlockFactory, BlockRenderer
from planner.sql.queries.names import identifier

_MOST_SELECTS = 500


def constant_rows(blocks: BlockFactory, node: Values) -> QueryBlock:
    """An empty table is written as one row of nulls, which gives the types, with a limit of 0."""
    terms, names = BlockRenderer(blocks.dialect, {}), blocks.names(node.output) or ["one"]
    rows = [
        [terms.value(Literal(value, column.type)).sql for value, column in zip(row, node.output, strict=True)]
        or [exp.Literal.number(1)]
        for row in node.rows or [(None,) * len(node.output)]
    ]
    if len(rows) > _MOST_SELECTS and not blocks.can.lists_values:
        raise Refusal(f"{blocks.dialect} takes no list of {len(rows):,} rows")
    query = table_of(rows, names, blocks.can.lists_values, blocks.can.dummy_table)
    made_of = QueryBlock(exp.Null(), dict.fromkeys(node.output, ColumnSql(exp.Null())))
    block = blocks.define(query, names[: len(node.output)], made_of, node.operator)
    return block if node.rows else replace(block, limit=(0, 0))


def table_of(rows: list[list[exp.Expression]], names: list[str], lists_values: bool, dummy: str | None) -> exp.Query:
    return _listed(rows, names) if lists_values and len(rows) > 1 else _united(rows, names, dummy)


def from_dummy(query: exp.Select, table: str | None) -> exp.Select:
    """The name has no quotes, since the system keeps it in capitals."""
    return query.from_(exp.Table(this=exp.var(table)), copy=False) if table else query


def _listed(rows: list[list[exp.Expression]], names: list[str]) -> exp.Query:
    alias = exp.TableAlias(this=identifier("constants"), columns=list(map(identifier, names)))
    listed = exp.Values(expressions=[exp.Tuple(expressions=row) for row in rows], alias=alias)
    return exp.Select(expressions=[exp.Star()], from_=exp.From(this=listed))


def _united(rows: list[list[exp.Expression]], names: list[str], dummy_table: str | None) -> exp.Query:
    def select(row: list[exp.Expression]) -> exp.Query:
        named = [exp.Alias(this=cell, alias=identifier(name)) for cell, name in zip(row, names, strict=True)]
        return from_dummy(exp.Select(expressions=named), dummy_table)

    return reduce(lambda above, below: exp.Union(this=above, expression=below, distinct=False), map(select, rows))
