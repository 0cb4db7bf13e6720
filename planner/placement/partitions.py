"""This module splits a stage that only reads one table into queries that Spark's executors can run side by side."""

from math import ceil

from sqlglot import exp

from planner.plan import Stage
from planner.relations import Filter, KeyFilter, Project, Scan, nodes

_MOST_PARTITIONS = 64


def partitioned(stage: Stage, query: exp.Query, partition_bytes: int) -> list[exp.Query]:
    """Returns queries that together give the rows of this one, or only this one if it cannot be split."""
    partitions, parts = stage.place.dialect.capabilities.partitions, list(nodes(stage.relation))
    is_plain = {name for name, value in query.args.items() if value} <= {"expressions", "from_", "where"}
    if not (partitions and is_plain and all(isinstance(node, Scan | Filter | KeyFilter | Project) for node in parts)):
        return [query]
    [table] = (node.table for node in parts if isinstance(node, Scan))
    if table.is_view or not table.path or not table.size or not isinstance(query, exp.Select):
        return [query]
    count = min(ceil(table.size / partition_bytes), _MOST_PARTITIONS)
    return [query.where(*conditions) for conditions in partitions(query.args["from_"].this.alias, table.size, count)]
