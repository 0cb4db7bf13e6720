import pytest

from workbench.testing.harness import Loads


@pytest.fixture
def loads(project, scratch, kind, way):
    database = scratch(kind)
    return Loads(project, database, database if way == "pushed" else scratch("duckdb"), way)
