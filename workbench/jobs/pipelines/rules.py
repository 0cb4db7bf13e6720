"""These rules say when a link lets a step run, when a merge is met, and how a pipeline ends."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.runtime.history import Status

EndRule = Literal["all_success", "all_completed", "all_failed"]
MergeRule = Literal["all_success", "all_failed", "all_completed", "any_success", "any_failed"]


@dataclass(frozen=True, slots=True)
class LinkState:
    """The state that a link carries from a step that has ended."""

    status: Status
    changed: bool = False
    blocked: bool = False  # The step was skipped because an earlier one failed.
    closed: bool = False  # The link leaves a decision by a way that the decision did not take.
    fresh: bool = False  # The step, or one before it, ran just now rather than before a resume.

    @property
    def succeeded(self) -> bool:
        return self.status is Status.SUCCESS

    @property
    def failed(self) -> bool:
        return self.status.failed or self.blocked

    @property
    def untaken(self) -> bool:
        return self.status is Status.SKIPPED and not self.blocked


START = LinkState(Status.SUCCESS, changed=True)


def is_when_met(when: Collection[str], signals: Sequence[LinkState]) -> bool:
    """Returns whether a step may run. Success is asked of all its links, and a failure or a change of any one."""
    if any(signal.closed for signal in signals):
        return False
    if "always" in when:
        return True
    wanted = {*when, *(status for status in Status if status.failed and "failure" in when)}
    if wanted.isdisjoint(("success", "SUCCESS", "changed")):
        return any(signal.status in wanted for signal in signals)
    if not all(signal.succeeded or signal.status in wanted for signal in signals):
        return False
    needs_change = wanted.isdisjoint(("success", "SUCCESS"))
    return not needs_change or any(signal.changed or not signal.succeeded for signal in signals)


def is_merge_met(rule: MergeRule, signals: Sequence[LinkState]) -> bool:
    branches = [signal for signal in signals if not signal.untaken]
    match rule:
        case "all_success":
            return bool(branches) and all(branch.succeeded for branch in branches)
        case "all_failed":
            return bool(branches) and all(branch.failed for branch in branches)
        case "any_success":
            return any(branch.succeeded for branch in branches)
        case "any_failed":
            return any(branch.failed for branch in branches)
    return bool(branches)


def fails_the_run(rule: EndRule, status: Status, may_fail: bool) -> bool:
    """Returns whether a step that ran keeps its pipeline from succeeding."""
    match rule:
        case "all_success":
            return status.failed and not may_fail
        case "all_failed":
            return not status.failed
    return False


def passed_on(signals: Sequence[LinkState]) -> LinkState:
    """Returns the state after a step that succeeded and changed nothing itself."""
    changed, fresh = any(signal.changed for signal in signals), any(signal.fresh for signal in signals)
    return LinkState(Status.SUCCESS, changed, fresh=fresh)


def skipped(signals: Sequence[LinkState]) -> LinkState:
    blocked, fresh = any(signal.failed for signal in signals), any(signal.fresh for signal in signals)
    return LinkState(Status.SKIPPED, blocked=blocked, fresh=fresh)
