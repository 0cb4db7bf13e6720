"""The statements that create, lock and load MySQL's tables."""

from planner.writes.statements import Writes


class MySqlWrites(Writes):
    pass
