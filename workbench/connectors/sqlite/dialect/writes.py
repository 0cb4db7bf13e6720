"""The statements that create, lock and load SQLite's tables."""

from planner.writes.statements import Writes


class SqliteWrites(Writes):
    pass
