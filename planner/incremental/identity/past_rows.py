"""This module keeps checksums of a few old rows, which identify a stale copy of a source that has no recent row."""

from planner.expressions.nodes import Expr
from planner.incremental.ledger.seen_rows import checksum_of
from planner.incremental.positions import compared, position_of
from planner.incremental.reading.lookback import LookbackWindow
from planner.incremental.reading.measures import query_measures
from planner.incremental.state import Checksum, IncrementalState
from planner.relations import where

_MOST = 12


def next_past_checksums(window: LookbackWindow, state: IncrementalState) -> tuple[Checksum, ...]:
    """Returns the checksums to store. The first, of the oldest rows, is queried once. Earlier runs made the rest."""
    if not window.is_database:
        return ()
    if not (state.watermark and state.watermark.landmarks and state.watermark.digest == window.digest_way):
        return (_measured(window, window.span[0], window.span[0]),) if window.span else ()
    kept = list(state.watermark.landmarks)
    latest = max(state.checksums, key=lambda each: each.highest, default=None)
    if latest and window.versions_by_content and latest.highest > kept[-1].highest:
        kept.append(latest)
    if len(kept) > _MOST:  # A copy is more often recent than old, so the gaps may grow with their age.
        ends = [each.highest for each in kept]
        del kept[min(range(1, _MOST), key=lambda at: (ends[at + 1] - ends[at - 1]) / (ends[-1] - ends[at]))]
    return tuple(kept)


def has_past_rows(window: LookbackWindow, state: IncrementalState) -> bool:
    """Returns whether the source has some of the old rows. If the digests have changed, only counts are compared."""
    if not (watermark := state.watermark) or watermark.column.casefold() != window.cursor.name.casefold():
        return False
    is_alike = watermark.digest == window.digest_way
    pairs = ((each, _measured(window, each.lowest, each.highest)) for each in watermark.landmarks)
    return any(was.rows and (now == was if is_alike else now.rows == was.rows) for was, now in pairs)


def _measured(window: LookbackWindow, lowest: int, highest: int) -> Checksum:
    between = [compared(window.cursor, ">=", lowest), compared(window.cursor, "<=", highest)]
    number: Expr = window.digest if window.is_in_database else position_of(window.cursor)
    rows, total = query_measures(
        window.context.facts, where(window.rows, between, window.context.name), *checksum_of(number)
    )
    return Checksum(rows, int(total or 0), lowest, highest)
