"""This module reads and writes a workspace's history, in whichever database holds it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import fields
from datetime import UTC, datetime, timedelta
from typing import Any, Protocol, TypeVar

from planner.diagnostics import Diagnostic
from workbench.base.batching import batched
from workbench.base.errors import DefinitionError
from workbench.base.locks import Lock
from workbench.base.secrets import redact
from workbench.runtime.history.database import Rows, StateDatabase, Statement, markers, storable
from workbench.runtime.history.records import LogLine, Record, RunRecord, Status, StepRecord, now

IDS_AT_ONCE = 500  # One statement lists at most this many runs.

_DECODERS: dict[str, Any] = {
    "status": Status,
    **dict.fromkeys(("started", "finished", "scheduled", "time"), datetime.fromisoformat),
    **dict.fromkeys(("parameters", "options", "counts", "outputs", "memo"), json.loads),
    **dict.fromkeys(("changed", "hidden"), bool),
}
_KILLED = "SET status = 'INTERRUPTED', error = 'its process was killed' WHERE status = 'RUNNING'"
_DELETES = ("DELETE FROM {logs} WHERE run", "DELETE FROM {steps} WHERE run", "DELETE FROM {runs} WHERE id")
Row = TypeVar("Row", RunRecord, StepRecord, LogLine)


class RunObserver(Protocol):
    """Whatever is told of each run, nested ones too. It never raises."""

    def started(self, run: RunRecord) -> None: ...

    def drifted(self, run: str, step: str, text: str) -> None: ...

    def ended(self, run: RunRecord) -> None: ...


class History:
    def __init__(self, store: StateDatabase, observer: RunObserver) -> None:
        self.store, self.root, self.observer = store, store.root, observer

    def lock(self, name: str) -> Lock:
        return self.store.lock(name)

    def save_run(self, run: RunRecord) -> None:
        self._save("runs", ("id",), run)

    def save_step(self, run: str, step: StepRecord) -> None:
        self._save("steps", ("run", "name"), step, run=run)

    def flush(self) -> None:
        """Makes all that was saved outlast a loss of power too."""
        self.store.flush()

    def log(self, run: str, step: str, kind: str, text: str) -> None:
        insert = "INSERT INTO {logs} (run, step, time, kind, text) VALUES (?, ?, ?, ?, ?)"
        self.store.change(_statement(insert, run, step, now(), kind, redact(text)))
        if kind == "drift":
            self.observer.drifted(run, step, text)

    def drop_logs(self, run: str, step: str) -> None:
        self.store.change(_statement("DELETE FROM {logs} WHERE run = ? AND step = ?", run, step))

    def runs(self, name: str | None = None, status: str | None = None, limit: int = 50) -> list[RunRecord]:
        """Returns runs, the newest first. Runs that a pipeline started are listed only when asked for by name."""
        self.mark_interrupted()
        where, values = "parent IS NULL", list[Any]()
        if name is not None:
            where, values = "(name = ? OR substr(name, 1, ?) = ?)", [name, len(name) + 1, f"{name}@"]
        if status is not None:
            where, values = f"{where} AND status = ?", [*values, status]
        return self._select(RunRecord, "runs", f"{where} ORDER BY started DESC LIMIT ?", *values, limit)

    def last_runs(self) -> dict[str, RunRecord]:
        """Returns the latest run of each name, whether it ran by itself or as a step."""
        self.mark_interrupted()
        latest = "(name, started) IN (SELECT name, MAX(started) FROM {runs} GROUP BY name)"
        return {run.name: run for run in self._select(RunRecord, "runs", latest)}

    def run(self, id: str) -> RunRecord:
        """Returns the run that has this id, or the only run whose id begins so."""
        self.mark_interrupted()
        found = self._select(RunRecord, "runs", "id >= ? AND id < ? LIMIT 2", id, f"{id}~")
        if len(found) != 1:
            problem = f"several runs begin with '{id}'" if found else f"there is no run '{id}'"
            raise DefinitionError(Diagnostic(problem, "`workbench history` lists the runs."))
        return found[0]

    def find(self, id: str) -> RunRecord | None:
        return next(iter(self._select(RunRecord, "runs", "id = ?", id)), None)

    def due_at(self, time: datetime) -> list[RunRecord]:
        """Returns the outermost runs that the scheduler started for this time."""
        self.mark_interrupted()
        return self._select(RunRecord, "runs", "parent IS NULL AND scheduled = ?", time)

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
        old = "parent IS NULL AND started < ? AND coalesce(finished, '') < ?"
        old += " AND status NOT IN ('RUNNING', 'HELD', 'PAUSED')"
        ids = [id for (id,) in self._fetch(f"SELECT id FROM {{runs}} WHERE {old}", *[now() - keep] * 2)]
        if not ids or not (lock := self.lock("prune")).acquire():  # Two that deleted the same rows could deadlock.
            return 0
        try:
            for some in batched(ids, IDS_AT_ONCE):
                self.store.change(*_for_each(_DELETES, with_descendants(self.store, some)))
        finally:
            lock.release()
        return len(ids)

    def state(self, scope: str) -> dict[str, Any]:
        """Returns the values of a scope. They outlive runs, as stored variables do."""
        rows = self._fetch("SELECT name, value FROM {state} WHERE scope = ?", scope)
        return {name: json.loads(value) for name, value in rows}

    def save_state(self, scope: str, name: str, value: Any) -> None:
        self.store.change(self._saving_state(scope, name, json.dumps(value)))

    def move_state(self, prefix: str, new: str) -> None:
        """Replaces the prefix of every scope that has it."""
        having = "FROM {state} WHERE substr(scope, 1, ?) = ?"
        rows = self._fetch(f"SELECT scope, name, value {having}", len(prefix), prefix)
        moved = (self._saving_state(new + scope[len(prefix) :], name, value) for scope, name, value in rows)
        self.store.change(_statement(f"DELETE {having}", len(prefix), prefix), *moved)

    def mark_interrupted(self) -> None:
        """An outermost run holds a lock while it lives, so one whose lock is free has lost its process."""
        for (id,) in self._fetch("SELECT id FROM {runs} WHERE status = 'RUNNING' AND parent IS NULL"):
            if (lock := self.lock(id)).acquire():
                try:
                    killed = self._interrupt(id)
                finally:
                    lock.release()
                for run in killed:
                    self.observer.ended(run)

    def _interrupt(self, id: str) -> list[RunRecord]:
        """Marks what was running of a run and below it, and returns those runs. The run may just have ended."""
        if not (run := self.find(id)) or run.status is not Status.RUNNING:
            return []
        family = with_descendants(self.store, [id])
        running = _for_each(["SELECT id FROM {runs} WHERE status = 'RUNNING' AND id"], family)
        killed = [each for sql, values in running for (each,) in self._fetch(sql, *values)]
        updates = (f"UPDATE {{steps}} {_KILLED} AND run", f"UPDATE {{runs}} {_KILLED} AND id")
        self.store.change(*_for_each(updates, family))
        return list(filter(None, map(self.find, sorted(killed, key=family.index, reverse=True))))

    def _saving_state(self, scope: str, name: str, value: str) -> Statement:
        row = {"scope": storable(scope), "name": storable(name), "value": value}
        return self.store.upsert("state", ("scope", "name"), row)

    def _save(self, table: str, key: Sequence[str], record: Record, **more: str) -> None:
        row = vars(record) | more
        row |= {name: redact(row[name]) for name in ("error", "comment") if row.get(name)}
        self.store.change(self.store.upsert(table, key, {name: _encoded(value) for name, value in row.items()}))

    def _select(self, model: type[Row], table: str, where: str, *values: Any) -> list[Row]:
        names = [field.name for field in fields(model)]
        rows = self._fetch(f"SELECT {', '.join(names)} FROM {{{table}}} WHERE {where}", *values)
        return [model(**dict(map(_decoded, names, row))) for row in rows]

    def _fetch(self, sql: str, *values: Any) -> Rows:
        return self.store.fetch(sql, *map(_encoded, values))


def with_descendants(store: StateDatabase, ids: Sequence[str]) -> list[str]:
    """Returns these runs and all that they started, each after its parent."""
    queries = _for_each(["SELECT id FROM {runs} WHERE parent"], ids)
    children = [id for sql, values in queries for (id,) in store.fetch(sql, *values)]
    return [*ids, *(with_descendants(store, children) if children else ())]


def _for_each(beginnings: Sequence[str], ids: Sequence[str]) -> list[Statement]:
    """Completes each statement, which ends in the name of a column, with the lists of the ids."""
    return [Statement(f"{sql} IN ({markers(some)})", some) for sql in beginnings for some in batched(ids, IDS_AT_ONCE)]


def _statement(sql: str, *values: Any) -> Statement:
    return Statement(sql, tuple(map(_encoded, values)))


def _encoded(value: Any) -> Any:
    match value:
        case datetime():
            return value.astimezone(UTC).isoformat(timespec="microseconds")
        case dict():
            return json.dumps(value, default=str)
        case bool():
            return int(value)
    return storable(value)


def _decoded(name: str, value: Any) -> tuple[str, Any]:
    return name, _DECODERS[name](value) if name in _DECODERS and value is not None else value
