"""This module converts between the planner's columns and errors, and Spark's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from planner.columns.column import Column
from planner.types import BOOLEAN, VOID, DataType, Kind, parse_type
from workbench.base.errors import RunError
from workbench.base.secrets import redact

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

TASK_FAILURE = "workbench task failed: "
_MORE_MEMORY = "Raise engine.memory, or on a cluster spark.executor.memory and spark.driver.memory."
_JVM_GONE = re.compile(r"\A(An error occurred while calling \S+|\[Errno \d+\] .*|Answer from Java side is empty)\Z")


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def transport_type(type: DataType) -> DataType:
    """Parquet has no type for what is always null, and Spark no Arrow type for months."""
    replacements = {Kind.VOID: BOOLEAN, Kind.MONTH_INTERVAL: DataType(Kind.INT)}
    children = tuple(map(transport_type, type.children))
    return replacements.get(type.kind) or DataType(type.kind, type.precision, type.scale, children, type.names)


def schema_of(columns: Sequence[Column]) -> str:
    return ", ".join(f"{quoted(column.name)} {transport_type(column.type)}" for column in columns)


def from_transport(rows: DataFrame, columns: Sequence[Column]) -> DataFrame:
    """Converts rows from their transport types to these columns."""

    def value(name: str, type: DataType) -> str:
        if type == VOID:
            return "NULL"
        if type.kind is Kind.MONTH_INTERVAL:
            return f"CAST({quoted(name)} AS {type})"
        return quoted(name)

    values = (f"{value(name, c.type)} AS {quoted(c.name)}" for name, c in zip(rows.columns, columns, strict=True))
    return rows.selectExpr(*values)


def to_transport(rows: DataFrame, columns: Sequence[Column]) -> DataFrame:
    def value(name: str, type: DataType) -> str:
        planned = f"CAST({name} AS {type})" if type.kind is Kind.MONTH_INTERVAL else name
        return f"CAST({planned} AS {transport_type(type)}) AS {name}"

    names = [f"c{at}" for at in range(len(columns))]
    return rows.toDF(*names).selectExpr(*(value(name, c.type) for name, c in zip(names, columns, strict=True)))


def planned_type(type: object) -> DataType:
    from pyspark.sql import types

    match type:
        case types.StructType():
            children = tuple(planned_type(field.dataType) for field in type)
            return DataType(Kind.STRUCT, children=children, names=tuple(type.names))
        case types.ArrayType():
            return DataType(Kind.ARRAY, children=(planned_type(type.elementType),))
        case types.MapType():
            return DataType(Kind.MAP, children=(planned_type(type.keyType), planned_type(type.valueType)))
        case types.StringType():
            return DataType(Kind.STRING)
    assert isinstance(type, types.DataType)
    return parse_type(type.simpleString())


@contextmanager
def explained() -> Iterator[None]:
    from py4j.protocol import Py4JError  # type: ignore[import-untyped]
    from pyspark.errors import PySparkException

    try:
        yield
    except (PySparkException, Py4JError, ConnectionError) as error:
        raise _failure(redact(str(error))) from None


def java_cause(text: str) -> str | None:
    """Returns the innermost message of a stack trace."""
    found = re.findall(r"^(?::|Caused by:|Exception in thread \S+) [\w.$]+: (.+)", text, re.M)
    return found[-1] if found else None


def _failure(text: str) -> RunError:
    if found := re.search(r"(?:No module named '?|\[PACKAGE_NOT_INSTALLED\] )([\w.]+)", text):
        fix = "Install Flow Workbench's dependencies for the Python that spark.pyspark.python names, on every worker."
        return RunError(f"Spark's executors lack the Python library '{found[1]}'", fix)
    if ours := re.findall(rf"RuntimeError: {TASK_FAILURE}([^\n]+)", text):
        return RunError(f"on a Spark executor: {ours[-1]}")
    if re.search(r"OutOfMemoryError|UNABLE_TO_ACQUIRE_MEMORY", text):
        return RunError("Spark ran out of memory", _MORE_MEMORY)
    if found := re.search(r'StatusCode.UNAVAILABLE\s+details = "(.+)"', text):
        return RunError(f"cannot reach the Spark Connect server: {found[1]}", "Check engine.spark.master.")
    if _JVM_GONE.search(text):
        return RunError("Spark's JVM ended in mid-run, most likely for lack of memory", _MORE_MEMORY)
    # The cause is the first condition but those which only say that a task or a write failed.
    conditions = re.findall(r"\[[A-Z][A-Z_.\d]+\] [^\n]+", text)
    telling = [each for each in conditions if not each.startswith(("[TASK_WRITE_FAILED", "[FAILED_READ_FILE"))]
    message = next(iter(telling or conditions), None) or java_cause(text) or " ".join(text.splitlines()[:2])
    return RunError("Spark: " + re.sub(r' (If necessary set "spark\.sql\.ansi|SQLSTATE:).*', "", message))
