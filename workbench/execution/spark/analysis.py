"""Asks Spark's analyzer for the types of what only Spark can compute. Nothing is run."""

from planner.facts import SparkColumnsOf, TableColumn
from planner.settings import SparkSettings
from workbench.cancellation import Cancellation
from workbench.execution.spark.frames import explained, planned_type, quoted
from workbench.execution.spark.session import session


def result_columns(question: SparkColumnsOf, settings: SparkSettings) -> tuple[TableColumn, ...]:
    with explained(), session(settings, Cancellation()) as spark:
        for name, columns in question.tables:
            # Aggregates, since a function may treat a constant otherwise than a column.
            nulls = [f"CAST(first(NULL) AS {column.type}) AS {quoted(column.name)}" for column in columns]
            spark.range(0).selectExpr(*nulls or ["id"]).createOrReplaceTempView(quoted(name))
        # As a subquery, so that a statement which is no query is refused rather than run.
        fields = spark.sql(f"SELECT * FROM (\n{question.query.strip().rstrip(';')}\n)").schema.fields
    return tuple(TableColumn(field.name, planned_type(field.dataType)) for field in fields)
