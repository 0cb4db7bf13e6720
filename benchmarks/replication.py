"""Times replicas, `migrate` against pgloader, and `compare`: `python -m benchmarks.replication`."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event, Thread

from benchmarks.build import timed, write
from benchmarks.world import BIN, TABLES, connect
from tests.support.log_servers import log_server
from tests.support.programs import cache_folder, from_debian

WORKBENCH, CHANGES, RATE, LAG_SECONDS = BIN / "workbench", 1_000_000, 1000, 30


def execute(url: str, *statements: str) -> list[tuple]:
    with closing(connect(url)) as connection:
        cursor = connection.cursor()
        for statement in statements:
            cursor.execute(statement)
        return list(cursor.fetchall()) if cursor.description else []


def measured(root: Path, *arguments: str) -> tuple[float, int, dict]:
    """Returns the command's seconds, its peak memory in megabytes, and its JSON."""
    script = "import resource, subprocess, sys; subprocess.run(sys.argv[1:]); "
    script += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)"
    started = time.perf_counter()
    command = [sys.executable, "-c", script, WORKBENCH, *arguments, "--json"]
    printed = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
    document, _, memory = printed.strip().rpartition("\n")
    return time.perf_counter() - started, int(memory), json.loads(document)


def migrating(root: Path, mariadb: str, postgres: str) -> None:
    files = cache_folder() / "tpch_1"
    if not (files / "customer.csv").exists():
        subprocess.run([BIN / "tpchgen-cli", "csv", "-s1", f"-o{files}", f"-T{','.join(TABLES)}"], check=True)
    csv = """FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' IGNORE 1 LINES"""
    for table, columns in TABLES.items():
        load = f"LOAD DATA LOCAL INFILE '{files}/{table}.csv' INTO TABLE {table} {csv}"
        execute(f"{mariadb}/tpch", "SET sql_log_bin = 0", f"CREATE TABLE {table} ({columns})", load)
    for label, options in (("migrate --no-compare", ["--no-compare"]), ("migrate", ["--replace"])):
        print(f"  {label:28} {timed(root, WORKBENCH, 'migrate', 'tpch:*', 'migrated', '-q', *options):7.1f} s")
    source, pgloader = mariadb.replace("mariadb:", "mysql:"), from_debian("pgloader") / "usr/bin/pgloader"
    print(f"  {'pgloader':28} {timed(root, pgloader, f'{source}/tpch', f'{postgres}/peer'):7.1f} s")
    copies = {"migrated": "lineitem", "peer": "tpch.lineitem"}
    counts = [execute(f"{postgres}/{at}", f"SELECT count(*) FROM {name}") for at, name in copies.items()]
    if counts[0] != counts[1]:
        sys.exit(f"the two migrations differ: {counts}")


def comparing(root: Path, postgres: str) -> None:
    chosen = "SELECT ctid FROM lineitem ORDER BY md5(l_orderkey || '.' || l_linenumber) LIMIT 10"
    execute(f"{postgres}/migrated", f"UPDATE lineitem SET l_tax = l_tax + 1 WHERE ctid IN ({chosen})")
    seconds, _, found = measured(root, "compare", "tpch:lineitem", "migrated")
    if found["tables"]["lineitem"]["changed"] != 10:
        sys.exit(f"the comparison is wrong: {found}")
    print(f"  {'compare, ten rows differ':28} {seconds:7.1f} s, {found['rows_moved']:,} rows moved")


def replicating(root: Path, name: str, url: str, target: str) -> None:
    numbers = f"generate_series(1, {CHANGES}) AS numbers (seq)" if name == "postgres" else f"seq_1_to_{CHANGES}"
    feed = {"type": "replicate", "from": {"connection": name}, "to": {"connection": "replica", "entity": name}}
    write(root / "feeds", {f"{name}.yaml": feed | {"capture": "log"}})
    execute(url, "CREATE TABLE events (id bigint PRIMARY KEY, kind varchar(20), amount decimal(12,2), note text)")
    timed(root, WORKBENCH, "feed", "run-once", name)
    changes = {
        "inserts": f"INSERT INTO events SELECT seq, concat('k', seq % 7), seq % 1000, md5(concat(seq)) FROM {numbers}",
        "updates": "UPDATE events SET amount = amount + 1",
    }
    for kind, statement in changes.items():
        execute(url, statement)
        seconds, memory, _ = measured(root, "feed", "run-once", name)
        timed(root, WORKBENCH, "compare", f"{name}:events", f"replica:{name}")
        print(f"  {f'{name}, {kind}':28} {seconds:7.1f} s, {CHANGES / seconds:,.0f} a second, {memory} MB")
    timed(root, WORKBENCH, "feed", "start", name)
    with subprocess.Popen([WORKBENCH, "scheduler"], cwd=root, stderr=subprocess.DEVNULL) as scheduler:
        lags = lags_of(url, target, name)
        timed(root, WORKBENCH, "feed", "stop", name)
        scheduler.terminate()
    print(f"  {f'{name}, lag':28} {median(lags):7.1f} s, at most {max(lags):.1f} s")


def lags_of(source: str, target: str, table: str) -> list[float]:
    """Returns how long each transaction took to show in the target, after five seconds for the stream to start."""
    committed, lags, done = [], [], Event()

    def keep_writing() -> None:
        with closing(connect(source)) as connection:
            started = time.monotonic()
            for number in range(LAG_SECONDS * RATE // 10):
                time.sleep(max(started + number * 10 / RATE - time.monotonic(), 0))
                rows = ", ".join(f"({CHANGES + number * 10 + each}, 'new', 0, '')" for each in range(1, 11))
                connection.cursor().execute(f"INSERT INTO events VALUES {rows}")
                committed.append(time.monotonic())
        done.set()

    Thread(target=keep_writing, daemon=True).start()
    with closing(connect(target)) as connection:
        while not (done.wait(0) and len(lags) == len(committed)):
            [(highest,)] = connection.execute(f"SELECT max(id) FROM {table}").fetchall()
            lags += [time.monotonic() - at for at in committed[len(lags) : (highest - CHANGES) // 10]]
            time.sleep(0.05)
    return lags[5 * RATE // 10 :]


def main() -> None:
    with ExitStack() as stack:
        postgres, mariadb = (stack.enter_context(log_server(kind)).url for kind in ("postgres", "mariadb"))
        root = Path(stack.enter_context(TemporaryDirectory()))
        execute(
            f"{postgres}/postgres", *(f"CREATE DATABASE {name}" for name in ("shop", "replica", "migrated", "peer"))
        )
        execute(mariadb, "CREATE DATABASE shop", "CREATE DATABASE tpch")
        urls = {name: f"{postgres}/{name}" for name in ("replica", "migrated")} | {"tpch": f"{mariadb}/tpch"}
        sources = {"postgres": f"{postgres}/shop", "mariadb": f"{mariadb}/shop"}
        connections = {
            name: {"type": "postgres" if url.startswith(postgres) else "mysql", "url": url}
            for name, url in (urls | sources).items()
        }
        write(root, {"workbench.yaml": {"format": 1, "connections": connections}})
        for name, url in sources.items():
            replicating(root, name, url, urls["replica"])
        migrating(root, mariadb, postgres)
        comparing(root, postgres)


if __name__ == "__main__":
    main()
