"""The caller of a run may ask more of its writes than the flow says."""

from dataclasses import dataclass

from planner.writes.load import LedgerEntry


@dataclass(frozen=True, slots=True)
class WriteOptions:
    entries: tuple[LedgerEntry, ...] = ()  # These are recorded in the ledger, in the rows' transaction.
    hold: bool = False  # The rows are staged and reviewed, and nothing is published.
    # This is equal for all attempts at one piece of work, so that a later one skips what has committed. The caller
    # discards the CommitReceipts once the run's success is on record.
    receipt: str | None = None
    # The ledger exists, and no other run is expected on the entries' streams, so the rows need not wait for them.
    is_first_load: bool = False
