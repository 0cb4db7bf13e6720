"""Calls as Spark takes them, among them those that the catalogue lacks and only Spark's analyzer can type."""

from sqlglot import exp

from planner.expressions.nodes import AggregateCall, Call, Expr, WindowCall
from planner.functions import FUNCTIONS, Unsupported
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import DataType, Kind

PREFIX = "spark:"  # before the function's name, so that no rule or engine takes it for the catalogue's
# The type of a lambda's variables, and of all that is computed from them, up to the function that takes the lambda.
UNTYPED = DataType(Kind.VOID, precision=-1)


def unlisted(name: str, args: tuple[Expr, ...], type: DataType = UNTYPED) -> Call:
    return Call(PREFIX + name, args, type)


def render(site: CallContext) -> Tree:
    node, renderer = site.node, site.renderer
    tree = _function(site)
    if not isinstance(tree, Tree):
        return site.tree(tree)
    if isinstance(node, WindowCall):
        return renderer.over(exp.IgnoreNulls(this=tree) if node.ignore_nulls else tree, node)
    if isinstance(node, AggregateCall):
        if node.distinct:
            tree.set("expressions", [exp.Distinct(expressions=tree.expressions)])
        if order := [ordered for key in node.order for ordered in renderer.ordering(key)]:
            tree = exp.WithinGroup(this=tree, expression=exp.Order(expressions=order))
        if node.where is not None:
            tree = exp.Filter(this=tree, expression=exp.Where(this=site.tree(node.where)))
    return tree


def _function(site: CallContext) -> Tree | Expr:
    name = site.name
    if name == "variable":
        return exp.column(f"lambda_{_word(site, 0)}", quoted=True)
    if name == "lambda":
        variables = [site.tree(variable).this for variable in site.args[1:]]
        return exp.Lambda(this=site.tree(site.args[0]), expressions=variables)
    if name == "=>":
        return exp.Kwarg(this=exp.Var(this=_word(site, 0)), expression=site.tree(site.args[1]))
    name = site.node.function.removeprefix(PREFIX)
    form = FUNCTIONS[name].forms.get("spark") if name in FUNCTIONS else None
    if form is None or isinstance(form, Unsupported):
        return exp.Anonymous(this=name, expressions=[site.tree(arg) for arg in site.args])
    site = CallContext(site.renderer, site.node, FUNCTIONS[name].holes)
    made = form if isinstance(form, str) else form(site)
    return site.sql(made) if isinstance(made, str) else made


def _word(site: CallContext, at: int) -> str:
    return str(getattr(site.args[at], "value", ""))
