"""EXISTS, IN and scalar subqueries as joins, wherever a join gives exactly the same answer."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlglot import exp

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.build import aggregate, call, literal
from planner.expressions.logic import FALSE, TRUE, all_of, any_of
from planner.expressions.nodes import AggregateCall, Expr, Ref, WindowCall, substitute
from planner.expressions.parse import span_of
from planner.expressions.properties import is_nullable
from planner.operators.base import Output
from planner.operators.computing import Grouping, contains
from planner.operators.matching import Attachment, Keys, marking, or_zero
from planner.operators.sql.names import NeedsSpark
from planner.operators.sql.trees import gathers, is_in_query, unbracketed
from planner.relations import Filter, Join, Limit, Relation, share
from planner.types import BOOLEAN

if TYPE_CHECKING:
    from planner.operators.sql.block import Block


# A group that is not there reads as null through an outer join, which is right only for these, and mended for counts.
_NULL_WHEN_EMPTY = frozenset({"sum", "avg", "min", "max", "first", "last", "any_value", "bool_and", "bool_or"})
_BEYOND_WHERE = ("group", "having", "qualify", "limit", "offset")


@dataclass(frozen=True)
class _Inner:
    """A subquery's rows, the values that it selects, and the conditions that tie it to the outer row."""

    relation: Relation
    values: list[Expr]
    correlations: list[Expr]


def filter_by(block: Block, tree: exp.Expr) -> bool:
    """Applies a whole `[NOT] EXISTS` or `[NOT] IN` of a WHERE as a semi or anti join. False for anything else."""
    negated = False
    while isinstance(tree, exp.Not | exp.Paren):
        negated, tree = negated != isinstance(tree, exp.Not), tree.this
    if not (isinstance(tree, exp.Exists) or is_in_query(tree)):
        return False
    inner, tested = _tested(block, tree)
    block.attach()
    right, pairs = inner.relation, list(zip(tested, inner.values, strict=False))
    equal = [call("=", *pair) for pair in pairs]
    if negated and any(map(is_nullable, equal)):
        if len(pairs) > 1:
            raise NeedsSpark("NOT IN over several columns that may be null")
        if not inner.correlations:
            # With the null cases in the join's condition, no engine could use a hash join.
            first, second = _used_twice(inner)
            is_known = _null_cases(block, first, tested[0])
            block.filter([is_known])
            right, equal = second.relation, [call("=", tested[0], second.values[0])]
        else:
            equal = [any_of([equal[0], *(call("isnull", side) for side in pairs[0] if is_nullable(side))])]
    condition = all_of([*equal, *inner.correlations])
    block.relation = Join(block.relation, right, "anti" if negated else "semi", condition, operator=block.operator)
    return True


def value_of(block: Block, tree: exp.Expr) -> Expr:
    """The subquery's value, once `block.attach` has joined it to the rows."""
    if isinstance(tree, exp.Any | exp.All):
        raise NeedsSpark(f"{tree.key.upper()} with a subquery")
    if isinstance(tree, exp.Query):
        return _scalar(block, tree)
    inner, tested = _tested(block, tree)
    equal = [call("=", *pair) for pair in zip(tested, inner.values, strict=False)]
    if not any(map(is_nullable, equal)):
        return _marked(block, inner.relation, [*equal, *inner.correlations])
    if len(tested) > 1 or inner.correlations:
        raise NeedsSpark("a correlated or many-column IN that may be null, as a value")
    first, second = _used_twice(inner)
    is_known = _null_cases(block, first, tested[0])
    found = _marked(block, second.relation, [call("=", tested[0], second.values[0])])
    return call("case", found, TRUE, is_known, FALSE, literal(None, BOOLEAN))


def _tested(block: Block, tree: exp.Expr) -> tuple[_Inner, list[Expr]]:
    """The subquery of an EXISTS or IN, and the values on the left of the IN."""
    if isinstance(tree, exp.Exists):
        inner = _rows(block, tree.this)
        is_tied = bool(inner.correlations)
        return inner if is_tied else replace(inner, relation=Limit(inner.relation, 1, operator=block.operator)), []
    left = tree.this.expressions if isinstance(tree.this, exp.Tuple) else [tree.this]
    if any(map(gathers, left)):
        raise NeedsSpark("an aggregate before IN with a subquery")
    tested, inner = [block.resolve(part) for part in left], _rows(block, tree.args["query"])
    if len(tested) != len(inner.values):
        raise Problem(f"IN compares {len(tested)} columns with {len(inner.values)}", span=span_of(tree))
    return inner, tested


