"""The TPC-H queries as `sql` operators give DuckDB's answers, with the tables in one database and in two."""

import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

from tests.support.workspace import Project

QUERIES = re.split(r"^-- \d+\n", (Path(__file__).parents[1] / "support" / "tpch.sql").read_text(), flags=re.M)[1:]
KEYS = {
    "region": "r_regionkey",
    "nation": "n_nationkey",
    "supplier": "s_suppkey",
    "customer": "c_custkey",
    "part": "p_partkey",
    "partsupp": "ps_partkey, ps_suppkey",
    "orders": "o_orderkey",
    "lineitem": "l_orderkey, l_linenumber",
}
LAYOUTS = {
    "one": dict.fromkeys(KEYS, "first"),
    "two": dict.fromkeys(KEYS, "first") | dict.fromkeys(("orders", "part", "supplier", "region"), "second"),
}


@pytest.fixture(scope="module", params=[pytest.param("postgres", marks=pytest.mark.servers)])
def tpch(request, module_scratch, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("tpch"))
    generator = Path(sys.executable).with_name("tpchgen-cli")
    subprocess.run([generator, "parquet", "-s", "0.01", "--output-dir", project.root / "data"], check=True)
    databases = {"first": module_scratch(request.param), "second": module_scratch("mysql")}
    project.connect(files={"type": "files", "path": "data"}, **databases)
    project.json("copy", "files:*", "first", "--mode", "append")
    project.json("copy", "first:orders,part,supplier,region", "second", "--mode", "append")
    reference = duckdb.connect()
    for table, key in KEYS.items():
        reference.execute(f"CREATE VIEW {table} AS FROM '{project.root / 'data' / table}.parquet'")
        for name in {layout[table] for layout in LAYOUTS.values()}:
            databases[name].execute(f"ALTER TABLE {table} ADD PRIMARY KEY ({key})")
    databases["first"].execute("ANALYZE")
    yield project, project.open(), reference, databases["first"]
    project.close()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("number", range(1, 23))
def test_query(tpch, number, layout):
    (project, workspace, reference, database), query, name = tpch, QUERIES[number - 1], f"q{number}_{layout}"
    sources = {
        table: {"type": "source", "connection": place, "entity": table} for table, place in LAYOUTS[layout].items()
    }
    answer = {"type": "sql", "inputs": list(KEYS), "query": query}
    out = {"type": "target", "input": "answer", "connection": "first", "entity": name, "mode": "append", "create": True}
    project.flow(name, sources | {"answer": answer, "out": out})

    result = workspace.run(name, engine="duckdb")

    expected = reference.execute(query).fetchall()
    assert any(row[:2][-1] for row in expected), "an empty answer would prove nothing"
    assert database.rows(f"SELECT * FROM {name}") == [tuple(map(as_spark_rounds, row)) for row in expected]
    assert layout == "two" or (result.plan.pushdown, result.rows_moved) == ("full", 0), result.plan.reasons


def as_spark_rounds(value):
    """DuckDB divides and averages decimals as doubles, where Spark keeps six places or more."""
    return pytest.approx(Decimal(value), abs=Decimal("1e-6")) if isinstance(value, float) else value
