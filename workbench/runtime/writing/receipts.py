"""Which of a flow's connections have committed, so that another attempt at the same work skips them."""

import hashlib
import json
from pathlib import Path

from workbench.base.durable import replace_file
from workbench.base.errors import RunError

FORMAT = 1
COMMITTING, COMMITTED = "committing", "committed"


class CommitReceipts:
    def __init__(self, state_dir: Path, receipt: str, path: tuple[str, ...]) -> None:
        work = "/".join((receipt, *path))
        self.file = state_dir / "receipts" / f"{hashlib.sha256(work.encode()).hexdigest()[:24]}.json"
        stored = json.loads(self.file.read_text() if self.file.exists() else "{}")
        if stored.get("format", FORMAT) > FORMAT:
            message = f"the run's receipt has format {stored['format']}, and this release reads up to {FORMAT}"
            raise RunError(message, "Upgrade Flow Workbench.")
        self.states: dict[str, str] = stored.get("targets", {})

    def note(self, operators: list[str], state: str | None) -> None:
        noted = self.states | dict.fromkeys(operators, state)
        self.states = {operator: state for operator, state in noted.items() if state}
        self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(self.file, json.dumps({"format": FORMAT, "targets": self.states}).encode())

    def discard(self) -> None:
        self.file.unlink(missing_ok=True)
