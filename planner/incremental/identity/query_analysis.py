"""This module finds the tables that a source's own query reads, and what its parameters do there."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from planner.expressions.nodes import Literal
from planner.incremental.identity.constraints import MIRRORED, Constraint
from planner.sql.dialect import Dialect

_COMPARISONS: dict[type, str] = {exp.EQ: "=", exp.NEQ: "<>", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">="}
_KEEPS_ORDER = (exp.Cast, exp.Date, exp.TsOrDsToDate, exp.DateTrunc, exp.TimestampTrunc, exp.Paren, exp.AtTimeZone)


@dataclass(frozen=True)
class QueryFacts:
    tables: tuple[tuple[str, str], ...] = ()  # Each is a schema, which may be empty, and a name.
    non_selecting: frozenset[str] = frozenset()  # These parameters only bound the read, or fill a column.
    filled: Mapping[str, frozenset[str]] = field(default_factory=dict)  # These parameters fill each column.
    constraints: tuple[Constraint, ...] = ()
    is_bounded: bool = False
    separating: frozenset[str] = frozenset()  # Two values of such a parameter have no row in common.


def analyse_query(text: str, dialect: Dialect, values: Mapping[str, Literal], cursor: str | None) -> QueryFacts:
    """`values` holds no secret. Nothing is known of a query that cannot be parsed, so all its parameters count."""
    try:
        query = parse_one(text, read=dialect.sqlglot)
    except SqlglotError:
        return QueryFacts()
    own = {cte.alias.casefold() for cte in query.find_all(exp.CTE)}
    tables = {(table.db, table.name) for table in query.find_all(exp.Table) if table.name.casefold() not in own}
    selects = query.selects if isinstance(query, exp.Select) else []
    names = {cursor.casefold()} if cursor else set()
    names |= {name for each in selects if each.alias.casefold() in names and (name := _ordered_column(each.this))}
    bounds = [node for node in query.find_all(exp.Predicate) if _is_bound(node, names) and _parameters(node)]
    filled = {each.alias.casefold(): _parameters(each) for each in selects if _parameters(each) and _is_scalar(each)}
    bounding = frozenset[str]().union(*map(_parameters, bounds))
    tests = [
        node for node in query.find_all(exp.Is) if node.this.find(exp.Column) is None and _parameters(node) <= bounding
    ]
    explained = [*bounds, *tests, *filter(_is_scalar, selects)]
    placeholders = {id(each) for node in explained for each in node.find_all(exp.Placeholder)}
    choosing = {each.name for each in query.find_all(exp.Placeholder) if id(each) not in placeholders}
    conditions = [each for each in _conditions(query) if not any(each is bound for bound in bounds)]
    constraints = tuple(filter(None, (_constraint(each, values) for each in conditions)))
    sides = (side for each in conditions if isinstance(each, exp.EQ) for side in each.iter_expressions())
    separating = frozenset(side.name for side in sides if isinstance(side, exp.Placeholder))
    non_selecting = _parameters(query) - choosing
    return QueryFacts(tuple(sorted(tables)), non_selecting, filled, constraints, bool(bounds), separating)


def _parameters(node: exp.Expr) -> frozenset[str]:
    return frozenset(each.name for each in node.find_all(exp.Placeholder))


def _is_scalar(node: exp.Expr) -> bool:
    return node.find(exp.Select, exp.AggFunc, exp.Window) is None


def _ordered_column(node: exp.Expr) -> str | None:
    """Returns the name of the column that an expression rises with."""
    while isinstance(node, _KEEPS_ORDER):
        node = node.this
    return node.name.casefold() if isinstance(node, exp.Column) else None


def _is_bound(node: exp.Expr, cursors: set[str]) -> bool:
    if not isinstance(node, exp.Between) and _COMPARISONS.get(type(node), "<>") == "<>":
        return False
    sides = [side for side in node.iter_expressions() if side.find(exp.Column)]
    return len(sides) == 1 and _ordered_column(sides[0]) in cursors


def _conditions(query: exp.Expr) -> Iterator[exp.Expr]:
    """Yields conditions that every row has met. An inner query's count only if all of its rows pass outwards."""
    selects = list(query.find_all(exp.Select))
    is_chain = not query.find(exp.SetOperation, exp.Join) and not any(s.find_ancestor(exp.Where) for s in selects)
    for select in selects if is_chain else [query] if isinstance(query, exp.Select) else []:
        if where := select.args.get("where"):
            condition = where.this.unnest()
            yield from condition.flatten() if isinstance(condition, exp.And) else [condition]


def _constraint(condition: exp.Expr, values: Mapping[str, Literal]) -> Constraint | None:
    if isinstance(condition, exp.In):
        operator, term, constants = "=", condition.this, condition.expressions
    elif not (operator := _COMPARISONS.get(type(condition), "")):
        return None
    elif condition.this.find(exp.Column):
        term, constants = condition.this, [condition.expression]
    else:
        operator, term, constants = MIRRORED[operator], condition.expression, [condition.this]
    found = [_value(constant, values) for constant in constants]
    is_text = any(isinstance(value, str) for value in found)
    if not found or None in found or (is_text and operator != "="):
        return None
    filled = term.transform(
        lambda node: exp.convert(_value(node, values)) if isinstance(node, exp.Placeholder) else node
    )
    return Constraint.of(f"query {filled.sql().casefold()}", operator, map(_fold_text, found))


def _value(node: exp.Expr, values: Mapping[str, Literal]) -> Any:
    if isinstance(node, exp.Placeholder):
        return values[node.name].value if node.name in values else None
    if isinstance(node, exp.Literal):
        return node.name if node.is_string else Decimal(node.name)
    return node.this if isinstance(node, exp.Boolean) else None


def _fold_text(value: Any) -> Any:
    """The database compares by its own collation, which may ignore case, accents and trailing blanks."""
    if not isinstance(value, str):
        return value
    return "".join(c for c in unicodedata.normalize("NFKD", value.casefold()) if not unicodedata.combining(c)).rstrip()
