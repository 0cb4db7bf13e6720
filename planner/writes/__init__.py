"""Each load mode as statements, over a query or a staging table. One implementation serves every database."""

from sqlglot import exp

from planner.relations import Write
from planner.sql.dialect import Dialect


def statements(write: Write, query: exp.Query, dialect: Dialect) -> list[str]:
    """What a load sends to its database to write the rows of `query`, for people to read."""
    from planner.writes.script import LoadScript

    return LoadScript(write.load, dialect, "workbench_new").outline(query)
