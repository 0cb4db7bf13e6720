"""This package holds all that the planner knows of DuckDB's SQL."""

from planner.sql.dialect import Dialect, part


class DuckDbDialect(Dialect):
    name = sqlglot = "duckdb"
    default_schema = "main"
    title = "DuckDB"

    capabilities = part(f"{__name__}.capabilities:capabilities")
    types = part(f"{__name__}.types:DuckDbTypes")
    literals = part(f"{__name__}.literals:DuckDbLiterals")
    collation = part(f"{__name__}.collation:DuckDbCollation")
    regex = part(f"{__name__}.regex:FLAVOUR")
    functions = part(f"{__name__}.functions:FORMS")
    writes = part(f"{__name__}.writes:DuckDbWrites")
    ddl = part(f"{__name__}.ddl:DuckDbDdl")
    checksums = part(f"{__name__}.checksums:DuckDbChecksums")


DUCKDB: Dialect = DuckDbDialect((2, 0))
