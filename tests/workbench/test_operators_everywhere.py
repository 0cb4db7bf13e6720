"""One suite for every engine: each operator gives the same rows, and runs where it should."""

from collections import Counter

import pytest

from planner.flow import parse_flow
from tests.support.operator_cases import CASES, NUMBERED, TABLES
from tests.support.workspace import Project

PLACES = ["duckdb", "sqlite", "postgres", "mysql", pytest.param("spark", marks=pytest.mark.spark)]
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=PLACES)
def place(request, module_scratch, tmp_path_factory):
    database = module_scratch("duckdb" if request.param == "spark" else request.param)
    for name, (columns, rows) in TABLES.items():
        database.create(name, columns, rows)
    project = Project(tmp_path_factory.mktemp("workspace")).connect(db=database).flow("numbered", **NUMBERED)
    yield request.param, database, project, project.open()
    project.close()


@pytest.mark.parametrize("name", CASES)
def test_rows_and_placement(place, name):
    (engine, database, project, workspace), case = place, CASES[name]
    table = f"out_{list(CASES).index(name)}"
    own = parse_flow(name, {"operators": case.operators})
    sources = {table: {"type": "source", "connection": "db", "entity": table} for table in TABLES if own.readers(table)}
    target = {"type": "target", "input": case.at, "connection": "db", "entity": table, "mode": "append", "create": True}
    project.flow(table, sources | case.operators | {"out": target})

    result = workspace.run(table, **({"engine": "spark", "pushdown": False} if engine == "spark" else {}))

    written = Counter(tuple(map(comparable, row)) for row in database.rows(f"SELECT * FROM {table}"))
    assert written == Counter(tuple(map(comparable, row)) for row in case.rows)
    if engine == "spark":
        assert "spark" in {stage.place.engine.name for stage in result.plan.stages}
        assert result.plan.pushdown == "none"
    elif engine in case.elsewhere:
        assert result.plan.pushdown != "full"
    else:
        assert (result.plan.pushdown, result.rows_moved) == ("full", 0), result.plan.reasons


def comparable(value):
    """SQLite gives dates as text."""
    return value.isoformat() if hasattr(value, "isoformat") else value
