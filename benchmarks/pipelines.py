"""Times the pipeline runner and the idle scheduler: `python benchmarks/pipelines.py`."""

import json
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from workbench import Workspace

COMMAND = str(Path(sys.executable).with_name("workbench"))
REPEATS = 3
IDLE_SECONDS = 20

STEPS: dict[str, Callable[[int], dict[str, Any]]] = {
    "empty steps": lambda number: {"type": "wait", "duration": "0"},
    "expressions": lambda number: {"type": "expression", "derive": {"n": f"{number} + length(SYS.RUN_ID)"}},
    "SQL steps": lambda number: {"type": "sql", "connection": "db", "statement": f"select {number}"},
    "commands": lambda number: {"type": "command", "run": ["true"]},
}


def write(path: Path, content: Any) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content))


def seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return median(once() for _ in range(REPEATS))


def time_steps(root: Path, make: Callable[[int], dict[str, Any]], count: int, chained: bool) -> float:
    """Through the Python API, with reading, validation and history."""
    steps = {f"s{n}": make(n) | ({"after": f"s{n - 1}"} if chained and n else {}) for n in range(count)}
    write(root / "pipelines/steps.yaml", {"steps": steps})
    with Workspace(root) as workspace:
        return seconds(lambda: workspace.run("steps"))


def time_flows(root: Path, count: int) -> float:
    """Through the command, start-up included. Each flow totals 1,000 rows of SQLite into a table of its own."""
    with closing(sqlite3.connect(root / "db.sqlite")) as database, database:
        database.execute("create table orders (id integer primary key, shop integer, amount integer)")
        database.executemany("insert into orders values (?, ?, ?)", ((n, n % 10, n) for n in range(1000)))
    for number in range(count):
        target = {"connection": "db", "entity": f"totals_{number}", "mode": "overwrite", "create": True}
        operators = {
            "orders": {"type": "source", "connection": "db", "entity": "orders"},
            "large": {"type": "filter", "input": "orders", "condition": f"amount > {number}"},
            "totals": {"type": "aggregate", "input": "large", "group_by": "shop", "aggregates": {"n": "count(*)"}},
            "out": {"type": "target", "input": "totals", **target},
        }
        write(root / f"flows/flow_{number}.yaml", {"operators": operators})
    steps = {f"s{number}": {"type": "flow", "flow": f"flow_{number}"} for number in range(count)}
    write(root / "pipelines/flows.yaml", {"steps": steps})
    return seconds(lambda: subprocess.run([COMMAND, "-C", root, "run", "flows"], check=True, capture_output=True))


def idle_share(root: Path) -> float:
    with subprocess.Popen([COMMAND, "-C", root, "scheduler"], stderr=subprocess.DEVNULL) as process:
        time.sleep(5)
        share = psutil.Process(process.pid).cpu_percent(IDLE_SECONDS)
        process.terminate()
    return float(share)


def main() -> None:
    with TemporaryDirectory() as folder:
        root = Path(folder)
        schedules = {f"yearly_{n}": {"run": "flows", "cron": f"{n} 3 29 2 *"} for n in range(20)}
        connections = {"db": {"type": "sqlite", "path": "db.sqlite"}}
        write(root / "workbench.yaml", {"connections": connections, "schedules": schedules})
        print(f"50 small flows: {time_flows(root, 50):.2f} s")
        for name, make in STEPS.items():
            for chained in (True, False):
                few, many = (time_steps(root, make, count, chained) for count in (100, 1000))
                shape = "in a chain" if chained else "side by side"
                print(f"{name} {shape}: {many:.2f} ms a step; 1,000 cost {many / few:.1f} times what 100 do")
        print(f"idle scheduler with {len(schedules)} schedules: {idle_share(root):.2f}% of a core")


if __name__ == "__main__":
    main()
