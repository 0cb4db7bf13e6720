"""Asks Spark for the probes' answers. `python -m tests.planner.probing.recording` writes them into the package."""

import json
import re
from itertools import product

from pyspark.errors import PySparkException

from planner.diagnostics import Problem
from planner.dialects.spark import SparkDialect
from planner.expressions.nodes import AggregateCall, Call, WindowCall
from planner.probing.answers import normalized
from planner.probing.probes import FOLDER, RAISES
from planner.probing.probes.shapes import SHAPES, keeps_order
from planner.probing.probes.table import COLUMNS, SIZE, VALUES, resolved
from planner.probing.signatures import of_call
from planner.relations import Values
from planner.sql.expressions.render import to_sql
from planner.sql.queries.builder import QueryBuilder
from planner.types import TIMESTAMP

SPARK = SparkDialect()
ORDERED = "(PARTITION BY g ORDER BY id)|(ORDER BY id ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING)"
ORDERED += "|(ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING)"
FRAMES = {"<ordered frames>": f"{{{ORDERED}}}", "<frames>": f"{{{ORDERED}|(PARTITION BY g)|(ORDER BY j)}}"}


def expressions():
    """Yields the signature and the text of each probe. One that the parser turns into a plain column has none."""
    for line in (FOLDER / "expressions.txt").read_text("utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        for name, frames in FRAMES.items():
            line = line.replace(name, frames)
        pieces = re.split(r"\{([^{}]*\|(?:[^{}]|\{\d\})*)\}", line.replace("{3}", "<3>"))
        for chosen in product(*(piece.split("|") if at % 2 else [piece] for at, piece in enumerate(pieces))):
            text = "".join(chosen).replace("¦", "|").replace("<3>", "{3}")
            try:
                expr = resolved(text)
            except Problem as problem:
                raise ValueError(f"{text}: {problem}") from None
            if isinstance(expr, Call | AggregateCall | WindowCall):
                yield of_call(expr), text


def stored(value):
    return value if value is None or isinstance(value, bool | int | str) else str(value)


def load_table(spark):
    rows = Values(tuple(COLUMNS.values()), tuple(zip(*VALUES.values(), strict=True)))
    query = to_sql(QueryBuilder(SPARK).query(rows)[0], SPARK)
    table = spark.sql(query)
    # The values are inlined, so that Spark computes a scalar probe without a job.
    table.createOrReplaceTempView("probe")


def answers_of(spark, text):
    expr = resolved(text)
    value = f"CAST({text} AS timestamp_ntz)" if expr.type == TIMESTAMP else text

    def fetch(key, clause=""):
        frame = spark.sql(f"SELECT {key}, {value} FROM probe {clause}")
        return sorted(([key, stored(normalized(found, expr.type))] for key, found in frame.collect()), key=repr)

    try:
        if isinstance(expr, AggregateCall):
            return [fetch("g", "GROUP BY g"), fetch("0", "WHERE id < 0")]
        return [fetch("id")] if isinstance(expr, WindowCall) else [found for _, found in sorted(fetch("id"))]
    except PySparkException:
        if not isinstance(expr, Call):
            return RAISES
    return [_or_raises(lambda row=row: fetch("id", f"WHERE id = {row + 1}")[0][1]) for row in range(SIZE)]


def _or_raises(compute):
    try:
        return compute()
    except PySparkException:
        return RAISES


def rows_of(spark, name):
    signature, shape = SHAPES[name]
    rows = [list(row) for row in spark.sql(to_sql(QueryBuilder(SPARK).query(shape())[0], SPARK)).collect()]
    return rows if keeps_order(signature) else sorted(rows, key=repr)


def probe_lines():
    return [*dict.fromkeys(expressions()), *((signature, name) for name, (signature, _) in SHAPES.items())]


def answered(spark, signature, text):
    return [signature, text, rows_of(spark, text) if text in SHAPES else answers_of(spark, text)]


if __name__ == "__main__":
    from workbench.runtime.spark.session import embedded_session

    path, session = FOLDER / "answers.jsonl", embedded_session()
    load_table(session)
    # Only new probes are asked. Delete the file after a change to the table.
    known = {each[1]: each[2] for each in map(json.loads, path.read_bytes().splitlines())} if path.exists() else {}
    lines = [
        [signature, text, known[text]] if text in known and text not in SHAPES else answered(session, signature, text)
        for signature, text in probe_lines()
    ]
    path.write_text(
        "".join(json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n" for line in lines), "utf-8"
    )
