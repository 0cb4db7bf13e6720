"""This package holds all that the planner knows of Oracle's SQL."""

from planner.sql.dialect import Dialect, part


class OracleDialect(Dialect):
    name = sqlglot = "oracle"
    title = "Oracle"

    capabilities = part(f"{__name__}.capabilities:capabilities")
    types = part(f"{__name__}.types:OracleTypes")
    literals = part(f"{__name__}.literals:OracleLiterals")
    collation = part(f"{__name__}.collation:OracleCollation")
    functions = part(f"{__name__}.functions:FORMS")
    writes = part(f"{__name__}.writes:OracleWrites")
