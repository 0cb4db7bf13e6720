"""The statements that create, lock and load PostgreSQL's tables."""

from planner.writes.statements import Writes


class PostgresWrites(Writes):
    pass
