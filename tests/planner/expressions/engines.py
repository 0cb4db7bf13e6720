"""A table of awkward values in each engine, and the answers that the engine gives for an expression over it."""

from datetime import UTC
from pathlib import Path

from sqlglot import exp

from planner.dialects.spark import SPARK
from planner.facts import Facts, Missing, TableColumn
from planner.sql.expressions.render import Renderer, to_sql
from planner.types import Kind, parse_type
from workbench.testing.conformance import ExpressionHarness, normalized, resolve_over

# These are more rows for the generated tests: the ends of each type, rare letters and rare spellings.
EXTREMES = Path(__file__).parent / "extremes.json"
RAISES = "<raises>"


def resolved(text, columns, spark=None, **environment):
    """With Spark, the functions that the catalogue lacks are typed by it."""
    facts = Facts()
    while True:
        try:
            return resolve_over(text, columns, facts, **environment)
        except Missing as missing:
            if spark is None:
                raise
            for question in missing.questions:
                [(name, fields)] = question.tables
                nulls = ", ".join(f"CAST(NULL AS {field.type}) AS {field.name}" for field in fields)
                frame = spark.sql(f"WITH {name} AS (SELECT {nulls}) {question.query}")
                facts.answers[question] = (TableColumn("value", parse_type(frame.schema[0].dataType.simpleString())),)


def sql_for(text, engine, columns, how="value", **environment):
    renderer = Renderer(engine, lambda column: exp.column(column.name))
    return to_sql(getattr(renderer, how)(resolved(text, columns, **environment)), engine)


class InDatabase(ExpressionHarness):
    def kept(self, condition):
        where = self.sql(self.renderer.condition(condition))
        return {id for [id] in self.session.fetch(f"SELECT id FROM t WHERE {where}")}


class InSpark:
    """The table as constants, over which Spark computes a projection without starting a job."""

    def __init__(self, spark, data):
        self.spark, self.columns = spark, data.columns()
        self.renderer = Renderer(SPARK, lambda column: exp.column(column.name))
        rows = ", ".join(f"({', '.join(map(_constant, row, data.types.values()))})" for row in data.rows)
        self.frame = spark.sql(f"SELECT * FROM VALUES {rows} AS t({', '.join(data.types)})")

    def sql(self, expr):
        return to_sql(self.renderer.value(expr), SPARK)

    def each_row(self, texts):
        """For each text its type and, by id, its value or RAISES. Spark's TryEval catches the error of one row."""
        from pyspark.sql.classic.column import Column as SparkColumn

        jvm, parser = self.spark._jvm, self.spark._jsparkSession.sessionState().sqlParser()
        catalyst, classic = jvm.org.apache.spark.sql.catalyst.expressions, jvm.org.apache.spark.sql.classic
        attempt, as_column = catalyst.TryEval, classic.ExpressionUtils.column
        attempts = [
            SparkColumn(as_column(attempt(parser.parseExpression(f"array_repeat({text}, 1)")))) for text in texts
        ]
        table = self.frame.select("id", *(column.alias(f"c{at}") for at, column in enumerate(attempts)))
        types = [parse_type(field.dataType.elementType.simpleString()) for field in table.schema[1:]]
        rows = table.collect()
        return [
            (type, {row[0]: _from_spark(row[at][0], type) if row[at] else RAISES for row in rows})
            for at, type in enumerate(types, 1)
        ]

    def together(self, texts, group_by="id"):
        """The same for aggregates, by group, and for windows. An error is that of the whole query."""
        from pyspark.sql.functions import expr

        ordered = [text for text in texts if "listagg" in text.lower()]
        if ordered and len(texts) > 1:  # beside two DISTINCT aggregates, an ordered listagg crashes Spark's optimizer
            others = [text for text in texts if text not in ordered]
            answers = dict(zip(others, self.together(others, group_by), strict=True)) if others else {}
            return [answers.get(text) or self.together([text], group_by)[0] for text in texts]
        columns = [expr(text).alias(f"c{at}") for at, text in enumerate(texts)]
        key = expr(group_by or "NULL").alias("key")
        table = self.frame.select(key, *columns) if group_by == "id" else self.frame.groupBy(key).agg(*columns)
        types = [parse_type(field.dataType.simpleString()) for field in table.schema]
        rows = [tuple(map(_from_spark, row, types)) for row in table.collect()]
        return [(type, {row[0]: row[at] for row in rows}) for at, type in enumerate(types[1:], 1)]


def _from_spark(value, type):
    """PySpark gives an instant as a clock reading of this process's zone."""
    return normalized(value.astimezone(UTC) if value and type.kind is Kind.TIMESTAMP else value, type)


def _constant(value, type):
    if value is None:
        return f"CAST(NULL AS {type})"
    return f"CAST(CAST(X'{str(value).encode().hex()}' AS string) AS {type})"
