"""Runs a test of loads on each database: inside it, streamed, or by Spark."""

import pytest

from tests.support.databases import KINDS


def places(*ways, kinds=KINDS):
    """Parametrizes `loads`. All of these tests together are too many for the quick tier."""
    marks = {"spark": [pytest.mark.spark]}
    cases = [
        pytest.param(kind, way, marks=[pytest.mark.slow, *marks.get(way, [])], id=f"{kind}-{way}")
        for way in ways
        for kind in kinds
        if way != "spark" or kind in ("sqlite", "postgres")  # its rows take the path of any other stream
    ]
    return pytest.mark.parametrize(("kind", "way"), cases)


everywhere = places("pushed", "streamed")
# For behaviour that no database has its own statements for: each database once, and both ways.
widely = pytest.mark.parametrize(
    ("kind", "way"),
    [
        *places("pushed", kinds=("duckdb", "postgres", "mysql")).args[1],
        *places("streamed", kinds=("sqlite", "postgres", "mariadb")).args[1],
    ],
)
also_from_spark = places("pushed", "streamed", "spark")
