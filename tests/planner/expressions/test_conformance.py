"""Every recorded case gives Spark's value and type on every engine, or is refused there with a reason."""

import json
from itertools import groupby

import pytest
from pyspark.errors import PySparkException

from planner.columns.column import Column
from planner.facts import Missing
from planner.sql.dialect import Refusal
from planner.types import parse_type
from tests.planner.expressions.agreement import differences
from tests.planner.expressions.engines import CONFORMANCE, KINDS, Data, InDatabase, InSpark, plain, resolved
from workbench.base.errors import RunError

TABLE = Data.load("table.json")
CASES = [json.loads(line) for line in (CONFORMANCE / "cases.jsonl").read_text().splitlines()]
SHARES = {"duckdb": 0.90, "postgres": 0.85, "mysql": 0.70, "mariadb": 0.70, "sqlite": 0.40}


def expected_of(case):
    type = parse_type(case["type"])
    if case["kind"] == "scalar":
        return {id: plain(value, type) for id, value in enumerate(case["expected"], 1)}
    return {
        group and plain(group, TABLE.types[case["group_by"]]): plain(value, type) for group, value in case["expected"]
    }


def faults_of(database, case):
    """Raises Refusal, or Missing for a function that only Spark has."""
    expr = resolved(case["expr"], database.columns)
    if str(expr.type) != case["type"]:
        return [f"its type is {expr.type}"]
    try:
        found = database.values(expr, group_by=case.get("group_by", "id"))
    except RunError as error:
        return [] if case["kind"] == "error" else [str(error)]
    if case["kind"] == "error":
        return ["it does not raise"]
    return differences(expected_of(case), found, expr.type) + ["it has another type"] * (
        not database.has_planned_type(expr)
    )


@pytest.mark.parametrize("kind", [pytest.param("duckdb", marks=pytest.mark.slow), *KINDS[1:]])
def test_an_engine_agrees_or_refuses_and_computes_its_share(scratch, kind):
    faults, computed = {}, 0
    with InDatabase(scratch(kind), TABLE) as database:
        for case in CASES:
            try:
                faults[case["expr"]] = faults_of(database, case)
                computed += 1
            except Refusal as refusal:
                assert refusal.reason.startswith(f"{database.engine} cannot compute ")
            except Missing:
                continue
    assert {text: found for text, found in faults.items() if found} == {}
    assert computed / len(CASES) >= SHARES[kind]


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_computed_values_arrive_as_arrow_of_the_planned_type(scratch, kind):
    with InDatabase(scratch(kind), TABLE) as database:
        selected = []
        for case in (case for case in CASES if case["kind"] == "scalar"):
            try:
                expr = resolved(case["expr"], database.columns)
                selected.append((case, expr.type, database.sql(database.renderer.value(expr))))
            except (Refusal, Missing):
                continue
        faults = {}
        for _, batch in groupby(enumerate(selected), lambda item: item[0] // 10):
            cases, types, values = zip(*(item for _, item in batch), strict=True)
            columns = [Column(f"c{at}", type) for at, type in enumerate(types)]
            select = ", ".join(f"{value} AS {column.name}" for value, column in zip(values, columns, strict=True))
            table = database.session.read(f"SELECT {select} FROM t ORDER BY id", columns).read_all()
            for case, type, found in zip(cases, types, table.columns, strict=True):
                by_id = {id: plain(value, type) for id, value in enumerate(found.to_pylist(), 1)}
                faults[case["expr"]] = differences(expected_of(case), by_id, type)
    assert {text: found for text, found in faults.items() if found} == {}


@pytest.mark.parametrize("rewritten", [False, True], ids=["original text", "our SQL"])
def test_spark_gives_the_recorded_answers(spark, rewritten):
    table, faults = InSpark(spark, TABLE), {}

    def text_of(case):
        return table.sql(resolved(case["expr"], table.columns, spark)) if rewritten else case["expr"]

    def batch_of(case):
        return case["kind"], str(case.get("group_by")), case["category"]

    for (kind, _, _), batch in groupby(sorted(CASES, key=batch_of), batch_of):
        cases = list(batch)
        if kind == "error":
            for case in cases:
                with pytest.raises(PySparkException, match=case["expected"]):
                    table.together([text_of(case)])
            continue
        answers = table.together(list(map(text_of, cases)), cases[0].get("group_by", "id"))
        for case, (type, found) in zip(cases, answers, strict=True):
            planned = resolved(case["expr"], table.columns, spark).type
            wrong_type = [f"{type}, planned {planned}"] * (not case["type"] == str(type) == str(planned))
            faults[case["expr"]] = wrong_type + differences(expected_of(case), found, type)
    assert {text: found for text, found in faults.items() if found} == {}
