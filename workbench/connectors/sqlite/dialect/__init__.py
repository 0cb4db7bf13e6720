"""This package holds all that the planner knows of SQLite's SQL."""

from planner.sql.dialect import Dialect, part


class SqliteDialect(Dialect):
    name = sqlglot = "sqlite"
    default_schema = "main"
    title = "SQLite"

    capabilities = part(f"{__name__}.capabilities:capabilities")
    types = part(f"{__name__}.types:SqliteTypes")
    literals = part(f"{__name__}.literals:SqliteLiterals")
    collation = part(f"{__name__}.collation:SqliteCollation")
    functions = part(f"{__name__}.functions:FORMS")
    writes = part(f"{__name__}.writes:SqliteWrites")
    ddl = part(f"{__name__}.ddl:SqliteDdl")
    checksums = part(f"{__name__}.checksums:SqliteChecksums")
