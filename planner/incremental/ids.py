"""What a source that goes by a number needs: a look-back in time, and a check that its ids have not started again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.build import aggregate, cast
from planner.expressions.logic import any_of
from planner.expressions.nodes import Expr, Ref
from planner.incremental.asking import answer, measures_of
from planner.incremental.commands import ways_to_go_on
from planner.incremental.origin import LastIdOf
from planner.incremental.positions import compared, microseconds, position_of
from planner.incremental.state import IdHistory, IncrementalState
from planner.incremental.versions import scan_of
from planner.operators.context import Context
from planner.relations import Filter, Relation
from planner.types import BIGINT

_HOUR, _MINUTE = 3_600_000_000, 60_000_000


@dataclass(frozen=True)
class Ids:
    """Each query is one search of an index on the column."""

    context: Context
    rows: Relation
    stamp: Column
    digest: Expr | None

    @cached_property
    def range(self) -> tuple[int | None, int | None]:
        lowest, highest = answer(self.context.facts, self.rows, *(self._extreme(name) for name in ("min", "max")))
        return lowest, highest

    def digests(self, ids: list[int]) -> dict[int, int]:
        if not (ids and self.digest):
            return {}
        rows = self._where(any_of(compared(self.stamp, "=", each) for each in sorted(set(ids))))
        question = measures_of(rows, [aggregate("sum", self.digest)], [position_of(self.stamp)])
        return dict(self.context.facts[question])

    def history(self, state: IncrementalState, lookback: int) -> IdHistory:
        """A transaction that is open now took its ids above the mark that stood when it began, up to an hour ago."""
        before = state.watermark.ids if state.watermark else None
        floor, now = state.floor(lookback), microseconds(self.context.bindings.now)
        mark = max((each for each in (self.range[1], state.highest) if each is not None), default=None)
        first = floor if floor is not None or mark is None else mark - lookback
        marks = list(before.marks if before else [(0, None if first is None else first - 1)])
        if mark != marks[-1][1] and now - marks[-1][0] >= _MINUTE:
            marks.append((now, mark))
        marks = marks[max(at for at, (time, _) in enumerate(marks) if at == 0 or time <= now - _HOUR) :]
        stood = marks[0][1]
        floors = [floor, None if stood is None or mark is None else min(mark - lookback, stood + 1)]
        next_floor = max((each for each in floors if each is not None), default=None)
        below = [before and before.highest_below, self._highest_below(next_floor)]
        ends = self.digests([each for each in self.range if each is not None])
        return IdHistory(
            tuple(marks),
            next_floor,
            max((each for each in below if isinstance(each, int)), default=None),
            tuple(sorted(ends.items())) or (before.ends if before else ()),
        )

    def refuse_late_rows(self, state: IncrementalState) -> None:
        """Rows that appear below the floor would never be read."""
        watermark = state.watermark
        if not (watermark and watermark.ids) or (found := self._highest_below(watermark.ids.next_floor)) is None:
            return
        known = watermark.ids.highest_below
        if (known is None or found > known) and (watermark.set_floor is None or found >= watermark.set_floor):
            message = (
                f"rows that were never taken have appeared below the look-back, such as {self.stamp.name} = {found}, "
                f"while the highest taken is {state.highest}"
            )
            raise Problem(message, ways_to_go_on(self.context))

    def refuse_restart(self, state: IncrementalState, was_taken: Callable[[int], bool], is_comparable: bool) -> None:
        """The newest rows may just have been deleted, so their absence alone proves nothing."""
        (lowest, highest), mark, name = self.range, state.highest, self.stamp.name
        if lowest is None or highest is None or mark is None or highest >= mark:
            return
        scan = scan_of(self.rows)
        stored = next((column.name for column in scan.columns if column == self.stamp), name)
        last = self.context.facts[LastIdOf(scan.entity.connection, scan.table.path, stored)]
        if last is not None and last < mark:
            message = f"the sequence of '{name}' stands at {last}, below the highest id taken, which is {mark}"
            raise Problem(f"{message}, so new rows would pass for old ones", ways_to_go_on(self.context))
        history = state.watermark.ids if state.watermark else None
        if last is None and history and history.ends:
            first, digest = history.ends[0]
            is_another = lowest == first and is_comparable and self.digests([first]).get(first) != digest
            if is_another or (lowest < first and was_taken(lowest)):
                message = f"the ids of '{name}' have started again: {lowest} is another row now, and {mark} is gone"
                raise Problem(message, ways_to_go_on(self.context))

    def _highest_below(self, floor: int | None) -> int | None:
        lowest, highest = self.range
        if floor is None or lowest is None or highest is None or lowest >= floor:
            return None
        question = measures_of(self._where(compared(self.stamp, "<", floor)), [self._extreme("max")])
        return highest if highest < floor else self.context.facts[question][0][0]

    def _extreme(self, function: str) -> Expr:
        return cast(aggregate(function, Ref(self.stamp)), BIGINT)

    def _where(self, condition: Expr) -> Relation:
        return Filter(self.rows, condition, operator=self.context.name)
