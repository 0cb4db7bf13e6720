"""Times a load of many small files into PostgreSQL, and a poll that finds nothing: `python -m benchmarks.feeds`."""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.support.servers import PostgresServer

COMMAND = str(Path(sys.executable).with_name("workbench"))
LOADED, KNOWN, ROWS = 10_000, 100_000, 10


def arrive(folder: Path, numbers: range) -> None:
    for number in numbers:
        rows = (f"{number * ROWS + n},item {n},{number % 500}.25,2024-01-{n + 1:02}\n" for n in range(ROWS))
        (folder / f"{number:06}.csv").write_text("id,name,amount,day\n" + "".join(rows))


def run(root: Path, files: int) -> float:
    start = time.perf_counter()
    done = subprocess.run(
        [COMMAND, "-C", root, "feed", "run-once", "orders", "--json"], check=True, capture_output=True
    )
    seconds = time.perf_counter() - start
    if (written := json.loads(done.stdout)["rows_written"]) != files * ROWS:
        sys.exit(f"{files:,} files gave {written:,} rows")
    return seconds


def main() -> None:
    with TemporaryDirectory() as folder, PostgresServer() as server:
        root = Path(folder)
        with server.connect() as connection:
            connection.execute("create table orders (id bigint primary key, name text, amount numeric(9,2), day date)")
        connections = {
            "shop": {"type": "postgres", "url": f"{server.url}/postgres"},
            "here": {"type": "files", "path": "."},
        }
        feed = {
            "type": "load",
            "location": {"connection": "here", "entity": "in/*.csv"},
            "table": {"connection": "shop", "entity": "orders"},
        }
        for name in ("feeds", "in"):
            (root / name).mkdir()
        (root / "workbench.yaml").write_text(json.dumps({"connections": connections}))
        (root / "feeds/orders.yaml").write_text(json.dumps(feed))
        arrive(root / "in", range(LOADED))
        print(f"load {LOADED:,} files of {ROWS} rows: {run(root, LOADED):.1f} s", flush=True)
        arrive(root / "in", range(LOADED, KNOWN))
        print(f"load {KNOWN - LOADED:,} more: {run(root, KNOWN - LOADED):.1f} s", flush=True)
        print(f"poll {KNOWN:,} known files: {median(run(root, 0) for _ in range(3)):.2f} s")


if __name__ == "__main__":
    main()
