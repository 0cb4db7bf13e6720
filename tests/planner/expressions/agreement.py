"""Compares an engine's answers with Spark's, row by row."""

from planner.expressions.nodes import Call, Literal, Ref
from planner.expressions.properties import can_raise, is_nullable
from planner.sql.dialect import Refusal
from planner.types import BOOLEAN
from tests.planner.expressions.engines import RAISES
from workbench.base.errors import RunError
from workbench.testing.conformance import differences

REFUSED = "refused"


def disagreements(database, expr, expected, excused=lambda id, error: False):
    """For a scalar expression. `expected` has a value or RAISES for each id. Gives REFUSED, or a list."""
    try:
        database.renderer.value(expr)
    except Refusal as refusal:
        assert str(database.engine) in refusal.reason
        return REFUSED
    good = {id: value for id, value in expected.items() if value is not RAISES}
    found, problems = {}, []
    try:
        found = database.values(expr, good) if good else {}
        if expr.type == BOOLEAN and len(good) == len(expected):
            kept, wanted = database.kept(expr), {id for id, value in good.items() if value}
            problems += [f"{id}: WHERE is wrong" for id in kept ^ wanted]
    except RunError:
        for id in list(good):
            try:
                found |= database.values(expr, [id])
            except RunError as error:
                problems += [] if excused(id, str(error)) else [f"{id}: Spark {good[id]!r}, here {str(error)[:200]}"]
                del good[id]
    for id in [id for id in expected if expected[id] is RAISES][:6]:
        try:
            value = database.values(expr, [id])[id]
        except RunError:
            continue
        if value is not None or not excused(id, None):
            problems.append(f"{id}: Spark raises, here {value!r}")
    if good and not problems and not database.has_planned_type(expr):
        problems.append(f"its type is not {expr.type}")
    return problems + differences(good, found, expr.type)


def false_claims(expr, expected):
    """What the planner assumes of the expression, and Spark's answers refute."""
    raises = RAISES in expected.values() and not can_raise(expr)
    is_null = None in expected.values() and not is_nullable(expr)
    return ["it can raise"] * raises + ["it can be null"] * is_null


def eager_parts(expr):
    """The parts that an engine may compute for every row. Spark skips some of them when another operand is null."""
    if not isinstance(expr, Call):
        return []
    args = expr.args[:1] if expr.function in ("case", "coalesce", "and", "or") else expr.args
    parts = [arg for arg in args if not isinstance(arg, Literal | Ref)]
    return parts + [inner for arg in expr.args for inner in eager_parts(arg)]
