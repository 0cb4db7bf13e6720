"""How PostgreSQL spells constants, casts and errors."""

from planner.sql.literals import Literals


class PostgresLiterals(Literals):
    pass
