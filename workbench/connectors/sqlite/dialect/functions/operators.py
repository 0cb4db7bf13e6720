"""SQLite's forms of conditions, of arithmetic, of the bitwise operators and of casts."""

from functools import partial

from planner.expressions.folding import FALSE_WORDS, TRUE_WORDS
from planner.expressions.nodes import Expr
from planner.sql.forms import CallContext, Forms, Refusal, Tree, each, require
from planner.sql.standard import rewrites, rewritten, standard
from planner.sql.standard.arithmetic import Arithmetic, exact_digits, overflowing, shift
from planner.sql.standard.casts import Casts
from planner.sql.standard.conditions import extreme, null_safe_equal
from planner.types import BIGINT, BOOLEAN, DATE, DOUBLE, DataType, Kind, decimal, integer_range

NO_REGEX = "it has no regular expressions to check the text with"


class SqliteArithmetic(Arithmetic):
    """SQLite computes all integers in 64 bits and goes on in doubles beyond those. It keeps a decimal as a double."""

    division = "CAST(:a AS REAL) / :b"

    def within_type(self, call: CallContext, tree: Tree) -> Tree:
        return (
            overflowing(call, tree, "typeof(:x) = 'real'") if call.type == BIGINT else super().within_type(call, tree)
        )

    def negation(self, call: CallContext) -> str:
        return "-:value" if call.type.is_integral else ":value * -1"

    def decimal_operation(self, call: CallContext) -> Tree:
        return call.sql(f"ROUND(:exact, {exact_digits(call)[1]})", exact=super().decimal_operation(call))

    def decimal_remainder(self, call: CallContext) -> str:
        raise Refusal("it has no exact remainder of decimals")


class SqliteCasts(Casts):
    """SQLite keeps dates and timestamps as text."""

    arithmetic = SqliteArithmetic()
    truncation = ":x"
    timestamp_text = "rtrim(rtrim(:value, '0'), '.')"

    def between_times(self, call: CallContext, value: Expr) -> Tree:
        if DATE not in (value.type, call.type):
            return call.tree(value)
        return call.sql("substr(:value, 1, 10)" if call.type == DATE else ":value || ' 00:00:00.000000'", value=value)

    def rescaled(self, call: CallContext, tree: Tree, source: DataType) -> Tree:
        """Rounds a whole number of the last places, since the double of a half may lie on either side of that half."""
        cut = source.scale - call.type.scale
        template = f"ROUND(ROUND(:x * 1e{source.scale}) / 1e{cut}) / 1e{call.type.scale}"
        return call.sql(template, x=tree) if cut > 0 else tree

    def double_to_decimal(self, call: CallContext, double: Tree) -> Tree:
        scale = call.type.scale
        return self.to_decimal(call, call.tree(call.spark(f"round(value, {scale})")), decimal(38, scale))

    def to_text(self, call: CallContext) -> Tree | Expr:
        source = call["value"].type
        require(source != DOUBLE, "it prints double otherwise than Spark")
        if source.kind is Kind.DECIMAL:
            return call.sql(f"CASE WHEN :value IS NOT NULL THEN printf('%.{source.scale}f', :value + 0.0) END")
        return call.tree(call["value"]) if source == DATE else super().to_text(call)

    def plain_spelling(self, type: DataType) -> None:
        return None

    def parsed(self, call: CallContext) -> Tree:
        require(call.type.is_integral or call.type == BOOLEAN, NO_REGEX)
        text = call.sql(f"trim(:value, char({', '.join(map(str, (*range(1, 33), 127)))}))")
        if call.type == BOOLEAN:
            template = "CASE WHEN lower(:text) IN (:yes) THEN 1 WHEN lower(:text) IN (:no) THEN 0 END"
            return call.sql(template, text=text, yes=TRUE_WORDS, no=FALSE_WORDS)
        low, high = integer_range(call.type)
        digits = ":text GLOB '[-+0-9]*' AND :text GLOB '*[0-9]' AND NOT :text GLOB '?*[^0-9]*'"
        fits = f"typeof(:text + 0) = 'integer' AND :text + 0 BETWEEN {low} AND {high}"
        return call.sql(f"CASE WHEN {digits} AND {fits} THEN :text + 0 END", text=text)


FORMS: Forms = {
    **standard("= in < <= > >= isnull isnotnull isnan and or not case coalesce nullif & | ~ shiftright"),
    **standard("+ - * / % div negative abs", SqliteArithmetic().forms()),
    **standard("carried:+ carried:- carried:* carried:/", SqliteArithmetic().forms()),
    **rewrites("nanvl pmod try_add try_subtract try_multiply try_divide try_mod shiftrightunsigned"),
    "<=>": partial(null_safe_equal, template=":a IS :b"),
    "greatest": partial(extreme, name="MAX"),
    "least": partial(extreme, name="MIN"),
    "^": "(:a | :b) & ~(:a & :b)",
    "shiftleft": lambda call: shift(call) if call.type == BIGINT else rewritten(call),
    **each("cast try_cast", SqliteCasts()),
}
