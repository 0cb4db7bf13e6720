"""A receipt records which of a flow's targets have committed, so that another attempt at the work skips them."""

import hashlib

from workbench.base.state_files import run_error
from workbench.base.state_store import StateStore
from workbench.plugin.commits import CommitState

FORMAT = 1


class CommitReceipts:
    def __init__(self, state: StateStore, receipt: str, path: tuple[str, ...]) -> None:
        work = "/".join((receipt, *path))
        name = f"receipts/{hashlib.sha256(work.encode()).hexdigest()[:24]}.json"
        self.file = state.document(name, FORMAT, "the run's receipt", run_error)
        self.states: dict[str, str] = (self.file.read() or {}).get("targets", {})

    def record(self, operators: list[str], state: CommitState | None) -> None:
        noted = self.states | dict.fromkeys(operators, state)
        self.states = {operator: state for operator, state in noted.items() if state}
        self.file.write({"targets": self.states})

    def discard(self) -> None:
        self.file.delete()
