"""This module lowers the FROM clause: tables, joins, inline values and lateral views."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from planner.columns.column import Column
from planner.columns.scope import Scope
from planner.diagnostics import Problem
from planner.expressions import spark_functions
from planner.expressions.build import call, cast, common_type
from planner.expressions.carried.calls import aligned, equal
from planner.expressions.carried.tracing import element_native
from planner.expressions.logic import TRUE, all_of
from planner.expressions.nodes import Expr, Literal, Ref
from planner.expressions.parse import span_of
from planner.operators.base import Output
from planner.operators.computing import as_columns, column_for
from planner.operators.sql.block import Block
from planner.operators.sql.names import CannotLower, FromItem, Names, only_has
from planner.operators.sql.references import is_named
from planner.relations import Explode, Join, JoinKind, Relation, Values, extend
from planner.types import INT, Kind

if TYPE_CHECKING:
    from planner.operators.sql.queries import Catalog

From = tuple[Relation, Names]

_TABLE_FUNCTIONS = {*spark_functions.ALL, *spark_functions.GENERATORS, "identifier", "table"}
_JOINS: dict[tuple[str, str], JoinKind] = {
    ("", ""): "inner",
    ("", "INNER"): "inner",
    ("", "CROSS"): "inner",
    ("LEFT", ""): "left",
    ("RIGHT", ""): "right",
    ("FULL", ""): "full",
    ("", "SEMI"): "semi",
    ("LEFT", "SEMI"): "semi",
    ("", "ANTI"): "anti",
    ("LEFT", "ANTI"): "anti",
}


def from_clause(catalog: Catalog, tree: exp.Select, outer: Names | None) -> From:
    if clause := tree.args.get("from_"):
        relation, names = _with_joins(catalog, _table(catalog, clause.this, outer), tree)
    else:
        relation, names = (
            Values((Column("one", INT, False),), ((1,),), operator=catalog.context.name),
            Names(outer=outer),
        )
    for view in tree.args.get("laterals") or ():
        relation, names = _lateral_view(Block(catalog, relation, names), view)
    return relation, names


def renamed(rows: Output, tree: exp.Expr) -> Output:
    """Returns the rows under the names of `AS t (a, b)`."""
    if not (names := tree.alias_column_names):
        return rows
    if len(names) != len(rows.scope.columns):
        message = f"'{tree.alias}' has {len(rows.scope.columns)} columns, and {len(names)} names are given"
        raise Problem(message, span=span_of(tree.args["alias"]))
    return Output(rows.relation, Scope(tuple(map(Column.renamed, rows.scope.columns, names))))


def _table(catalog: Catalog, tree: exp.Expr, outer: Names | None) -> From:
    aliases = [tree.alias] if tree.alias else []
    match tree:
        case exp.Table() if is_named(tree):
            only_has(tree, "this", "db", "catalog", "alias", "joins")
            rows = catalog.table(tree)
            aliases = aliases or [tree.name, ".".join(part.name for part in tree.parts)]
        case exp.Subquery(this=exp.Table() | exp.Values()) if not tree.alias:  # These are joins in brackets.
            only_has(tree, "this", "joins")
            return _with_joins(catalog, _table(catalog, tree.this, outer), tree)
        case exp.Subquery():
            rows = catalog.query(tree, outer)
        case exp.Values():
            rows = _values(catalog, tree)
        case exp.Table(this=exp.Anonymous(name=name)) if name.lower() not in _TABLE_FUNCTIONS:
            raise Problem(f"Spark SQL has no function '{name}' that gives rows", span=span_of(tree))
        case _:
            raise CannotLower(f"{tree.sql('spark')[:40]} in FROM")
    rows = renamed(rows, tree)
    table = FromItem(tuple(alias.casefold() for alias in aliases or ["subquery"]), rows.scope)
    return _with_joins(catalog, (rows.relation, Names((table,), rows.scope.columns, outer)), tree)


def _values(catalog: Catalog, tree: exp.Values) -> Output:
    only_has(tree, "expressions", "alias", "joins")
    block = Block(catalog, Values((), ()), Names())
    rows = [[block.resolve(cell) for cell in row.expressions] for row in tree.expressions]
    if len({len(row) for row in rows}) > 1:
        raise Problem("the rows of VALUES differ in length", span=span_of(tree))
    columns, cells = [], list[list[Any]]()
    for at, given in enumerate(zip(*rows, strict=True), 1):
        type = common_type(*(cell.type for cell in given))
        values = [value.value for cell in given if isinstance(value := cast(cell, type), Literal)]
        if len(values) < len(given):
            raise CannotLower("VALUES that are computed")
        columns.append(Column(f"col{at}", type, None in values))
        cells.append(values)
    relation = Values(tuple(columns), tuple(zip(*cells, strict=True)), operator=catalog.context.name)
    return Output(relation, Scope(relation.columns))


def _with_joins(catalog: Catalog, left: From, tree: exp.Expr) -> From:
    after_comma = False
    for join in tree.args.get("joins") or ():
        only_has(join, "this", "on", "using", "side", "kind", "method")
        if (join.side, join.kind.removeprefix("OUTER")) not in _JOINS or join.method not in ("", "NATURAL"):
            raise CannotLower("this kind of join")
        # A comma binds less tightly than JOIN, and sqlglot does not keep the difference.
        if after_comma and (join.side in ("RIGHT", "FULL") or join.method or join.args.get("using")):
            raise CannotLower("a right, full, natural or USING join after a cross join")
        after_comma |= join.kind == "CROSS" or not any(join.args.get(key) for key in ("on", "using", "method"))
        left = _join(catalog, left, _table(catalog, join.this, left[1].outer), join)
    return left


def _join(catalog: Catalog, left: From, right: From, tree: exp.Join) -> From:
    how, operator = _JOINS[tree.side, tree.kind.removeprefix("OUTER")], catalog.context.name
    for table in right[1].tables:
        if table.aliases[0] != "subquery" and left[1].table(table.aliases[0]):
            raise Problem(f"'{table.aliases[0]}' names two tables", "Give one an alias.", span=span_of(tree.this))
    names = Names(left[1].tables + right[1].tables, left[1].columns + right[1].columns, left[1].outer)
    both = Join(left[0], right[0], "cross", operator=operator)
    pairs = _shared_columns(left[1], right[1], tree)
    condition = all_of(equal(Ref(first), Ref(second)) for first, second in pairs)
    if on := tree.args.get("on"):
        if on.find(exp.Query):
            raise CannotLower("a subquery in ON")
        condition = condition if pairs else Block(catalog, both, names.over(both)).condition(on)
    relation: Relation = both if how == "inner" and condition == TRUE else replace(both, how=how, condition=condition)
    if how in ("semi", "anti"):
        names, pairs = left[1], [(first, first) for first, _ in pairs]
    keys = [second if how == "right" else first for first, second in pairs]
    if how == "full" and pairs:
        seen = names.over(relation).as_seen
        either: list[Expr] = [call("coalesce", *aligned([Ref(seen(each)) for each in pair])) for pair in pairs]
        keys = [column_for(key.name, expr) for key, expr in zip(keys, either, strict=True)]
        relation = extend(relation, zip(keys, either, strict=True), operator)
    paired = {column for pair in pairs for column in pair}
    columns = (*keys, *(column for column in names.columns if column not in paired))
    return relation, replace(names, columns=columns).over(relation)


def _shared_columns(left: Names, right: Names, tree: exp.Join) -> list[tuple[Column, Column]]:
    """Returns the pairs that USING or NATURAL equates."""
    wanted = [name.name for name in tree.args.get("using") or ()]
    if tree.method:
        wanted = [column.name for column in left.columns if right.find((column.name,))]
    return [(left.resolve((name,))[0], right.resolve((name,))[0]) for name in wanted]


def _lateral_view(block: Block, tree: exp.Expr) -> From:
    only_has(tree, "this", "view", "outer", "alias")
    function, given = tree.this, tree.alias_column_names
    name = function.name.lower() if isinstance(function, exp.Anonymous) else ""
    is_numbered = name.startswith("pos")
    if name.removesuffix("_outer") not in ("explode", "posexplode") or len(function.expressions) != 1:
        raise CannotLower("this lateral view")
    array = block.resolve(function.expressions[0])
    if array.type.kind is not Kind.ARRAY or len(given) not in (0, 1 + is_numbered):
        raise CannotLower("this lateral view")
    relation, (column,) = as_columns(block.relation, [array], block.operator)
    element = Column(given[-1] if given else "col", array.type.children[0], native=element_native(array))
    position = Column(given[0] if given else "pos", INT) if is_numbered else None
    outer = bool(tree.args.get("outer")) or name.endswith("_outer")
    added = (position, element) if position else (element,)
    tables = (*block.names.tables, FromItem((tree.alias.casefold(),), Scope(added)))
    names = replace(block.names, tables=tables, columns=block.names.columns + added)
    return Explode(relation, column, element, position, outer, operator=block.operator), names
