"""What a release has stored, every later one opens, and it refuses what a later one has stored.

Each folder of stored/ is a workspace that a release left behind, with its databases as SQL. They are never edited. When
a format changes, `python -m tests.acceptance.test_stored_formats FOLDER` makes one more. Those of
stored_files/ have a folder's ledger, and a held run.
"""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path

import pytest

from tests.support.workspace import Project, cli

STORED = Path(__file__).parent / "stored"
DATABASES = {"shop.sql": "shop.db", "mart.sql": "mart.db", "history.sql": ".workbench/history.db"}

SETTINGS = """
format: 1
connections:
  shop: {type: sqlite, path: shop.db}
  mart: {type: sqlite, path: mart.db}
  landing: {type: files, path: landing}
history: {keep: 36500d}
"""
LOAD = """
operators:
  orders: {type: source, connection: shop, entity: orders, incremental: {column: changed}}
  out: {type: target, input: orders, connection: mart, entity: orders, mode: append, create: true}
"""
NIGHTLY = """
parameters:
  note: {type: string}
steps:
  once: {type: sql, connection: shop, statement: insert into notes values ('once')}
  later: {type: sql, connection: shop, after: once, statement: "insert into missing values (:note)"}
"""
STOCK = """
type: load
location: {connection: landing, entity: "*.csv"}
table: {connection: mart, entity: stock}
create: true
"""


def sql(path, script):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(script).fetchall() if script.startswith("select") else database.executescript(script)


def add_file(name, text):
    Path("landing").mkdir(exist_ok=True)
    Path("landing", name).write_text(text)
    os.utime(Path("landing", name), (0, 0))


def make(folder):
    with tempfile.TemporaryDirectory() as root, chdir(root):
        project = Project(root).flow("load", LOAD).pipeline("nightly", NIGHTLY).feed("stock", STOCK)
        project.write("workbench.yaml", SETTINGS)
        sql(
            "shop.db", "create table notes (note text); create table orders (id integer primary key, changed timestamp)"
        )
        sql("shop.db", "insert into orders values (1, '2024-01-01 10:00:00'), (2, '2024-01-02 10:00:00')")
        add_file("first.csv", "sku\nA\n")
        calls = (
            ["publish", "load"],
            ["run", "load"],
            ["feed", "run-once", "stock"],
            ["run", "nightly", "-p", "note=kept"],
        )
        assert [cli(*arguments).status for arguments in calls] == [0, 0, 0, 1]
        shutil.copytree(root, folder, ignore=shutil.ignore_patterns(".*", "*.db"))
        for name, path in DATABASES.items():
            with closing(sqlite3.connect(path)) as database:
                version = f"PRAGMA user_version = {database.execute('PRAGMA user_version').fetchone()[0]};"
                (folder / name).write_text("\n".join((*database.iterdump(), version, "")))


@pytest.fixture(params=sorted(STORED.glob("*")), ids=lambda folder: folder.name)
def stored(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "workspace"))
    Path(".workbench").mkdir()
    for name, path in DATABASES.items():
        sql(path, Path(name).read_text())


def test_there_is_a_fixture():
    assert (STORED / "format_1").is_dir()


def test_a_published_version_goes_on_from_the_ledger(stored):
    sql("shop.db", "insert into orders values (3, '2024-01-02 10:00:00')")
    assert cli("run", "load@1").status == 0
    assert sql("mart.db", "select id from orders order by id") == [(1,), (2,), (3,)]


def test_a_feed_knows_its_files(stored):
    add_file("second.csv", "sku\nB\n")
    os.utime("landing/first.csv", (0, 0))
    assert cli("feed", "run-once", "stock").status == 0
    assert sql("mart.db", "select sku from stock order by sku") == [("A",), ("B",)]


def test_a_failed_run_resumes_from_the_history(stored):
    ((run,),) = sql(".workbench/history.db", "select id from runs where name = 'nightly'")
    assert run in cli("history").out
    sql("shop.db", "create table missing (note text)")
    assert cli("resume", run).status == 0
    assert sql("shop.db", "select * from notes union all select * from missing") == [("once",), ("kept",)]


def bump(path):
    Path(path).write_text(Path(path).read_text().replace("format: 1", "format: 99"))


@pytest.mark.parametrize(
    "newer",
    [
        lambda: bump("workbench.yaml"),
        lambda: bump(*Path("published/load/1").glob("*.yaml")),
        lambda: sql(".workbench/history.db", "PRAGMA user_version = 99"),
        lambda: sql("mart.db", "update workbench_ledger set format = 99"),
    ],
    ids=["workspace", "published", "history", "ledger"],
)
def test_a_newer_format_is_refused(stored, newer):
    sql("shop.db", "insert into orders values (3, '2024-01-02 10:00:00')")
    newer()
    called = cli("run", "load@1")
    assert called.status != 0
    assert "format 99" in called.err
    assert "Upgrade" in called.err
    assert sql("mart.db", "select count(*) from orders") == [(2,)]


@pytest.fixture(params=sorted(STORED.with_name("stored_files").glob("*")), ids=lambda folder: folder.name)
def held_run(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "workspace"))
    Path(".workbench").mkdir()
    sql(".workbench/history.db", Path("history.sql").read_text())
    return next(Path("held").rename(".workbench/held").iterdir()).name


def test_a_folders_ledger_and_a_held_run(held_run):
    assert cli("commit", held_run).status == 0
    assert Path("out/held.csv").read_text() == Path("orders.csv").read_text()
    with Path("orders.csv").open("a") as file:
        file.write("3,2024-01-02 10:00:00\n")
    assert cli("run", "load").status == 0
    assert Path("out/orders.csv").read_text() == Path("orders.csv").read_text()


@pytest.mark.parametrize("kind", ["held", "ledger"])
def test_a_newer_file_is_refused(held_run, kind):
    [path] = Path().glob(".workbench/held/*/manifest.json" if kind == "held" else "out/.workbench-ledger/*.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 99}))
    assert "Upgrade" in (cli("commit", held_run) if kind == "held" else cli("run", "load")).err


if __name__ == "__main__":
    make(Path(sys.argv[1]).resolve())
