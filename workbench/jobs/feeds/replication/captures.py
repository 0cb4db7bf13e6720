"""This module chooses how a feed captures its source's changes: from the log, by triggers, or by comparing."""

from dataclasses import dataclass
from pkgutil import resolve_name

from planner.diagnostics import Diagnostic
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.plugin.cdc import Capture, Position
from workbench.plugin.discovery import PLUGINS
from workbench.plugin.registry import Connectors
from workbench.runtime.cdc.triggers import JournalCapture

METHODS = ("log", "triggers", "compare")  # The best comes first.
SAYINGS = {"log": "from its log", "triggers": "by triggers", "compare": "by comparing"}


@dataclass(frozen=True)
class Captures:
    connectors: Connectors
    connection: str
    cancellation: Cancellation

    def open(self, method: str, name: str, position: Position) -> Capture:
        plugin = PLUGINS[self.connectors.settings[self.connection].type]
        if method == "triggers" and plugin.change_capture:
            return JournalCapture(self.connectors, self.connection, name, position, self.cancellation)
        kind: type[Capture] = resolve_name(plugin.change_log) if method == "log" and plugin.change_log else Capture
        return kind(self.connectors.database(self.connection), name, position, self.cancellation)

    def obstacles(self, method: str, name: str) -> list[Diagnostic]:
        capture = self.open(method, name, {})
        if method != "compare" and type(capture) is Capture:
            what = "reads no log" if method == "log" else "adds no triggers"
            return [Diagnostic(f"the connector for {capture.database.system().dialect} {what}")]
        return capture.obstacles()

    def choose(self, wanted: str, name: str) -> tuple[str, list[Diagnostic]]:
        """Returns the method, and what stands in the way of the better ones. `auto` takes no risks."""
        passed: list[Diagnostic] = []
        for method in METHODS if wanted == "auto" else (wanted,):
            found = self.obstacles(method, name)
            if not (found := [each for each in found if wanted == "auto" or each.severity == "error"]):
                return method, passed
            passed += found
        error = RunError(f"changes of '{self.connection}' cannot be captured {SAYINGS[wanted]}")
        error.diagnostics += tuple(passed)
        raise error
