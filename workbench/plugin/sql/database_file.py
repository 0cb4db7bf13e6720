"""This module serves databases that are one file. The file is open only during work, so other programs can have it."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, TypeVar

from planner.facts import Entity, System, Table
from planner.sql.dialect import Dialect
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.plugin.connector import DatabaseError
from workbench.plugin.settings import DatabaseFileSettings
from workbench.plugin.sql.connector import S, SqlConnector

T = TypeVar("T")


class DatabaseFileConnector(SqlConnector[S]):
    keeps_connections = False
    dialect: ClassVar[Dialect]

    def __init__(self, name: str, settings: DatabaseFileSettings, root: Path) -> None:
        super().__init__(name)
        self.path = (root / Path(settings.path).expanduser()).resolve()
        self.lock_timeout = settings.lock_timeout

    def system(self) -> System:
        return System("database", f"{self.dialect.name}:{self.path}", self.dialect)

    def describe(self, entity: Entity) -> Table | None:
        return super().describe(entity) if self.path.exists() or entity.query else None

    def _connect(self, cancellation: Cancellation, writes: bool) -> S:
        if writes:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise RunError(f"cannot create {self.path}: {error.strerror}") from None
        elif not self.path.is_file():
            raise DatabaseError(f"there is no file {self.path}", f"Check the path of '{self.name}'.", "missing")
        return self._open(cancellation, writes)

    def _open(self, cancellation: Cancellation, writes: bool) -> S:
        raise NotImplementedError


def when_unlocked(
    attempt: Callable[[], T],
    is_locked: Callable[[Exception], bool],
    path: Path,
    timeout: float,
    cancellation: Cancellation,
) -> T:
    deadline, pause = time.monotonic() + timeout, 0.005
    while True:
        try:
            return attempt()
        except Exception as error:
            if not is_locked(error):
                raise
            if time.monotonic() >= deadline:
                fix = "Close the other program, or raise the connection's lock_timeout."
                raise DatabaseError(f"{path} is still locked after {timeout:g} s: {error}", fix, "locked") from None
        cancellation.sleep(pause)
        pause = min(pause * 1.5, 0.2)
