"""This module combines query blocks by joins and set operations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlglot import exp

from planner.expressions.logic import conjuncts
from planner.expressions.nodes import columns_of
from planner.relations import Join, Relation, SetOperation, equated
from planner.sql.dialect import Refusal
from planner.sql.queries.block import ColumnSql, QueryBlock, conjunction, guarded
from planner.sql.queries.blocks import BlockFactory, BlockRenderer
from planner.types import STRING


def join(blocks: BlockFactory, node: Join, left: QueryBlock, right: QueryBlock) -> QueryBlock:
    assert node.how != "right", "simplify_joins has made it a left join"
    dialect, can = blocks.dialect, blocks.can
    if node.how == "full" and not can.full_join:
        raise Refusal(f"{dialect} has no full join")
    left = _side(blocks, node, node.left, left)
    right = _side(blocks, node, node.right, right)
    on = _conditions(node, blocks.terms(left, right))
    if node.how == "full" and can.full_join_needs_equality and not _has_equality(node, on):
        raise Refusal(f"{dialect} computes a full join only on equal keys")
    both = replace(left, reduced=True, is_table=False, **_combined(blocks, (left, right)))
    if node.how in ("semi", "anti"):
        if not can.indexes_subqueries and right.tables < can.joined_tables:
            right = _as_inner_loop(blocks, right)
        matches = exp.Exists(this=replace(right, where=(*right.where, *on)).select([exp.Literal.number(1)]))
        return replace(both, where=(*left.where, matches if node.how == "semi" else exp.Not(this=matches)))
    if left.tables + right.tables > can.joined_tables:
        raise Refusal(f"{dialect} joins at most {can.joined_tables} tables")
    # An engine may take CROSS JOIN as an order not to reorder, so that is an inner join on a true condition too.
    side = None if node.how in ("inner", "cross") else node.how.upper()
    joined = exp.Join(this=right.source.copy(), side=side, on=conjunction((*on, *(right.where if side else ()))))
    return replace(
        both,
        values={**left.values, **right.values},
        joins=(*left.joins, joined),
        where=left.where if side else (*left.where, *right.where),
        tables=left.tables + right.tables,
    )


def _as_inner_loop(blocks: BlockFactory, block: QueryBlock) -> QueryBlock:
    """Behind a table of one row, the subquery's first table is a join's inner one, which does get an index."""
    one_row = exp.select(exp.Literal.number(1)).subquery(blocks.aliases.take("one_row"))
    first = exp.Join(this=block.source.copy(), on=conjunction(()))
    return replace(block, source=one_row, joins=(first, *block.joins))


def _side(blocks: BlockFactory, node: Join, side: Relation, block: QueryBlock) -> QueryBlock:
    is_right = side is node.right
    used = [expr for part in conjuncts(node.condition) for expr in equated(part, node) or (part,)]
    terms = blocks.terms(block)
    own = [expr for expr in used if columns_of(expr) <= block.values.keys()]
    shared = {column for expr in used for column in columns_of(expr) if column in block.values}
    if block.reduced and (any(map(terms.is_risky, own)) or any(block.values[column].risky for column in shared)):
        return blocks.close(block, side.operator, fence=True)
    padded = node.how == "full" or (node.how == "left" and is_right)
    if (
        (padded and not all(map(_is_stored, block.values.values())))
        or (block.where and node.how == "full")
        or (block.joins and is_right and node.how not in ("semi", "anti"))
    ):
        return blocks.close(block, side.operator)
    return blocks.plain(block, (column for column in shared if not _is_stored(block.values[column])), side.operator)


def _is_stored(value: ColumnSql) -> bool:
    """A column that is cast to be read is null where its row is missing, and a condition can still reach its index."""
    return value.is_plain or value.native is not None


def _conditions(node: Join, terms: BlockRenderer) -> list[exp.Expression]:
    """Keys stay bare, so that the engine can hash them. What else may raise is tested on matching rows only."""
    parts = conjuncts(node.condition)
    risky = [part for part in parts if terms.is_risky(part) and not equated(part, node)]
    rendered = [terms.condition(part) for part in parts if part not in risky]
    for part in risky:
        rendered.append(guarded(terms.condition(part), rendered))
    return rendered


def _has_equality(node: Join, on: Sequence[exp.Expression]) -> bool:
    parts = conjuncts(node.condition)
    return any(equated(part, node) for part in parts) and any(isinstance(part.unnest(), exp.EQ) for part in on)


def set_operation(blocks: BlockFactory, node: SetOperation, parts: Sequence[QueryBlock]) -> QueryBlock:
    dialect, can = blocks.dialect, blocks.can
    if len(parts) > can.set_parts:
        raise Refusal(f"{dialect} combines at most {can.set_parts} inputs")
    names = blocks.names(node.output)
    blocks_of_parts = [
        block if block.is_open else blocks.close(block, part.operator)
        for part, block in zip(node.parts, parts, strict=True)
    ]
    selects = []
    for part, block in zip(node.parts, blocks_of_parts, strict=True):
        terms = blocks.terms(block)
        # Text goes by its key even where nothing is compared, since one column may not mix two collations.
        compares = node.kind != "union" or not node.all
        values = [terms.key(c) if compares or c.type == STRING else block.values[c] for c in part.columns]
        selects.append(blocks.select(block, values, names))
    kind = {"union": exp.Union, "minus": exp.Except, "intersect": exp.Intersect}[node.kind]
    query: exp.Query = selects[0]
    for select in selects[1:]:
        query = kind(this=query, expression=select, distinct=not node.all)
    risky = any(value.risky for block in blocks_of_parts for value in block.values.values())
    made_of = replace(
        blocks_of_parts[0],
        values={column: ColumnSql(exp.Null(), risky=risky) for column in node.output},
        reduced=node.kind != "union" or any(block.reduced for block in blocks_of_parts),
        summarised=True,
        **_combined(blocks, blocks_of_parts),
    )
    return blocks.define(query, names, made_of, node.operator)


def _combined(blocks: BlockFactory, parts: Sequence[QueryBlock]) -> dict[str, Any]:
    temporaries = tuple(name for part in parts for name in part.temporaries)
    if not blocks.can.rereads_temporary and len(set(temporaries)) < len(temporaries):
        raise Refusal(f"{blocks.dialect} cannot read a temporary table twice in one query")
    return {
        "definitions": tuple(dict.fromkeys(definition for part in parts for definition in part.definitions)),
        "temporaries": tuple(dict.fromkeys(temporaries)),
        "nesting": max(part.nesting for part in parts),
    }
