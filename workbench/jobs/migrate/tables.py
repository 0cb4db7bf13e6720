"""This module holds one table of a migration while the run works on it."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from planner.facts import Table
from planner.sql.identifiers import Path
from planner.structure.model import TableStructure
from workbench.base.errors import Canceled, WorkbenchError
from workbench.jobs.migrate.results import MigratedTable
from workbench.runtime.history.recording import message_of


@dataclass(eq=False)
class MigratingTable:
    original: Table
    structure: TableStructure  # It is to have this structure in the target.
    outcome: MigratedTable
    stored: Table | None = None  # The target has this table.
    is_foreign: bool = False  # The migration did not make it as it would now, so its structure is left alone.
    is_level: bool = False  # It holds the snapshot's rows.

    @property
    def path(self) -> Path:
        return self.structure.path

    @property
    def name(self) -> str:
        return self.outcome.target

    @property
    def is_sound(self) -> bool:
        return self.outcome.status == "PENDING"


@contextmanager
def working_on(tables: Sequence[MigratingTable]) -> Iterator[None]:
    """Notes the time and any failure, so that the other tables go on."""
    started = time.monotonic()
    try:
        yield
    except WorkbenchError as error:
        error.diagnostics = tuple(replace(each, operator=None, field=()) for each in error.diagnostics)
        for outcome in (table.outcome for table in tables):
            outcome.status = "CANCELED" if isinstance(error, Canceled) else "ERROR"
            outcome.error = "\n".join(filter(None, (outcome.error, message_of(error))))
    finally:
        for table in tables:
            table.outcome.seconds += time.monotonic() - started
