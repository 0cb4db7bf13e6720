"""This module makes the staging table that a cluster's executors load, and that the write then reads as a query."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from secrets import token_hex
from typing import cast

from sqlglot import exp

from planner.columns.column import Column
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.sql.queries.names import identifier
from planner.writes.statements import required_writes
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.plugin.cluster import LoadedByExecutors
from workbench.plugin.connector import Database
from workbench.runtime.spark.tasks import ATTEMPT

_PREFIX = "workbench_spark_"


@contextmanager
def staging_table(database: Database, engine: Dialect, columns: Sequence[Column]) -> Iterator[str]:
    """A run locks its table's name, so a table whose lock is free belongs to a crashed run, and is dropped."""
    name = _PREFIX + token_hex(6)
    with database.session(Cancellation()) as session:

        def locks(table: str) -> bool:
            return cast(LoadedByExecutors, database).try_lock(session, _PREFIX, int(table.removeprefix(_PREFIX), 16))

        for other in database.entities():
            if re.fullmatch(_PREFIX + "[0-9a-f]{12}", other) and locks(other):
                with suppress(RunError):  # The table may be another user's.
                    session.execute(to_sql(required_writes(engine).drop([other]), engine))
        locks(name)
        types = engine.types
        definitions = [exp.ColumnDef(this=identifier(c.name), kind=types.staging_type(c)) for c in (*columns, ATTEMPT)]
        schema = exp.Schema(this=exp.Table(this=identifier(name)), expressions=definitions)
        session.execute(to_sql(exp.Create(this=schema, kind="TABLE"), engine))
        try:
            yield name
        finally:
            with suppress(RunError):  # The next run clears it.
                session.execute(to_sql(required_writes(engine).drop([name]), engine))


def loaded_rows(table: str, columns: Sequence[Column], attempts: Iterable[int]) -> exp.Query:
    counted = exp.Column(this=identifier(ATTEMPT.name)).isin(*attempts or [-1])
    names = (exp.Column(this=identifier(column.name)) for column in columns)
    return exp.select(*names).from_(exp.Table(this=identifier(table))).where(counted)
