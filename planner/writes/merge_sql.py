"""The two sides of a load as SQL, the stored rows and the arriving ones, and how they compare."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sqlglot import exp

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.build import call
from planner.expressions.carried.keys import tie_breaker
from planner.expressions.nodes import Literal, Ref, SortKey
from planner.facts import Table, TableColumn
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.render import Renderer, to_sql
from planner.sql.native_types import NativeTypes, cast, computed, function, meaning_of
from planner.types import STRING, Kind
from planner.writes import sql, tables
from planner.writes.conversion import moment_in
from planner.writes.load import Load, MappedColumn, OrderColumn
from planner.writes.sql import Tree

_COMPARISONS: dict[str, type[exp.Binary]] = {"<": exp.LT, "=": exp.EQ, ">": exp.GT}
NEW = "workbench_row"  # the arriving rows' alias. The stored ones go by their table's name: MariaDB's DELETE has none


@dataclass(frozen=True)
class MergeSql:
    load: Load
    dialect: Dialect
    rows: str | exp.Query  # a staging table, or a query
    names: Mapping[Column, str]  # of the arriving columns there
    copy: "MergeSql | None" = None  # the same, with an indexed copy of the stored rows that have an arriving key
    cycle: tuple[Table, ...] = ()  # the tables that are overwritten together, since they refer to each other

    @cached_property
    def types(self) -> NativeTypes:
        return self.dialect.types

    @property
    def path(self) -> tuple[str, ...]:
        return self.load.table.path

    @property
    def searched(self) -> "MergeSql":
        """Where to look up arriving keys."""
        return self.copy or self

    def target(self) -> exp.Table:
        return sql.table(self.path)

    def looked_up(self) -> exp.Table:
        """The target, for finding arriving keys in.

        After large deletes InnoDB may take a table for empty, and would then scan it for each arriving row.
        """
        table, leading = self.target(), self.load.table.primary_key[: len(self.load.key)]
        if self.dialect.name == "mysql" and leading and set(leading) <= set(self.load.key) and self.is_indexed:
            table.set("hints", [exp.IndexTableHint(this="FORCE", expressions=[exp.var("PRIMARY")])])
        return table

    def source(self) -> Tree:
        return sql.table([self.rows], NEW) if isinstance(self.rows, str) else sql.subquery(self.rows.copy(), NEW)

    def over(self, rows: str | exp.Query) -> "MergeSql":
        return replace(self, rows=rows)

    def stored(self, column: TableColumn) -> exp.Column:
        return sql.column(self.path[-1], column.name)

    def read(self, column: TableColumn) -> Any:
        return self.types.read(self.stored(column), column)

    def arriving(self, column: Column) -> exp.Column:
        return sql.column(NEW, self.names[column])

    def value(self, field: MappedColumn) -> Tree:
        value: exp.Expression = self.arriving(field.column)
        if field.is_retyped and self.types.holds(field.column.type):
            value = function("TO_JSON", value) if field.target.type == STRING else value
            value = cast(value, self.types.declaration(field.target.type))
        return self.types.restore(value, field.target)

    def values(self, fields: Iterable[MappedColumn]) -> dict[str, Tree]:
        return {field.target.name: self.value(field) for field in fields}

    def insert(self, names: Iterable[str], rows: Tree) -> Tree:
        statement = sql.insert(self.path, names, rows)
        if any(field.target.generated for field in self.load.fields):
            statement.set("this", exp.var(f"{to_sql(statement.this, self.dialect)} OVERRIDING SYSTEM VALUE"))
        return statement

    def in_scope(self) -> Tree | None:
        return exp.Paren(this=exp.var(self.load.where)) if self.load.where else None

    def key(self) -> list[Tree]:
        """As the target will hold it: two spellings of a uuid are one key."""
        return [self.value(f) if self.is_converted(f) else self.arriving(f.column) for f in self.load.key_fields]

    def same_key(self) -> Tree:
        return exp.and_(*map(self._same, self.load.key_fields), copy=False)

    def differs(self, fields: Iterable[MappedColumn]) -> Tree:
        return sql.any_of(sql.distinct(self.exact(f), self.as_read(f), self.dialect) for f in fields)

    def newest_first(self, column: Column) -> list[exp.Ordered]:
        loose = replace(column, native=None)
        return Renderer(self.dialect, self.arriving).order(SortKey(Ref(loose), descending=True, nulls_first=False))

    def is_older(self, stamps: Sequence[OrderColumn]) -> Tree:
        """Whether the arriving row comes before the stored one. A null comes first. The answer is never null."""
        answer = exp.case()
        for stamp in stamps:
            stored, arriving = self.stamped(stamp), self.arriving(stamp.column)
            has_stored = sql.negated(sql.is_null(stored.copy()))
            has_arriving = sql.negated(sql.is_null(arriving.copy()))
            answer.when(exp.and_(has_stored, sql.is_null(arriving.copy())), exp.convert(1), copy=False)
            answer.when(exp.and_(has_arriving, sql.is_null(stored.copy())), exp.convert(0), copy=False)
            answer.when(self.compare("<", stamp), exp.convert(1), copy=False)
            answer.when(self.compare(">", stamp), exp.convert(0), copy=False)
        return answer.else_(exp.convert(0)).eq(1)

    def stamped(self, stamp: OrderColumn) -> exp.Expression:
        """The stored value, as one of the arriving column's kind."""
        value: exp.Expression = self.read(stamp.target)
        is_spelt = stamp.target.type == STRING and stamp.column.type.is_numeric
        if is_spelt and self.dialect.name == "mysql":  # whose casts take few types
            return cast(value, "DOUBLE" if stamp.column.type.is_floating else "DECIMAL(65, 20)")
        return cast(value, self.types.declaration(stamp.column.type)) if is_spelt else value

    def compare(self, operator: str, stamp: OrderColumn) -> Tree:
        """The arriving value against the stored one."""
        target, value = stamp.target, self.arriving(stamp.column)
        is_spelt = target.type == stamp.column.type == STRING and self.read(target) != self.stored(target)
        if is_spelt and self.dialect.name != "sqlite":  # A type that only travels as text has an order of its own.
            return _COMPARISONS[operator](this=self.types.restore(value, target), expression=self.stored(target))
        # A wide decimal or a time may be kept as text.
        meaning = meaning_of(stamp.column) or meaning_of(target)
        arriving, stored = (
            Column("", stamp.column.type, native=computed(meaning) if meaning else None) for _ in range(2)
        )
        trees = {arriving: value, stored: self.stamped(stamp)}
        keys = (tie_breaker(Ref(column)) for column in trees)
        try:
            return Renderer(self.dialect, trees.__getitem__).condition(call(operator, *keys))
        except Refusal:
            message = f"{self.dialect} cannot order the values of column '{target.name}' for `latest_by`"
            raise Problem(message, "Cast the column to a number in an expression.") from None

    def is_recent(self) -> Tree | None:
        """Whether `latest_by` lets the arriving row change the stored one."""
        return sql.negated(self.is_older(self.load.stored_order)) if self.load.stored_order else None

    def is_true(self, flag: Column) -> Tree:
        return self.arriving(flag).eq(self.constant(Literal(True, flag.type)))

    def constant(self, value: Literal) -> Any:
        if self.dialect.name == "oracle" and value.type.kind is Kind.BOOLEAN:
            return exp.convert(int(value.value))
        return Renderer(self.dialect, self.arriving).value(value)

    def flag(self, column: TableColumn, truth: bool) -> Tree:
        """Tables keep flags as booleans, numbers, letters, or the time when they were set."""
        if column.type.is_temporal:
            moment = self.constant(moment_in(self.load.now, column))
            return self.types.restore(moment, column) if truth else exp.Null()
        if column.type == STRING:
            return exp.convert("Y" if truth else "N")
        is_boolean = column.type.kind is Kind.BOOLEAN and self.dialect.name in ("postgres", "duckdb")
        return exp.convert(truth if is_boolean else int(truth))

    def is_flagged(self, column: TableColumn) -> Tree:
        if column.type.is_temporal:
            return sql.negated(sql.is_null(self.stored(column)))
        return self.stored(column).eq(self.flag(column, True))

    @property
    def is_indexed(self) -> bool:
        """Whether the target has an index that can look up the arriving keys."""
        load = self.load
        leading = (key[: len(load.key)] for key in (load.table.primary_key, *load.table.unique_keys) if key)
        return any(set(columns) <= set(load.key) for columns in leading) and all(map(self._is_plain, load.key_fields))

    def arrives(self, also: Tree | None = None) -> Tree:
        """Whether a stored row's key is among the arriving rows, of those that meet `also`."""
        match = sql.all_of(self.same_key(), also)
        if self.dialect.name == "mysql" and not self.is_indexed:  # or it may scan the target for each arriving row
            return sql.negated(
                sql.is_null(exp.Subquery(this=sql.select([exp.convert(1)], self.source(), match).limit(1)))
            )
        return sql.exists(self.source(), match)

    def of_arriving_keys(self, values: Iterable[Tree] | Mapping[str, Tree], where: Tree | None = None) -> exp.Select:
        """The stored rows that have an arriving key. Each is looked at once, however many rows bring its key."""
        if not (self.is_indexed and tables.joins_by_loops(self.dialect)):
            return sql.select(values, self.target(), sql.all_of(where, self.arrives()))
        keys = sql.select({self.names[f.column]: self.arriving(f.column) for f in self.load.key_fields}, self.source())
        query = sql.select(values, sql.subquery(keys.distinct(), NEW), where)
        query.append("joins", exp.Join(this=self.looked_up(), on=self.same_key()))
        return query

    def joined(self, values: Iterable[Tree] | Mapping[str, Tree], where: Tree | None = None) -> exp.Select:
        """Each arriving row beside each stored row of its key."""
        query = sql.select(values, self.source(), where)
        query.append("joins", exp.Join(this=self.looked_up(), on=self.same_key()))
        return query

    def without_match(self, values: Iterable[Tree], also: Tree | None = None, where: Tree | None = None) -> exp.Select:
        """The arriving rows whose key no stored row has, of those stored rows that meet `also`."""
        unmatched = exp.Not(this=sql.exists(self.looked_up(), sql.all_of(self.same_key(), also)))
        return sql.select(values, self.source(), sql.all_of(unmatched, where))

    def update(self, values: Mapping[str, Tree], where: Tree | None) -> Tree:
        """Of the stored rows that have an arriving key."""
        inner = self.looked_up() if self.is_indexed else None
        return sql.update_from(self.dialect, self.path, values, self.source(), self.same_key(), where, inner)

    def _is_plain(self, field: MappedColumn) -> bool:
        native = field.target.native
        is_adoptable = self.dialect.name == "mysql" and native and (native.collation or "").startswith("utf8mb4_")
        is_searchable = field.target.type != STRING or not native or native.exact_text or is_adoptable
        return self.is_converted(field) or (
            bool(is_searchable) and self.read(field.target) == self.stored(field.target)
        )

    def is_converted(self, field: MappedColumn) -> bool:
        """SQLite's `restore` only changes a spelling, which `read` changes back."""
        return self.dialect.name != "sqlite" and self.value(field) != self.arriving(field.column)

    def _same(self, field: MappedColumn) -> Tree:
        if self.is_converted(field):
            return exp.EQ(this=self.stored(field.target), expression=self.value(field))
        if field.target.type != STRING:
            return exp.EQ(this=self.read(field.target), expression=self.arriving(field.column))
        stored, arriving = Column("", STRING, native=field.target.native), Column("", STRING)
        trees = {stored: self.read(field.target), arriving: self.arriving(field.column)}
        return Renderer(self.dialect, trees.__getitem__).condition(call("=", Ref(stored), Ref(arriving)))

    def exact(self, field: MappedColumn) -> Tree:
        if field.target.type != STRING:
            return self.read(field.target)  # type: ignore[no-any-return]
        stored = Column("", STRING, native=field.target.native)
        return Renderer(self.dialect, lambda _: self.read(field.target)).key(Ref(stored))

    def as_read(self, field: MappedColumn) -> Tree:
        """The arriving value as it would be read back, since a database may respell JSON, a uuid or padding."""
        value: Any = self.value(field)
        native = field.target.native.name if field.target.native else None
        if native in ("char", "nchar") and self.dialect.name != "sqlite":
            return function("RTRIM", value)
        if native == "json" and self.dialect.name == "mysql":
            return self.types.read(cast(value, "JSON"), field.target)
        return self.types.read(value, field.target) if self.is_converted(field) else self.arriving(field.column)
