"""What a run does for the journals that its sources read.

The last window that a target has taken is in the target's ledger, in the rows' transaction. The journal only follows
that, so a crash at any point loses nothing, and of two runs at once only one commits.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from planner.facts import Facts
from planner.incremental.targets import LoadedTarget, LoadedTargets
from planner.journal.model import Journal, JournalOf, Subscriber
from planner.relations import Relation, Write
from planner.writes.load import Entry, Load
from workbench.cancellation import Cancellation
from workbench.connectors.registry import Connectors
from workbench.errors import RunError
from workbench.journal.journals import Journals
from workbench.writing.ledger import Ledger
from workbench.writing.options import WriteOptions

_ITEM = "window"


class Consumption:
    def __init__(
        self, connectors: Connectors, facts: Facts, roots: Iterable[Relation], cancellation: Cancellation
    ) -> None:
        self._subscriptions: dict[str, tuple[Journals, str, Subscriber]] = {}
        for question, journal in facts.answers.items():
            if isinstance(question, JournalOf) and isinstance(journal, Journal):
                subscriber = journal.subscriber(question.subscriber)
                if not journal.is_set:
                    journals = Journals(connectors, question.connection, cancellation)
                    stream = f"journal {subscriber.token} in {question.flow.partition('@')[0]}"
                    self._subscriptions[stream] = journals, journal.name, subscriber
                elif subscriber.locked is None:
                    message = f"'{question.subscriber}' has not locked the set '{journal.name}'"
                    raise RunError(message, "Extend and lock it before the flows that read it; unlock it after them.")
        loads = [root.load for root in roots if isinstance(root, Write) and not root.load.holds_rejects]
        by_identity: dict[str, list[Load]] = {}
        for load in loads if self._subscriptions else ():
            by_identity.setdefault(connectors[load.connection].system().identity, []).append(load)
        self._ledgers = {Ledger(connectors[group[0].connection]): group for group in by_identity.values()}

    def catch_up(self) -> bool:
        """Moves each subscriber to where all of its targets are. Whether one moved, which outdates a plan."""
        moved = False
        for stream, (journals, name, subscriber) in self._subscriptions.items():
            window = min((int(ledger.read(stream).get(_ITEM, 0)) for ledger in self._ledgers), default=0)
            if window > subscriber.consumed:
                journals.consume(name, subscriber.token, window)
                moved = True
        return moved

    def begin(self, writing: WriteOptions | None) -> WriteOptions | None:
        """Opens a window in each journal. The options then have the targets record it."""
        for stream, (journals, name, subscriber) in self._subscriptions.items():
            previous = _level(list(self._ledgers), stream)
            if previous and int(previous) < subscriber.consumed:
                message = f"changes of '{name}' were consumed that this flow's targets have not had"
                fix = "Another flow has the same subscriber, or a target was restored. Subscribe anew with --all-rows."
                raise RunError(message, fix)
            writing = writing or WriteOptions()
            recipients = [entry for each in self._ledgers.items() for entry in _recipients(*each, stream)]
            entry = Entry(stream, _ITEM, str(journals.extend(name)), previous)
            writing = replace(writing, entries=(*writing.entries, entry, *recipients))
        return writing


def _recipients(ledger: Ledger, loads: Sequence[Load], stream: str) -> list[Entry]:
    """Tables that mirror the source must have had its earlier changes. An append only logs them."""
    mirrors = [load for load in loads if load.engine and load.mode in ("merge", "scd2")]
    targets = [LoadedTarget(load.entity, load.table.path, load.is_new) for load in mirrors]
    recipients = LoadedTargets.among(ledger.read(stream))
    if lack := recipients.lack(targets):
        raise RunError(lack, "Unsubscribe, and subscribe anew with --all-rows.")
    return [replace(entry, connection=loads[0].connection) for entry in recipients.entries(stream, targets)]


def _level(ledgers: Sequence[Ledger], stream: str) -> str | None:
    """After a failure between two commits, those that are ahead go back to the others, and get some rows again."""
    taken = [ledger.read(stream).get(_ITEM) for ledger in ledgers]
    least = min(taken, key=lambda window: int(window or 0), default=None)
    for ledger, window in zip(ledgers, taken, strict=True):
        if window != least:
            ledger.record([Entry(stream, _ITEM, least, window)])
    return least
