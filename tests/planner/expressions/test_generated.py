"""Random expressions over awkward rows: every engine against Spark, which is given the original text.

For a longer run: EXPRESSION_ROUNDS=10 EXPRESSION_SEED=7 pytest tests/planner/expressions/test_generated.py
"""

import math
import os
from collections import defaultdict
from contextlib import suppress
from functools import cache
from itertools import groupby
from random import Random

import pytest
from pyspark.errors import PySparkException

from planner.diagnostics import Problem
from planner.sql.dialect import Refusal
from tests.planner.expressions import generating
from tests.planner.expressions.agreement import REFUSED, disagreements, eager_parts, false_claims
from tests.planner.expressions.engines import EXTREMES, RAISES, InDatabase, InSpark, resolved
from tests.planner.expressions.random_rows import random_data, random_json
from tests.support.databases import KINDS
from workbench.testing.conformance import CaseTable, differences, normalized

ROUNDS = int(os.environ.get("EXPRESSION_ROUNDS", "1"))
SEED = int(os.environ.get("EXPRESSION_SEED", "1"))


def awkward_data():
    data = CaseTable.load()
    extremes = CaseTable.load(EXTREMES).rows
    return CaseTable(
        data.types, data.rows + extremes + [(200 + id, *row) for id, *row in random_data(Random(SEED), 30).rows]
    )


def with_special_doubles():
    data = CaseTable.load()
    specials = enumerate([math.nan, math.inf, -math.inf, -0.0])
    return CaseTable(
        data.types, data.rows[:8] + [(100 + at, *data.rows[at][1:6], f, *data.rows[at][7:]) for at, f in specials]
    )


