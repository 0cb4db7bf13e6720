"""This module refuses dates before 15 October 1582 from writers that count them in the Julian calendar.

Spark 2, Hive and Java's ORC library store such a date as a number of days that is up to ten days off for other readers.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date

import pyarrow as pa

from planner.diagnostics import Problem
from planner.types import VOID
from workbench.formats.schema import FileColumn

_FIRST_DAY = (date(1582, 10, 15) - date(1970, 1, 1)).days
_IN_A_DAY = {"s": 86_400, "ms": 86_400 * 10**3, "us": 86_400 * 10**6, "ns": 86_400 * 10**9}


def is_julian(metadata: Mapping[str, str], is_int96: bool = False) -> bool:
    """Returns whether a Parquet or Avro file's metadata shows such a writer. Spark changed INT96 a release later."""
    if "org.apache.spark.legacy" + ("INT96" if is_int96 else "DateTime") in metadata:
        return True
    if version := metadata.get("org.apache.spark.version"):
        return version.startswith(("1.", "2.", "3.0.") if is_int96 else ("1.", "2."))
    if proleptic := metadata.get("writer.date.proleptic") or metadata.get("writer.proleptic"):
        return proleptic == "false"
    return "org.apache.spark.sql.parquet.row.metadata" in metadata or "writer.time.zone" in metadata


def refuse_old_dates(name: str, values: pa.Array) -> None:
    if _has_old_date(values):
        raise Problem(
            f"column '{name}' holds a date before 15 October 1582, which its writer counted in the Julian calendar",
            "Write the file again as Parquet with Spark 3 or later, or exclude the column. "
            "`format: {old_dates: as_stored}` reads such dates as Gregorian, which moves them by some days.",
        )


def without_old_dates(
    fields: Sequence[FileColumn], batches: Iterable[Sequence[pa.Array]]
) -> Iterator[Sequence[pa.Array]]:
    for batch in batches:
        for field, values in zip(fields, batch, strict=True):
            if field.type != VOID:
                refuse_old_dates(field.name, values)
        yield batch


def _has_old_date(values: pa.Array) -> bool:
    type = values.type
    if pa.types.is_date32(type):
        return _is_below(values.view(pa.int32()), _FIRST_DAY)
    if pa.types.is_timestamp(type):
        return _is_below(values.view(pa.int64()), _FIRST_DAY * _IN_A_DAY[type.unit])
    if pa.types.is_struct(type):
        return any(map(_has_old_date, values.flatten()))
    if pa.types.is_union(type):
        return any(_has_old_date(values.field(at)) for at in range(type.num_fields))
    return pa.types.is_nested(type) and _has_old_date(values.values)


def _is_below(counts: pa.Array, limit: int) -> bool:
    import pyarrow.compute as pc

    return (pc.min(counts).as_py() or 0) < limit
