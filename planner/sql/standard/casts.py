"""The standard form of the casts. An engine's own cast may round where Spark cuts, or clamp where it raises."""

from sqlglot import exp

from planner.expressions.coercion import cast, is_widening
from planner.expressions.nodes import Call, Expr
from planner.functions.casts import can_fail, cast_raises
from planner.sql.forms import CallContext, Forms, Refusal, Tree, each, require
from planner.sql.standard.arithmetic import Arithmetic
from planner.sql.standard.text_casts import TextCasts, is_lenient, rounding_limit
from planner.types import BIGINT, BOOLEAN, DATE, DOUBLE, FLOAT, STRING, TIMESTAMP, VOID, DataType, Kind, integer_range


class Casts(TextCasts):
    """The form of a cast between any two types. A dialect overrides the steps in which its engine differs."""

    arithmetic = Arithmetic()
    truncation = "TRUNC(:x)"  # This cuts the fraction off a number.
    has_float = False
    types_integers = False  # The engine computes each integer in its declared width, so a widening cast matters.
    checks_decimals = False  # The engine's cast raises where a number has too many digits for a decimal.

    def __call__(self, call: CallContext) -> Tree | Expr:
        source, target = call["value"].type, call.type
        if source in (VOID, target):
            return call.typed(call["value"])
        if source == STRING:
            return self.from_text(call)
        if target == STRING:
            return self.to_text(call)
        if source.is_temporal and target.is_temporal:
            value = _without_time_casts(call["value"])
            return call.tree(value) if value.type == target else self.between_times(call, value)
        if source.is_numeric and target.is_numeric:
            return self.between_numbers(call)
        if target == BOOLEAN and source.is_numeric:
            return call.sql(":value <> 0")
        if source == BOOLEAN and target.is_numeric:
            return cast(call.spark("CASE WHEN value THEN 1 WHEN NOT value THEN 0 END"), target, is_lenient(call))
        if source == TIMESTAMP and (target.is_integral or target == DOUBLE):
            seconds = call.spark("unix_seconds(value)" if target.is_integral else "unix_micros(value) / 1e6")
            return cast(seconds, target, is_lenient(call))
        if target == TIMESTAMP and source.is_integral and not is_lenient(call):
            return call.spark("timestamp_seconds(value)")
        raise Refusal(f"its cast from {source} to {target} is not Spark's")

    def between_times(self, call: CallContext, value: Expr) -> Tree:
        """The session's zone is UTC, so an instant and its clock reading have the same digits."""
        tree = call.tree(value)
        is_computed = isinstance(value, Call) and "cast" not in value.function
        if value.type == TIMESTAMP and is_computed and isinstance(tree, exp.Cast):
            tree = tree.this.copy()  # A form computed this clock reading, and a trip through the time zone is slow.
        return call.typed(tree)

    def between_numbers(self, call: CallContext) -> Tree:
        value = call["value"]
        if call.type.is_floating:
            return self.to_floating(call)
        if call.type.is_integral:
            return self.to_integer(call)
        if value.type.is_floating:
            return self.double_to_decimal(call, call.tree(cast(value, DOUBLE)))
        return self.to_decimal(call, call.tree(value), value.type)

    def to_floating(self, call: CallContext) -> Tree:
        is_known = self.has_float or call.type != FLOAT
        require(is_known, "it has no type that behaves as Spark's float", "a cast to double")
        if call["value"].type != DOUBLE:
            return call.typed(call["value"])
        # The engine would raise beyond the range of a float.
        limits = "WHEN abs(:value) > 3.4028235677973362e38 THEN :huge WHEN abs(:value) <= 7.006492321624085e-46 THEN 0"
        huge = call.sql(":value * CAST('Infinity' AS DOUBLE PRECISION)")
        return call.typed(call.sql(f"CASE {limits} ELSE :value END", huge=huge))

    def to_integer(self, call: CallContext) -> Tree:
        source, tree = call["value"].type, call.tree(call["value"])
        whole = call.sql(self.truncation, x=tree) if source.scale or source.is_floating else tree
        if cast_raises(Call("cast", call.args, call.type)):
            return self.narrowed_integer(call, tree, whole)
        return whole if source.is_integral and not self.types_integers else call.typed(whole)

    def narrowed_integer(self, call: CallContext, tree: Tree, whole: Tree) -> Tree:
        """Returns the whole part of a number that may not fit the call's type."""
        source, (low, high) = call["value"].type, integer_range(call.type)
        if source.is_integral and not is_lenient(call):
            return self.arithmetic.within_type(call, whole)
        above = f">= {low}" if call.type == BIGINT and source.is_floating else f"> {low - 1}"
        return _if_fits(call, tree, f":x {above} AND :x < {high + 1}", call.typed(whole))

    def to_decimal(self, call: CallContext, tree: Tree, source: DataType) -> Tree:
        """Returns an exact number as a decimal. The engine must round a half away from zero, as Spark does."""
        result = self.rescaled(call, tree, source)
        if not can_fail(source, call.type) or (self.checks_decimals and not is_lenient(call)):
            return result
        limit = rounding_limit(call.type)
        return _if_fits(call, tree, f":x > -{limit} AND :x < {limit}", result)

    def rescaled(self, call: CallContext, tree: Tree, source: DataType) -> Tree:
        return tree if keeps_places(source, call.type) else call.typed(tree)

    def double_to_decimal(self, call: CallContext, double: Tree) -> Tree:
        """Spark rounds the shortest text of the double, and gives null for NaN and infinity."""
        result = self.to_decimal(call, call.sql(self.shortest_number(call), x=double), DOUBLE)
        template = "CASE WHEN abs(:x) < CAST('Infinity' AS DOUBLE PRECISION) THEN :result END"
        return call.sql(template, x=double, result=result)

    def shortest_number(self, call: CallContext) -> str:
        return "CAST(CAST(:x AS TEXT) AS DECIMAL)"


def keeps_places(source: DataType, target: DataType) -> bool:
    return source.kind is Kind.DECIMAL and source.scale == target.scale and is_widening(source, target)


def _without_time_casts(value: Expr) -> Expr:
    is_cast = isinstance(value, Call) and value.function == "cast" and value.type != DATE
    if isinstance(value, Call) and is_cast and value.args[0].type.is_temporal:
        return _without_time_casts(value.args[0])
    return value


def _if_fits(call: CallContext, value: Tree, fits: str, result: Tree) -> Tree:
    if is_lenient(call):
        return call.sql(f"CASE WHEN {fits} THEN :result END", x=value, result=result)
    overflow = f"FAIL('a value does not fit {call.type}')"
    return call.sql(f"CASE WHEN NOT ({fits}) THEN {overflow} ELSE :result END", x=value, result=result)


FORMS: Forms = each("cast try_cast", Casts())
