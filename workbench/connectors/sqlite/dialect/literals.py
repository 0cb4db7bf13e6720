"""How SQLite spells constants, casts and errors."""

from planner.sql.literals import Literals


class SqliteLiterals(Literals):
    pass
