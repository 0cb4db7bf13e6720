"""This module writes minus and intersect for an engine that lacks them, as a grouped union of marked rows."""

from collections.abc import Collection
from dataclasses import replace

from planner.columns.column import Column
from planner.expressions.build import aggregate, call, literal, window
from planner.expressions.nodes import Expr, Ref, SortKey
from planner.relations import Aggregate, Filter, Relation, SetOperation, Window, extend, select
from planner.types import BIGINT, INT


def by_grouping(node: SetOperation, uncompared: Collection[Column] = ()) -> Relation:
    """To keep repeated rows, each is numbered among its equals first, which makes it a row of its own.

    The `uncompared` columns are the node's last. They take the least value among equal rows.
    """
    copy, part, verdict = Column("copy", INT, nullable=False), Column("part", INT), Column("parts", BIGINT)
    width, copies = len(node.output) - len(uncompared), (copy,) * node.all
    marked = []
    for at, rows in enumerate(node.parts):
        if node.all:
            values = tuple(map(Ref, rows.columns))
            number = window("row_number", partition=values[:width], order=(SortKey(values[-1]),))
            rows = Window(rows, ((copy.fresh(), number),))
        marked.append(extend(rows, [(part.fresh(), literal(at, INT))]))
    keys, others = node.output[:width], {column: column.fresh() for column in uncompared}
    union = replace(node, parts=tuple(marked), output=(*keys, *others.values(), *copies, part), kind="union", all=True)
    measure: Expr = aggregate("count", Ref(part), distinct=True)
    if node.kind == "minus":
        measure = aggregate("sum", Ref(part))
    wanted = literal(0 if node.kind == "minus" else len(marked), BIGINT)
    least = ((column, aggregate("min", Ref(other))) for column, other in others.items())
    grouped = Aggregate(union, (*keys, *copies), ((verdict, measure), *least), operator=node.operator)
    return select(Filter(grouped, call("=", Ref(verdict), wanted)), node.output)
