"""A wrong estimate, and work that is larger than memory."""

import duckdb
import pytest

from tests.planner.placement.shop import ITEM_COLUMNS, ITEMS, join, source, target, totals

JOINED = {
    "items": source("pg", "misjudged"),
    "orders": source("my", "orders"),
    "both": join("items", "orders", "items.order_id = orders.order_id", how="full"),
    "out": target("both"),
}


@pytest.mark.servers
def test_work_that_proves_small_does_not_wait_for_spark(run, project, pg):
    pg.create("misjudged", ITEM_COLUMNS, ITEMS)
    pg.execute("ANALYZE misjudged")
    judged = run(JOINED)
    pg.execute("UPDATE pg_class SET reltuples = 1e11 WHERE relname = 'misjudged'")
    assert project.open().explain("flow").places["both"].dialect.name == "spark"
    misjudged = run(JOINED)
    assert misjudged.engine_of("both") == "duckdb"
    assert sorted(misjudged.rows) == sorted(judged.rows)
    assert misjudged.result.rows_moved == judged.result.rows_moved
    assert {stage["engine"] for stage in project.json("explain", "flow", "--analyze")["stages"]} == {
        "postgres",
        "mysql",
        "duckdb",
    }


ROWS = 2_000_000  # of 100 bytes, on each side


@pytest.mark.slow
def test_a_join_and_a_sort_larger_than_memory_spill_and_finish(project):
    for name in ("left", "right"):
        rows = f"SELECT range AS id, repeat(md5(range::text), 3) AS {name}_text FROM range({ROWS})"
        duckdb.sql(f"COPY ({rows}) TO '{project.root / name}.parquet'")
    operators = {
        "a": source("files", "left.parquet"),
        "b": source("files", "right.parquet"),
        "both": join("a", "b", "a.id = b.id"),
        "sorted": {"type": "sort", "input": "both", "by": ["left_text"]},
        "out": target("sorted"),
    }
    project.connect(files={"type": "files", "path": "."}).flow("flow", operators, engine={"memory": "150MB"})
    assert project.open().run("flow").rows_written == ROWS
    found = duckdb.sql(
        f"""SELECT count(DISTINCT id), bool_and(left_text = right_text), bool_and(before <= left_text)
        FROM (SELECT *, lag(left_text) OVER () AS before FROM '{project.root}/out.parquet')"""
    )
    assert found.fetchall() == [(ROWS, True, True)]


@pytest.mark.slow
def test_what_cannot_spill_names_the_setting(project):
    rows = f"SELECT repeat(md5(range::text), 3) AS text FROM range({ROWS})"
    duckdb.sql(f"COPY ({rows}) TO '{project.root}/texts.parquet'")
    operators = {
        "texts": source("files", "texts.parquet"),
        "middle": totals("texts", [], all="size(collect_list(text))"),
        "out": target("middle"),
    }
    project.connect(files={"type": "files", "path": "."}).flow("flow", operators, engine={"memory": "100MB"})
    called = project.cli("run", "flow")
    assert (called.status, "engine.memory" in called.err) == (1, True), called.err
    assert not (project.root / "out.parquet").exists()
