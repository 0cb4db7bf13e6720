"""Minus and intersect for an engine that lacks them: a union of marked rows, grouped."""

from dataclasses import replace

from planner.columns.column import Column
from planner.expressions.build import aggregate, call, literal, window
from planner.expressions.nodes import Expr, Ref, SortKey
from planner.relations import Aggregate, Filter, Relation, SetOperation, Window, extend, select
from planner.types import BIGINT, INT


def by_grouping(node: SetOperation) -> Relation:
    """To keep repeated rows, each is numbered among its equals first, which makes it a row of its own."""
    copy, part, verdict = Column("copy", INT, nullable=False), Column("part", INT), Column("parts", BIGINT)
    keys = (*node.output, copy) if node.all else node.output
    marked = []
    for at, rows in enumerate(node.parts):
        if node.all:
            values = tuple(map(Ref, rows.columns))
            rows = Window(rows, ((copy.fresh(), window("row_number", partition=values, order=(SortKey(values[0]),))),))
        marked.append(extend(rows, [(part.fresh(), literal(at, INT))]))
    union = replace(node, parts=tuple(marked), output=(*keys, part), kind="union", all=True)
    measure: Expr = aggregate("count", Ref(part), distinct=True)
    if node.kind == "minus":
        measure = aggregate("sum", Ref(part))
    wanted = literal(0 if node.kind == "minus" else len(marked), BIGINT)
    grouped = Aggregate(union, keys, ((verdict, measure),), operator=node.operator)
    return select(Filter(grouped, call("=", Ref(verdict), wanted)), node.output)
