"""MySQL joins by any index that it has, even where reading the whole table into a hash join is five times as fast."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from sqlglot import exp

# A look-up costs about as much as reading this many rows in turn.
_ROWS_A_LOOKUP = 6
_FEWEST_LOOKUPS = 20_000


def with_hash_joins(
    query: exp.Query, explain: Callable[[exp.Query], Sequence[dict[str, Any]]], sizes: dict[str, float]
) -> exp.Query:
    """Returns the query with hints against the slow look-ups in its plan. `sizes` has the rows of each table."""
    tables = {table.alias: table for table in query.find_all(exp.Table) if table.db and table.name in sizes}
    # A limit may end a loop after a few rows.
    if len(tables) < 2 or max(sizes.values()) < _FEWEST_LOOKUPS or query.find(exp.Limit):
        return query
    slow = {
        alias: index
        for alias, index, lookups in _lookups(explain(query))
        if alias in tables and lookups >= max(_FEWEST_LOOKUPS, sizes[tables[alias].name] / _ROWS_A_LOOKUP)
    }
    hinted = query.copy() if slow else query
    for table in (table for table in hinted.find_all(exp.Table) if table.db and table.alias in slow):
        index = exp.to_identifier(slow[table.alias])
        table.set("hints", [exp.IndexTableHint(this="IGNORE", target="JOIN", expressions=[index])])
    return hinted


def _lookups(plan: Sequence[dict[str, Any]]) -> Iterator[tuple[str, str, float]]:
    """Yields each table that is joined by an index, with the index and the number of rows that are looked up in it."""
    rows: dict[Any, float] = defaultdict(lambda: 1.0)
    for step in plan:
        # A subquery that runs for each outer row would scan its table each time.
        if step["type"] in ("eq_ref", "ref") and step["select_type"] in ("SIMPLE", "PRIMARY", "DERIVED"):
            yield step["table"], step["key"], rows[step["id"]]
        rows[step["id"]] *= float(step["rows"] or 1) * float(step["filtered"] or 100) / 100
