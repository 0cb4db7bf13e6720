"""How DuckDB spells constants, casts and errors."""

from planner.sql.literals import Literals


class DuckDbLiterals(Literals):
    pass
