"""This module writes the checks that only the target's database can make, since it knows what it would store."""

from collections.abc import Iterator

from planner.sql.dialect import Dialect
from planner.writes import sql
from planner.writes.load import Load
from planner.writes.merge_sql import MergeSql
from planner.writes.sql import LoadCheck

_FIX = "Write the value as the database would keep it, or load it into a text column."


def may_be_altered(load: Load, dialect: Dialect) -> bool:
    """Tells whether the rows must be staged, so that `alteration_checks` can look at them."""
    value = sql.column("", "")
    return any(dialect.types.alters(value, field.column, field.target) for field in load.fields)


def alteration_checks(sides: MergeSql) -> Iterator[LoadCheck]:
    for field in sides.load.fields:
        value, target = sides.arriving(field.column), field.target
        if target.native and (is_altered := sides.types.alters(value, field.column, target)):
            message = f"column '{target.name}': {target.native.declaration[:60]} would not keep a value as it is"
            yield LoadCheck(sql.select([value.copy()], sides.source(), is_altered), message, _FIX, ("value",))
