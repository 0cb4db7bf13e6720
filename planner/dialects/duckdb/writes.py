"""The statements that create, lock and load DuckDB's tables."""

from planner.writes.statements import Writes


class DuckDbWrites(Writes):
    pass
