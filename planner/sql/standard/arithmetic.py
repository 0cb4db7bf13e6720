"""Standard forms of the arithmetic and bitwise operators. As in Spark, an overflow and a division by zero raise."""

from planner.expressions.coercion import whole_digits
from planner.functions import decimals
from planner.functions.bounds import may_overflow, never_zero
from planner.sql.expressions.comparisons import loosely
from planner.sql.forms import CallContext, Forms, Refusal, Tree, each, require
from planner.types import BIGINT, MAX_PRECISION, Kind, integer_range

TOO_MANY_DIGITS = "it would need more than 38 digits on the way"
FEWER_PLACES = "a cast of the operands to fewer decimal places"


class Arithmetic:
    """The operators of an engine that checks nothing by itself. A dialect overrides the steps in which it differs."""

    division = ":a / :b"  # This divides doubles.
    whole_division = ":a / :b"  # This divides integers, and drops the fraction.
    has_floating_remainder = False

    def forms(self) -> Forms:
        return {
            **each("+ - *", self.operation),
            **each("carried:+ carried:- carried:*", self.decimal_operation),
            **each("/ carried:/", self.quotient),
            "%": self.remainder,
            "div": self.whole_quotient,
            "negative": lambda call: self.checked(call, call.sql(self.negation(call))),
            "abs": lambda call: self.checked(call, call.sql("ABS(:value)")),
        }

    def checked(self, call: CallContext, tree: Tree) -> Tree:
        return self.within_type(call, tree) if call.type.is_integral and may_overflow(call.node) else tree

    def within_type(self, call: CallContext, tree: Tree) -> Tree:
        """Returns an integer that raises if it is outside the call's type."""
        low, high = integer_range(call.type)
        return overflowing(call, tree, f":x NOT BETWEEN {low} AND {high}")

    def unless_zero(self, call: CallContext, tree: Tree) -> Tree:
        """Returns a quotient or a remainder that raises if the divisor is zero."""
        if never_zero(call["b"]) or self.raises_at_zero(call):
            return tree
        return call.sql("CASE WHEN :b = 0 AND :a IS NOT NULL THEN FAIL('division by zero') ELSE :x END", x=tree)

    def raises_at_zero(self, call: CallContext) -> bool:
        return False

    def negation(self, call: CallContext) -> str:
        return "-:value"

    def operation(self, call: CallContext) -> Tree:
        """Returns a sum, a difference or a product."""
        if call.type.kind is Kind.DECIMAL:
            return self.decimal_operation(call)
        return self.checked(call, call.sql(f":a {call.name} :b"))

    def decimal_operation(self, call: CallContext) -> Tree:
        a, b = call.args
        # One decimal operand is enough to make the engine compute in decimals.
        if a.type.scale == 0 and b.type.scale > 0:
            left, right = loosely(call, a), call.tree(b)
        else:
            left, right = call.tree(a), loosely(call, b) if b.type.scale == 0 else call.tree(b)
        tree = call.sql(f":a {call.name} :b", a=left, b=right)
        return call.typed(tree) if exact_digits(call)[0] > MAX_PRECISION else tree

    def quotient(self, call: CallContext) -> Tree:
        is_decimal = call.type.kind is Kind.DECIMAL
        return self.unless_zero(call, self.decimal_quotient(call) if is_decimal else call.sql(self.division))

    def decimal_quotient(self, call: CallContext) -> Tree:
        """Returns the exact quotient, rounded. Cutting it one digit past the scale and then rounding gives that too."""
        raise Refusal("it does not divide decimals to Spark's number of places", "a cast to double")

    def remainder(self, call: CallContext) -> Tree:
        is_known = self.has_floating_remainder or not call.type.is_floating
        require(is_known, "it has no remainder of doubles", "a cast to a decimal")
        if call.type.kind is not Kind.DECIMAL:
            return self.unless_zero(call, call.sql(":a % :b"))
        template = self.decimal_remainder(call)
        digits = max(whole_digits(arg.type) for arg in call.args) + call.type.scale
        require(digits <= MAX_PRECISION, "it would need over 38 digits")
        return self.unless_zero(call, call.typed(call.sql(template)))

    def decimal_remainder(self, call: CallContext) -> str:
        return ":a % :b"

    def whole_quotient(self, call: CallContext) -> Tree:
        if call["a"].type.is_integral:
            return self.unless_zero(call, call.sql(self.whole_division))
        return self.whole_decimal_quotient(call)

    def whole_decimal_quotient(self, call: CallContext) -> Tree:
        raise Refusal("it has no whole quotient of decimals", "floor(a / b)")


def exact_digits(call: CallContext) -> tuple[int, int]:
    """Returns the precision and scale of a decimal operation's result, before Spark cuts it to 38 digits."""
    return decimals.exact_digits(call.name, call.args[0].type, call.args[1].type)


def overflowing(call: CallContext, tree: Tree, condition: str) -> Tree:
    """Returns an integer that raises an overflow where the condition holds of it, as `:x`."""
    return call.sql(f"CASE WHEN {condition} THEN FAIL('{call.type} overflow') ELSE :x END", x=tree)


def shift(call: CallContext) -> str:
    """Returns the engine's own shift. Spark counts the bits modulo the width of the type."""
    return f":value {'<<' if call.name == 'shiftleft' else '>>'} (:bits & {63 if call.type == BIGINT else 31})"


FORMS: Forms = {
    **Arithmetic().forms(),
    **each("& |", ":a {name} :b"),
    "~": "~:value",
    **each("shiftleft shiftright", shift),
}
