"""The statements that create, lock and load Oracle's tables."""

from planner.writes.statements import Writes


class OracleWrites(Writes):
    pass
