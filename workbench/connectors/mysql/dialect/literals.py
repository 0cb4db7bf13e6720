"""How MySQL spells constants, casts and errors."""

from planner.sql.literals import Literals


class MySqlLiterals(Literals):
    pass
