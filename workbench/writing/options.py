"""What the caller of a run asks of its writes, beyond what the flow says."""

from dataclasses import dataclass

from planner.writes.load import Entry


@dataclass(frozen=True, slots=True)
class WriteOptions:
    entries: tuple[Entry, ...] = ()  # for the ledger, recorded in the rows' transaction
    hold: bool = False  # stage and review the rows, and publish nothing
    receipt: str | None = None  # equal for all attempts at one piece of work: a later one skips what has committed
