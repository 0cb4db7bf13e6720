"""The same flows on a cluster. A process has one Spark context, so a standalone one gets a process."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.planner.placement.shop import derive, join, source, target, totals
from tests.support import cluster

pytestmark = [pytest.mark.servers, pytest.mark.spark]

ROWS = 200_000
FLOW = {
    "sales": source("pg", "sales"),
    "shops": source("my", "shops"),
    "regions": source("files", "regions.csv"),
    "sold": join("sales", "shops", "sales.shop = shops.shop"),
    "placed": join("sold", "regions", "sold.region = regions.region"),
    "heard": derive("placed", sound="soundex(name)"),
}
SUMMARY = "SELECT count(*), count(DISTINCT id), sum(amount), min(sound), max(at) = min(at) FROM loaded"


@pytest.fixture
def shop(project, postgres, mysql):
    postgres.execute(f"""CREATE TABLE sales AS SELECT id, id % 4 AS shop, 1.25::numeric(6,2) AS amount,
        timestamp '2024-03-10 02:30' AS at FROM generate_series(1, {ROWS}) id; ANALYZE""")
    mysql.create("shops", {"shop": "int", "region": "int"}, [(shop, shop % 2) for shop in range(4)])
    project.write("regions.csv", "region,name\n0,North\n1,South\n")
    return project.connect(pg=postgres, my=mysql, files={"type": "files", "path": "."})


def staging_tables(postgres):
    return [
        name for (name,) in postgres.rows("SELECT tablename FROM pg_tables WHERE tablename LIKE 'workbench_spark%'")
    ]


def test_a_worker_that_dies_in_mid_load_leaves_each_row_once(shop, postgres, tmp_path):
    postgres.execute("CREATE TABLE workbench_spark_0123456789ab (left_by_a_crash int)")
    # Loading is slowed down, so that the worker dies while a task has rows under way and another has committed its own.
    postgres.execute("""
        CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(1); RETURN NULL; END';
        CREATE FUNCTION watch() RETURNS event_trigger LANGUAGE plpgsql AS $$ DECLARE name text; BEGIN
            FOR name IN SELECT object_identity FROM pg_event_trigger_ddl_commands() WHERE object_identity LIKE '%spark%'
            LOOP EXECUTE format('CREATE TRIGGER slow AFTER INSERT ON %s EXECUTE FUNCTION slow()', name); END LOOP;
        END $$;
        CREATE EVENT TRIGGER watch ON ddl_command_end WHEN TAG IN ('CREATE TABLE') EXECUTE FUNCTION watch()""")
    loading = f"SELECT count(*) FROM pg_stat_activity WHERE datname = '{postgres.name}' AND wait_event = 'PgSleep'"
    with cluster.standalone(tmp_path) as (master, workers):
        conf = cluster.EXECUTORS | {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
        conf |= {"spark.pyspark.python": sys.executable, "spark.sql.adaptive.enabled": "false"}
        shop.configure(engine={"spark": {"master": master, "conf": conf, "partition_size": "2MB"}})
        shop.flow("flow", FLOW | {"out": target("heard", "pg", "loaded")})
        command = [Path(sys.executable).with_name("workbench"), "-C", shop.root, "run", "flow", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
            while postgres.rows(loading) != [(2,)]:
                assert run.poll() is None, run.stdout.read()
                time.sleep(0.05)
            cluster.kill(workers[0])
            result = json.loads(run.stdout.read())
    assert (result["status"], result["rows_written"]) == ("SUCCESS", ROWS)
    assert postgres.rows(SUMMARY) == [(ROWS, ROWS, ROWS * 1.25, "N630", True)]
    assert staging_tables(postgres) == []


def test_spark_connect_needs_no_other_change(shop, postgres, mysql, tmp_path):
    ranked = {"type": "sort", "input": "sums", "by": ["sound desc"]}
    sums = {"sums": totals("heard", ["sound"], amount="sum(amount)"), "ranked": ranked}
    shop.flow("to_file", FLOW | sums | {"out": target("ranked", "files", "out.csv")})
    shop.flow("to_mysql", FLOW | {"out": target("heard", "my", "loaded")})
    shop.flow("wrong", FLOW | {"bad": derive("heard", n="cast(sound AS int)"), "out": target("bad", "pg", "bad")})
    with cluster.connect_server(tmp_path) as master:
        shop.configure(engine={"spark": {"master": master, "partition_size": "4MB"}})
        result = shop.json("run", "to_file")
        shop.json("run", "to_mysql")
        failed = shop.cli("run", "wrong")
    assert "duckdb" not in {stage["engine"] for stage in result["stages"]}
    assert (shop.root / "out.csv").read_text().split() == ["sound,amount", "S300,125000.00", "N630,125000.00"]
    assert mysql.rows(SUMMARY) == [(ROWS, ROWS, ROWS * 1.25, "N630", True)]
    assert failed.status == 1
    assert "bad" in failed.err
    assert "CAST_INVALID_INPUT" in failed.err
    assert staging_tables(postgres) == []