def _rows(block: Block, tree: exp.Expr) -> _Inner:
    tree = unbracketed(tree)
    is_plain = isinstance(tree, exp.Select) and not any(tree.args.get(key) for key in _BEYOND_WHERE)
    if isinstance(tree, exp.Select) and is_plain and not any(map(gathers, tree.expressions)):
        inner = block.catalog.block(tree, block.names, correlated=True)
        values = [value for item in tree.expressions for value in _values(inner, item)]
        inner.attach()
        return _Inner(inner.relation, values, inner.correlations)
    rows = block.catalog.query(tree, block.names)
    return _Inner(rows.relation, list(map(Ref, rows.scope.columns)), [])


def _values(inner: Block, item: exp.Expr) -> list[Expr]:
    if inner.names.is_star(item):
        return list(map(Ref, inner.names.starred(item)))
    return [inner.resolve(item.unalias())]


def _marked(block: Block, right: Relation, conditions: list[Expr]) -> Expr:
    attachment, found = marking(right, all_of(conditions), block.operator)
    block.joins.append(attachment)
    return found


def _used_twice(inner: _Inner) -> tuple[_Inner, _Inner]:
    def use() -> _Inner:
        shared = share(inner.relation)
        aliases: dict[Column, Expr] = {column: Ref(alias) for alias, column in shared.aliases}
        return _Inner(shared, [substitute(value, aliases) for value in inner.values], [])

    return use(), use()


def _null_cases(block: Block, inner: _Inner, tested: Expr) -> Expr:
    """Whether finding no equal value means false. It means null if either side has a null, unless there are no rows."""
    grouping = Grouping()
    rows, known = (
        grouping.after(aggregate("count"), "rows"),
        grouping.after(aggregate("count", inner.values[0]), "known"),
    )
    counts = grouping.over(inner.relation, block.operator)
    block.joins.append(Attachment(counts, None, block.operator))
    has_no_nulls = all_of([call("isnotnull", tested), call("=", rows, known)])
    return any_of([call("=", rows, literal(0)), has_no_nulls])


def _scalar(block: Block, tree: exp.Expr) -> Expr:
    tree = unbracketed(tree)
    is_plain = isinstance(tree, exp.Select) and not any(tree.args.get(key) for key in _BEYOND_WHERE)
    if isinstance(tree, exp.Select) and is_plain and len(tree.expressions) == 1 and gathers(tree.expressions[0]):
        return _scalar_aggregate(block, tree)
    rows, operator = block.catalog.query(tree, block.names), block.operator
    if len(rows.scope.columns) != 1:
        raise Problem(f"a subquery used as a value has {len(rows.scope.columns)} columns", span=span_of(tree))
    if not ((limit := tree.args.get("limit")) and limit.expression == exp.Literal.number(1)):
        _forbid_several(block, rows.shared())
        rows = rows.shared()
    block.joins.append(Attachment(rows.relation, TRUE, operator))
    return Ref(replace(rows.scope.columns[0], nullable=True))


def _forbid_several(block: Block, rows: Output) -> None:
    grouping = Grouping()
    count = grouping.after(aggregate("count"), "rows")
    several = Filter(
        grouping.over(rows.relation, block.operator), call(">", count, literal(1)), operator=block.operator
    )
    message, fix = "a subquery used as a value has several rows", "Aggregate it, or add ORDER BY and LIMIT 1."
    block.catalog.context.forbid(several, several.columns, message, fix)


def _scalar_aggregate(block: Block, tree: exp.Select) -> Expr:
    inner, grouping, operator = block.catalog.block(tree, block.names, correlated=True), Grouping(), block.operator
    written = inner.resolve(tree.expressions[0].unalias(), gathers=True)
    if inner.joins or contains(written, WindowCall):
        raise NeedsSpark("a window or subquery in what a subquery selects")
    value = grouping.after(written)
    if not inner.correlations:
        total = grouping.over(inner.relation, operator)
        block.joins.append(Attachment(total, None, operator))
        return value
    keys = Keys.of(all_of(inner.correlations), inner.relation)
    functions = {measure.function for measure in grouping.measures if isinstance(measure, AggregateCall)}
    if not (keys and keys.pairs and functions <= _NULL_WHEN_EMPTY | {"count"}):
        raise NeedsSpark("this correlated subquery")
    groups, found = keys.grouped(inner.relation, grouping, operator)
    block.joins.append(Attachment(groups, found, operator))
    absent: dict[Column, Expr] = {
        column: or_zero(Ref(column))
        if getattr(measure, "function", "") == "count"
        else Ref(replace(column, nullable=True))
        for measure, column in grouping.measures.items()
    }
    return substitute(value, absent)
