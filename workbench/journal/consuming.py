"""What a run does for the journals that its sources read.

The last window that a target has taken is in the target's ledger, in the rows' transaction. The journal only follows
that, so a crash at any point loses nothing, and of two runs at once only one commits.
"""

from collections.abc import Iterable
from dataclasses import replace

from planner.facts import Facts
from planner.journal.model import Journal, JournalOf
from planner.relations import Relation, Write
from planner.writes.load import Load
from workbench.cancellation import Cancellation
from workbench.connectors.registry import Connectors
from workbench.journal.journals import Journals
from workbench.journal.subscriptions import SetSubscription, Subscription, TableSubscription
from workbench.writing.ledger import Ledger
from workbench.writing.options import WriteOptions


class Consumption:
    def __init__(
        self, connectors: Connectors, facts: Facts, roots: Iterable[Relation], cancellation: Cancellation
    ) -> None:
        read = {
            journal.subscriber(question.subscriber).token: (question, journal)
            for question, journal in facts.answers.items()
            if isinstance(question, JournalOf) and isinstance(journal, Journal)
        }
        loads = [root.load for root in roots if isinstance(root, Write)] if read else []
        by_identity: dict[str, list[Load]] = {}
        for load in loads:
            if not (load.holds_rejects or load.is_ledger):
                by_identity.setdefault(connectors[load.connection].system().identity, []).append(load)
        ledgers = {Ledger(connectors[group[0].connection]): group for group in by_identity.values()}
        self._subscriptions: list[Subscription] = [
            (SetSubscription if journal.is_set else TableSubscription)(
                Journals(connectors, question.connection, cancellation), journal, question, ledgers
            )
            for question, journal in read.values()
        ]

    def catch_up(self) -> bool:
        """Tells each journal what its targets have. Returns whether one changed, which outdates a plan."""
        return sum(subscription.catch_up() for subscription in self._subscriptions) > 0

    def begin(self, writing: WriteOptions | None) -> WriteOptions | None:
        """Opens a window in each journal. The options then have the targets record it."""
        if not (entries := [entry for subscription in self._subscriptions for entry in subscription.begin()]):
            return writing
        writing = writing or WriteOptions()
        return replace(writing, entries=(*writing.entries, *entries))
