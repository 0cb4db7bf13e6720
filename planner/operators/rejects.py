"""This module handles rejected rows: their reason, their origin, and the limit on their number."""

import re
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator

from planner.columns.column import Column
from planner.columns.scope import Scope
from planner.expressions.build import aggregate, call, literal, window
from planner.expressions.nodes import Expr, Ref, SortKey
from planner.formats import REJECT_COLUMNS, REJECT_FILE, REJECT_LINE, REJECT_REASON
from planner.operators.base import Output
from planner.operators.computing import as_columns, column_for, project, take_windows
from planner.operators.context import Context
from planner.relations import Aggregate, Assertion, Filter, Limit, Relation, Sort, where
from planner.sql.native_types import meaning_of
from planner.types import BINARY

REJECTED = "rejected"

_COLUMNS, _EXAMPLES, _ROWS = 8, 3, 10  # A failure shows this many columns, rows of one reason, and rows in all.


def _rows_or_percent(value: Any) -> str:
    text = str(value).replace(" ", "")
    if not re.fullmatch(r"\d{1,18}|(100|\d{1,2}(\.\d{1,6})?)%", text):
        raise ValueError(f"'{value}' is neither a number of rows, such as 10, nor a share up to 100%, such as 0.5%")
    return text


RejectLimit = Annotated[str, BeforeValidator(_rows_or_percent)]


def reject_columns(scope: Scope) -> dict[str, Column]:
    """Returns those of a file source's columns for each row's file, line, reason and record that are still there."""
    found = {column.name: column for column in reversed(scope.hidden)}
    return {name: found[name] for name in REJECT_COLUMNS if name in found}


def split_rejects(context: Context, rows: Output, reason: Column, limit: str) -> tuple[Output, Output]:
    """Returns the rows without a reason and those with one. The run fails if more than `limit` have one."""

    def use() -> tuple[Output, dict[str, Column]]:
        shared = rows.shared()
        aliases = shared.scope.successors
        details = reject_columns(rows.scope) | {REJECT_REASON: reason}
        return shared, {name: aliases[details[name]].renamed(name) for name in REJECT_COLUMNS if name in details}

    good, details = use()
    kept = Filter(good.relation, call("isnull", Ref(details[REJECT_REASON])), operator=context.name)
    origin = {column for name, column in details.items() if name in (REJECT_FILE, REJECT_LINE)}
    hidden = [column for column in good.scope.hidden if column in origin or column not in details.values()]
    passed = Output(kept, good.scope.then(good.scope.columns, hidden=hidden))

    bad, details = use()
    refused = Filter(bad.relation, call("isnotnull", Ref(details[REJECT_REASON])), operator=context.name)
    own = [column for column in bad.scope.columns if column.name.casefold() not in details]
    rejected = Output(refused, bad.scope.then([*own, *details.values()], hidden=()))

    is_unread = not context.flow.readers(f"{context.key}.{REJECTED}")
    if is_unread and limit != "0" and not context.lowering.only:
        context.warn(
            "rejected rows are dropped, since nothing reads them", f"Send {context.key}.{REJECTED} to a target."
        )
    if limit != "100%":
        _enforce(context, *use(), limit)
    return passed, rejected


def _enforce(context: Context, rows: Output, details: dict[str, Column], limit: str) -> None:
    """Asserts the limit. If it is passed, the assertion's rows count each reason, and show a few rows of it."""
    name, reason = context.name, details[REJECT_REASON]
    shown = [*(details[each] for each in (REJECT_FILE, REJECT_LINE) if each in details), *rows.scope.columns[:_COLUMNS]]
    is_zero = Decimal(limit.removesuffix("%")) == 0
    relation: Relation
    weight: Expr
    cause: Expr
    values: dict[str, Expr]
    if is_zero or limit.isdigit():
        relation, weight = Filter(rows.relation, call("isnotnull", Ref(reason)), operator=name), literal(1)
        cause, values = Ref(reason), {column.name: Ref(column) for column in shown}
    else:
        relation, weight, cause, values = _with_good_rows_folded(rows.relation, reason, shown, name)
    rejected = window("sum", call("if", call("isnull", cause), literal(0), weight))
    totals = [rejected, window("sum", weight), window("sum", weight, partition=[cause])]
    # Any order will do, and some databases cannot sort by a long text.
    numbered = window("row_number", partition=[cause], order=[SortKey(call("isnull", cause))])
    relation, (rejected_rows, all_rows, of_reason, number) = take_windows(relation, [*totals, numbered], name)
    wanted = [call("isnotnull", cause), call("<=", number, literal(_EXAMPLES))]
    wanted += () if is_zero else [_is_above(rejected_rows, all_rows, limit)]
    relation = Sort(where(relation, wanted, name), (SortKey(number), SortKey(of_reason, True)), operator=name)
    parts = [("rejected", rejected_rows), ("of_reason", of_reason), (REJECT_REASON, cause), *values.items()]
    few = project(Limit(relation, _ROWS, operator=name), ((column_for(*part), part[1]) for part in parts), name)
    message = "" if is_zero else f"which is more than max_rejects allows, {limit}"
    fix = "Mend the rows, or raise `max_rejects` and send the `rejected` port to a target."
    context.roots.append(Assertion(few, message, fix, tallies_rejects=True, is_per_run=not is_zero, operator=name))


def _with_good_rows_folded(
    rows: Relation, reason: Column, shown: list[Column], operator: str
) -> tuple[Relation, Expr, Expr, dict[str, Expr]]:
    """Returns rows that each stand for some, that number, their reason and their values. All good rows become one."""
    plain = [each for each in shown if not (each.type.is_nested or each.type == BINARY or meaning_of(each))]
    is_good = call("isnull", Ref(reason))
    keys = [Ref(reason), *(call("if", is_good, literal(None, each.type), Ref(each)) for each in plain)]
    keyed, (cause, *values) = as_columns(rows, keys, operator)
    number = column_for("rows", aggregate("count"))
    folded = Aggregate(keyed, (cause, *values), ((number, aggregate("count")),), operator=operator)
    return folded, Ref(number), Ref(cause), {each.name: Ref(key) for each, key in zip(plain, values, strict=True)}


def _is_above(rejected: Expr, rows: Expr, limit: str) -> Expr:
    """A share is compared in whole numbers, which every engine does exactly."""
    if limit.isdigit():
        return call(">", rejected, literal(int(limit)))
    numerator, denominator = (Decimal(limit.removesuffix("%")) / 100).as_integer_ratio()
    return call(">", call("*", rejected, literal(denominator)), call("*", rows, literal(numerator)))
