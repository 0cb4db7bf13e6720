"""Spark sees only the text of a carried value, so this module checks how a query that runs as written uses one."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from planner.columns.column import Column
from planner.expressions.carried.keys import as_number, group_key, order_key
from planner.expressions.carried.tracing import common_native, meaning, refusal
from planner.expressions.nodes import Expr, Ref
from planner.facts import TableColumn
from planner.operators.base import Output
from planner.operators.computing import column_for
from planner.relations import extend
from planner.sql.meanings import Meaning

_ORDERINGS = (exp.Ordered, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
_ORDERING_CALLS = ("min", "max", "min_by", "max_by", "greatest", "least")
_EQUALITIES = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In, exp.Distinct, exp.Window, exp.Join, exp.Tuple)
_GROUPINGS = (exp.Group, exp.Rollup, exp.Cube, exp.GroupingSets)
_CHOICES = ("coalesce", "nvl", "ifnull", "if", "first", "last", "any_value", "lag", "lead")


def by_meaning(rows: Output, query: exp.Expr, operator: str) -> Output:
    """Returns the rows with each carried number that the query works on as a decimal. Other unsafe uses are refused."""
    numbers: dict[Column, Expr] = {}
    for column in rows.scope.columns:
        if own := meaning(value := Ref(column)):
            for use in _uses(column.name, query):
                if own is Meaning.NUMBER:
                    numbers[column] = value
                else:
                    _check(value, use)
    if not numbers:
        return rows
    decimals = {column: as_number(value) for column, value in numbers.items()}
    successors = {column: column_for(column.name, value) for column, value in decimals.items()}
    relation = extend(rows.relation, zip(successors.values(), decimals.values(), strict=True), operator)
    return Output(relation, rows.scope.then(successors.get(column, column) for column in rows.scope.columns))


def passed_on(result: TableColumn, given: Sequence[Column], query: exp.Expr) -> Column:
    """Returns a column of the query's result. It has the meaning of the input column that it only selects."""
    names = {result.name.casefold()}
    for alias in reversed(list(query.find_all(exp.Alias))):
        if alias.alias.casefold() == result.name.casefold():
            names = {alias.this.name.casefold()} if isinstance(alias.this, exp.Column) else set()
    alike = [Ref(column) for column in given if column.name.casefold() in names and column.type == result.type]
    return Column(result.name, result.type, native=common_native(alike))


def _uses(name: str, query: exp.Expr) -> Iterator[exp.Expr]:
    """Gives the nodes that work on a column, under its own name or an alias. Selecting it or casting it is no work."""
    names = {name.casefold()}
    for alias in reversed(list(query.find_all(exp.Alias))):
        if isinstance(alias.this, exp.Column) and alias.this.name.casefold() in names:
            names.add(alias.alias.casefold())
    for node in query.find_all(exp.Column, exp.Identifier, exp.Star):
        is_using = isinstance(node, exp.Identifier) and isinstance(node.parent, exp.Join)
        is_named = (isinstance(node, exp.Column) or is_using) and node.name.casefold() in names
        if not (is_named or (node.is_star and isinstance(node.parent, exp.Select))):
            continue
        user = node.parent
        while isinstance(user, exp.Paren | exp.Alias | exp.If | exp.Case) or _called(user) in _CHOICES:
            user = user and user.parent
        if isinstance(user, exp.Select):
            yield from _uses_of_rows(user)
        elif user and not isinstance(user, exp.Cast | exp.Is):
            yield user


def _uses_of_rows(select: exp.Select) -> Iterator[exp.Expr]:
    """Gives the clauses that may work on a selected column without naming it."""
    whole = select.parent
    if select.args.get("distinct") or isinstance(whole, exp.Except | exp.Intersect):
        yield exp.Distinct()
    if isinstance(whole, exp.Union) and whole.args.get("distinct"):
        yield exp.Distinct()
    for clause in filter(None, (select.args.get("group"), select.args.get("order"))):
        keys = [key.this if isinstance(key, exp.Ordered) else key for key in clause.expressions]
        if clause.args.get("all") or any(key.is_int or key.name.lower() == "all" for key in keys):
            yield clause if isinstance(clause, exp.Group) else exp.Ordered()


def _check(value: Expr, use: exp.Expr) -> None:
    if isinstance(use, _ORDERINGS) or _called(use) in _ORDERING_CALLS:
        is_safe = order_key(value) is value
    elif isinstance(use, _EQUALITIES + _GROUPINGS):
        is_safe = group_key(value) is value
    else:
        is_safe = not isinstance(use, exp.Add | exp.Sub | exp.Mul | exp.Div) and _called(use) not in ("sum", "avg")
    if not is_safe:
        raise refusal(value, "used so in a query that only Spark runs", "Do this step in an operator of its own.")


def _called(node: exp.Expr | None) -> str:
    return node.name.lower() if isinstance(node, exp.Anonymous) else ""
