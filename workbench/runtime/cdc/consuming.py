"""This module does a run's work for the journals that its sources read.

The last window that a target has taken is in the target's ledger, in the rows' transaction. The journal only follows
that, so a crash at any point loses nothing, and of two runs at once only one commits.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from planner.cdc.model import Journal, JournalOf
from planner.diagnostics import Diagnostic
from planner.facts import Facts
from planner.flow import Flow
from planner.operators.questions import FlowNamed
from planner.operators.target import TargetOperator
from planner.relations import Relation, Write
from workbench.base.cancellation import Cancellation
from workbench.plugin.registry import Connectors
from workbench.runtime.cdc.journals import Journals
from workbench.runtime.cdc.subscriptions import SetSubscription, SubscribedTarget, Subscription, TableSubscription
from workbench.runtime.writing.ledger import Ledger
from workbench.runtime.writing.options import WriteOptions


class RunSubscriptions:
    def __init__(
        self,
        connectors: Connectors,
        facts: Facts,
        roots: Iterable[Relation],
        cancellation: Cancellation,
        flow: Flow,
    ) -> None:
        read = {
            journal.subscriber(question.subscriber).token: (question, journal)
            for question, journal in facts.answers.items()
            if isinstance(question, JournalOf) and isinstance(journal, Journal)
        }
        by_identity: dict[str, list[SubscribedTarget]] = {}
        for root in roots if read else ():
            if isinstance(root, Write) and not (root.load.holds_rejects or root.load.is_ledger):
                identity = connectors[root.load.connection].system().identity
                by_identity.setdefault(identity, []).append(SubscribedTarget(root.load, _keeps_rows(root, flow)))
        ledgers = {
            Ledger(connectors[group[0].load.connection], group[0].load.entity): group for group in by_identity.values()
        }
        self._subscriptions: list[Subscription] = [
            (SetSubscription if journal.is_set else TableSubscription)(
                Journals(connectors, question.connection, cancellation),
                journal,
                question,
                ledgers,
                partial(_has_flow, facts),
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


def _keeps_rows(write: Write, flow: Flow) -> bool:
    """Files that are appended to, or that a parameter names, hold only one run's changes and may be taken away."""
    load, target = write.load, flow.operators.get(write.operator)
    if not isinstance(target, TargetOperator):
        return load.dialect is not None or load.mode != "append"
    is_named_by_parameter = target.entity != load.entity
    if load.mode == "append":
        return not (target.drained or is_named_by_parameter or load.dialect is None)
    return not (target.drained or (is_named_by_parameter and load.dialect is None))


def _has_flow(facts: Facts, name: str) -> bool:
    return not isinstance(facts.outcomes([FlowNamed(name)])[0], Diagnostic)
