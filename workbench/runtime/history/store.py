"""This module stores a workspace's history in a SQLite file. Several threads and processes may use it at once."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from planner.diagnostics import Diagnostic
from workbench.base.durable import flush
from workbench.base.errors import DefinitionError, RunError
from workbench.base.layout import state_folder
from workbench.base.locks import FileLock
from workbench.base.secrets import redact
from workbench.base.state_files import check_format
from workbench.runtime.history.records import LogLine, Record, RunRecord, Status, StepRecord, now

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
_DECODERS: dict[str, Any] = {
    "status": Status,
    **dict.fromkeys(("started", "finished", "scheduled", "time"), datetime.fromisoformat),
    **dict.fromkeys(("parameters", "options", "counts", "outputs", "memo"), json.loads),
    **dict.fromkeys(("changed", "hidden"), bool),
}
Row = TypeVar("Row", RunRecord, StepRecord, LogLine)


class History:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._guard = threading.Lock()
        self._database: sqlite3.Connection | None = None

    @cached_property
    def folder(self) -> Path:
        return state_folder(self.root)

    def close(self) -> None:
        with self._guard:
            if self._database:
                self._database.close()
                self._database = None

    def lock(self, name: str) -> FileLock:
        return FileLock(self.folder / "locks" / quote(name, safe=""))

    def save_run(self, run: RunRecord) -> None:
        self._save("runs", run)

    def save_step(self, run: str, step: StepRecord) -> None:
        self._save("steps", step, run=run)

    def flush(self) -> None:
        """Makes all that was saved outlast a loss of power too. Nothing else waits for the disk."""
        with suppress(FileNotFoundError):  # SQLite takes no lock on this file, so closing it here drops none.
            flush(self.folder / "history.db-wal")

    def log(self, run: str, step: str, kind: str, text: str) -> None:
        self._execute("INSERT INTO logs VALUES (?, ?, ?, ?, ?)", run, step, now(), kind, redact(text))

    def drop_logs(self, run: str, step: str) -> None:
        self._execute("DELETE FROM logs WHERE run = ? AND step = ?", run, step)

    def runs(self, name: str | None = None, status: str | None = None, limit: int = 50) -> list[RunRecord]:
        """Returns runs, the newest first. Runs that a pipeline started are listed only when asked for by name."""
        self.mark_interrupted()
        where = "parent IS NULL" if name is None else "(name = ?1 OR substr(name, 1, length(?1) + 1) = ?1 || '@')"
        where += " AND (?2 IS NULL OR status = ?2) ORDER BY started DESC LIMIT ?3"
        return self._select(RunRecord, "runs", where, name, status, limit)

    def run(self, id: str) -> RunRecord:
        """Returns the run that has this id, or the only run whose id begins so."""
        self.mark_interrupted()
        found = self._select(RunRecord, "runs", "id >= ?1 AND id < ?1 || '~' LIMIT 2", id)
        if len(found) != 1:
            problem = f"several runs begin with '{id}'" if found else f"there is no run '{id}'"
            raise DefinitionError(Diagnostic(problem, "`workbench history` lists the runs."))
        return found[0]

    def find(self, id: str) -> RunRecord | None:
        return next(iter(self._select(RunRecord, "runs", "id = ?", id)), None)

    def outermost(self, run: RunRecord) -> RunRecord:
        return self.outermost(self.run(run.parent)) if run.parent else run

    def children(self, run: str) -> list[RunRecord]:
        return self._select(RunRecord, "runs", "parent = ? ORDER BY started", run)

    def steps(self, run: str, hidden: bool = False) -> list[StepRecord]:
        return self._select(StepRecord, "steps", "run = ? AND hidden <= ? ORDER BY rowid", run, hidden)

    def steps_below(self, run: str, prefix: str = "") -> Iterator[tuple[str, str, StepRecord]]:
        """Yields the path, the run's id and the record of each step, those of nested pipelines too."""
        for step in self.steps(run, hidden=True):
            yield prefix + step.name, run, step
            if step.child and step.type != "flow":
                yield from self.steps_below(step.child, f"{prefix}{step.name}/")

    def logs(self, run: str) -> list[LogLine]:
        return self._select(LogLine, "logs", "run = ? ORDER BY rowid", run)

    def prune(self, keep: timedelta) -> int:
        """Deletes the runs that began, and ended, longer ago than this, with their children. A held run stays."""
        old = "parent IS NULL AND started < ?1 AND coalesce(finished, '') < ?1"
        old += " AND status NOT IN ('RUNNING', 'HELD', 'PAUSED')"
        return len(self._execute(f"DELETE FROM runs WHERE {old} RETURNING id", now() - keep))

    def state(self, scope: str) -> dict[str, Any]:
        """Returns the values of a scope. They outlive runs, as stored variables do."""
        rows = self._execute("SELECT name, value FROM state WHERE scope = ?", scope)
        return {name: json.loads(value) for name, value in rows}

    def save_state(self, scope: str, name: str, value: Any) -> None:
        self._execute("INSERT OR REPLACE INTO state VALUES (?, ?, ?)", scope, name, json.dumps(value))

    def move_state(self, prefix: str, new: str) -> None:
        """Replaces the prefix of every scope that has it."""
        change = "SET scope = ?2 || substr(scope, length(?1) + 1) WHERE substr(scope, 1, length(?1)) = ?1"
        self._execute(f"UPDATE OR REPLACE state {change}", prefix, new)

    def mark_interrupted(self) -> None:
        """An outermost run holds a lock while it lives, so one whose lock is free has lost its process."""
        for (id,) in self._execute("SELECT id FROM runs WHERE status = 'RUNNING' AND parent IS NULL"):
            if (lock := self.lock(id)).acquire():
                family = "WITH family AS (SELECT ? id UNION SELECT runs.id FROM runs JOIN family ON parent = family.id)"
                change = "SET status = 'INTERRUPTED', error = 'its process was killed' WHERE status = 'RUNNING'"
                try:
                    self._execute(f"{family} UPDATE steps {change} AND run IN family", id)
                    self._execute(f"{family} UPDATE runs {change} AND id IN family", id)
                finally:
                    lock.release()

    def _save(self, table: str, record: Record, **more: str) -> None:
        row = vars(record) | more
        row |= {name: redact(row[name]) for name in ("error", "comment") if row.get(name)}
        updates = ", ".join(f"{name} = excluded.{name}" for name in row)
        insert = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        self._execute(f"{insert} ON CONFLICT DO UPDATE SET {updates}", *row.values())

    def _select(self, model: type[Row], table: str, where: str, *values: Any) -> list[Row]:
        names = [field.name for field in fields(model)]
        rows = self._execute(f"SELECT {', '.join(names)} FROM {table} WHERE {where}", *values)
        return [model(**dict(map(_decoded, names, row))) for row in rows]

    def _execute(self, sql: str, *values: Any) -> Sequence[Any]:
        with self._guard:
            try:
                self._database = self._database or self._open()
                return self._database.execute(sql, tuple(map(_encoded, values))).fetchall()
            except (sqlite3.Error, OSError) as error:
                raise RunError(f"the history in {self.folder} cannot be used: {error}") from error

    def _open(self) -> sqlite3.Connection:
        path = self.folder / "history.db"
        with self.lock("history").held():
            if not path.exists():  # Closing a descriptor of an open database would drop this process's locks on it.
                path.touch(mode=0o600)
            database = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
            [(found,)] = database.execute("PRAGMA user_version")
            if not found:
                database.executescript(_SCHEMA)
        if found > FORMAT:
            database.close()
        check_format("the history", found, FORMAT, file=str(path))
        database.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL")
        return database


def _encoded(value: Any) -> Any:
    match value:
        case datetime():
            return value.astimezone(UTC).isoformat(timespec="microseconds")
        case dict():
            return json.dumps(value, default=str)
        case str():
            return value.encode(errors="replace").decode()  # A file's name may hold bytes that are not UTF-8.
    return value


def _decoded(name: str, value: Any) -> tuple[str, Any]:
    return name, _DECODERS[name](value) if name in _DECODERS and value is not None else value
