"""This module keeps a workspace's state on a database server, where all its machines find it."""

import json
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from planner.sql.dialect import Dialect
from workbench.base.errors import DefinitionError, RunError
from workbench.base.locks import Lock
from workbench.base.state_files import ErrorFactory, StateDocument, check_format
from workbench.plugin.connector import Database, DatabaseError
from workbench.plugin.shared_state import StateSql
from workbench.runtime.history.database import Rows, StateDatabase, Statement
from workbench.runtime.history.importing import Keep, import_local
from workbench.runtime.history.session import SessionLock, StateSession

FORMAT = 1
PREFIX = "workbench_state_"

# A unique constraint that ends in the primary key is an index that every server lets CREATE TABLE declare.
_OUTCOME = "status {word}, started {word}, finished {word}, counts {text}, error {text}"
_TABLES = {
    "runs": f"""id {{word}} PRIMARY KEY, parent {{word}}, kind {{word}}, name {{text}}, context {{text}},
        parameters {{text}}, options {{text}}, comment {{text}}, scheduled {{word}}, {_OUTCOME},
        UNIQUE (parent, started, id), UNIQUE (started, id), UNIQUE (status, id), UNIQUE (scheduled, id)""",
    "steps": f"""rowid {{serial}} PRIMARY KEY, run {{word}}, name {{path}}, type {{text}}, attempts integer,
        child {{word}}, changed integer, port {{text}}, outputs {{text}}, memo {{text}}, hidden integer, {_OUTCOME},
        UNIQUE (run, name)""",
    "logs": """rowid {serial} PRIMARY KEY, run {word}, step {text}, time {word}, kind {word}, text {text},
        UNIQUE (run, rowid)""",
    "state": "scope {name}, name {name}, value {text}, PRIMARY KEY (scope, name)",
    "documents": "name {name} PRIMARY KEY, content {text}",
    "locks": "number bigint PRIMARY KEY, holder {text}",
    "format": "version integer PRIMARY KEY",  # It is filled last, and so says that the others are there.
}


class SharedStore(StateDatabase):
    is_shared = True
    poll_seconds = 0.5

    def __init__(
        self,
        root: Path,
        connection: str,
        workspace: str | None,
        connect: Callable[[], Database],
        describe: Callable[[Dialect], StateSql],
    ) -> None:
        """Connects on first use. The tables of a named `workspace` have that name within their own."""
        super().__init__(root)
        self.place = f"the connection '{connection}'"
        tables = {name: PREFIX + "_".join(filter(None, (workspace, name))) for name in _TABLES}
        self._session = StateSession(self.place, connect, describe, tables, self._create_tables)
        self._importing = threading.RLock()
        self._has_imported = False

    def fetch(self, sql: str, *values: Any) -> Rows:
        self._import_once()
        return self._session.fetch(sql, *values)

    def change(self, *statements: Statement) -> None:
        self._import_once()
        self._session.change(statements)

    def on_conflict(self, key: Sequence[str]) -> str:
        return self._session.sql.on_conflict.format(", ".join(key))

    def flush(self) -> None:
        """Does nothing, since the server has committed each change."""

    def close(self) -> None:
        self._session.close()

    def lock(self, name: str) -> Lock:
        return SessionLock(self._session, name, self._import_once)

    def document(self, name: str, format: int, what: str, error: ErrorFactory = DefinitionError) -> StateDocument:
        return _SharedDocument(self, name, format, what, error)

    def import_again(self, keep: Keep | None) -> int:
        """Copies this machine's own history, even if that was done before. Returns the number of runs copied."""
        self._has_imported = True
        return import_local(self, keep, again=True)

    def _import_once(self) -> None:
        with self._importing:
            if not self._has_imported:
                self._has_imported = True  # The import itself comes through here.
                try:
                    import_local(self)
                except BaseException:
                    self._has_imported = False
                    raise

    def _create_tables(self, session: StateSession) -> None:
        if found := _stored_format(session):
            check_format(f"the state in {self.place}", found, FORMAT)
            return
        while not session.try_lock("tables"):
            time.sleep(SessionLock.pause)
        sql = session.sql
        keys = {name: sql.key_type.format(length) for name, length in {"word": 40, "name": 380, "path": 700}.items()}
        try:
            if not _stored_format(session):
                for name, columns in _TABLES.items():
                    declared = columns.format(**keys, text=sql.text_type, serial=sql.serial_type)
                    session.run(f"CREATE TABLE IF NOT EXISTS {{{name}}} ({declared}) {sql.table_options}")
                session.run("INSERT INTO {format} (version) VALUES (?)", FORMAT)
        except DatabaseError as error:
            fix = f"Its user must be allowed to create, read and change the tables {PREFIX}* in its default schema."
            raise RunError(f"the state cannot be kept in {self.place}: {error.diagnostics[0].message}", fix) from None
        session.unlock("tables")


def _stored_format(session: StateSession) -> int | None:
    try:
        [(version,)] = session.run("SELECT max(version) FROM {format}")
    except DatabaseError:
        session.run("SELECT 1")  # This raises if the connection is at fault, rather than a missing table.
        return None
    return version and int(version)


@dataclass(frozen=True)
class _SharedDocument:
    store: SharedStore
    name: str
    format: int
    what: str
    error: ErrorFactory

    def read(self) -> dict[str, Any] | None:
        for (content,) in self.store.fetch("SELECT content FROM {documents} WHERE name = ?", self.name):
            stored: dict[str, Any] = json.loads(content)
            check_format(self.what, stored.get("format"), self.format, self.error)
            return stored
        return None

    def write(self, content: dict[str, Any], sync: bool = True) -> None:
        row = {"name": self.name, "content": json.dumps({"format": self.format, **content})}
        self.store.change(self.store.upsert("documents", ("name",), row))

    def delete(self) -> None:
        self.store.change(Statement("DELETE FROM {documents} WHERE name = ?", (self.name,)))
