"""Times `build` and `validate` of 200 SQL models on PostgreSQL, against dbt-core: `python -m benchmarks.build`."""

import json
import os
import random
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from benchmarks.world import BIN, connect, peers_python
from tests.support.servers import PostgresServer, variable

MODELS, REPEATS, THREADS = 200, 3, 4
DBT = ["dbt-core>=1.11,<1.12", "dbt-postgres"]
SHAPES = (
    "select id, kind, amount + {n} as amount from {a} where id % 97 <> {n} % 97",
    "select a.id, b.kind, greatest(a.amount, b.amount) as amount from {a} a join {b} b on a.id = b.id",
    "select id, upper(kind) as kind, max(amount) as amount from {a} group by id, upper(kind)",
    "select id, case when amount > {n} then kind else 'small' end as kind, amount from {a}",
)


def models(reference: str) -> dict[str, str]:
    """Ten layers, in which each model reads one or two of the layer before."""
    chance, found = random.Random(1), {}
    for n in range(MODELS):
        before = range((n // 20 - 1) * 20, n // 20 * 20)
        a, b = (reference % f"m{chance.choice(before)}" if n >= 20 else "public.raw" for _ in "ab")
        found[f"m{n}.sql"] = chance.choice(SHAPES).format(n=n, a=a, b=b)
    return found


def write(folder: Path, files: dict[str, object]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))


def rows(url: str, sql: str) -> list[tuple]:
    with closing(connect(url)) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else []


def timed(folder: Path, *command: object) -> float:
    started = time.perf_counter()
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return time.perf_counter() - started


def main() -> None:
    dbt = peers_python("dbt", DBT).with_name("dbt")
    os.environ["DO_NOT_TRACK"] = "1"
    with ExitStack() as stack:
        server = os.environ.get(variable("postgres")) or stack.enter_context(PostgresServer()).url
        root, url, parts = Path(stack.enter_context(TemporaryDirectory())), f"{server}/build_bench", urlsplit(server)
        rows(f"{server}/postgres", "CREATE DATABASE build_bench")
        stack.callback(rows, f"{server}/postgres", "DROP DATABASE build_bench WITH (FORCE)")
        rows(
            url,
            "CREATE TABLE raw AS SELECT id, 'k' || id % 7 AS kind, id * 3 AS amount FROM generate_series(1, 1000) id",
        )
        write(root / "ours", {"workbench.yaml": {"format": 1, "connections": {"dw": {"type": "postgres", "url": url}}}})
        write(root / "ours/flows", dict(models("%s")))
        login = {"host": parts.hostname, "port": parts.port, "user": parts.username, "password": parts.password}
        output = {"type": "postgres", "dbname": "build_bench", "schema": "dbt", "threads": THREADS, **login}
        project = {"name": "bench", "profile": "bench", "models": {"+materialized": "table"}}
        profiles = {"bench": {"target": "dev", "outputs": {"dev": output}}}
        write(root / "dbt", {"dbt_project.yml": project, "profiles.yml": profiles})
        write(root / "dbt/models", dict(models("{{ ref('%s') }}")))
        jobs = {
            "workbench validate": (root / "ours", BIN / "workbench", "validate"),
            "workbench build": (root / "ours", BIN / "workbench", "build", "-q"),
            "dbt run": (root / "dbt", dbt, "run", "-q"),
        }
        times = [{name: timed(*job) for name, job in jobs.items()} for _ in range(1 + REPEATS)]
        for n in range(MODELS):
            ours, theirs = (rows(url, f"SELECT * FROM {schema}.m{n} ORDER BY id") for schema in ("public", "dbt"))
            if not ours or ours != theirs:
                sys.exit(f"the model m{n} differs")
    print(f"\n{MODELS} models: from nothing, and again")
    for name in jobs:
        print(f"  {name:22} {times[0][name]:6.2f} s {median(each[name] for each in times[1:]):6.2f} s")


if __name__ == "__main__":
    main()
