"""Times each operator through the command and the API, beside the SQL that a person would write by hand.

python -m benchmarks.operators [--rows N] [--on KIND] [OPERATOR ...] [wide]
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from tests.support.databases import ScratchMySql, ScratchPostgres
from tests.support.servers import SERVERS, variable
from tests.support.terminal import WORKBENCH
from tests.support.workspace import Project
from workbench.testing.scratch import ScratchDuckDb

KINDS = ("postgres", "mysql", "duckdb")
ROUNDS = 3
WIDE = 2000

TABLES = {
    "sales": """id bigint PRIMARY KEY, customer int, code varchar(12), region varchar(12), amount decimal(12,2),
        weight double precision, sold date, note varchar(60), q1 int, q2 int, q3 int""",
    "customers": "customer int PRIMARY KEY, ref varchar(12), name varchar(40), segment varchar(12)",
}
ROWS = {
    "sales": """SELECT n AS id, hash(n) % ({rows} // 9) AS customer, 'C' || customer AS code,
        ['north', 'south', 'east', 'west'][1 + n % 4] AS region, (hash(n, 1) % 99999) * 0.01 AS amount,
        (hash(n, 2) % 9999) / 7 AS weight, DATE '2021-01-01' + CAST(hash(n, 3) % 1400 AS int) AS sold,
        CASE WHEN n % 11 > 0 THEN ' Note ' || md5(n::text) END AS note,
        n % 7 AS q1, n % 13 AS q2, nullif(n % 5, 0) AS q3 FROM range({rows}) AS numbers (n)""",
    "customers": """SELECT n AS customer, 'C' || n AS ref, 'Customer ' || n AS name, 'S' || n % 6 AS segment
        FROM range({rows} // 10) AS numbers (n)""",
}


def step(type: str, input: str = "sales", **fields: Any) -> dict[str, Any]:
    return {"type": type, "input": input, **fields}


def only(input: str, *columns: str, condition: str = "true") -> dict[str, Any]:
    return step("filter", input, condition=condition, columns={"include": columns})


def join(condition: str, how: str = "inner") -> dict[str, Any]:
    return {"type": "join", "left": "sales", "right": "customers", "condition": condition, "how": how}


SAME = "sales.customer = customers.customer"
JOINED = f"SELECT sales.*, ref, name, segment FROM sales {{}} JOIN customers ON {SAME}"
SIDES = {"a": only("sales", "code", "region"), "b": only("sales", "code", "region", condition="q1 = 0")}
SET = "SELECT code, region FROM sales {} SELECT code, region FROM sales WHERE q1 = 0"

# Each case's operators, of which the last is written to a new table, and the same by hand.
CASES: dict[str, tuple[dict[str, Any], str]] = {
    "filter": (
        {"it": step("filter", condition="region = 'east' AND sold >= '2024-01-01' AND amount / 2 > 100")},
        "SELECT * FROM sales WHERE region = 'east' AND sold >= '2024-01-01' AND amount / 2 > 100",
    ),
    "arithmetic": (
        {"it": step("expression", derive={"net": "round(amount / 1.19, 2)", "n": "q1 * q2 + 1", "w": "weight / 3"})},
        "SELECT sales.*, round(amount / 1.19, 2) AS net, q1 * q2 + 1 AS n, weight / 3 AS w FROM sales",
    ),
    "text": (
        {"it": step("expression", derive={"loud": "upper(trim(note))", "n": "cast(substr(code, 2) AS int)"})},
        "SELECT sales.*, upper(trim(note)) AS loud, cast(substr(code, 2) AS decimal) AS n FROM sales",
    ),
    "window": (
        {"it": step("expression", derive={"total": "sum(amount) OVER (PARTITION BY code ORDER BY sold, id)"})},
        "SELECT sales.*, sum(amount) OVER (PARTITION BY code ORDER BY sold, id) AS total FROM sales",
    ),
    "join": ({"it": join(SAME)}, JOINED.format("")),
    "join_by_text": ({"it": join("code = ref", "left")}, JOINED.format("LEFT").replace(SAME, "code = ref")),
    "anti_join": (
        {"it": join(SAME, "anti")},
        f"SELECT * FROM sales WHERE NOT EXISTS (SELECT 1 FROM customers WHERE {SAME})",
    ),
    "lookup": ({"it": step("lookup", lookup="customers", condition=SAME)}, JOINED.format("LEFT")),
    "lookup_by_text": (
        {"it": step("lookup", lookup="customers", condition="code = ref")},
        JOINED.format("LEFT").replace(SAME, "code = ref"),
    ),
    "aggregate": (
        {"it": step("aggregate", group_by=["code", "region"], aggregates={"s": "sum(amount)", "a": "avg(amount)"})},
        "SELECT code, region, sum(amount) AS s, avg(amount) AS a FROM sales GROUP BY code, region",
    ),
    "sort": (
        {"it": step("sort", by=["code desc", "id"], limit=100)},
        "SELECT * FROM sales ORDER BY code DESC, id LIMIT 100",
    ),
    "distinct": (
        {"a": SIDES["a"], "it": step("distinct", "a")},
        "SELECT DISTINCT code, region FROM sales",
    ),
    "latest": (
        {"it": step("distinct", by="customer", order_by=["sold desc", "id"])},
        """SELECT * FROM (SELECT sales.*, row_number() OVER (PARTITION BY customer ORDER BY sold DESC, id) AS n
        FROM sales) AS numbered WHERE n = 1""",
    ),
    "union": (SIDES | {"it": {"type": "union", "inputs": ["a", "b"]}}, SET.format("UNION")),
    "minus": (SIDES | {"it": {"type": "minus", "inputs": ["a", "b"]}}, SET.format("EXCEPT")),
    "intersect": (SIDES | {"it": {"type": "intersect", "inputs": ["a", "b"]}}, SET.format("INTERSECT")),
    "split": (
        {
            "by": step("split", conditions={"big": "amount > 900", "east": "region = 'east'"}),
            "it": only("by.east", "*"),
        },
        "SELECT * FROM sales WHERE amount <= 900 AND region = 'east'",
    ),
    "check": (
        {
            "by": step("check", rules={"paid": "amount >= 0", "known": {"not_null": "code"}, "once": {"unique": "id"}}),
            "it": only("by.passed", "*"),
        },
        "SELECT * FROM sales WHERE amount >= 0 AND code IS NOT NULL",
    ),
    "pivot": (
        {"it": step("pivot", column="region", group_by="customer", aggregates={"total": "sum(amount)"})},
        "SELECT customer, {} FROM sales GROUP BY customer".format(
            ", ".join(
                f"sum(CASE WHEN region = '{r}' THEN amount END) AS {r}" for r in ("east", "north", "south", "west")
            )
        ),
    ),
    "unpivot": (
        {"a": only("sales", "id", "q?"), "it": step("unpivot", "a", values="q?")},
        " UNION ALL ".join(
            f"SELECT id, 'q{n}' AS name, q{n} AS value FROM sales WHERE q{n} IS NOT NULL" for n in "123"
        ),
    ),
    "sql": (
        {
            "it": {
                "type": "sql",
                "inputs": ["sales", "customers"],
                "query": (
                    query := """SELECT segment, count(DISTINCT code) AS buyers, max(sold) AS latest
                    FROM sales JOIN customers USING (customer) WHERE amount > (SELECT avg(amount) FROM sales)
                    GROUP BY segment"""
                ),
            }
        },
        query,
    ),
}


def fastest(work: Callable[[], object], before: Callable[[], object] = lambda: None) -> float:
    times = []
    for _ in range(ROUNDS):
        before()
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


@contextmanager
def filled(kind: str, rows: int, project: Project) -> Iterator[Any]:
    """A database of its own with the two tables, as the project's connection `db`."""
    with ExitStack() as stack:
        if kind == "duckdb":
            database = ScratchDuckDb(project.root / "db.duckdb")
        else:
            url = os.environ.get(variable(kind)) or stack.enter_context(SERVERS[kind]()).url
            database = (ScratchPostgres if kind == "postgres" else ScratchMySql)(kind, url)
            stack.callback(database.drop)
        project.connect(db=database, here={"type": "files", "path": "."})
        for table, columns in TABLES.items():
            duckdb.sql(ROWS[table].format(rows=rows)).write_parquet(str(project.root / f"{table}.parquet"))
            database.execute(f"CREATE TABLE {table} ({columns})")
            source = {"type": "source", "connection": "here", "entity": f"{table}.parquet"}
            target = step("target", "rows", connection="db", entity=table, mode="append")
            project.flow("fill", {"rows": source, "out": target}).json("run", "fill")
            database.execute({"postgres": "VACUUM ANALYZE ", "mysql": "ANALYZE TABLE "}.get(kind, "ANALYZE ") + table)
        yield database


def interfaces(project: Project, reset: Callable[[], object]) -> list[float]:
    """Of the flow `job`: a run from Python, the command, explain, and a first preview."""

    def preview() -> None:
        with project.open() as fresh:
            fresh.preview("job", at="it")

    command = [WORKBENCH, "-C", project.root, "run", "job"]
    with project.open() as workspace:
        run, explain = fastest(lambda: workspace.run("job"), reset), fastest(lambda: workspace.explain("job"), reset)
    whole = fastest(lambda: subprocess.run(command, check=True, capture_output=True), reset)
    return [run, whole, explain, fastest(preview)]


def report(name: str, seconds: list[float]) -> None:
    print(f"  {name:16}", *(f"{1000 * each:9.0f}" for each in seconds), flush=True)


def compare(kind: str, rows: int, names: list[str], folder: Path) -> None:
    with closing(Project(folder)) as project, filled(kind, rows, project) as database:

        def reset() -> None:
            database.execute("DROP TABLE IF EXISTS result")

        print(f"\n{kind}, {rows:,} rows, in ms\n{'':18}   by hand       run   command   explain   preview")
        for name in names:
            operators, sql = CASES[name]
            sources = {table: {"type": "source", "connection": "db", "entity": table} for table in TABLES}
            target = step("target", "it", connection="db", entity="result", mode="append", create=True)
            project.flow("job", sources | operators | {"out": target})
            by_hand = fastest(lambda sql=sql: database.execute(f"CREATE TABLE result AS {sql}"), reset)
            expected = database.rows("SELECT count(*) FROM result")
            ours = interfaces(project, reset)
            if (found := database.rows("SELECT count(*) FROM result")) != expected:
                sys.exit(f"{name} wrote {found} rows, and the SQL by hand {expected}")
            report(name, [by_hand, *ours])


def wide(folder: Path) -> None:
    names = [f"m_{n}" for n in range(WIDE)]
    cases = {
        "copy": step("filter", condition="id > 0"),
        "rename": step("filter", condition="id > 0", columns={"rename": "m_*", "to": "value_$1"}),
        "bulk": step("expression", bulk={"columns": "m_*", "expression": "coalesce(_, 0) * 2"}),
        "join": {"type": "join", "left": "sales", "right": "sales", "condition": "left.id = right.id"},
        "aggregate": step("aggregate", group_by="id", aggregates={name: f"sum({name})" for name in names}),
        "distinct": step("distinct", by="id"),
        "union": {"type": "union", "inputs": ["sales", "sales"]},
        "unpivot": step("unpivot", values="m_*"),
    }
    print(f"\n{WIDE:,} columns of 200 rows, Parquet to Parquet, in ms\n{'':18}       run   command   explain   preview")
    with closing(Project(folder).connect(here={"type": "files", "path": "."})) as project:
        columns = ", ".join(f"n % {at + 2} AS {name}" for at, name in enumerate(names))
        duckdb.sql(f"SELECT n AS id, {columns} FROM range(200) AS numbers (n)").write_parquet(
            str(folder / "in.parquet")
        )
        source = {"type": "source", "connection": "here", "entity": "in.parquet"}
        target = step("target", "it", connection="here", entity="out.parquet", mode="overwrite")
        for name, operator in cases.items():
            project.flow("job", {"sales": source, "it": operator, "out": target})
            report(name, interfaces(project, lambda: (folder / "out.parquet").unlink(missing_ok=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="OPERATOR", help="all of them and `wide`, if none is named")
    parser.add_argument("--rows", type=int, action="append")
    parser.add_argument("--on", choices=KINDS, action="append")
    given = parser.parse_args()
    subprocess.run([sys.executable, "-m", "compileall", "-q", "planner", "workbench", "tui"], check=True)
    names = given.names or [*CASES, "wide"]
    for kind in given.on or KINDS if (cases := [name for name in names if name != "wide"]) else ():
        for rows in given.rows or (1000, 500_000):
            with TemporaryDirectory() as folder:
                compare(kind, rows, cases, Path(folder))
    if "wide" in names:
        with TemporaryDirectory() as folder:
            wide(Path(folder))


if __name__ == "__main__":
    main()
