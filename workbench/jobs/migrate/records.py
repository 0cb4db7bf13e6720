"""This module keeps, in the target's ledger, how far a migration has got with each table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel

from planner.sql.identifiers import Path, spell_name
from planner.writes.load import LedgerEntry
from workbench.runtime.writing.ledger import Ledger

_ITEM = "table"


class Record(BaseModel, frozen=True):
    source: Path
    definition: str  # This is a digest of the statements that created the table.
    # A table is recorded as created just before it is, and as loaded in the transaction of its rows.
    stage: Literal["created", "loaded", "done"] = "created"
    checksum: tuple[int, int] | None = None  # Its rows had this checksum when they were compared.


class Records:
    """Each table has a stream of its own, since the loads of one stream take turns."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._stored: dict[Path, str | None] = {}

    def of(self, path: Path) -> Record | None:
        return Record.model_validate_json(text) if (text := self._text(path)) else None

    def changed(self, path: Path, **fields: object) -> Record:
        record = self.of(path)
        assert record
        return record.model_copy(update=fields)

    def entries(self, records: Mapping[Path, Record]) -> tuple[LedgerEntry, ...]:
        """Returns entries that fail if another run has changed one of these records since this run read it."""
        return tuple(
            LedgerEntry(_stream(path), _ITEM, record.model_dump_json(), self._text(path))
            for path, record in records.items()
        )

    def committed(self, records: Mapping[Path, Record]) -> None:
        self._stored |= {path: record.model_dump_json() for path, record in records.items()}

    def save(self, records: Mapping[Path, Record]) -> None:
        if records:
            self._ledger.record(self.entries(records))
            self.committed(records)

    def _text(self, path: Path) -> str | None:
        if path not in self._stored:
            self._stored[path] = self._ledger.read(_stream(path)).get(_ITEM)
        return self._stored[path]


def _stream(path: Path) -> str:
    return f"migration to {spell_name(path)}"
