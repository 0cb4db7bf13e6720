"""Standard forms of comparisons, of AND, OR and NOT, of conditionals, and of the handling of nulls."""

from sqlglot import exp

from planner.expressions import build
from planner.expressions.nodes import Expr, Literal
from planner.functions.behaviour import can_raise, is_nullable
from planner.sql.expressions.comparisons import as_stored, equality, operands
from planner.sql.forms import CallContext, Forms, Tree, each, require
from planner.types import STRING


def equal(call: CallContext) -> Tree:
    return equality(call, operands(call))


def _ordered(call: CallContext) -> Tree:
    a, b = operands(call)
    if isinstance(call["a"], Literal):
        b = call.dialect.collation.in_order(b, call["b"])
    else:
        a = call.dialect.collation.in_order(a, call["a"])
    return call.sql(f":a {call.name} :b", a=a, b=b)


def null_safe_equal(call: CallContext, template: str = ":a IS NOT DISTINCT FROM :b") -> Tree | Expr:
    if not any(map(is_nullable, call.args)):
        return build.call("=", *call.args)  # A join can hash a plain equality.
    a, b = operands(call)
    return call.sql(template, a=a, b=b)


def short_circuit(call: CallContext) -> Tree:
    """Returns AND or OR for an engine that stops at the first operand that decides, as Spark does."""
    return call.chain(call.name.upper(), call.args)


def _guarded_connective(call: CallContext) -> Tree:
    """Returns AND or OR, with a CASE that keeps the engine from an operand that can raise once another has decided."""
    operator, parts = call.name.upper(), [call.tree(call.args[0])]
    decided = "NOT :a THEN FALSE" if operator == "AND" else ":a THEN TRUE"
    for part in call.args[1:]:
        if can_raise(part):
            parts = [call.sql(f"CASE WHEN {decided} ELSE :a {operator} :b END", a=call.chain(operator, parts), b=part)]
        else:
            parts.append(call.tree(part))
    return call.chain(operator, parts)


def _not(call: CallContext) -> Tree:
    tree = call.tree(call["condition"])
    if isinstance(tree, exp.EQ) and not isinstance(tree.expression, exp.Any):
        return exp.NEQ(this=tree.this.copy(), expression=tree.expression.copy())
    return call.sql("NOT :condition", condition=tree)


def _case(call: CallContext) -> Tree:
    *branches, otherwise = call.args
    whens = [
        call.sql("CASE WHEN :condition THEN :value END", condition=condition, value=value).args["ifs"][0]
        for condition, value in zip(branches[::2], branches[1::2], strict=True)
    ]
    if otherwise == Literal(None, call.type) and call.type != STRING:
        return exp.Case(ifs=whens)
    return exp.Case(ifs=whens, default=call.sql("coalesce(:otherwise)", otherwise=otherwise).expressions[0])


def nullif(call: CallContext) -> str:
    require(not call.type.is_nested, "it compares the nulls inside arrays and structs in another way")
    return "NULLIF(:value, :other)"


def extreme_skipping_nulls(call: CallContext) -> Tree:
    """Returns GREATEST or LEAST for an engine whose own functions skip nulls, as Spark's do."""
    return call.sql(f"{call.name}(:values)", values=[call.renderer.ordered(value) for value in call.args])


def extreme(call: CallContext, name: str = "") -> Tree:
    """Returns GREATEST or LEAST. Most engines give null if any argument is null, so another stands in for a null."""
    values = [call.renderer.ordered(value) for value in call.args]
    sure = next((tree for arg, tree in zip(call.args, values, strict=True) if not is_nullable(arg)), None)
    filled = [
        call.sql("COALESCE(:all)", all=[tree.copy(), *(other.copy() for other in others)]) if is_nullable(arg) else tree
        for at, (arg, tree) in enumerate(zip(call.args, values, strict=True))
        for others in [[sure] if sure else [*values[:at], *values[at + 1 :]]]
    ]
    return call.sql(f"{name or call.name}(:values)", values=filled)


FORMS: Forms = {
    **each("= in", equal),
    **each("< <= > >=", _ordered),
    "<=>": null_safe_equal,
    "isnull": lambda call: call.sql(":value IS NULL", value=as_stored(call, call["value"])),
    "isnotnull": lambda call: call.sql(":value IS NOT NULL", value=as_stored(call, call["value"])),
    "isnan": "COALESCE(:value <> :value, FALSE)",
    **each("and or", _guarded_connective),
    "not": _not,
    "case": _case,
    "coalesce": "COALESCE(:values)",
    "nullif": nullif,
    **each("greatest least", extreme),
}
