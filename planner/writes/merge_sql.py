"""This module writes the SQL that compares the two sides of a load, which are the stored rows and the input rows."""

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
from planner.writes import sql
from planner.writes.conversion import moment_in
from planner.writes.load import Load, MappedColumn, OrderColumn
from planner.writes.sql import Tree
from planner.writes.statements import Writes, required_writes

_COMPARISONS: dict[str, type[exp.Binary]] = {"<": exp.LT, "=": exp.EQ, ">": exp.GT}
NEW = "workbench_row"  # This is the input's alias. The target has none, since not every DELETE takes one.


@dataclass(frozen=True)
class MergeSql:
    load: Load
    dialect: Dialect
    rows: str | exp.Query  # The input is a staging table or a query.
    names: Mapping[Column, str]  # The input's columns have these names there.
    copy: "MergeSql | None" = None  # This has an indexed copy of the stored rows in place of the target.
    cycle: tuple[Table, ...] = ()  # These tables are overwritten together, since they refer to each other.

    @cached_property
    def types(self) -> NativeTypes:
        return self.dialect.types

    @cached_property
    def writes(self) -> Writes:
        return required_writes(self.dialect)

    @property
    def path(self) -> tuple[str, ...]:
        return self.load.table.path

    @property
    def searched(self) -> "MergeSql":
        """Returns the side in which the input's keys are best looked up."""
        return self.copy or self

    def target(self) -> exp.Table:
        return sql.table(self.path)

    def looked_up(self) -> exp.Table:
        """Returns the target, as the table in which the input's keys are looked up."""
        leading = self.load.table.primary_key[: len(self.load.key)]
        has_key = leading and set(leading) <= set(self.load.key) and self.is_indexed
        return self.writes.by_primary_key(self.target()) if has_key else self.target()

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
            statement.set("this", exp.var(f"{to_sql(statement.this, self.dialect)} {self.writes.identity_override}"))
        return statement

    def in_scope(self) -> Tree | None:
        return exp.Paren(this=exp.var(self.load.where)) if self.load.where else None

    def key(self) -> list[Tree]:
        """Returns the input's key as the target will hold it, so that two spellings of a uuid are one key."""
        return [self.value(f) if self.is_converted(f) else self.arriving(f.column) for f in self.load.key_fields]

    def same_key(self) -> Tree:
        return exp.and_(*map(self._same, self.load.key_fields), copy=False)

    def differs(self, fields: Iterable[MappedColumn]) -> Tree:
        return sql.any_of(
            self.writes.objects_differ(self.read(f.target), self.as_read(f))
            if self.writes.is_large_object(f.target)
            else self.writes.is_distinct(self.exact(f), self.as_read(f))
            for f in fields
        )

    def newest_first(self, column: Column) -> list[exp.Ordered]:
        loose = replace(column, native=None)
        return Renderer(self.dialect, self.arriving).order(SortKey(Ref(loose), descending=True, nulls_first=False))

    def is_older(self, stamps: Sequence[OrderColumn]) -> Tree:
        """Returns a condition, never null, that the input row comes before the stored one. A null comes first."""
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
        """Returns the stored value in the kind of type that the input column has."""
        value: exp.Expression = self.read(stamp.target)
        is_spelt = stamp.target.type == STRING and stamp.column.type.is_numeric
        return cast(value, self.writes.number_type(stamp.column.type)) if is_spelt else value

    def compare(self, operator: str, stamp: OrderColumn) -> Tree:
        """Returns a comparison of the input value with the stored one."""
        target, value = stamp.target, self.arriving(stamp.column)
        is_spelt = target.type == stamp.column.type == STRING and self.read(target) != self.stored(target)
        if is_spelt and not self.writes.has_loose_types:  # A type that only travels as text has an order of its own.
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
        """Returns the condition under which `latest_by` lets the input row change the stored one."""
        return sql.negated(self.is_older(self.load.merge.stored_order)) if self.load.merge.stored_order else None

    def is_true(self, flag: Column) -> Tree:
        return self.arriving(flag).eq(self.constant(Literal(True, flag.type)))

    def constant(self, value: Literal) -> Any:
        return self.writes.constant(value)

    def flag(self, column: TableColumn, truth: bool) -> Tree:
        """Tables keep flags as booleans, numbers, letters, or the time when they were set."""
        if column.type.is_temporal:
            moment = self.constant(moment_in(self.load.now, column))
            return self.types.restore(moment, column) if truth else exp.Null()
        if column.type == STRING:
            return exp.convert("Y" if truth else "N")
        is_boolean = column.type.kind is Kind.BOOLEAN and self.writes.has_booleans
        return exp.convert(truth if is_boolean else int(truth))

    def is_flagged(self, column: TableColumn) -> Tree:
        if column.type.is_temporal:
            return sql.negated(sql.is_null(self.stored(column)))
        return self.stored(column).eq(self.flag(column, True))

    @cached_property
    def is_indexed(self) -> bool:
        """Tells whether the target has an index that can look up the input's keys."""
        load = self.load
        leading = (key[: len(load.key)] for key in (load.table.primary_key, *load.table.unique_keys) if key)
        return any(set(columns) <= set(load.key) for columns in leading) and all(map(self._is_plain, load.key_fields))

    def arrives(self, also: Tree | None = None) -> Tree:
        """Returns a condition that a stored row's key is among the input rows that meet `also`."""
        return self.writes.has_match(self.source(), sql.all_of(self.same_key(), also), self.is_indexed)

    def of_arriving_keys(self, values: Iterable[Tree] | Mapping[str, Tree], where: Tree | None = None) -> exp.Select:
        """Returns the stored rows whose key is in the input. Each is read once, however many rows bring its key."""
        if not (self.is_indexed and self.writes.joins_by_loops):
            return sql.select(values, self.target(), sql.all_of(where, self.arrives()))
        keys = sql.select({self.names[f.column]: self.arriving(f.column) for f in self.load.key_fields}, self.source())
        query = sql.select(values, sql.subquery(keys.distinct(), NEW), where)
        query.append("joins", exp.Join(this=self.looked_up(), on=self.same_key()))
        return query

    def joined(self, values: Iterable[Tree] | Mapping[str, Tree], where: Tree | None = None) -> exp.Select:
        """Returns a query that joins each input row to each stored row of its key."""
        query = sql.select(values, self.source(), where)
        query.append("joins", exp.Join(this=self.looked_up(), on=self.same_key()))
        return query

    def without_match(self, values: Iterable[Tree], also: Tree | None = None, where: Tree | None = None) -> exp.Select:
        """Returns the input rows whose key is not among the stored rows that meet `also`."""
        unmatched = exp.Not(this=sql.exists(self.looked_up(), sql.all_of(self.same_key(), also)))
        return sql.select(values, self.source(), sql.all_of(unmatched, where))

    def update(self, values: Mapping[str, Tree], where: Tree | None) -> Tree:
        """Returns an update of the stored rows whose key is in the input."""
        inner = self.looked_up() if self.is_indexed else None
        return self.writes.update_from(self.path, values, self.source(), self.same_key(), where, inner)

    def _is_plain(self, field: MappedColumn) -> bool:
        native = field.target.native
        is_searchable = field.target.type != STRING or not native or self.writes.can_search(native)
        return self.is_converted(field) or (is_searchable and self.read(field.target) == self.stored(field.target))

    def is_converted(self, field: MappedColumn) -> bool:
        """Tells whether the value is cast to be stored. A loose type changes only a spelling, which `read` undoes."""
        return not self.writes.has_loose_types and self.value(field) != self.arriving(field.column)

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
        """Returns the input value as it would be read back, since a database may respell JSON, a uuid or padding."""
        value: Any = self.value(field)
        native = field.target.native.name if field.target.native else None
        if native in ("char", "nchar") and not self.writes.has_loose_types:
            return self.types.unpadded(value)
        if normalized := self.writes.normalized(value, field.target):
            return self.types.read(normalized, field.target)
        return self.types.read(value, field.target) if self.is_converted(field) else self.arriving(field.column)
