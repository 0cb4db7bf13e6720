"""A table of awkward values in each engine, and the answers that the engine gives for an expression over it."""

import json
import math
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

from sqlglot import exp

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.dialects.spark import SPARK
from planner.expressions.nodes import Literal, Ref
from planner.expressions.resolve import Environment, resolve
from planner.facts import Entity, Facts, Missing, TableColumn
from planner.sql.expressions.render import Renderer, to_sql
from planner.types import INT, Kind, parse_type

CONFORMANCE = Path(__file__).parent / "conformance"
KINDS = ["duckdb", "sqlite", "postgres", "mysql", "mariadb"]
NOW = datetime(2024, 5, 17, 23, 30, 15, 250000, tzinfo=UTC)
RAISES = "<raises>"


@dataclass
class Data:
    types: dict
    rows: list

    @classmethod
    def load(cls, name):
        table = json.loads((CONFORMANCE / name).read_text())
        types = {column["name"]: parse_type(column["type"]) for column in table["columns"]}
        return cls(types, [tuple(map(plain, row, types.values())) for row in table["rows"]])

    def columns(self):
        return {name: Column(name, type) for name, type in self.types.items()}


def plain(value, type):
    """One Python value for all the ways in which drivers and JSON spell it."""
    if value is None or value is RAISES:
        return value
    match type.kind:
        case Kind.ARRAY:
            return [plain(item, type.children[0]) for item in value]
        case Kind.STRUCT:
            return tuple(map(plain, value.values() if isinstance(value, dict) else value, type.children))
        case Kind.BOOLEAN if value in (0, 1):
            return bool(value)
        case Kind.DECIMAL:
            return Decimal(str(value))
        case Kind.DOUBLE | Kind.FLOAT:
            return float(value)
        case Kind.BINARY:
            return bytes(value)
        case Kind.DATE if isinstance(value, str):
            return date.fromisoformat(value)
        case Kind.TIMESTAMP | Kind.TIMESTAMP_NTZ:
            moment = datetime.fromisoformat(value) if isinstance(value, str) else value
            return moment.astimezone(UTC).replace(tzinfo=None) if getattr(moment, "tzinfo", None) else moment
    return value


def same(a, b, type):
    """Only the last digits of floating-point numbers may differ."""
    if isinstance(a, float) and isinstance(b, float):
        tolerance = 1e-6 if type.kind is Kind.FLOAT else 1e-12
        return (math.isnan(a) and math.isnan(b)) or math.isclose(a, b, rel_tol=tolerance, abs_tol=1e-300)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(same(x, y, type.children[0]) for x, y in zip(a, b, strict=True))
    return a == b and a.__class__ is b.__class__


def resolved(text, columns, spark=None, **environment):
    """With Spark, the functions that the catalogue lacks are typed by it."""

    def column(parts):
        if parts[0] not in columns:
            raise Problem(f"There is no column '{parts[0]}'")
        return columns[parts[0]], parts[1:]

    facts = Facts()
    while True:
        try:
            env = Environment(column, facts=facts, now=NOW, **environment)
            return resolve(text, env, aggregates=True, windows=True)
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


class InDatabase(ExitStack):
    """The table `t`, in the server's default collation, through the product's own session."""

    def __init__(self, scratch, data=None):
        from workbench.base.cancellation import Cancellation
        from workbench.plugin.registry import Connectors

        super().__init__()
        if data:
            scratch.create("t", {name: str(type) for name, type in data.types.items()}, data.rows)
        connectors = Connectors({"db": connection_settings(scratch.settings)}, Path())
        self.callback(connectors.close)
        database = connectors.database("db")
        self.engine = database.system().dialect
        self.columns = {
            column.name: Column(
                column.name, data.types[column.name] if data else column.type, column.nullable, column.native
            )
            for column in database.describe(Entity("db", "t")).columns
        }
        self.session = self.enter_context(database.session(Cancellation()))
        self.renderer = Renderer(self.engine, lambda c: self.engine.types.read(exp.column(c.name), c))

    def sql(self, tree):
        return to_sql(tree, self.engine)

    def values(self, expr, ids=None, group_by="id"):
        """By id or by group. Raises Refusal, or the database's error."""
        column = Ref(self.columns[group_by]) if group_by else Literal(None, INT)
        key, value = self.sql(self.renderer.key(column)), self.sql(self.renderer.value(expr))
        where = f" WHERE id IN ({', '.join(map(str, ids))})" if ids else ""
        grouping = f" GROUP BY {key}" if group_by not in (None, "id") else ""
        rows = self.session.fetch(f"SELECT {key}, {value} FROM t{where}{grouping}")
        return {plain(key, column.type): plain(value, expr.type) for key, value in rows}

    def kept(self, condition):
        return {
            id for [id] in self.session.fetch(f"SELECT id FROM t WHERE {self.sql(self.renderer.condition(condition))}")
        }

    def has_planned_type(self, expr):
        """DuckDB and PostgreSQL compute by type, so a value of another one would go wrong in the next step."""
        name = self.engine.name
        if name not in ("duckdb", "postgres") or expr.type.kind is Kind.VOID:
            return True
        typeof = "typeof" if name == "duckdb" else "pg_typeof"
        value = f"(SELECT {self.sql(self.renderer.value(expr))} FROM t WHERE id < 0 LIMIT 1)"
        wanted = f"CAST(NULL AS {self.engine.literals.type_name(expr.type)})"
        return self.session.fetch(f"SELECT {typeof}({value}) = {typeof}({wanted})")[0][0]


def connection_settings(settings):
    from workbench.plugin.discovery import PLUGINS

    return PLUGINS[settings["type"]].settings(**settings)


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
    return plain(value.astimezone(UTC) if value and type.kind is Kind.TIMESTAMP else value, type)


def _constant(value, type):
    if value is None:
        return f"CAST(NULL AS {type})"
    return f"CAST(CAST(X'{str(value).encode().hex()}' AS string) AS {type})"
