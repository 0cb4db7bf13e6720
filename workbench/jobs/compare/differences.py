"""This module finds the exact differences among the fetched rows, in the embedded DuckDB.

The rows are those of the temporary tables `source` and `target`, and every value is text. Rows that are on both sides
cancel out first, one for one. Those that are left pair up by their key, so a key may be repeated or null.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from planner.columns.column import Column
from planner.comparison.pairs import Basis, ColumnPair
from planner.comparison.spellings import spelling_of
from planner.sql.checksums import MANTISSA
from planner.types import STRING
from workbench.jobs.compare.results import KINDS, Difference, TableComparison

if TYPE_CHECKING:
    import pyarrow as pa

    from workbench.plugin.embedded.session import DuckDbSession

_DOUBLE = f"""CASE WHEN contains({{0}}, 'p') THEN CAST(
    CAST(split_part({{0}}, 'p', 1) AS DOUBLE) / {MANTISSA} * pow(2, CAST(split_part({{0}}, 'p', 2) AS INTEGER)) AS TEXT)
    ELSE {{0}} END"""


class RowDifferences:
    def __init__(self, session: DuckDbSession, pairs: Sequence[ColumnPair], key: Sequence[ColumnPair]) -> None:
        self._session, self._pairs = session, pairs
        self._names = [f"c{at}" for at in range(len(pairs))]
        self._key = [pairs.index(pair) for pair in key]
        session.execute(self._pairing())

    def describe(self, found: TableComparison, examples: int) -> None:
        counts: dict[str, int] = dict(self._session.fetch("SELECT kind, count(*) FROM differences GROUP BY kind"))
        found.only_in_source, found.only_in_target, found.changed = (counts.get(kind, 0) for kind in KINDS)
        measures = ", ".join(f"count_if(s_{name} IS DISTINCT FROM t_{name})" for name in self._names)
        [changes] = self._session.fetch(f"SELECT {measures} FROM differences WHERE kind = 'changed'")
        found.changed_columns = {pair.name: count for pair, count in zip(self._pairs, changes, strict=True) if count}
        keys = (f"coalesce(s_c{at}, t_c{at})" for at in self._key or range(len(self._pairs)))
        order = ", ".join(f"try_cast({key} AS DOUBLE), {key}" for key in keys)
        values = ", ".join(f"{side}_{name}" for side in "st" for name in self._names)
        query = f"SELECT kind, {values} FROM differences WHERE kind = ? ORDER BY {order} LIMIT {examples}"
        found.examples = [self._example(*row) for kind in KINDS for row in self._session.fetch(query, kind)]

    def keys(self) -> pa.RecordBatchReader:
        """Returns the kind of each difference, and its key as the source's types hold it."""
        columns = [Column("kind", STRING), *(self._pairs[at].source for at in self._key)]
        values = []
        for at, column in zip(self._key, columns[1:], strict=True):
            text = _DOUBLE.format(f"k{at}") if Basis.FLOAT in self._pairs[at].bases else f"k{at}"
            value = f"unhex({text})" if self._pairs[at].basis is Basis.BYTES else text
            values.append(f"CAST({value} AS {self._session.dialect.types.declaration(column.type)})")
        return self._session.read(f"SELECT {', '.join(['kind', *values])} FROM differences", columns)

    def _pairing(self) -> str:
        names, key = ", ".join(self._names), [f"c{at}" for at in self._key]
        respelt = [*map(self._respelt, self._names, self._pairs), *(f"c{at} AS k{at}" for at in self._key)]
        spellings = (f"arg_max(k{at}, sign) AS k{at}" for at in self._key)
        partition = f"PARTITION BY {', '.join(['surplus > 0', *key])} ORDER BY {names}"
        matches = [f"s.{name} IS NOT DISTINCT FROM t.{name}" for name in key or self._names]
        values = [f"{side}.{name} AS {side}_{name}" for side in "st" for name in self._names]
        values += (f"coalesce(s.k{at}, t.k{at}) AS k{at}" for at in self._key)
        return f"""
            CREATE TEMPORARY TABLE differences AS
            WITH fetched AS (SELECT *, 1 AS sign FROM source UNION ALL SELECT *, -1 FROM target),
            respelt AS (SELECT {", ".join(respelt)}, sign FROM fetched),
            unmatched AS (
                SELECT {", ".join([names, *spellings])}, CAST(sum(sign) AS BIGINT) AS surplus
                FROM respelt GROUP BY {names} HAVING surplus <> 0),
            numbered AS MATERIALIZED (
                SELECT *, row_number() OVER ({partition}) AS place
                FROM (SELECT *, unnest(range(abs(surplus))) FROM unmatched))
            SELECT CASE WHEN t.place IS NULL THEN 'only_in_source' WHEN s.place IS NULL THEN 'only_in_target'
                        ELSE 'changed' END AS kind, {", ".join(values)}
            FROM (FROM numbered WHERE surplus > 0) AS s FULL JOIN (FROM numbered WHERE surplus < 0) AS t
            ON {" AND ".join([*matches, "s.place = t.place"])}"""

    def _respelt(self, name: str, pair: ColumnPair) -> str:
        """Python sees only the values that are spelt in an unusual way."""
        if pair.basis is Basis.FLOAT:
            return f"{_DOUBLE.format(name)} AS {name}"
        if not (spelling := spelling_of(pair)):
            return name
        text = self._session.connection.sqltype("VARCHAR")
        self._session.connection.create_function(f"respell_{name}", lambda value: spelling.respell(value), [text], text)
        is_usual = f"regexp_full_match({name}, '{spelling.usual}')"
        return f"CASE WHEN {is_usual} THEN {name} ELSE respell_{name}({name}) END AS {name}"

    def _example(self, kind: Any, *texts: str | None) -> Difference:
        names, width = [pair.name for pair in self._pairs], len(self._pairs)
        sides = texts[:width], texts[width:]
        source, target = (dict(zip(names, map(_value, side, self._pairs), strict=True)) for side in sides)
        key = {names[at]: (target if kind == "only_in_target" else source)[names[at]] for at in self._key}
        if kind != "changed":
            return Difference(kind, key, [], *((source, None) if kind == "only_in_source" else (None, target)))
        differing = [name for name, one, other in zip(names, *sides, strict=True) if one != other]
        return Difference(kind, key, differing, source, target)


def _value(text: str | None, pair: ColumnPair) -> Any:
    if text is not None and Basis.TEXT not in pair.bases:
        with suppress(ValueError, ArithmeticError):
            match pair.basis:
                case Basis.FLOAT:
                    return float(text)
                case Basis.BOOLEAN:
                    return text == "1"
                case Basis.NUMBER:
                    return Decimal(text) if "." in text else int(text)
    return text
