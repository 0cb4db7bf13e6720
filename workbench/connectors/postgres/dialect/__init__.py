"""This package holds all that the planner knows of PostgreSQL's SQL."""

from planner.sql.dialect import Dialect, part


class PostgresDialect(Dialect):
    name = sqlglot = "postgres"
    default_schema = "public"
    title = "PostgreSQL"

    capabilities = part(f"{__name__}.capabilities:capabilities")
    types = part(f"{__name__}.types:PostgresTypes")
    literals = part(f"{__name__}.literals:PostgresLiterals")
    collation = part(f"{__name__}.collation:PostgresCollation")
    regex = part(f"{__name__}.regex:FLAVOUR")
    functions = part(f"{__name__}.functions:FORMS")
    writes = part(f"{__name__}.writes:PostgresWrites")
    ddl = part(f"{__name__}.ddl:PostgresDdl")
    checksums = part(f"{__name__}.checksums:PostgresChecksums")
