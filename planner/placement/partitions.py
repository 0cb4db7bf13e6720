"""Splits a stage that only reads one PostgreSQL table into queries that executors can run side by side."""

from math import ceil

from sqlglot import exp

from planner.plan import Stage
from planner.relations import Filter, KeyFilter, Project, Scan, nodes
from planner.sql.queries.names import qualified_column

_PAGE_BYTES = 8192
_MOST_PARTITIONS = 64


def partitioned(stage: Stage, query: exp.Query, partition_bytes: int) -> list[exp.Query]:
    """By ranges of pages, which needs no index. The ranges are open at both ends, so a stale size loses no row."""
    dialect, scans = stage.place.dialect, [node for node in nodes(stage.relation) if isinstance(node, Scan)]
    clauses = {name for name, value in query.args.items() if value}
    is_plain = clauses <= {"expressions", "from_", "where"} and _keeps_rows(stage)
    if not (dialect.name == "postgres" and dialect.version >= (14,) and is_plain and len(scans) == 1):
        return [query]
    table = scans[0].table
    if table.is_view or not table.path or not table.size or not isinstance(query, exp.Select):
        return [query]
    count = min(ceil(table.size / partition_bytes), _MOST_PARTITIONS)
    ends = [ceil(table.size / _PAGE_BYTES / count) * at for at in range(1, count)]
    place = qualified_column(query.args["from_"].this.alias, "ctid")

    def page(number: int) -> exp.Expression:
        return exp.Literal.string(f"({number},0)")

    return [
        query.where(None if low is None else place >= page(low), None if high is None else place < page(high))
        for low, high in zip([None, *ends], [*ends, None], strict=True)
    ]


def _keeps_rows(stage: Stage) -> bool:
    return all(isinstance(node, Scan | Filter | KeyFilter | Project) for node in nodes(stage.relation))
