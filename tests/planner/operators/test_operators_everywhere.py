"""One suite for every engine: each operator gives the same rows, and runs where it should."""

from collections import Counter

import pytest

from planner.flow import parse_flow
from tests.support.operator_cases import CASES, NUMBERED, TABLES
from tests.support.workspace import Project

pytestmark = pytest.mark.slow


def shop(database, folder):
    for name, (columns, rows) in TABLES.items():
        database.create(name, columns, rows)
    return Project(folder).connect(db=database).flow("numbered", **NUMBERED)


def with_sources(case):
    own = parse_flow("case", {"operators": case.operators})
    sources = {table: {"type": "source", "connection": "db", "entity": table} for table in TABLES if own.readers(table)}
    return sources | case.operators


def into(table, input):
    return {"type": "target", "input": input, "connection": "db", "entity": table, "mode": "append", "create": True}


@pytest.fixture(scope="module", params=["duckdb", "sqlite", "postgres", "mysql"])
def place(request, module_scratch, tmp_path_factory):
    database = module_scratch(request.param)
    project = shop(database, tmp_path_factory.mktemp("workspace"))
    yield database, project, project.open()
    project.close()


@pytest.mark.parametrize("name", CASES)
def test_rows_and_placement(place, name):
    (database, project, workspace), case = place, CASES[name]
    table = f"out_{list(CASES).index(name)}"
    project.flow(table, with_sources(case) | {"out": into(table, case.at)})

    result = workspace.run(table)

    assert counted(database.rows(f"SELECT * FROM {table}")) == counted(case.rows)
    if database.engine in case.elsewhere:
        assert result.plan.pushdown != "full"
    else:
        assert (result.plan.pushdown, result.rows_moved) == ("full", 0), result.plan.reasons


@pytest.fixture(scope="module")
def from_spark(module_scratch, tmp_path_factory):
    """A Spark job costs more than its rows do, so all the cases share one, each with columns of its own."""
    database, operators = module_scratch("duckdb"), {}
    project = shop(database, tmp_path_factory.mktemp("workspace"))
    for at, case in enumerate(CASES.values()):
        project.flow(f"case_{at}", with_sources(case))
        apart = {"rename": "*", "to": f"case_{at}_$0"}
        operators[f"rows_{at}"] = {"type": "flow", "flow": f"case_{at}", "output": case.at, "columns": apart}
        operators[f"case_{at}"] = {"type": "expression", "input": f"rows_{at}", "derive": {"number": str(at)}}
    every = {"type": "union", "inputs": [f"case_{at}" for at in range(len(CASES))], "all": True, "fill_missing": True}
    project.flow("every", operators | {"every": every, "out": into("every", "every")})
    result = project.open().run("every", engine="spark", pushdown=False)
    project.close()
    return database, result.plan


@pytest.mark.spark
@pytest.mark.parametrize("name", CASES)
def test_rows_on_spark(from_spark, name):
    (database, plan), at = from_spark, list(CASES).index(name)
    written = database.rows(f"SELECT COLUMNS('^case_{at}_') FROM every WHERE number = {at}")
    assert counted(written) == counted(CASES[name].rows)
    assert plan.pushdown == "none"
    assert any(f"rows_{at}" in stage.operators for stage in plan.stages if stage.place.dialect.name == "spark")


def counted(rows):
    """SQLite gives dates as text."""
    return Counter(tuple(value.isoformat() if hasattr(value, "isoformat") else value for value in row) for row in rows)
