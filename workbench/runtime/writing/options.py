"""What the caller of a run asks of its writes, beyond what the flow says."""

from dataclasses import dataclass

from planner.writes.load import LedgerEntry


@dataclass(frozen=True, slots=True)
class WriteOptions:
    entries: tuple[LedgerEntry, ...] = ()  # for the ledger, recorded in the rows' transaction
    hold: bool = False  # stage and review the rows, and publish nothing
    # Equal for all attempts at one piece of work, so that a later one skips what has committed. Whoever gives it
    # discards the Receipts once the run's success is on record.
    receipt: str | None = None
