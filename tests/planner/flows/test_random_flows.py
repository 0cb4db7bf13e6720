"""Whole flows, wherever their steps are placed, give the rows that Spark gives for the original text.

WORKBENCH_TEST_FLOWS=200-900 runs other seeds, and more of them.
"""

import json
import os
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from planner.types import parse_type
from tests.planner.flows.generator import COLUMNS, SIZES, RandomFlow, table_rows
from tests.support.workspace import Project
from workbench.plugin.arrow import arrow_type

pytestmark = [pytest.mark.servers, pytest.mark.spark]

FIRST, LAST = map(int, os.environ.get("WORKBENCH_TEST_FLOWS", "0-40").split("-"))
DATABASES = ["postgres", "mysql", "mariadb", "sqlite", "duckdb"]
TYPES = {name: type.removesuffix(" primary key") for name, type in COLUMNS.items()}


@pytest.fixture(scope="module")
def world(module_scratch, spark, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("flows"))
    databases = {kind: module_scratch(kind) for kind in DATABASES}
    schema = pa.schema({name: arrow_type(parse_type(type)) for name, type in TYPES.items()})
    reference = spark.newSession()
    reference.conf.set("spark.sql.shuffle.partitions", "1")
    for table in SIZES:
        for kind, database in databases.items():
            database.create(table, COLUMNS, table_rows(table))
            database.execute(f"ANALYZE {'TABLE ' * (kind in ('mysql', 'mariadb'))}{database.quote(table)}")
        path = project.root / f"{table}.parquet"
        pq.write_table(
            pa.Table.from_pylist([dict(zip(TYPES, row, strict=True)) for row in table_rows(table)], schema), path
        )
        reference.read.parquet(str(path)).createOrReplaceTempView(table)
    project.connect(**databases, files={"type": "files", "path": "."})
    yield project, project.open(), databases, reference
    project.close()


@pytest.mark.parametrize("seed", range(FIRST, LAST))
def test_a_flow_gives_sparks_rows(world, seed):
    project, workspace, databases, reference = world
    flow = RandomFlow(seed, [*DATABASES, "files"], spark_only=seed % 8 == 7)
    # SQLite gives decimals and dates back as floats and text, so it is only a source here.
    target = flow.chance.choice([*(name for name in flow.connections if name != "sqlite"), "files"])
    entities = [f"out_{seed}_{at}" + ".parquet" * (target == "files") for at in range(len(flow.results))]
    written = {"type": "target", "connection": target, "mode": "append", "create": True}
    targets = {
        f"out{at}": written | {"input": node.name, "entity": entities[at]} for at, node in enumerate(flow.results)
    }
    project.flow(f"flow_{seed}", flow.operators | targets)
    call = [{}, {"engine": "spark"}, {"engine": "duckdb", "pushdown": False}][{3: 1, 5: 2}.get(seed % 16, 0)]
    described = "\n".join(f"{name}: {json.dumps(fields)}" for name, fields in (flow.operators | targets).items())

    workspace.run(f"flow_{seed}", **call)

    for node, entity in zip(flow.results, entities, strict=True):
        expected = [tuple(row) for row in reference.sql(flow.sql(node)).collect()]
        if target == "files":
            rows = [tuple(row.values()) for row in pq.read_table(project.root / entity).to_pylist()]
            assert not node.is_ordered or rows == expected, described
        else:
            rows = databases[target].rows(f"SELECT * FROM {entity}")
        assert Counter(rows) == Counter(expected), described
        if seed % 2 == 0:
            previewed = workspace.preview(f"flow_{seed}", node.name, rows=len(expected) + 1)
            assert Counter(previewed.rows) == Counter(expected), described
