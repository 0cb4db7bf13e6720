"""This module orders one load's statements. They stage the rows, check them, alter the table and publish."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlglot import exp

from planner.columns.column import Column
from planner.conversions.stored import alteration_checks, may_be_altered
from planner.facts import Table
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.types import STRING
from planner.writes import latest, modes, row_counts, sql, tables
from planner.writes.load import Load, MappedColumn, ValueCheck
from planner.writes.merge_sql import NEW, MergeSql
from planner.writes.modes import LoadPhases
from planner.writes.references import refers_to
from planner.writes.scd2 import Scd2Sql
from planner.writes.sql import LoadCheck, LoadStep, Tree
from planner.writes.statements import LimitsRowWidth, StagesFromQuery, Writes, required_writes

_RANK = "place"
_NULL_FIX = "Filter such rows out, or give them a value."


@dataclass(frozen=True)
class LoadScript:
    load: Load
    dialect: Dialect
    stem: str  # The names of the temporary tables begin with this.
    is_narrow: bool = False  # Texts are staged in the lengths of their target columns, where rows are limited.

    @property
    def writes(self) -> Writes:
        return required_writes(self.dialect)

    @property
    def staging(self) -> str:
        return self._temporary("")

    @cached_property
    def names(self) -> dict[Column, str]:
        """Returns the staged columns' names. Numbered ones are never too long, reserved or equal but for case."""
        return {column: f"staged_{at}" for at, column in enumerate(self.load.columns, 1)}

    def needs_no_staging(self, query: exp.Query) -> bool:
        """Tells whether one INSERT ... SELECT will do. If that stops at a value, staging then finds out which."""
        load = self.load
        can_stop = not load.schema.added and self.writes.fail_on_text(exp.Null()) is not None
        if isinstance(self.writes, StagesFromQuery) and _gives_few_rows(query):
            return False
        if load.schema.added and not (load.is_new or self.writes.rolls_back_ddl):  # The query may yet fail.
            return False
        # The query may read, through a view, the table that is replaced.
        if load.schema.replaces or may_be_altered(load, self.dialect):
            return False
        is_plain = (
            self.writes.counts_rows and load.table.transactional and not tables.silently_filled(load, self.writes)
        )
        return load.only_inserts and is_plain and (can_stop or not load.value_checks)

    def staged(self, columns: Sequence[Column]) -> list[Column]:
        return [column.renamed(self.names[column]) for column in columns]

    def create_staging(self) -> Tree:
        return self._create(self.staging, self._named(self.load.columns))

    def stage_query(self, query: exp.Query) -> list[Tree]:
        """Returns the statements that stage a query's rows. The last of them runs the query."""
        if isinstance(writes := self.writes, StagesFromQuery):
            return [writes.create_temporary_as(self.staging, self._named(self.load.columns), query.copy())]
        return [self.create_staging(), sql.insert([self.staging], self.names.values(), query.copy())]

    def count_staged(self) -> Tree:
        return row_counts.count(sql.table([self.staging]))

    def checked_rows(self) -> exp.Select:
        """Returns a query for the staged rows as `prepare` leaves them."""
        return sql.select(map(self._final.arriving, self.load.values), self._final.source())

    def count_stored(self) -> Tree:
        """Returns a query that counts those rows of the target that this load could have inserted."""
        sides = self._final
        return row_counts.count(sides.target(), sides.arrives() if self._goes_by_key else sides.in_scope())

    def find_bad_values(self, checks: Sequence[ValueCheck]) -> exp.Select:
        """Returns a query for the columns of `checks`, in the rows where one of them has a value."""
        sides = self._staged
        found = sql.any_of(sql.negated(sql.is_null(sides.arriving(check.column))) for check in checks)
        # A driver cannot fetch an infinite date, so a moment is shown as the database prints it.
        values = [(sides.arriving(check.column), check.column.type.is_temporal) for check in checks]
        shown = (self.dialect.literals.cast(value, STRING) if is_moment else value for value, is_moment in values)
        return sql.select(shown, sides.source(), found)

    def prepare(self) -> list[LoadStep | LoadCheck]:
        """Returns all the steps and checks that need no look at the target."""
        load = self.load
        values = [*self._null_checks(tables.silently_filled(load, self.writes)), *alteration_checks(self._final)]
        if not self._goes_by_key:
            return [*values]
        key = self._named([field.column for field in load.key_fields])
        statements = self._keep_latest() if load.merge.latest_by else []
        statements += self.writes.analyse(self._final_table, list(key))
        searched = [self._final_table]
        if versions := self._versions(self._final):
            statements.append(self._create(versions.table, versions.columns()))
            searched.append(versions.table)
        looks_from_target = load.merge.missing != "keep" or load.mode == "overwrite" or not self._final.is_indexed
        if self.writes.joins_by_loops and looks_from_target and not load.is_new:
            statements += (tables.index(table, key, self.writes) for table in searched)
        if self.writes.joins_by_loops and (copy := self._copy()):
            columns = {column.name: Column(column.name, column.type) for column in copy.load.table.columns}
            statements.append(self._create(copy.path[0], columns))
            statements.append(tables.index(copy.path[0], {name: columns[name] for name in load.key}, self.writes))
        return [*map(LoadStep, statements), *self._key_checks(), *values]

    def changes(self, cycle: Sequence[Table] = ()) -> LoadPhases:
        """Returns the mode's statements. `cycle` holds the tables that are overwritten together with this one."""
        sides = replace(self._final, copy=self._copy(), cycle=tuple(cycle))
        changes = self._changes(sides)
        if (remembered := self.load.merge.latest_by_table) and remembered.table:
            changes.write[:0] = latest.remember_latest(sides, remembered.table)
        if self._goes_by_key:
            changes.clear[:0] = map(LoadStep, self.writes.favour_lookups())
        if sides.copy:
            changes.write[:0] = map(LoadStep, self._fill_copy(sides, sides.copy))
        return changes

    def early_checks(self, alone: bool) -> list[LoadStep | LoadCheck]:
        """Returns those checks of `changes` that can run before the table is altered."""
        load, sides, added = self.load, self._final, self.load.schema.new_names
        if load.is_new:
            return []
        required = (field for field in load.fields if not (field.target.nullable or field.target.has_default))
        steps: list[LoadStep | LoadCheck] = [*self._null_checks(required)]
        if (alone and not refers_to(load.table, load.table)) or not load.table.referenced_by:
            # Otherwise the load may yet remove the rows that refer to this table.
            changes = self._changes(sides)
            steps += (step for step in (*changes.clear, *changes.prune) if isinstance(step, LoadCheck))
        if versions := self._versions(sides):
            steps += versions.checks()
        return [
            step
            for step in steps
            if isinstance(step, LoadStep) or added.isdisjoint(ref.name for ref in step.query.find_all(exp.Column))
        ]

    def insert_directly(self, query: exp.Query) -> LoadPhases:
        names = dict(zip(self.load.columns, query.named_selects, strict=True))
        return modes.append(MergeSql(self.load, self.dialect, query.copy(), names))

    def touched(self) -> tuple[list[Column], exp.Select] | None:
        """Returns the columns and the query of the stored rows that decide what the load does."""
        load, sides, versioning = self.load, self._final, self.load.merge.versioning
        if load.is_new or not load.depends_on_stored_rows:
            return None
        wanted = [*(field.target for field in load.fields), load.merge.mark, versioning and versioning.valid_from]
        stored = [each for each in wanted if each and each.name not in load.schema.new_names]
        reach = [sides.arrives()] if load.mode in ("merge", "scd2") else []
        if load.mode == "overwrite" or load.merge.missing != "keep":
            reach = [*reach, scope] if (scope := sides.in_scope()) else []
        is_current = sides.is_flagged(versioning.is_current) if versioning else None
        where = sql.all_of(sql.any_of(reach) if reach else None, is_current)
        query = sql.select({column.name: sides.read(column) for column in stored}, sides.target(), where)
        return [Column(column.name, column.type) for column in stored], query

    def outline(self, query: exp.Query) -> list[str]:
        """Returns the statements, for people to read, as they run when this is the flow's only target."""
        load = self.load
        if load.mode == "view":
            return [to_sql(tree, self.dialect) for tree in tables.create_view(load, self.writes)]
        steps: list[Tree | LoadStep | LoadCheck] = []
        if self.needs_no_staging(query):
            changes = self.insert_directly(query)
        else:
            steps += self.stage_query(query)
            steps += [self.find_bad_values(load.value_checks).limit(1)] if load.value_checks else []
            steps += self.prepare()
            changes = self.changes()
        create, keys = tables.create(load, self.writes) if load.is_new else (None, [])
        if old := load.schema.replaces:
            steps.append(self.writes.drop_view(old.path) if old.is_view else self.writes.drop(old.path))
        steps += (
            [create] if create else [*tables.drop_columns(load, self.writes), *tables.add_columns(load, self.writes)]
        )
        steps += [*changes.clear, *changes.write, *changes.prune, *keys, *tables.create_indexes(load, self.writes)]
        trees = (
            s.statement if isinstance(s, LoadStep) else s.query.limit(1) if isinstance(s, LoadCheck) else s
            for s in steps
        )
        return [to_sql(tree, self.dialect, pretty=True) for tree in trees]

    @property
    def _staged(self) -> MergeSql:
        return MergeSql(self.load, self.dialect, self.staging, self.names)

    @property
    def _final(self) -> MergeSql:
        return self._staged.over(self._final_table)

    @property
    def _final_table(self) -> str:
        return self._temporary("_latest" if self.load.merge.latest_by else "")

    def _temporary(self, suffix: str) -> str:
        return self.writes.temporary_name(self.stem + suffix)

    def _create(self, name: str, columns: Mapping[str, Column]) -> Tree:
        staged = {field.column: self.dialect.types.staged_for(field.column, field.target) for field in self.load.fields}
        columns = {each: staged.get(column, column) for each, column in columns.items()}
        if not (self.is_narrow and isinstance(writes := self.writes, LimitsRowWidth)):
            return self.writes.create_temporary(name, columns)
        load = self.load
        may_widen = {check.subject for check in load.value_checks if check.wider}
        natives = ((field.target.name, field.target.native) for field in load.other_fields)
        limits = {each: own.length for each, own in natives if own and own.length and own.name in ("char", "varchar")}
        limits = {each: length for each, length in limits.items() if each not in may_widen}
        lengths = {each: limits[column.name] for each, column in columns.items() if column.name in limits}
        # A check's column is null unless its text is too long, which the server then refuses by itself.
        checks = (each for each in load.value_checks if each.subject in limits and each.column.type == STRING)
        lengths |= {self.names[check.column]: 1 for check in checks}
        return writes.create_narrow(name, columns, lengths)

    def _named(self, columns: Sequence[Column]) -> dict[str, Column]:
        return {self.names[column]: column for column in columns}

    @property
    def _goes_by_key(self) -> bool:
        return bool(self.load.key and (self.load.mode != "overwrite" or self.load.table.referenced_by))

    def _changes(self, sides: MergeSql) -> LoadPhases:
        plain = {"append": modes.append, "overwrite": modes.overwrite, "merge": modes.merge}
        changes = versions.changes() if (versions := self._versions(sides)) else plain[self.load.mode](sides)
        if self.load.merge.latest_by_table:
            changes.clear[:0] = latest.refuse_older_rows(sides, self.load.merge.latest_by_table)
        return changes

    def _versions(self, sides: MergeSql) -> Scd2Sql | None:
        versioning = self.load.merge.versioning
        return Scd2Sql(sides, versioning, self._temporary("_versions")) if versioning else None

    def _copy(self) -> MergeSql | None:
        """Returns the side that has the stored rows of the input's keys in a temporary table, for looking them up.

        That serves a target without a usable index. It also spares each dated row a walk through its key's history.
        """
        load, versioning = self.load, self.load.merge.versioning
        is_dated = bool(versioning and versioning.is_dated)
        if load.is_new or not self._goes_by_key:
            return None
        if is_dated and isinstance(self.writes, StagesFromQuery):
            table = Table((self._temporary("_stored"),), load.table.columns)
            return replace(self._final, load=replace(load, table=table))
        if not self.writes.joins_by_loops or (self._final.is_indexed and not is_dated):
            return None
        if any(map(self._final.is_converted, load.key_fields)):
            return None  # A server may pad a wide decimal or a time, and the copy's text would then differ.
        fields = tuple(
            f if f in load.other_fields else replace(f, target=replace(f.target, native=None)) for f in load.fields
        )
        columns = [field.target for field in fields if versioning or field.target.name in load.key]
        columns += [versioning.valid_from, versioning.valid_to, versioning.is_current] if versioning else []
        table = Table((self._temporary("_stored"),), tuple(columns))
        return replace(self._final, load=replace(load, table=table, fields=fields))

    def _fill_copy(self, sides: MergeSql, copy: MergeSql) -> list[Tree]:
        versioning, stored = self.load.merge.versioning, {column.name: column for column in self.load.table.columns}
        is_needed = sides.is_flagged(versioning.is_current) if versioning and versioning.is_dated else None
        if versioning and isinstance(self.writes, StagesFromQuery):
            own = (versioning.valid_from, versioning.valid_to, versioning.is_current)
            rows = sides.of_arriving_keys(map(sides.stored, (*(f.target for f in self.load.fields), *own)), is_needed)
            return [sql.create_temporary(copy.target(), rows), *self.writes.analyse(copy.path[0])]
        names = [column.name for column in copy.load.table.columns]
        rows = sides.of_arriving_keys((sides.read(stored[name]) for name in names), is_needed)
        return [sql.insert(copy.path, names, rows)]

    def _identity(self, sides: MergeSql) -> list[Tree]:
        versioning = self.load.merge.versioning
        return [*sides.key(), *([sides.arriving(versioning.effective)] if versioning and versioning.is_dated else [])]

    def _keep_latest(self) -> list[Tree]:
        """Rows that tie and differ both stay, so that the check for repeated keys finds them."""
        sides, columns, table = self._staged, self._named(self.load.values), self._final_table
        order = [ordered for column in self.load.merge.latest_by for ordered in sides.newest_first(column)]
        rank = sql.over(exp.Rank(), self._identity(sides), order)
        ranked = sql.select({name: sides.arriving(c) for name, c in columns.items()} | {_RANK: rank}, sides.source())
        latest = sql.select(
            map(sides.arriving, columns.values()), sql.subquery(ranked, NEW), sql.column(NEW, _RANK).eq(1)
        )
        # Rows that cannot be compared whole stay repeated, and the check of the keys then stops the load.
        compares = not any(self.writes.is_large_object(field.target) for field in self.load.fields)
        return [self._create(table, columns), sql.insert([table], columns, latest.distinct(distinct=compares))]

    def _null_checks(self, fields: Iterable[MappedColumn]) -> list[LoadCheck]:
        sides, checks = self._final, []
        for field in (each for each in fields if each.column.nullable):
            is_null = sql.all_of(sql.is_null(sides.arriving(field.column)), modes.is_kept(sides))
            nulls = sql.select([exp.convert(1)], sides.source(), is_null)
            checks.append(LoadCheck(nulls, f"column '{field.target.name}' cannot be null", _NULL_FIX))
        return checks

    def _key_checks(self) -> list[LoadCheck]:
        load, sides, checks = self.load, self._final, []
        needed = {f"the key '{field.target.name}'": field.column for field in load.key_fields}
        labels = load.key
        if load.merge.versioning and load.merge.versioning.is_dated:
            needed["the `effective` column"] = load.merge.versioning.effective
            labels += (load.merge.versioning.valid_from.name,)
        for title, column in needed.items():
            if column.nullable:
                nulls = sql.select([exp.convert(1)], sides.source(), sql.is_null(sides.arriving(column)))
                checks.append(LoadCheck(nulls, f"{title} is null in a row", _NULL_FIX))
        repeated = sql.select(self._identity(sides), sides.source()).group_by(*self._identity(sides), copy=False)
        repeated.having(exp.Count(this=exp.Star()) > 1, copy=False)
        if load.merge.latest_by:
            message, fix = "rows with one key differ, and tie in `latest_by`", "Add a column that decides between them."
        else:
            message, fix = "a key is repeated in the input", "Remove the repeats, or name in `latest_by` what decides."
        return [*checks, LoadCheck(repeated, message, fix, labels)]


def _gives_few_rows(query: exp.Query) -> bool:
    summaries = query.find_all(exp.Group, exp.Limit, exp.AggFunc)
    return any(not node.find_ancestor(exp.Window) for node in summaries)
