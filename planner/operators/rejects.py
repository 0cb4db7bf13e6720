"""This module handles rejected rows: their reason, their origin, and the limit on their number."""

import re
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator

from planner.columns.column import Column
from planner.columns.scope import Scope
from planner.expressions.build import aggregate, call, literal
from planner.expressions.nodes import Expr, Ref
from planner.formats import REJECT_COLUMNS, REJECT_FILE, REJECT_LINE, REJECT_REASON
from planner.operators.base import Output
from planner.operators.computing import Grouping, column_for, project
from planner.operators.context import Context
from planner.relations import Filter

REJECTED = "rejected"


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
    reason = Ref(details[REJECT_REASON])
    if Decimal(limit.removesuffix("%")) == 0:
        refused = Filter(rows.relation, call("isnotnull", reason), operator=context.name)
        shown = [*(details[name] for name in (REJECT_REASON, REJECT_FILE, REJECT_LINE) if name in details)]
        fix = "Mend the row, or allow some with `max_rejects` and send the `rejected` port to a target."
        context.forbid(refused, [*shown, *rows.scope.columns[:8]], "a row was rejected", fix)
        return
    grouping = Grouping()
    totals = {
        "rejected": aggregate("count", reason),
        "rows": aggregate("count"),
        "one_reason": aggregate("min", reason),
    }
    counted = {name: grouping.after(total, name) for name, total in totals.items()}
    excess: Expr = call(">", counted["rejected"], literal(int(limit))) if limit.isdigit() else _above(counted, limit)
    over = Filter(grouping.over(rows.relation, context.name), excess, operator=context.name)
    summary = project(over, ((column_for(name, expr), expr) for name, expr in counted.items()), context.name)
    fix = "Mend the rows, or raise `max_rejects`."
    context.forbid(summary, summary.columns, f"more rows were rejected than max_rejects allows, {limit}", fix)


def _above(counted: dict[str, Expr], percent: str) -> Expr:
    """Compares the share in whole numbers, which every engine does exactly."""
    numerator, denominator = (Decimal(percent.removesuffix("%")) / 100).as_integer_ratio()
    return call(
        ">", call("*", counted["rejected"], literal(denominator)), call("*", counted["rows"], literal(numerator))
    )
