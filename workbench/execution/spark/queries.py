"""Runs a stage on Spark. Rows go in and come out as Parquet files, which needs no jar."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from planner.columns.column import Column
from planner.facts import SparkColumnsOf, TableColumn
from planner.settings import SparkSettings
from planner.types import BOOLEAN, VOID, DataType, parse_type
from workbench.cancellation import Cancellation
from workbench.errors import RunError
from workbench.execution.spark.session import new_session

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

    from workbench.execution.spool import Spool

Inputs = Mapping[str, tuple["Spool", Sequence[Column]]]  # by table name: the rows, and the columns to see them as


def run_query(
    sql: str,
    inputs: Inputs,
    columns: Sequence[Column],
    folder: Path,
    settings: SparkSettings,
    cancellation: Cancellation,
) -> list[Path]:
    """The files of the result, in its order."""
    files = {name: spool.parquet() for name, (spool, _) in inputs.items()}
    spark = new_session(settings, cancellation)
    group = uuid4().hex
    with cancellation.interrupting(lambda: _cancel(spark, group)), _explained():
        spark.sparkContext.setJobGroup(group, "Flow Workbench stage", interruptOnCancel=True)
        for name, (spool, seen_as) in inputs.items():
            stored = spark.read.schema(_schema(spool.columns)).parquet(_literal_path(files[name]))
            _as(stored, seen_as).createOrReplaceTempView(_quoted(name))
        result = spark.sql(sql).toDF(*(f"c{at}" for at in range(len(columns))))
        planned = [f"CAST(c{at} AS {_storable(column.type)}) AS c{at}" for at, column in enumerate(columns)]
        result.selectExpr(*planned).write.option("compression", "snappy").parquet(str(folder))
    return sorted(folder.glob("part-*.parquet"), key=lambda path: (int(path.name.split("-")[1]), path.name))


def result_columns(question: SparkColumnsOf, settings: SparkSettings) -> tuple[TableColumn, ...]:
    spark = new_session(settings, Cancellation())
    with _explained():
        for name, columns in question.tables:
            nulls = [f"CAST(first(NULL) AS {column.type}) AS {_quoted(column.name)}" for column in columns]
            spark.range(0).selectExpr(*nulls or ["id"]).createOrReplaceTempView(_quoted(name))
        fields = spark.sql(f"SELECT * FROM (\n{question.query.strip().rstrip(';')}\n)").schema.fields
    return tuple(TableColumn(field.name, parse_type(_type_text(field.dataType))) for field in fields)


def _type_text(type: object) -> str:
    from pyspark.sql import types

    match type:
        case types.StructType():
            return f"struct<{','.join(f'{_quoted(field.name)}:{_type_text(field.dataType)}' for field in type)}>"
        case types.ArrayType():
            return f"array<{_type_text(type.elementType)}>"
        case types.MapType():
            return f"map<{_type_text(type.keyType)},{_type_text(type.valueType)}>"
        case types.StringType():
            return "string"
    assert isinstance(type, types.DataType)
    return type.simpleString()


def _cancel(spark: SparkSession, group: str) -> None:
    spark.sparkContext._jsc.sc().cancelJobGroupAndFutureJobs(group)


def _schema(columns: Sequence[Column]) -> str:
    return ", ".join(f"{_quoted(column.name)} {_storable(column.type)}" for column in columns if column.type != VOID)


def _as(rows: DataFrame, columns: Sequence[Column]) -> DataFrame:
    stored = iter(rows.columns)
    values = ("NULL" if column.type == VOID else _quoted(next(stored)) for column in columns)
    return rows.selectExpr(*(f"{value} AS {_quoted(c.name)}" for value, c in zip(values, columns, strict=True)))


def _storable(type: DataType) -> DataType:
    """Parquet has no type for what is always null."""
    if type == VOID:
        return BOOLEAN
    return DataType(type.kind, type.precision, type.scale, tuple(map(_storable, type.children)), type.names)


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _literal_path(path: Path) -> str:
    return re.sub(r"([\[\]{}*?\\])", r"\\\1", str(path))


@contextmanager
def _explained() -> Iterator[None]:
    from py4j.protocol import Py4JError  # type: ignore[import-untyped]
    from pyspark.errors import PySparkException

    try:
        yield
    except (PySparkException, Py4JError) as error:
        # The innermost condition is the cause; those around it only say that a task or a write failed.
        conditions = re.findall(r"\[[A-Z][A-Z_.\d]+\] [^\n]+", str(error))
        telling = [text for text in conditions if not text.startswith(("[TASK_WRITE_FAILED", "[FAILED_READ_FILE"))]
        message = next(iter(telling or conditions), " ".join(str(error).splitlines()[:2]))
        message = re.sub(r' (If necessary set "spark\.sql\.ansi|SQLSTATE:).*', "", message)
        raise RunError(f"Spark: {message}") from None
