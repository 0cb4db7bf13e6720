"""This package holds all that the planner knows of MySQL's SQL."""

from planner.sql.dialect import Dialect, part


class MySqlDialect(Dialect):
    name = sqlglot = "mysql"
    title = "MySQL"

    capabilities = part(f"{__name__}.capabilities:capabilities")
    types = part(f"{__name__}.types:MySqlTypes")
    literals = part(f"{__name__}.literals:MySqlLiterals")
    collation = part(f"{__name__}.collation:collation")
    regex = part(f"{__name__}.regex:flavour")
    functions = part(f"{__name__}.functions:FORMS")
    writes = part(f"{__name__}.writes:MySqlWrites")
    ddl = part(f"{__name__}.ddl:MySqlDdl")
    checksums = part(f"{__name__}.checksums:MySqlChecksums")

    def __str__(self) -> str:
        return "MariaDB" if "mariadb" in self.traits else self.title
