"""This module estimates a relation's rows and bytes. Estimates choose between plans, and never change a result."""

from math import prod

from planner.columns.column import Column
from planner.expressions.logic import conjuncts
from planner.expressions.nodes import Call, Expr, Literal, Ref, columns_of
from planner.facts import RowsOf
from planner.placement.homes import Placement
from planner.relations import (
    Aggregate,
    Explode,
    Filter,
    Join,
    KeyFilter,
    Limit,
    Project,
    Relation,
    Scan,
    SetOperation,
    Shared,
    Stored,
    Values,
    equated,
    nodes,
    select,
)
from planner.sql.expressions.render import to_sql
from planner.sql.queries.builder import QueryBuilder
from planner.types import Kind

_UNKNOWN_ROWS = 100_000
_BYTES_PER_ROW = 100
_VARIABLE_WIDTH = 24


class Estimates:
    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._rows: dict[Relation, float] = {}
        self._questions: dict[Relation, RowsOf | None] = {}

    def require(self, *roots: Relation) -> None:
        """Asks the databases about all their filtered tables at once."""
        inner: set[Relation] = set()
        outermost = []
        for node in reversed(list(nodes(*roots))):
            is_filtered = isinstance(node, Filter) and self._placement.home(node) is not None
            if isinstance(node, Filter) and is_filtered and node not in inner:
                outermost.append(node)
            if is_filtered or (isinstance(node, Project) and node in inner):
                inner.update(node.inputs)
        self._placement.facts.require(*filter(None, map(self._question, outermost)))

    def rows(self, node: Relation) -> float:
        if node not in self._rows:
            self._rows[node] = max(self._estimate(node), 1)
        return self._rows[node]

    def told(self, node: Relation) -> float | None:
        """Returns the rows that a database's own planner expects of a relation, if one computes all of it."""
        question = self._asking(node)
        return None if question is None else self._placement.facts[question]

    def size(self, node: Relation) -> float:
        variable = (c.type.is_nested or c.type.kind in (Kind.STRING, Kind.BINARY) for c in node.columns)
        return self.rows(node) * sum(_VARIABLE_WIDTH if is_variable else 8 for is_variable in variable)

    def distinct(self, node: Relation, column: Column) -> float | None:
        known = self._distinct(node, column)
        return known and min(known, self.rows(node))

    def is_unique(self, node: Relation, columns: set[Column]) -> bool:
        """Tells whether one of the columns is thought to have another value in each row."""
        return any((self.distinct(node, column) or 0) >= self.rows(node) for column in columns)

    def groups(self, node: Relation, keys: tuple[Column, ...]) -> float:
        rows = self.rows(node)
        return min(rows, prod(self.distinct(node, key) or rows**0.5 for key in keys))

    def possible_keys(self, node: KeyFilter) -> float:
        theirs = self._distinct(node.source, node.source_key) or self._table_rows(node.source)
        return max(self._key_count(node.input, node.key), theirs)

    def _estimate(self, node: Relation) -> float:
        match node:
            case Scan():
                table = node.table
                if table.rows is not None:
                    return table.rows
                return _UNKNOWN_ROWS if table.size is None else table.size / _BYTES_PER_ROW
            case Stored():
                return node.rows
            case Values():
                return len(node.rows)
            case Filter():
                return self._filtered(node)
            case KeyFilter():
                keys = self.distinct(node.source, node.source_key) or self.rows(node.source)
                return self.rows(node.input) * min(1, keys / self.possible_keys(node))
            case Aggregate():
                return self.groups(node.input, node.keys)
            case Limit():
                return min(node.count, self.rows(node.input))
            case Explode():
                return self.rows(node.input) * 4
            case Join():
                return self._joined(node)
            case SetOperation() if node.kind == "union":
                return sum(map(self.rows, node.parts))
        return self.rows(node.inputs[0]) if node.inputs else 1

    def _filtered(self, node: Filter) -> float:
        if (question := self._questions.get(node)) and (told := self._placement.facts[question]) is not None:
            return told
        return self.rows(node.input) * prod(self._share(node.input, part) for part in conjuncts(node.condition))

    def _question(self, node: Filter) -> RowsOf | None:
        if node not in self._questions:
            self._questions[node] = self._asking(node) if reads_one_table(node) else None
        return self._questions[node]

    def _asking(self, node: Relation) -> RowsOf | None:
        if _has_keys(node) or not ((place := self._placement.home(node)) and place.connection):
            return None
        query, _ = QueryBuilder(place.dialect).query(select(node, ()))
        return RowsOf(place.connection, to_sql(query, place.dialect))

    def _share(self, node: Relation, condition: Expr) -> float:
        match condition:
            case Call("=" | "in", (Ref(column), *values)) if all(isinstance(value, Literal) for value in values):
                return min(1, len(values) / (self.distinct(node, column) or 10))
            case Call("isnotnull" | "not"):
                return 0.9
        return 1 / 3

    def _joined(self, node: Join) -> float:
        left, right = self.rows(node.left), self.rows(node.right)
        if node.how in ("semi", "anti"):
            return left / 2
        pairs = filter(None, (equated(part, node) for part in conjuncts(node.condition)))
        matches = left * right / max((self._domain(node, *pair) for pair in pairs), default=1)
        return max(matches, left * (node.how in ("left", "full")), right * (node.how in ("right", "full")))

    def _domain(self, node: Join, left: Expr, right: Expr) -> float:
        """Returns how many values a key has. Without statistics, the smaller table is taken to hold each once."""
        sides = ((node.left, left), (node.right, right))
        known = [count for side, key in sides for column in columns_of(key) if (count := self._distinct(side, column))]
        return max(known, default=min(self._table_rows(side) for side, _ in sides))

    def _key_count(self, node: Relation, key: Expr) -> float:
        known = [count for column in columns_of(key) if (count := self._distinct(node, column))]
        return max(known, default=self._table_rows(node) ** 0.5)

    def _table_rows(self, node: Relation) -> float:
        while isinstance(node, Filter | KeyFilter | Project | Shared):
            node = node.input
        return self.rows(node)

    def _distinct(self, node: Relation, column: Column) -> float | None:
        """Returns how many values the column has in the table that it comes from, before any filter."""
        while not isinstance(node, Scan):
            if isinstance(node, Shared):
                column = dict(node.aliases)[column]
            elif isinstance(node, Project) and column in node.computed:
                if len(used := columns_of(node.computed[column])) != 1:
                    return None
                column = used.pop()
            if (below := next((child for child in node.inputs if column in child.columns), None)) is None:
                return None
            node = below
        name = next(own.name for own in node.output if own == column)
        if (name,) in (node.table.primary_key, *node.table.unique_keys):
            return self.rows(node)
        return next((own.distinct for own in node.table.columns if own.name == name), None)


def reads_one_table(node: Relation) -> bool:
    while isinstance(node, Filter | KeyFilter | Project):
        node = node.input
    return isinstance(node, Scan)


def _has_keys(node: Relation) -> bool:
    return any(isinstance(below, KeyFilter) for below in nodes(node))
