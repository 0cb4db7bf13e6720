from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from planner.definition import DatabaseName
from workbench.jobs.pipelines.running import effects
from workbench.jobs.pipelines.running.limits import Slots
from workbench.jobs.pipelines.steps.base import Concurrency, ContainerStep, Outputs

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class GroupStep(ContainerStep):
    """Runs the steps inside it, side by side or in sequence, and ends as they do."""

    type: Literal["group"] = "group"
    concurrency: Concurrency | None = None
    """How many of its steps may work at once."""
    transaction: DatabaseName | None = None
    """Its SQL steps run in sequence in one transaction on this connection, and commit only if the group succeeds."""

    @property
    def is_sequence(self) -> bool:
        return self.mode == "sequence" or self.transaction is not None

    @property
    def has_effect(self) -> bool:
        return self.transaction is not None

    def check(self, checker: Checker) -> Outputs:
        inside = checker.inside()
        if self.transaction:
            checker.connection(self.transaction, "database", field="transaction")
            if self.end != "all_success":
                checker.report("a transaction commits only if all its steps succeed", None, "end")
            for name, step in inside.graph.steps.items():
                if not (step.is_pure or (step.type == "sql" and getattr(step, "connection", "") == self.transaction)):
                    message = f"only SQL steps on '{self.transaction}', and computations, can be in its transaction"
                    checker.report(message, "Move this step out of the group.", "steps", name)
                elif step.retries or step.may_fail or step.timeout:
                    message = "a failure ends the whole transaction"
                    checker.report(message, "Give retries, timeout and may_fail to the group.", "steps", name)
        return {}

    def run(self, task: Task) -> None:
        if self.transaction is None or task.record.memo.get("committed"):
            task.conclude(task.inside(slots=task.frame.slots.limited(self.concurrency)).run_steps())
            return
        if task.record.attempts > 1:  # The last attempt may have been killed.
            task.run.undo(task.record.name, "rolled back")
        try:
            # The slot comes first: waiting for one while holding the database's locks could deadlock.
            with task.frame.slots.taken(task.cancellation), task.session(self.transaction) as session:
                session.begin()
                shared = (task.text(self.transaction), session)
                outcome = task.inside(transaction=shared, slots=Slots().limited(1), retries_failed=True).run_steps()
                outcome.raise_failure()
                effects.commit(task, session, self.transaction, outcome.counts)
                task.remember(committed=True)
        except Exception:
            if effects.DOUBT not in task.record.memo:
                task.run.undo(task.record.name, "rolled back")
            raise
        task.conclude(outcome)
