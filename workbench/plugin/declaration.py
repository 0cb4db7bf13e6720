"""This module holds what a plug-in declares about its type of connection."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from workbench.base.errors import RunError

if TYPE_CHECKING:
    from planner.sql.dialect import Dialect
    from workbench.plugin.connector import Connector
    from workbench.plugin.settings import ConnectionSettings


@dataclass(frozen=True, kw_only=True)
class ScriptRules:
    """How a database treats the SQL that users write in the steps of a pipeline."""

    has_procedures: bool = False
    has_limit_clause: bool = False  # A query may end in LIMIT.
    queries_only_read: bool = False  # No function that a query calls can write.
    one_transaction_per_text: bool = False  # Statements that are sent together commit together.


@dataclass(frozen=True, kw_only=True)
class Plugin:
    """One type of connection. Its entry point in the group `flow_workbench.connectors` is named after its YAML type."""

    title: str  # The doctor calls the system by this name.
    settings: type[ConnectionSettings]  # Validation, the JSON Schema and the screen's form come from this model.
    connector: str  # This is `module:Class`, so that no driver is imported until a connection is used.
    dialect: type[Dialect] | None = None  # Only a database has one.
    change_capture: str | None = None  # A TriggerCapture, as `module:Class`, gives the tables journals.
    shared_state: str | None = None  # This `module:function` gives a dialect's StateSql, which `state:` needs.
    change_log: str | None = None  # A Capture, as `module:Class`, reads the database's own log of changes.
    extra: str | None = None  # The connector's libraries come with this extra of the package.
    scripts: ScriptRules = ScriptRules()
    tested_dialects: tuple[Dialect, ...] = ()  # The manual's matrix of functions has a column for each of these.
    drivers: Mapping[str, str] = field(default_factory=dict)  # The doctor imports each module, and names its package.

    def kind(self, type: str) -> str:
        """Returns what a connection of this YAML type leads to, which is known without connecting."""
        return "database" if self.dialect else type if type in ("files", "rest") else "tables"

    def connect(self, name: str, settings: ConnectionSettings, root: Path) -> Connector:
        """Returns the connector of a connection whose relative paths start from `root`."""
        try:
            connector_class = resolve_name(self.connector)
        except Exception as error:
            message = f"the connection '{name}' needs the connector for {self.title}, which does not load: {error}"
            fix = self.extra and f"Install it with: pip install 'flow-workbench[{self.extra}]'"
            raise RunError(message, fix or "`workbench doctor` checks its driver.") from error
        connector: Connector = connector_class(name, settings, root)
        return connector
