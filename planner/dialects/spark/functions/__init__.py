"""Spark is the reference, so it has every function. Its form is the call itself, unless `syntax` gives another."""

from collections.abc import Iterator, Mapping

from sqlglot import exp

from planner.dialects.spark.functions.syntax import SYNTAX
from planner.expressions.nodes import AggregateCall, Expr, Literal, WindowCall
from planner.expressions.spark_only import PREFIX
from planner.functions import FUNCTIONS
from planner.sql.forms import CallContext, Form, Forms, Tree, apply


class _EveryFunction(Mapping[str, Form]):
    """A table that also answers for the calls that the catalogue lacks, and that only Spark's analyzer can type."""

    def __getitem__(self, name: str) -> Form:
        return _with_clauses

    def __iter__(self) -> Iterator[str]:
        return iter(FUNCTIONS)

    def __len__(self) -> int:
        return len(FUNCTIONS)


def _with_clauses(call: CallContext) -> Tree | Expr:
    node, renderer, tree = call.node, call.renderer, _function(call)
    if not isinstance(tree, Tree):
        return tree
    if isinstance(node, WindowCall):
        return renderer.over(exp.IgnoreNulls(this=tree) if node.ignore_nulls else tree, node)
    if isinstance(node, AggregateCall):
        if node.distinct:
            tree.set("expressions", [exp.Distinct(expressions=tree.expressions)])
        if order := [ordered for key in node.order for ordered in renderer.ordering(key)]:
            tree = exp.WithinGroup(this=tree, expression=exp.Order(expressions=order))
        if node.where is not None:
            tree = exp.Filter(this=tree, expression=exp.Where(this=call.tree(node.where)))
    return tree


def _function(call: CallContext) -> Tree | Expr:
    match call.name, call.args:
        case "variable", (Literal(word),):
            return exp.column(f"lambda_{word}", quoted=True)
        case "lambda", (body, *variables):
            return exp.Lambda(this=call.tree(body), expressions=[call.tree(each).this for each in variables])
        case "=>", (Literal(word), value):
            return exp.Kwarg(this=exp.Var(this=word), expression=call.tree(value))
    function = FUNCTIONS.get(name := call.node.function.removeprefix(PREFIX))
    if function is None or function.name not in SYNTAX:
        return exp.Anonymous(this=name, expressions=[call.tree(arg) for arg in call.args])
    call = CallContext(call.renderer, call.node, function.holes)
    made = apply(SYNTAX[function.name], call)
    return call.sql(made) if isinstance(made, str) else made


FORMS: Forms = _EveryFunction()
