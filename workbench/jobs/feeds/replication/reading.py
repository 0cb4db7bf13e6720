"""This module reads from a snapshot: the rows of the changed keys, and the checksums of tables that nothing watches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
from sqlglot import exp

from planner.facts import Entity, Table, TableColumn
from planner.relations import Scan
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.sql.identifiers import Path
from planner.sql.queries.digests import digest, has_digest
from planner.types import BOOLEAN
from planner.writes import sql
from workbench.jobs.feeds.replication.tables import ReplicatedTable
from workbench.plugin.arrow import arrow_schema
from workbench.plugin.connector import Reader
from workbench.plugin.sql import text
from workbench.plugin.sql.keys import conditions, select_columns

DELETED = "workbench_deleted"


def changes_table(table: ReplicatedTable) -> Table:
    """Describes what `changed_rows` gives. A deleted row has only its key."""
    columns = (replace(column, nullable=column.name not in table.key) for column in table.columns)
    return Table((), (*columns, TableColumn(DELETED, BOOLEAN, False)))


def changed_rows(
    table: ReplicatedTable, batches: Iterable[pa.RecordBatch], reader: Reader, dialect: Dialect
) -> pa.RecordBatchReader:
    """Returns one row for each key. Keys are matched exactly here, since the database may find 'a' equal to 'A'."""
    schema = arrow_schema(column.scanned() for column in changes_table(table).columns)
    reader.verify(Scan(tuple(each.scanned() for each in table.columns), Entity("", table.source), table.watched.table))

    def flagged(arrays: Sequence[pa.Array], is_deleted: bool) -> pa.RecordBatch:
        return pa.RecordBatch.from_arrays([*arrays, _mask(np.full(len(arrays[0]), is_deleted))], schema=schema)

    def read() -> Iterator[pa.RecordBatch]:
        for keys in batches:
            is_gone, places_of = np.ones(len(keys) + 1, bool), _finder(keys.columns)
            is_gone[-1] = False  # The rows that were not asked for get this place.
            for rows in rows_by(table.watched.path, table.watched.noted, keys.columns, table.columns, reader, dialect):
                places = places_of([rows.column(name) for name in table.key])
                is_wanted, is_gone[places] = is_gone[places], False
                yield flagged((rows if is_wanted.all() else rows.filter(_mask(is_wanted))).columns, False)
            if len(gone := keys.filter(_mask(is_gone[:-1]))):
                fields = list(schema)[:-1]
                values = [gone[f.name] if f.name in table.key else pa.nulls(len(gone), f.type) for f in fields]
                yield flagged(values, True)

    return pa.RecordBatchReader.from_batches(schema, read())


def rows_by(
    path: Path,
    searched: Sequence[TableColumn],
    values: Sequence[pa.Array],
    columns: Sequence[TableColumn],
    reader: Reader,
    dialect: Dialect,
) -> Iterator[pa.RecordBatch]:
    """Yields `columns` of the rows that have these values, which are sorted, and perhaps of some others."""
    query, scanned = select_columns(path, columns, dialect), [column.scanned() for column in columns]
    for condition in conditions(path, searched, values, dialect):
        yield from reader.read(f"{query} WHERE {condition}", scanned)


def checksum_of(table: ReplicatedTable, reader: Reader, dialect: Dialect) -> str | None:
    """Returns a text that differs once any row does, if the database can compute one."""
    if not has_digest(dialect):
        return None
    path = table.watched.path
    values = [dialect.types.read(sql.column(path[-1], column.name), column) for column in table.columns]
    query = sql.select([exp.Count(this=exp.Star()), exp.Sum(this=digest(values, dialect))], sql.table(path))
    return " ".join(map(str, reader.fetch(to_sql(query, dialect))[0]))


def _finder(keys: Sequence[pa.Array]) -> Callable[[Sequence[pa.Array]], np.ndarray]:
    """Returns a function that gives the place of each row's key among these, or -1."""
    if len(keys) == 1:
        import pyarrow.compute as pc

        absent = text.numbers(np.array([-1], np.int32))[0]
        return lambda rows: np.from_dlpack(pc.coalesce(pc.index_in(rows[0], keys[0]), absent))
    places = {key: place for place, key in enumerate(tuples_of(keys))}
    return lambda rows: np.array([places.get(key, -1) for key in tuples_of(rows)], np.int64)


def tuples_of(columns: Sequence[pa.Array]) -> Iterator[tuple[object, ...]]:
    return zip(*(column.to_pylist() for column in columns), strict=True)


def _mask(truths: np.ndarray) -> pa.Array:
    return text.numbers(truths.view(np.int8)).cast(pa.bool_())
