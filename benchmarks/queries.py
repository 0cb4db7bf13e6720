"""Times the 22 TPC-H queries over PostgreSQL and MySQL against DuckDB's scanners: `python -m benchmarks.queries`.

Arguments pick queries by their numbers. `--split=b` puts other tables in each server.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import duckdb

from benchmarks.build import timed, write
from benchmarks.world import BIN, TABLES, World, load_table, peers_python
from tests.support.programs import cache_folder
from tests.support.servers import MySqlServer, PostgresServer, variable

QUERIES = re.split(r"^-- \d+\n", (Path(__file__).parents[1] / "tests/support/tpch.sql").read_text(), flags=re.M)[1:]
ALL_TABLES = TABLES | {
    "part": """p_partkey bigint PRIMARY KEY, p_name varchar(55), p_mfgr varchar(25), p_brand varchar(10),
        p_type varchar(25), p_size int, p_container varchar(10), p_retailprice decimal(15,2), p_comment varchar(23)""",
    "partsupp": """ps_partkey bigint, ps_suppkey bigint, ps_availqty int, ps_supplycost decimal(15,2),
        ps_comment varchar(199), PRIMARY KEY (ps_partkey, ps_suppkey)""",
    "supplier": """s_suppkey bigint PRIMARY KEY, s_name varchar(25), s_address varchar(40), s_nationkey int,
        s_phone varchar(15), s_acctbal decimal(15,2), s_comment varchar(101)""",
    "nation": "n_nationkey int PRIMARY KEY, n_name varchar(25), n_regionkey int, n_comment varchar(152)",
    "region": "r_regionkey int PRIMARY KEY, r_name varchar(25), r_comment varchar(152)",
}
# Each split names the tables in MySQL. The others are in PostgreSQL.
SPLITS = {"a": ("orders", "customer", "nation", "region"), "b": ("part", "partsupp", "supplier", "nation")}
SCANNERS = ["duckdb==1.5.5", "duckdb-extensions", "duckdb-extension-postgres-scanner", "duckdb-extension-mysql-scanner"]
PEER = """
import sys, duckdb
duck = duckdb.connect()
duck.execute("LOAD postgres_scanner; LOAD mysql_scanner")
duck.execute(f"ATTACH '{sys.argv[1]}' AS pg (TYPE postgres, READ_ONLY)")
duck.execute(f"ATTACH '{sys.argv[2]}' AS my (TYPE mysql, READ_ONLY)")
duck.execute(f"COPY ({sys.argv[3]}) TO 'theirs.parquet'")"""


def loaded(postgres: str, mysql: str) -> World:
    """Each server gets every table but that `lineitem` is only in PostgreSQL, so that any split can be tried."""
    world = World(f"{postgres}/tpch_all", f"{mysql}/tpch_all", cache_folder() / "tpch_all")
    if not (world.files / "supplier.csv").exists():
        subprocess.run([BIN / "tpchgen-cli", "csv", "-s1", f"-o{world.files}"], check=True)
    if world.rows(f"{postgres}/postgres", "SELECT 1 FROM pg_database WHERE datname = 'tpch_all'"):
        return world
    for server in (f"{postgres}/postgres", mysql):
        world.rows(server, "CREATE DATABASE tpch_all")
    csv = """FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' IGNORE 1 LINES"""
    for table, columns in ALL_TABLES.items():
        load_table(world, world.postgres, table, table, columns)
        if table != "lineitem":
            world.rows(world.mysql, f"CREATE TABLE {table} ({columns})")
            world.rows(world.mysql, f"LOAD DATA LOCAL INFILE '{world.files}/{table}.csv' INTO TABLE {table} {csv}")
            world.rows(world.mysql, f"ANALYZE TABLE {table}")
    return world


def qualified(query: str, in_mysql: tuple[str, ...]) -> str:
    def named(found: re.Match[str]) -> str:
        return f"{found[1]}{'my' if found[2] in in_mysql else 'pg'}.{found[2]}"

    return re.sub(rf"((?:from|join|,)\s+)({'|'.join(ALL_TABLES)})\b(?!, (?:o_year|sum))", named, query).strip("; \n")


def bytes_on_loopback() -> int:
    return int(Path("/sys/class/net/lo/statistics/rx_bytes").read_text())


def measure(root: Path, *command: object) -> tuple[float, int]:
    """Returns the better time of two runs, and the bytes that one moves."""
    before = bytes_on_loopback()
    return min(timed(root, *command) for _ in range(2)), (bytes_on_loopback() - before) // 2


def is_same(root: Path) -> bool:
    def rows(name: str) -> list[list[str]]:
        found = duckdb.sql(f"FROM '{root / name}.parquet'").fetchall()
        return sorted([f"{float(v):.4g}" if hasattr(v, "as_integer_ratio") else str(v) for v in row] for row in found)

    return rows("ours") == rows("theirs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, default=range(1, 23))
    parser.add_argument("--split", choices=SPLITS, default="a")
    arguments, python = parser.parse_args(), peers_python("scanners", SCANNERS)
    install = "import duckdb_extensions as e; [e.import_extension(n + '_scanner') for n in ('postgres', 'mysql')]"
    subprocess.run([python, "-c", install], check=True)
    with ExitStack() as stack:
        postgres = os.environ.get(variable("postgres")) or stack.enter_context(PostgresServer()).url
        mysql = os.environ.get(variable("mysql")) or stack.enter_context(MySqlServer()).url
        world, root = loaded(postgres, mysql), Path(stack.enter_context(TemporaryDirectory()))
        connections = {"pg": {"type": "postgres", "url": world.postgres}, "my": {"type": "mysql", "url": world.mysql}}
        write(root, {"workbench.yaml": {"format": 1, "connections": connections}})
        at = urlsplit(world.mysql)
        login = f"host={at.hostname} port={at.port} user={at.username} password={at.password} database=tpch_all"
        results = []
        for number in arguments.numbers:
            query = qualified(QUERIES[number - 1], SPLITS[arguments.split])
            ours = measure(root, BIN / "workbench", "query", query, "-o", "ours.parquet")
            theirs = measure(root, python, "-c", PEER, world.postgres, login, query)
            if not is_same(root):
                sys.exit(f"query {number} gives other rows")
            results.append((*ours, *theirs))
            print(f"{number:3} {ours[0]:6.1f} s, DuckDB {theirs[0]:5.1f} s: {theirs[0] / ours[0]:.2f}x", flush=True)
    seconds, moved, their_seconds, their_moved = map(sum, zip(*results, strict=True))
    speeds = [each[2] / each[0] for each in results]
    summary = {"geometric mean": geometric_mean(speeds), "worst": min(speeds), "share of bytes": moved / their_moved}
    print(f"{seconds:.0f} s against {their_seconds:.0f} s;", json.dumps({k: round(v, 2) for k, v in summary.items()}))


if __name__ == "__main__":
    main()
