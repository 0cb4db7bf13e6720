"""Times each load mode between each pair of databases, wide tables, large schemas, and the memory of long copies.

Runs go through the Python API, so the times leave out Python's start. Each result's rows are counted.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cache
from itertools import count, product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from planner.facts import Entity
from tests.support.databases import ScratchMySql, ScratchPostgres, ScratchSqlite
from tests.support.servers import SERVERS, obtainable, variable
from workbench import Workspace
from workbench.testing.scratch import ScratchDatabase, ScratchDuckDb

KINDS = [kind for kind in ("postgres", "mysql", "mariadb", "sqlite", "duckdb") if obtainable(kind)]
MOST_COLUMNS = {"postgres": 1600, "mysql": 1017, "mariadb": 1017, "sqlite": 2000, "duckdb": 2000}
TABLES = 5000


class Bench:
    def __init__(self, resources: ExitStack, kinds: list[str], rows: int | None) -> None:
        self.resources, self.kinds, self.rows = resources, kinds, rows
        self.root = Path(resources.enter_context(TemporaryDirectory()))
        self.numbers = count()
        self.url = cache(lambda kind: os.environ.get(variable(kind)) or resources.enter_context(SERVERS[kind]()).url)
        (self.root / "flows").mkdir()

    def database(self, kind: str) -> ScratchDatabase:
        if kind not in SERVERS:
            return (ScratchSqlite if kind == "sqlite" else ScratchDuckDb)(self.root / f"{next(self.numbers)}.{kind}")
        database = (ScratchPostgres if kind == "postgres" else ScratchMySql)(kind, self.url(kind))
        self.resources.callback(database.drop)
        return database

    def define(
        self, source: ScratchDatabase, rows: dict[str, Any], target: ScratchDatabase, step: Any = None, **out: Any
    ) -> None:
        operators = {"rows": {"type": "source", "connection": "source", **rows}}
        operators |= {"step": {"input": "rows", **step}} if step else {}
        written = {"type": "target", "input": [*operators][-1], "connection": "target", "mode": "append"}
        operators["out"] = written | {"create": True} | out
        connections = {"source": source.settings, "target": target.settings}
        (self.root / "workbench.yaml").write_text(json.dumps({"format": 1, "connections": connections}))
        (self.root / f"flows/{out['entity']}.yaml").write_text(json.dumps({"operators": operators}))

    def load(
        self, expected: int, source: ScratchDatabase, rows: dict[str, Any], target: ScratchDatabase, **out: Any
    ) -> float:
        self.define(source, rows, target, **out)
        with Workspace(self.root) as workspace:
            seconds = timed(lambda: workspace.run(out["entity"]))
        if (found := target.rows(f"SELECT count(*) FROM {out['entity']}")[0][0]) != expected:
            sys.exit(f"{source.kind} to {target.kind}, {out}: {found:,} rows instead of {expected:,}")
        return seconds

    def supply(self, kind: str, rows: int, columns: str) -> ScratchDatabase:
        """`whole`; and `changes`, a tenth as many rows, half of them changed and half new."""
        database, maker = self.database(kind), self.database("duckdb")
        changes = f"range({rows - rows // 20}, {rows + rows // 20})"
        for table, ids, version in (("whole", f"range({rows})", 0), ("changes", changes, 1)):
            query = f"SELECT range AS id, {columns} FROM {ids}, (SELECT {version} AS version)"
            self.load(rows // 10**version, maker, {"query": query}, database, entity=table, mode="merge", key="id")
        return database


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def show(title: str, *cells: float | str) -> None:
    print(f"{title:22}", *(f"{cell:>11}" if isinstance(cell, str) else f"{cell:11.2f}" for cell in cells), flush=True)


ORDERS = """(range % 1000)::INT AS customer, (range % 9999 + version)::DECIMAL(12,2) AS amount,
    DATE '2024-01-01' + (range % 365)::INT AS day, md5(range::VARCHAR) AS note,
    TIMESTAMP '2024-01-01' + to_seconds(range + version * 10000000) AS changed"""
MODES = ("create", "append", "overwrite", "merge", "scd2 first", "scd2", "incr. first", "incremental")


def each_mode(bench: Bench, rows: int, source: ScratchDatabase, target: ScratchDatabase) -> list[float]:
    whole, changes, twentieth = {"entity": "whole"}, {"entity": "changes"}, rows // 20

    def load(expected: int, read: dict[str, Any], entity: str, **out: Any) -> float:
        return bench.load(expected, source, read, target, entity=entity, **out)

    seconds = [load(rows, whole, "plain"), load(2 * rows, whole, "plain"), load(rows, whole, "plain", mode="overwrite")]
    load(rows, whole, "keyed", mode="merge", key="id")
    seconds.append(load(rows + twentieth, changes, "keyed", mode="merge", key="id"))
    seconds.append(load(rows, whole, "history", mode="scd2", key="id"))
    seconds.append(load(rows + 2 * twentieth, changes, "history", mode="scd2", key="id"))
    new_rows = whole | {"incremental": {"column": "changed"}}
    seconds.append(load(rows, new_rows, "growing"))
    source.execute(f"INSERT INTO whole SELECT * FROM changes WHERE id >= {rows}")
    seconds.append(load(rows + twentieth, new_rows, "growing"))
    source.execute(f"DELETE FROM whole WHERE id >= {rows}")
    return seconds


def modes(bench: Bench) -> None:
    rows = bench.rows or 200_000
    show(f"{rows:,} rows, seconds", *MODES)
    sources = {kind: bench.supply(kind, rows, ORDERS) for kind in bench.kinds}
    for kind, other in product(bench.kinds, repeat=2):
        show(f"{kind} to {other}", *each_mode(bench, rows, sources[kind], bench.database(other)))
    for kind, database in sources.items():
        show(f"within {kind}", *each_mode(bench, rows, database, database))


def sums(bench: Bench) -> None:
    """A sum by an indexed key with 60 rows for each value, merged in full and after 1,000 new rows."""
    rows = bench.rows or 6_000_000
    groups, maker = rows // 60, bench.database("duckdb")
    total = {"type": "aggregate", "group_by": "customer", "aggregates": {"total": "sum(amount)"}}
    ways = {
        "in full": {},
        "by id": {"incremental": {"column": "id"}},
        "by time": {"incremental": {"column": "changed"}, "fixed": "customer"},
    }

    def add(source: ScratchDatabase, start: int, end: int) -> None:
        columns = f"range AS id, (range * 7919 % {groups})::INT AS customer, (range % 9999)::DECIMAL(12,2) AS amount"
        query = f"SELECT {columns}, TIMESTAMP '2024-01-01' + to_seconds(range) AS changed FROM range({start}, {end})"
        bench.load(end, maker, {"query": query}, source, entity="sales", mode="merge", key="id")

    show(f"{rows:,} rows, seconds", *ways)
    servers = [kind for kind in bench.kinds if kind in ("postgres", "mysql")]
    for kind in servers:
        add(source := bench.database(kind), 0, end := rows)
        source.execute("CREATE INDEX by_customer ON sales (customer); CREATE INDEX by_time ON sales (changed)")
        source.execute("VACUUM ANALYZE sales" if kind == "postgres" else "ANALYZE TABLE sales")
        for title, target in {
            f"within {kind}": source,
            **{f"{kind} to {k}": bench.database(k) for k in servers},
        }.items():
            seconds = []
            for turn in range(4):
                add(source, end, end := end + 1000)
                out = {"step": total, "mode": "merge", "key": "customer"}
                reads = ({"entity": "sales"} | way for way in ways.values())
                seconds += [[bench.load(groups, source, r, target, entity=f"t{n}", **out) for n, r in enumerate(reads)]]
                if len({tuple(target.rows(f"SELECT sum(total) FROM t{n}")) for n in range(len(ways))}) > 1:
                    sys.exit(f"{title}: the sums differ after {turn + 1} runs")
            show(title, *map(median, zip(*seconds[1:], strict=True)))


def wide(bench: Bench) -> None:
    """With room for the three columns of scd2."""
    rows = bench.rows or 1000
    show(f"{rows:,} rows, seconds", *MODES)
    for kind in bench.kinds:
        numbers = ", ".join(f"(range + version + {n})::INT AS c{n}" for n in range(MOST_COLUMNS[kind] - 5))
        source = bench.supply(kind, rows, f"{ORDERS.rpartition('note,')[2]}, {numbers}")
        show(f"{kind}, {MOST_COLUMNS[kind]} columns", *each_mode(bench, rows, source, bench.database(kind)))


def tables(bench: Bench) -> None:
    show(f"{TABLES:,} tables, seconds", "list", "describe", "100 of them", "a merge")
    for kind in bench.kinds:
        database = bench.database(kind)
        for start in range(0, TABLES, 500):
            made = (f"CREATE TABLE t{n} (id int PRIMARY KEY, name varchar(20));" for n in range(start, start + 500))
            database.execute(f"BEGIN; {' '.join(made)} COMMIT")
        database.insert("t1", [(1, "one")])
        run = bench.load(1, database, {"entity": "t1"}, database, entity="t2", mode="merge", key="id")
        with Workspace(bench.root) as workspace, closing(workspace.runtime().connectors["source"]) as connector:

            def describing(number: int, describe: Any = connector.describe) -> float:
                return timed(lambda: [describe(Entity("source", f"t{n}")) for n in range(number)])

            show(kind, timed(connector.entities), describing(1), describing(100), run)


def memory(bench: Bench) -> None:
    """Of the command, from PostgreSQL."""
    sizes, source = [(bench.rows or 6_000_000) // part for part in (3, 1)], bench.database("postgres")
    show("peak megabytes", *(f"{rows:,}" for rows in sizes))
    for kind in bench.kinds:
        peaks = []
        for rows in sizes:
            query = f"""SELECT n, n % 1000 AS m, md5(n::text) AS note, repeat('x', n % 100) AS pad
                FROM generate_series(1, {rows}) n"""
            bench.define(source, {"query": query}, target := bench.database(kind), entity="copy")
            command = [Path(sys.executable).with_name("workbench"), "-C", bench.root, "run", "copy"]
            measuring = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, stdout=s.DEVNULL)"
            measuring += "; print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss // 1024)"  # a fork would inherit our peak
            peaks.append(subprocess.run([sys.executable, "-c", measuring, *command], capture_output=True, check=True))
            if target.rows("SELECT count(*) FROM copy") != [(rows,)]:
                sys.exit(f"{kind} did not get {rows:,} rows")
        show(f"to {kind}", *(peak.stdout.decode().strip() for peak in peaks))


def main() -> None:
    parts = {part.__name__: part for part in (modes, sums, wide, tables, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; all of them, if none is named")
    parser.add_argument("--only", action="append", choices=KINDS, help="a kind of database")
    parser.add_argument("--rows", type=int)
    given = parser.parse_args()
    for name in given.parts or parts:
        with ExitStack() as resources:
            parts[name](Bench(resources, given.only or KINDS, given.rows))


if __name__ == "__main__":
    main()
