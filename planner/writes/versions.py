"""The mode scd2: each change of a key's tracked columns ends its current version and begins another."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlglot import exp

from planner.columns.column import Column
from planner.types import BIGINT
from planner.writes import sql, tables
from planner.writes.conversion import moment_in
from planner.writes.load import Field, Versioning
from planner.writes.modes import Changes, departures, is_kept, refuse_emptying
from planner.writes.sides import NEW, Sides
from planner.writes.sql import Check, Step, Tree

_END_OF_TIME = datetime(9999, 12, 31, tzinfo=UTC)  # for a `valid_to` that takes no null
_ENDS, _PLACE, _UNLIKE = "ends", "place", "unlike_stored"
_LATE, _REPEAT = "is_late", "is_repeat"


@dataclass(frozen=True)
class Versions:
    sides: Sides
    versioning: Versioning
    table: str  # temporary: the versions to begin

    def columns(self) -> Mapping[str, Column]:
        """Of that table. Beside the arriving values: when the next version begins, and the place among the key's."""
        values = {self.sides.names[column]: column for column in self.sides.load.values}
        return values | {_ENDS: self.versioning.effective, _PLACE: Column(_PLACE, BIGINT)}

    def changes(self) -> Changes:
        sides, versioning = self.sides, self.versioning
        searching = replace(self, sides=sides.searched)
        write: list[Step | Check] = []
        if not sides.load.is_new:
            write += [searching._refuse_rewriting_history(), *self._correct()]
        write.append(Step(sql.insert([self.table], self.columns(), searching._new_versions())))
        write += map(Step, tables.analyse(self.table, (), sides.engine))
        if not sides.load.is_new:
            write += [self._end_replaced(), *self._end_departed()]
        write.append(self._begin())
        untracked = [field for field in sides.load.other_fields if field.target.name not in versioning.tracked]
        if untracked and (versioning.is_dated or not sides.load.is_new):
            write += self._update_in_place(untracked)
        return Changes(refuse_emptying(sides) if sides.load.missing != "keep" else [], write)

    @property
    def _tracked(self) -> list[Field]:
        return [field for field in self.sides.load.fields if field.target.name in self.versioning.tracked]

    def _effective(self) -> exp.Column:
        return self.sides.arriving(self.versioning.effective)

    def _is_current(self) -> Tree:
        return self.sides.is_flagged(self.versioning.is_current)

    def _begins(self) -> exp.Expression:
        return self.sides.read(self.versioning.valid_from)  # type: ignore[no-any-return]

    def _in_turn(self, function: Tree) -> Tree:
        return sql.over(function, self.sides.key(), [sql.ascending(self._effective(), self.sides.engine)])

    def _refuse_rewriting_history(self) -> Check:
        """A row from before the current version is a repeat, which is skipped, or it contradicts what is stored."""
        sides, ends = self.sides, self.sides.read(self.versioning.valid_to)
        is_late = exp.and_(self._is_current(), self._begins() > self._effective())
        in_force = exp.and_(self._begins() <= self._effective(), ends > self._effective())
        repeats = exp.and_(in_force, sql.negated(sides.differs(self._tracked)))

        shown = [*(sides.arriving(field.column) for field in sides.load.key_fields), self._effective()]
        flags = {_LATE: exp.case().when(is_late, exp.convert(1)), _REPEAT: exp.case().when(repeats, exp.convert(1))}
        is_early = sql.any_of([self._begins() > self._effective(), ends > self._effective()])
        pairs = sql.select({column.name: column.copy() for column in shown} | flags, sides.source(), is_early)
        pairs.append("joins", exp.Join(this=sides.target(), on=sides.same_key()))
        if sides.engine.name == "sqlite":  # which would fold this into the counts, where it takes only 2,000 columns
            pairs.limit(-1, copy=False)
        late, repeated = (exp.Count(this=sql.column(NEW, flag)) for flag in flags)
        query = sql.select(shown, sql.subquery(pairs, NEW)).group_by(*shown).having(exp.and_(late > 0, repeated.eq(0)))
        message = "a row is older than its key's current version, and the history does not have it"
        fix = "Load versions in their order, or leave that row out."
        if not self.versioning.is_dated:
            fix = "If a run that began later has written it, run this one again."
        return Check(query, message, fix, (*sides.load.key, self.versioning.valid_from.name))

    def _correct(self) -> list[Step]:
        """A row dated exactly as the current version takes its place."""
        sides = self.sides
        if not (self.versioning.is_dated and self._tracked):
            return []
        where = sql.all_of(self._is_current(), self._begins().eq(self._effective()), sides.differs(self._tracked))
        return [self._update(sides, sides.values(self._tracked), where)]

    def _new_versions(self) -> exp.Select:
        sides, names = self.sides, self.sides.names
        values: dict[str, Tree] = {names[column]: sides.arriving(column) for column in sides.load.values}
        if not self.versioning.is_dated:
            as_stored = sql.all_of(self._is_current(), sql.negated(sides.differs(self._tracked)))
            row = [*values.values(), exp.Null(), exp.convert(1)]
            if sides.load.is_new:
                return sql.select(row, sides.source(), is_kept(sides))
            return sides.without_match(row, as_stored, is_kept(sides))

        # Each window is a column of its own: MariaDB miscomputes one inside a condition.
        before = {f: f"before_{names[f.column]}" for f in self._tracked}
        values |= {name: self._in_turn(exp.Lag(this=sides.arriving(field.column))) for field, name in before.items()}
        is_later_change = exp.and_(self._begins() < self._effective(), sides.differs(self._tracked))
        from_stored = sql.any_of([sql.is_null(sides.stored(self.versioning.is_current)), is_later_change])
        values |= {_PLACE: self._in_turn(exp.RowNumber()), _UNLIKE: exp.case().when(from_stored, exp.convert(1))}
        not_late = sql.any_of([sql.is_null(self._begins()), self._begins() <= self._effective()])
        in_turn = sql.select(values, sides.source(), not_late)
        current = sql.all_of(sides.same_key(), self._is_current())
        in_turn.append("joins", exp.Join(this=sides.target(), on=current, side="LEFT"))

        place = sql.column(NEW, _PLACE)
        changes = (sql.distinct(sides.arriving(f.column), sql.column(NEW, n), sides.engine) for f, n in before.items())
        is_first_change = exp.and_(place.eq(1), sql.column(NEW, _UNLIKE).eq(1))
        is_change = sql.any_of([is_first_change, exp.and_(place > 1, sql.any_of(changes))])
        row = [*map(sides.arriving, sides.load.values), self._in_turn(exp.Lead(this=self._effective()))]
        return sql.select([*row, self._in_turn(exp.RowNumber())], sql.subquery(in_turn, NEW), is_change)

    def _ending(self, moment: Tree) -> dict[str, Tree]:
        ends, is_current = self.versioning.valid_to, self.versioning.is_current
        restored = self.sides.types.restore(moment, ends)  # type: ignore[arg-type]
        return {ends.name: restored, is_current.name: self.sides.flag(is_current, False)}

    def _end_replaced(self) -> Step:
        where = sql.all_of(self._is_current(), sql.column(NEW, _PLACE).eq(1))
        return self._update(self.sides.over(self.table), self._ending(self._effective()), where)

    def _end_departed(self) -> list[Step]:
        sides = self.sides
        now = moment_in(sides.load.now, self.versioning.valid_to)
        return [
            Step(
                sql.update(sides.path, self._ending(sides.constant(now)), sql.all_of(self._is_current(), gone)),
                ("deletes",),
            )
            for gone in departures(sides)
        ]

    def _begin(self) -> Step:
        sides, versioning = self.sides.over(self.table), self.versioning
        ends: exp.Expression = sql.column(NEW, _ENDS)
        is_current = exp.case().when(sql.is_null(ends.copy()), sides.flag(versioning.is_current, True))
        if not versioning.valid_to.nullable:
            ends = exp.Coalesce(this=ends, expressions=[sides.constant(moment_in(_END_OF_TIME, versioning.valid_to))])
        values = sides.values(sides.load.fields) | {
            versioning.valid_from.name: sides.types.restore(self._effective(), versioning.valid_from),
            versioning.valid_to.name: sides.types.restore(ends, versioning.valid_to),
            versioning.is_current.name: is_current.else_(sides.flag(versioning.is_current, False)),
        }
        if surrogate := versioning.surrogate:
            highest = exp.Coalesce(this=exp.Max(this=sides.stored(surrogate)), expressions=[exp.convert(0)])
            order = (sql.ascending(value, sides.engine) for value in (*sides.key(), self._effective()))
            number = sql.over(exp.RowNumber(), [], order)
            values[surrogate.name] = exp.Subquery(this=sql.select([highest], sides.target())) + number
        return Step(sides.insert(values, sql.select(values.values(), sides.source())), ("inserts",))

    def _update_in_place(self, fields: list[Field]) -> list[Step]:
        """The current version takes the untracked values of its key's last row."""
        sides, steps = self.sides, []
        where = sql.all_of(self._is_current(), sides.differs(fields), is_kept(sides))
        if self.versioning.is_dated:  # the table of new versions has served, and now takes every row
            row = [*map(sides.arriving, sides.load.values), self._in_turn(exp.Lead(this=self._effective())), exp.Null()]
            refill = sql.insert([self.table], self.columns(), sql.select(row, sides.source()))
            sides, steps = sides.over(self.table), [Step(sql.delete([self.table], None)), Step(refill)]
            where = sql.all_of(where, sql.is_null(sql.column(NEW, _ENDS)), self._begins() <= self._effective())
        return [*steps, self._update(sides, sides.values(fields), where)]

    def _update(self, sides: Sides, values: Mapping[str, Tree], where: Tree | None) -> Step:
        return Step(sides.update(values, where), ("updates",))
