"""The answers that ship in the package are Spark's."""

import json
import os
from random import Random

from planner.probing.probes import FOLDER
from tests.planner.probing.recording import answered, load_table, probe_lines

SHIPPED = [json.loads(line) for line in (FOLDER / "answers.jsonl").read_bytes().splitlines()]


def test_each_probe_has_its_answers_under_its_signature():
    assert [(signature, text) for signature, text, _ in SHIPPED] == probe_lines()


def test_spark_gives_the_shipped_answers(spark):
    """WORKBENCH_TEST_PROBES=2000 asks for all of them."""
    load_table(spark)
    for line in Random(1).sample(SHIPPED, min(int(os.environ.get("WORKBENCH_TEST_PROBES", "12")), len(SHIPPED))):
        assert answered(spark, *line[:2]) == line
