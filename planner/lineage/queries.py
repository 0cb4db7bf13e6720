"""This module traces the columns of SQL that is run as it is written, and so has no relations to follow."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.lineage import Node, lineage
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, traverse_scope
from sqlglot.schema import MappingSchema

from planner.operators.sql.references import stored_tables
from planner.sql.identifiers import Path

StoredColumn = tuple[Path, str]  # This is a table, as the query names it, and one of its columns.

_DECIDING_CLAUSES = ("joins", "where", "group", "having", "qualify", "laterals", "distinct")


@dataclass(frozen=True)
class QueryLineage:
    tables: tuple[Path, ...]
    outputs: tuple[frozenset[StoredColumn], ...]  # Each column of the result is computed from these.
    deciding: frozenset[StoredColumn]  # These decide which rows the result has.


def trace_query(query: str, dialect: str, width: int, columns_of: Callable[[Path], Sequence[str]]) -> QueryLineage:
    """Traces a query of `width` columns. Where sqlglot cannot follow it, every column depends on all that it reads."""
    try:
        tree = sqlglot.parse_one(query, dialect=dialect)
    except SqlglotError:
        return QueryLineage((), (frozenset(),) * width, frozenset())
    mentions = [(table, tuple(part.name for part in table.parts)) for table in stored_tables(tree)]
    known = {path: columns_of(path) for _, path in mentions}
    try:
        tracer = _Tracer(tree, mentions, known)
        outputs, deciding = tracer.outputs(), tracer.deciding()
    except SqlglotError:
        outputs = ()
    if len(outputs) != width:
        deciding = frozenset((path, name) for path, names in known.items() for name in names)
        outputs = (deciding,) * width
    return QueryLineage(tuple(known), outputs, deciding)


class _Tracer:
    def __init__(
        self, tree: exp.Expr, mentions: list[tuple[exp.Table, Path]], known: dict[Path, Sequence[str]]
    ) -> None:
        # sqlglot wants all tables named to one depth and in one case, so each gets a plain name under its alias.
        plain = {path: f"stored_table_{at}" for at, path in enumerate(known)}
        self._stored = {(plain[path], name.casefold()): (path, name) for path in known for name in known[path]}
        for table, path in mentions:
            alias = table.args.get("alias") or exp.TableAlias(this=table.this.copy())
            table.args.update(db=None, catalog=None)
            table.set("this", exp.to_identifier(plain[path]))
            table.set("alias", alias)
        for column in tree.find_all(exp.Column):
            column.args.update(db=None, catalog=None)
        for identifier in tree.find_all(exp.Identifier):
            identifier.args.update(this=identifier.name.casefold(), quoted=True)
        columns = {plain[path]: dict.fromkeys(map(str.casefold, known[path]), "unknown") for path in known}
        self._schema = MappingSchema({name: each for name, each in columns.items() if each}, normalize=False)
        self._scopes = traverse_scope(qualify(tree, schema=self._schema, validate_qualify_columns=False))
        self._arguments = self._arguments_of_table_functions(tree)
        self._traced: dict[Scope, dict[str, frozenset[StoredColumn]]] = {}

    def outputs(self) -> tuple[frozenset[StoredColumn], ...]:
        return tuple(self._outputs(self._scopes[-1]).values()) if self._scopes else ()

    def deciding(self) -> frozenset[StoredColumn]:
        return self._arguments.union(*map(self._deciding, self._scopes))

    def _arguments_of_table_functions(self, tree: exp.Expr) -> frozenset[StoredColumn]:
        """sqlglot does not follow a function in FROM, so its results depend on all the columns that it names."""
        names = {column.name for each in tree.find_all(exp.Table, exp.Unnest) for column in _arguments(each)}
        are_stored = names <= {name for _, name in self._stored}
        return frozenset(found for (_, name), found in self._stored.items() if name in names or not are_stored)

    def _deciding(self, scope: Scope) -> Iterator[StoredColumn]:
        query = scope.expression
        clauses = (*_DECIDING_CLAUSES, "order") if query.args.get("limit") else _DECIDING_CLAUSES
        # The values of a subquery are compared with something, and DISTINCT and set operations compare whole rows.
        compares_rows = query.args.get("distinct") or isinstance(query, exp.Except | exp.Intersect)
        is_tested = scope.is_subquery and scope.parent and _clause_of(query, scope.parent.expression) != "expressions"
        is_recursive = scope.is_cte and (clause := query.find_ancestor(exp.With)) and clause.recursive
        if compares_rows or is_tested or is_recursive:
            yield from (found for output in self._outputs(scope).values() for found in output)
        for column in scope.find_all(exp.Column):
            if _clause_of(column, query) in clauses:
                yield from self._origins(column, scope)

    def _origins(self, column: exp.Column, scope: Scope) -> frozenset[StoredColumn]:
        if not column.table:  # ORDER BY names an output.
            return self._outputs(scope).get(column.name, frozenset())
        while column.table not in scope.sources and scope.parent:
            scope = scope.parent
        source = scope.sources.get(column.table)
        if isinstance(source, Scope):
            return self._outputs(source).get(column.name, frozenset())
        found = self._stored.get((source.name, column.name)) if source else None
        return frozenset([found]) if found else self._arguments

    def _outputs(self, scope: Scope) -> dict[str, frozenset[StoredColumn]]:
        if scope not in self._traced:
            traced = lineage(None, scope.expression, self._schema, scope=scope, trim_selects=False, copy=False)
            self._traced[scope] = {
                name: frozenset().union(*map(self._read_by, node.walk())) for name, node in traced.items()
            }
        return self._traced[scope]

    def _read_by(self, node: Node) -> frozenset[StoredColumn]:
        if not isinstance(node.expression, exp.Table | exp.Placeholder):
            return frozenset()
        found = self._stored.get((node.expression.name, exp.to_column(node.name).name))
        return frozenset([found]) if found else self._arguments


def _arguments(source: exp.Expr) -> Iterator[exp.Column]:
    return (source.this if isinstance(source, exp.Table) else source).find_all(exp.Column)


def _clause_of(node: exp.Expr, query: exp.Expr) -> str | None:
    while node.parent and node.parent is not query:
        node = node.parent
    return node.arg_key
