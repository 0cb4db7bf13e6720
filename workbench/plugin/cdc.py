"""This module defines change data capture, which a connector offers with `Plugin.change_capture`."""

from collections.abc import Mapping, Sequence
from typing import Protocol, TypeVar

Changes = TypeVar("Changes", covariant=True)

# A position is a place in a database's history of commits, such as a journal's window or a log sequence number. Only
# its ChangeSource understands it. A target stores its items in the ledger, in the transaction that writes the rows.
Position = Mapping[str, str]


class ChangeSource(Protocol[Changes]):
    """The changes that one consumer has yet to load, as one run sees them.

    A run loads `changes`, commits `bound` with the rows, and only then calls `acknowledge`. After a crash the next run
    first acknowledges what its targets hold, so no change is skipped or repeated.
    """

    def bound(self) -> Position:
        """Returns the position that this run reaches. A change that commits afterwards lies beyond it."""

    def changes(self) -> Changes:
        """Returns the unacknowledged changes, at least up to the bound, or describes where a flow can read them."""

    def acknowledge(self, positions: Sequence[Position]) -> bool:
        """Lets the database discard the changes up to the earliest of the positions that the targets hold.

        A target that holds none gives an empty position. Returns whether the consumer has moved, which outdates a plan.
        """
