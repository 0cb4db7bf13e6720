"""Every recorded case gives Spark's value and type on every engine, or is refused there with a reason."""

from itertools import groupby

import pytest
from pyspark.errors import PySparkException

from tests.planner.expressions.engines import InSpark, resolved
from tests.support.databases import KINDS
from workbench.testing.conformance import CASES, TABLE, ConformanceSuite, differences, expected_of


@pytest.mark.parametrize("database", [pytest.param("duckdb", marks=pytest.mark.slow), *KINDS[1:]], indirect=True)
class TestConformance(ConformanceSuite):
    test_computed_values_arrive_as_arrow_of_the_planned_type = pytest.mark.slow(
        ConformanceSuite.test_computed_values_arrive_as_arrow_of_the_planned_type
    )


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
