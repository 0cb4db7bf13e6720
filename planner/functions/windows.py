"""Functions of a row's place in its window, and the first and last value of a group or a frame."""

from collections.abc import Callable

from sqlglot import exp

from planner.diagnostics import Problem
from planner.expressions.coercion import cast
from planner.expressions.nodes import Call, Expr, Literal, WindowCall
from planner.functions.entry import Family, Unsupported, require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import INT

define = Family("Windows", "window")
aggregate = Family("Aggregates", "aggregate")

_ROWS = (1, 2**31 - 2**20)

for _signature, _help in {
    "row_number() -> int": "The row's number in its window, from 1.",
    "rank() -> int": "The row's rank. Ties share one, and leave a gap.",
    "dense_rank() -> int": "The row's rank. Ties share one, and leave no gap.",
    "percent_rank() -> double": "The rank as a fraction, from 0 to 1.",
    "cume_dist() -> double": "The fraction of rows up to and including this one's ties.",
}.items():
    _form = _signature.partition(" ")[0].upper()
    _on_mariadb = Unsupported("it keeps only ten digits of this fraction") if "double" in _signature else _form
    define(_signature, _help, nulls="never", within=_ROWS, sql=_form, oracle=_form, mariadb=_on_mariadb)


def _constant(name: str, at: int, least: int | None = None) -> Callable[..., Expr]:
    def typed(*args: Expr) -> Expr:
        number = args[at]
        if not isinstance(number, Literal) or number.value is None or (least is not None and number.value < least):
            raise Problem(f"{name} needs a constant number{'' if least is None else ' above 0'}")
        type = args[0].type if at else INT
        return Call(name, (*args[: at + 1], *(cast(default, type) for default in args[at + 1 :])), type)

    return typed


def _call(site: CallContext, name: str, *args: Expr | int, ignore_nulls: bool = False) -> Tree:
    node = site.node
    assert isinstance(node, WindowCall)
    function = site.sql(f"{name}(:all)", all=[site.tree(arg) for arg in args])
    if ignore_nulls:
        require(site.on in ("duckdb", "oracle"), "it has no IGNORE NULLS")
        if site.on == "oracle":
            function = exp.IgnoreNulls(this=function)
        else:  # sqlglot prints IGNORE NULLS for DuckDB only on its own nodes
            known = {"LAG": exp.Lag, "LEAD": exp.Lead, "NTH_VALUE": exp.NthValue, "FIRST_VALUE": exp.FirstValue}
            keys = dict(zip(("this", "offset", "default"), function.expressions, strict=False))
            function = exp.IgnoreNulls(this=known.get(name, exp.LastValue)(**keys))
    return site.renderer.over(function, node)


def _neighbour(site: CallContext) -> Tree:
    node, offset, default = site.node, site.constant("offset"), site["default"]
    assert isinstance(node, WindowCall)
    name = "LAG" if (node.function == "lag") == (offset >= 0) else "LEAD"
    require(offset or not node.ignore_nulls, "it has no IGNORE NULLS at offset 0")
    if default == Literal(None, site.type):
        return _call(site, name, site["value"], abs(offset), ignore_nulls=node.ignore_nulls)
    if site.mariadb:  # it takes no default
        there = _call(site, name, 1, abs(offset))
        return site.sql(
            "IF(:there IS NULL, :default, :found)", there=there, found=_call(site, name, site["value"], abs(offset))
        )
    return _call(site, name, site["value"], abs(offset), default, ignore_nulls=node.ignore_nulls)


def _nth(site: CallContext) -> Tree:
    assert isinstance(site.node, WindowCall)
    return _call(site, "NTH_VALUE", site["value"], site.constant("n"), ignore_nulls=site.node.ignore_nulls)


def _end(site: CallContext) -> Tree:
    name, skips = site.name, site.constant("ignore_nulls")
    if isinstance(site.node, WindowCall):
        return _call(site, f"{'LAST' if name == 'last' else 'FIRST'}_VALUE", site["value"], ignore_nulls=skips)
    if site.on == "duckdb":
        return site.sql(
            f"{'last' if name == 'last' else 'first'}(:value)" + " FILTER (WHERE :value IS NOT NULL)" * skips
        )
    require(name == "any_value", "which row comes first in a group differs by engine", "min_by or max_by")
    return site.tree(site.sibling("min", site.type, site["value"]))


define(
    "ntile(buckets: int = 1) -> int",
    "The number of the row's bucket, when the window is cut into equal ones.",
    typed=_constant("ntile", 0, 1),
    nulls="never",
    within=_ROWS,
    sql="NTILE(:buckets)",
    oracle="NTILE(:buckets)",
)
for _name, _word in {"lag": "before", "lead": "after"}.items():
    define(
        f"{_name}(value: any, offset: int = 1, default: any = null) -> same",
        f"The value that many rows {_word} this one, or the default where there is no such row.",
        typed=_constant(_name, 1),
        nulls="own",
        sql=_neighbour,
        oracle=_neighbour,
    )
define(
    "nth_value(value: any, n: int) -> same",
    "The value in the nth row of the frame.",
    typed=_constant("nth_value", 1, 1),
    nulls="own",
    sql=_nth,
    oracle=_nth,
)
for _name, _aliases, _word in (
    ("first", "first_value", "The first"),
    ("last", "last_value", "The last"),
    ("any_value", "", "Any"),
):
    aggregate(
        f"{_name}(value: any, ignore_nulls: boolean = false) -> same",
        f"{_word} value of the frame or group. IGNORE NULLS skips nulls.",
        example="{}(n) OVER (ORDER BY day)",
        aliases=_aliases,
        nulls="own",
        sql=_end,
        oracle=_end,
    )
