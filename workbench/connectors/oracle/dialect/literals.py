"""How Oracle spells constants, casts and errors."""

from planner.sql.literals import Literals


class OracleLiterals(Literals):
    pass