def in_batches(ask, texts, size=30):
    """Leaves out a text that fails for the whole table, as a constant that raises does."""
    answers = {}
    for _, numbered in groupby(enumerate(texts), lambda item: item[0] // size):
        batch = [text for _, text in numbered]
        try:
            answers |= zip(batch, ask(batch), strict=True)
        except (PySparkException, ValueError, OverflowError):
            answers |= in_batches(ask, batch, math.ceil(len(batch) / 4)) if len(batch) > 1 else {}
    return answers


class Scalars:
    """Spark's answer for each text and row."""

    def __init__(self, spark, data, texts):
        self.data, self.table = data, InSpark(spark, data)
        self.answers = in_batches(self.table.each_row, list(dict.fromkeys(texts)))
        self.exprs = {}
        for text, (_, values) in self.answers.items():
            try:
                self.exprs[text] = resolved(text, self.table.columns, spark)
            except Problem:
                assert set(values.values()) == {RAISES}, f"Spark computes {text}"
        assert len(self.exprs) > 0.9 * len(set(texts))

    def excuse(self, text):
        """The stated limits: a part that fails beside a null, a double that overflows, a year past 9999."""

        @cache
        def parts():
            found = in_batches(self.table.each_row, list(map(self.table.sql, eager_parts(self.exprs[text]))))
            return [values for _, values in found.values()]

        def excused(id, error):
            values = [self.answers[text][1][id], *(part[id] for part in parts())]
            overflows = error and any(value in (math.inf, -math.inf) for value in values) and "range" in error
            return RAISES in values[1:] or overflows or "years 1 to 9999" in (error or "")

        return excused

    def faults_on(self, scratch, least_share=0.5):
        faults, computed = {}, 0
        with InDatabase(scratch, self.data) as database:
            for text in self.exprs:
                expr = resolved(text, database.columns, self.table.spark)
                found = disagreements(database, expr, self.answers[text][1], self.excuse(text))
                computed += found != REFUSED
                faults |= {text: found[:3]} if found and found != REFUSED else {}
        assert computed > len(self.exprs) * least_share
        return faults


@pytest.fixture(scope="module")
def scalars(spark):
    random = Random(SEED)
    return Scalars(spark, awkward_data(), generating.scalars(random, ROUNDS, 0) + generating.scalars(random, ROUNDS, 1))


def test_types_and_properties_hold_and_our_sql_means_the_same_to_spark(scalars):
    ours = in_batches(scalars.table.each_row, list(map(scalars.table.sql, scalars.exprs.values())))
    faults = {}
    for text, expr in scalars.exprs.items():
        (type, expected), (our_type, found) = scalars.answers[text], ours[scalars.table.sql(expr)]
        skipped = [id for id in found if {repr(found[id]), repr(expected[id])} == {"None", repr(RAISES)}]
        found |= {id: expected[id] for id in skipped if scalars.excuse(text)(id, None)}
        wrong_type = [f"{type}, planned {expr.type}"] * (not type == expr.type == our_type)
        faults[text] = wrong_type + false_claims(expr, expected) + differences(expected, found, type)[:3]
    assert {text: found for text, found in faults.items() if found} == {}


@pytest.mark.parametrize("kind", KINDS)
def test_scalars_agree(scalars, scratch, kind):
    assert scalars.faults_on(scratch(kind)) == {}


@pytest.mark.parametrize("kind", ["duckdb", "postgres"])
def test_nan_and_infinity_agree(spark, scratch, kind):
    shapes = [shape for type in generating.TYPES for shape in generating.shapes(type)]
    on_doubles = [shape.replace("<number>", "f", 1).replace("<double>", "f", 1) for shape in shapes]
    texts = [generating.filled(shape, Random(SEED), 0) for shape in on_doubles if shape not in shapes]
    assert Scalars(spark, with_special_doubles(), texts).faults_on(scratch(kind)) == {}


READINGS = [
    *(
        f"try_cast(n AS {type})"
        for type in ["int", "bigint", "tinyint", "double", "boolean", "decimal(12,2)", "decimal(3,3)"]
    ),
    *(f"try_cast(ds AS {type})" for type in ("date", "timestamp", "timestamp_ntz")),
    *(f"try_to_timestamp(ds, {pattern})" for pattern in generating.choices("reads")),
    *(f"try_cast(f AS {type})" for type in ("string", "int", "decimal(20,2)", "decimal(4,4)")),
    *(
        "round(f, 2)",
        "bround(f, 3)",
        "d / nullif(e, 0)",
        "bround(e, 2)",
        "upper(s)",
        "lower(s || u)",
        "initcap(s || u)",
    ),
    *("timestampdiff(MONTH, ts, dt)", "months_between(ts, dt)", "to_utc_timestamp(ts, 'Europe/Berlin')", "s < u"),
    *(f"{name}(s || u, {pattern})" for name in ("rlike", "regexp_substr") for pattern in generating.choices("regex")),
]


@pytest.fixture(scope="module")
def readings(spark):
    return Scalars(spark, random_data(Random(SEED), 250 * ROUNDS), READINGS)


@pytest.mark.parametrize("kind", ["duckdb", "postgres", "mysql", "mariadb"])
def test_many_spellings_and_halves_agree(readings, scratch, kind):
    assert readings.faults_on(scratch(kind)) == {}


def test_json_agrees(spark, duckdb_file):
    paths = ["'$.a'", "'$.a.b'", "'$[0]'", "'$.b[1]'", "\"$['c d']\""]
    texts = [*(f"get_json_object(s, {path})" for path in paths), "json_array_length(s)", "json_object_keys(s)"]
    assert Scalars(spark, random_json(Random(SEED), 300 * ROUNDS), texts).faults_on(duckdb_file) == {}


@pytest.fixture(scope="module")
def gathered(spark):
    """By the column that is grouped by, which is id for windows: each text with Spark's type and values."""
    random, table, answers = Random(SEED), InSpark(spark, CaseTable.load()), defaultdict(dict)
    for type, group_by in [("aggregate", "s"), ("aggregate", "b"), ("window", "id")] * ROUNDS:
        texts = [generating.filled(shape, random, 0) for shape in generating.shapes(type)]
        answers[group_by] |= in_batches(lambda batch, key=group_by: table.together(batch, key), texts)
    return table, answers


def test_our_aggregates_and_windows_mean_the_same_to_spark(gathered):
    table, answers = gathered
    for group_by, expected in answers.items():
        exprs = [resolved(text, table.columns, table.spark) for text in expected]
        answered = in_batches(lambda batch, key=group_by: table.together(batch, key), list(map(table.sql, exprs)))
        ours = [answered[table.sql(expr)] for expr in exprs]
        for (text, (type, values)), expr, (our_type, found) in zip(expected.items(), exprs, ours, strict=True):
            assert type == expr.type == our_type, text
            assert false_claims(expr, values) + differences(values, found, type) == [], text


@pytest.mark.parametrize("kind", KINDS)
def test_aggregates_and_windows_agree(gathered, scratch, kind):
    (table, answers), faults = gathered, {}
    with InDatabase(scratch(kind), CaseTable.load()) as database:
        for group_by, expected in answers.items():
            for text, (type, values) in expected.items():
                try:
                    found = database.values(resolved(text, database.columns, table.spark), group_by=group_by)
                except Refusal:
                    continue
                faults[text] = differences(values, found, type)[:3]
    assert len(faults) > 25
    assert {text: found for text, found in faults.items() if found} == {}


@pytest.mark.parametrize("kind", KINDS)
def test_windows_agree_side_by_side(gathered, scratch, kind):
    """An engine shares sorts between the windows of one query, and can get that wrong."""
    (table, answers), random, windows = gathered, Random(SEED), {}
    with InDatabase(scratch(kind), CaseTable.load()) as database:
        for text in answers["id"]:
            with suppress(Refusal):
                windows[text] = database.sql(database.renderer.value(resolved(text, database.columns, table.spark)))
        for _ in range(40 * ROUNDS):
            texts = random.sample(list(windows), 4)
            rows = database.session.fetch(f"SELECT id, {', '.join(map(windows.get, texts))} FROM t ORDER BY id")
            for at, text in enumerate(texts, 1):
                type, values = answers["id"][text]
                assert differences(values, {row[0]: normalized(row[at], type) for row in rows}, type) == [], (
                    text,
                    texts,
                )
