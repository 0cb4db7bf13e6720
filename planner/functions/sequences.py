"""Arrays of consecutive numbers and dates."""

from planner.expressions.coercion import Unlisted, literal, unified
from planner.expressions.nodes import Call, Expr
from planner.functions.date_arithmetic import MICROSECONDS, length_of
from planner.functions.entry import Family, call
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import DATE, MONTH_INTERVAL, array

define = Family("Arrays, structs and maps")


def _typed(start: Expr, stop: Expr, *step: Expr) -> Expr:
    """A step between dates is held as a number and its unit."""
    if all(arg.type.is_integral for arg in (start, stop, *step)):
        args = unified(start, stop, *step)
        return Call("sequence", args, array(args[0].type))
    if start.type == stop.type == DATE and not step:
        return Call("sequence", (start, stop), array(DATE))
    if start.type == stop.type == DATE and (length := length_of(step[0])):
        unit, size = ("MONTH", 1) if step[0].type == MONTH_INTERVAL else ("DAY", MICROSECONDS["DAY"])
        if length % size == 0:
            return Call("sequence", (start, stop, literal(length // size), literal(unit)), array(DATE))
    raise Unlisted(f"a sequence of {start.type}")


def _on_duckdb(site: CallContext) -> Tree:
    step = site["step"] if "step" in site else site.sql("CASE WHEN :start <= :stop THEN 1 ELSE -1 END")
    if site.type != array(DATE):
        values = "CASE WHEN :step = 0 THEN [:start] ELSE generate_series(:start, :stop, :step) END"
    elif len(site.args) < 4 or site.args[3] == literal("DAY"):
        values = "list_transform(generate_series(0, :stop - :start, :step), lambda nth: :start + CAST(nth AS INT))"
    else:
        months = "generate_series(0, date_diff('month', :start, :stop), :step)"
        days = f"list_transform({months}, lambda nth: CAST(:start + to_months(CAST(nth AS INT)) AS DATE))"
        values = f"list_filter({days}, lambda one: one BETWEEN least(:start, :stop) AND greatest(:start, :stop))"
    away = "(:start < :stop AND :step <= 0) OR (:start > :stop AND :step >= 0)"
    template = f"""CASE WHEN :start IS NULL OR :stop IS NULL THEN NULL
        WHEN {away} THEN FAIL('the step of a sequence leads away from its end') ELSE {values} END"""
    return site.typed(site.sql(template, step=step))


def _on_spark(site: CallContext) -> Tree:
    words = " ".join(str(getattr(arg, "value", "")) for arg in site.args[2:])
    args = (*site.args[:2], call("interval", literal(words))) if len(site.args) == 4 else site.args
    return site.sql("sequence(:args)", args=args)


define(
    "sequence(start: any, stop: any, step?: any) -> varies",
    "The integers or dates from the start to the stop, both included. A step between dates is an interval.",
    example="sequence(1, n)",
    typed=_typed,
    raises=True,
    duckdb=_on_duckdb,
    spark=_on_spark,
)
