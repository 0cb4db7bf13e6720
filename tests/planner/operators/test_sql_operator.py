"""The `sql` operator against Spark given the same text."""

from collections import Counter

import pytest

from planner.relations import Opaque, nodes
from tests.support.operator_cases import TABLES
from tests.support.sql_cases import LOWERED, OPAQUE
from tests.support.workspace import Project


@pytest.fixture(scope="module")
def both(module_scratch, tmp_path_factory, spark):
    database, reference = module_scratch("duckdb"), spark.newSession()
    # For a few rows, compiling a query and planning it again at each shuffle take longer than running it.
    for key, value in {"codegen.wholeStage": False, "adaptive.enabled": False, "shuffle.partitions": 1}.items():
        reference.conf.set(f"spark.sql.{key}", value)
    reference.conf.set("spark.sql.codegen.factoryMode", "NO_CODEGEN")
    for name, (columns, rows) in TABLES.items():
        database.create(name, columns, rows)
        types = [type.removesuffix(" primary key") for type in columns.values()]
        cells = (
            ", ".join(
                f"cast({'null' if value is None else repr(str(value))} as {type})"
                for value, type in zip(row, types, strict=True)
            )
            for row in rows
        )
        reference.sql(f"create temp view {name} ({', '.join(columns)}) as values ({'), ('.join(cells)})")
    project = Project(tmp_path_factory.mktemp("workspace")).connect(db=database)
    yield project, project.open(), reference
    project.close()


@pytest.mark.parametrize("query", LOWERED + OPAQUE)
def test_names_types_and_rows_are_sparks(both, query):
    project, workspace, reference = both
    sources = {table: {"type": "source", "connection": "db", "entity": table} for table in TABLES}
    project.flow("f", sources | {"x": {"type": "sql", "inputs": list(TABLES), "query": query}})

    ours, sparks = workspace.preview("f", at="x"), reference.sql(query)

    assert [(column.name, str(column.type)) for column in ours.columns] == sparks.dtypes
    arrange = list if " limit " in query else Counter
    assert arrange(ours.rows) == arrange(map(tuple, sparks.collect()))
    flow = workspace.flow("f")
    relation = workspace.runtime().lower_flow(flow, workspace.options(flow)).outputs["x"].relation
    assert any(isinstance(node, Opaque) for node in nodes(relation)) == (query in OPAQUE)


def test_a_query_that_spark_runs_has_the_functions_conditions_and_clock_of_the_flow(both):
    project, _, _ = both
    functions = {
        "twice": {"arguments": ["day"], "expression": "day * 2 -- doubled"},
        "Sum_Twice": {"arguments": ["a", "b"], "expression": "twice(a + b)"},
    }
    query = """
        select sum_twice(min(id), twice(coalesce(max(q1), 1) - 1)) v, 'twice(now())' t, current_timestamp() a,
               (select now()) b, min(moment) c, current_date = date(min(moment)) d
        from stamped where :wanted group by id grouping sets ((id), ()) having id is null"""
    operators = {
        "wide": {"type": "source", "connection": "db", "entity": "wide"},
        "stamped": {"type": "expression", "input": "wide", "derive": {"moment": "current_timestamp"}},
        "x": {"type": "sql", "inputs": ["stamped"], "query": query},
    }
    parameters = {"wanted": {"type": "condition", "default": "twice(id) = 2 or false"}}
    project.configure(functions=functions).flow("named", operators, parameters=parameters)

    [(value, text, *moments, is_today)] = project.open().preview("named", at="x").rows

    assert (value, text, is_today) == (38, "twice(now())", True)
    assert len(set(moments)) == 1
