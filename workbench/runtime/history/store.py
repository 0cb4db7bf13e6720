"""This module is the default store, a SQLite file in `.workbench/`. Several processes may use it at once."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from workbench.base.durable import flush
from workbench.base.errors import RunError
from workbench.base.layout import STATE_FOLDER
from workbench.base.state_files import check_format
from workbench.runtime.history.database import Rows, StateDatabase, Statement

FORMAT = 1

_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE runs (
    id TEXT PRIMARY KEY, parent TEXT REFERENCES runs ON DELETE CASCADE, kind TEXT, name TEXT, context TEXT,
    parameters TEXT, options TEXT, comment TEXT, scheduled TEXT,
    status TEXT, started TEXT, finished TEXT, counts TEXT, error TEXT);
CREATE INDEX runs_by_parent ON runs (parent, started);
CREATE INDEX runs_under_way ON runs (id) WHERE status = 'RUNNING';
CREATE TABLE steps (
    run TEXT REFERENCES runs ON DELETE CASCADE, name TEXT, type TEXT, attempts INTEGER, child TEXT, changed INTEGER,
    port TEXT, outputs TEXT, memo TEXT, hidden INTEGER,
    status TEXT, started TEXT, finished TEXT, counts TEXT, error TEXT, PRIMARY KEY (run, name));
CREATE TABLE logs (run TEXT REFERENCES runs ON DELETE CASCADE, step TEXT, time TEXT, kind TEXT, text TEXT);
CREATE INDEX logs_by_step ON logs (run, step);
CREATE TABLE state (scope TEXT, name TEXT, value TEXT, PRIMARY KEY (scope, name));
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_TABLES = {name: name for name in ("runs", "steps", "logs", "state")}


class LocalStore(StateDatabase):
    def __init__(self, root: Path, is_current: bool = True) -> None:
        """`is_current` is false if a shared store only reads this one."""
        super().__init__(root)
        self._is_current = is_current
        self.path = root / STATE_FOLDER / "history.db"
        self.imported = self.path.with_name("history.imported")  # This file says that a shared store has taken over.
        self._guard = threading.Lock()
        self._database: sqlite3.Connection | None = None

    def fetch(self, sql: str, *values: Any) -> Rows:
        with self._using() as database:
            return database.execute(sql.format_map(_TABLES), values).fetchall()

    def change(self, *statements: Statement) -> None:
        with self._using() as database, database:
            if len(statements) > 1:
                database.execute("BEGIN IMMEDIATE")
            for sql, values in statements:
                database.execute(sql.format_map(_TABLES), values)

    def on_conflict(self, key: Sequence[str]) -> str:
        return "ON CONFLICT DO UPDATE SET"

    def flush(self) -> None:
        with suppress(FileNotFoundError):  # SQLite takes no lock on this file, so closing it here drops none.
            flush(self.folder / "history.db-wal")

    def close(self) -> None:
        with self._guard:
            if self._database:
                self._database.close()
                self._database = None

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        with self._guard:
            try:
                self._database = self._database or self._open()
                yield self._database
            except (sqlite3.Error, OSError) as error:
                raise RunError(f"the history in {self.folder} cannot be used: {error}") from error

    def _open(self) -> sqlite3.Connection:
        with self.lock("history").held():
            if not self.path.exists():  # Closing a descriptor of an open database would drop this process's locks.
                self.path.touch(mode=0o600)
            database = sqlite3.connect(self.path, timeout=60, isolation_level=None, check_same_thread=False)
            [(found,)] = database.execute("PRAGMA user_version")
            if not found:
                database.executescript(_SCHEMA)
            if found > FORMAT:
                database.close()
            check_format("the history", found, FORMAT, file=str(self.path))
            database.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL")
            if self._is_current and self.imported.exists():
                # The variables and schedules have moved on in the shared store, so these values would repeat work.
                database.execute("DELETE FROM state WHERE scope LIKE 'variables/%' OR scope = 'schedules'")
                self.imported.unlink()
        return database
