"""Whatever goes wrong, a target holds its old rows or its new ones, and a rerun gives each row once.

`WORKBENCH_KILLS=200` runs that many seeded kills over every mode and kind of target, and each other fault on
each of them, instead of a few.
"""

import itertools
import math
import os
import random
import re
import time
from contextlib import closing

import duckdb
import pytest

from tests.support.databases import KINDS, ScratchMySql, ScratchPostgres
from tests.support.faults import BrittleLine, CrampedPostgres, Run, can_mount, run_on_a_full_disk
from tests.support.servers import SERVERS, PostgresServer
from workbench.base.errors import RunError
from workbench.base.events import Message, Progress
from workbench.runtime.writing.database import DatabaseTransaction
from workbench.testing.harness import Loads

ROWS = 6000
MODES = {
    "create": {"mode": "overwrite"},
    "append": {"mode": "append"},
    "incremental": {"mode": "append"},
    "overwrite": {"mode": "overwrite"},
    "merge": {"mode": "merge", "key": "id", "missing": "delete"},
    "scd2": {"mode": "scd2", "key": "id"},
    "commit": {"mode": "append"},
}
RUN_MODES = [mode for mode in MODES if mode != "commit"]
FILES = {"file": "dst.csv", "folder": "dst/"}
KILLS = int(os.environ.get("WORKBENCH_KILLS", 0))
ALL_CASES = list(itertools.product((*KINDS, *FILES), MODES))
FEW_CASES = list(
    zip((*KINDS, *FILES), ("scd2", "merge", "incremental", "create", "overwrite", "append", "commit"), strict=True)
)
pytestmark = pytest.mark.slow


class Scene:
    """Load `n` has the ids from `n * 3000` on, all of version `n`, so each load changes, adds and removes rows."""

    def __init__(self, project, database, source, kind, mode):
        self.loads = Loads(project, database, source, "streamed")
        self.project, self.kind, self.mode = project, kind, mode
        self.loads.given({"id": "int", "version": "int"})
        target = self.loads.writes(**MODES[mode], input="one", create=True)
        target |= {"connection": "out", "entity": FILES[kind]} if kind in FILES else {}
        rows = self.loads.reads(**{"incremental": {"column": "version"}} if mode == "incremental" else {})
        one = {"type": "filter", "input": "rows", "condition": "version = :n or :n < 0"}
        self.loads.define({"rows": rows, "one": one, "out": target}, parameters={"n": {"type": "int", "default": -1}})
        self.loaded = []

    def supply(self, *versions):
        """One statement, which every kind of source can run."""
        digits = " UNION ALL ".join(f"SELECT {digit} AS d" for digit in range(20))
        numbers = f"SELECT a.d * 400 + b.d * 20 + c.d AS n FROM ({digits}) a, ({digits}) b, ({digits}) c"
        self.loads.source.execute("DELETE FROM src")
        for n in versions:
            self.loads.source.execute(f"INSERT INTO src SELECT n + {n * 3000}, {n} FROM ({numbers}) x WHERE n < {ROWS}")

    def expected(self, versions):
        """The number of rows of each version."""
        kept = versions[-1:] if self.mode in ("create", "overwrite", "merge") else versions
        return dict.fromkeys(kept, (ROWS, ROWS))

    def found(self):
        query = "SELECT version, count(*), count(DISTINCT id) FROM {} GROUP BY version"
        if self.kind not in FILES:
            rows = self.loads.db.rows(query.format("dst")) if "dst" in self.loads.tables() else []
        else:
            self.loads.workspace.runtime().connectors["out"].sink().checkpoints.note("any")  # This finishes a commit.
            paths = [
                str(path)
                for pattern in ("out/dst.csv", "out/dst/*.parquet")
                for path in self.project.root.glob(pattern)
            ]
            read = "read_csv($1)" if self.kind == "file" else "read_parquet($1)"
            rows = duckdb.connect().execute(query.format(read), [paths]).fetchall() if paths else []
        return {version: (count, distinct) for version, count, distinct in rows}

    def remove_target(self):
        self.loads.db.execute("DROP TABLE IF EXISTS dst")
        for path in (*self.project.root.glob("out/dst.csv"), *self.project.root.glob("out/dst/*")):
            path.unlink()

    def assert_nothing_is_left(self):
        assert set(self.loads.tables()) <= {"src", "dst", "workbench_ledger"}
        sizes = {
            str(path.relative_to(self.project.root)): path.stat().st_size for path in self.project.root.glob("out/**/*")
        }
        others = [name for name in sizes if not name.startswith(("out/dst", "out/.workbench-ledger"))]
        assert [name for name in others if (self.project.root / name).is_file() and sizes[name] > 1000] == []


@pytest.fixture
def scene(project, scratch, kind, mode):
    database = scratch("sqlite" if kind in FILES else kind)
    return Scene(project, database, scratch("sqlite") if kind != "mariadb" else database, kind, mode)


def settle(scene):
    """A commit that was sent just before the kill may still be under way in the server."""
    if scene.kind in ("postgres", "mysql", "mariadb"):
        time.sleep(0.15)


@pytest.mark.parametrize(("kind", "mode"), ALL_CASES if KILLS else FEW_CASES)
def test_a_killed_run_leaves_the_old_rows_or_the_new(scene, kind, mode):
    chance, versions, seconds = random.Random(f"{kind} {mode}"), [], None
    for version in range(1 + (-(-KILLS // len(ALL_CASES)) or 2)):
        scene.supply(version)
        if mode == "create":
            scene.remove_target()
            versions = []
        held = scene.project.json("run", "load", "--hold")["id"] if mode == "commit" else None
        if seconds is None:
            seconds = Run(scene.project, commits=held).seconds_of_writing()
        else:
            Run(scene.project, commits=held).kill_after(chance.uniform(0, seconds))
            settle(scene)
            found = scene.found()
            assert found in (scene.expected(versions), scene.expected([*versions, version]))
            if held:
                scene.project.cli("commit", held)
            elif mode != "append" or version not in found:
                scene.loads.go()
        versions.append(version)
        assert scene.found() == scene.expected(versions)
    scene.loads.go()
    scene.assert_nothing_is_left()


def cut(database):
    if database.kind == "postgres":
        others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        database.execute(f"SELECT pg_terminate_backend(pid, 5000) {others}")
        return
    others = "FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()"
    for (process,) in database.rows(f"SELECT id {others}"):
        database.execute(f"KILL {process}")


@pytest.mark.parametrize("mode", ["create", "incremental", "overwrite", "merge", "scd2"])
@pytest.mark.parametrize("kind", ["postgres", "mysql"])
def test_a_connection_that_is_cut_at_any_statement_changes_nothing(scene, mode):
    versions = prepared(scene)
    for moment in itertools.count(1, 1 if KILLS else 3):
        events = itertools.count()

        def listen(event, events=events, moment=moment):
            is_work = isinstance(event, Progress) or (isinstance(event, Message) and event.kind == "sql")
            if is_work and event.path[-1] == "out" and next(events) == moment:
                cut(scene.loads.db)

        try:
            scene.loads.go(listener=listen)
            break
        except RunError:
            assert scene.found() == scene.expected(versions)
    assert moment > 1
    assert scene.found() == scene.expected([*versions, 1])
    scene.assert_nothing_is_left()


@pytest.mark.servers
def test_a_source_that_goes_away_in_mid_read_and_a_restart_lose_nothing(project, sqlite):
    with PostgresServer() as server:
        source = ScratchPostgres("postgres", server.url)
        source.execute("CREATE TABLE src AS SELECT n AS id, repeat('x', 200) AS pad FROM generate_series(1, 150000) n")
        loads, stops = Loads(project, sqlite, source, "streamed"), []
        sqlite.create("dst", {"id": "int", "pad": "string"}, [(0, "old")])

        def stop(event):
            if isinstance(event, Progress) and not stops:
                stops.append(server.stop())

        loads.define({"rows": loads.reads(), "out": loads.writes("append")})
        with pytest.raises(RunError):
            loads.go(listener=stop)
        assert loads.rows() == [(0, "old")]
        server.start()
        assert loads.go().rows_written == 150000


def prepared(scene):
    """Loads version 0, unless the load is to create the target, and supplies version 1."""
    versions = [] if scene.mode == "create" else [0]
    for version in versions:
        scene.supply(version)
        scene.loads.go()
    scene.supply(1)
    return versions


def assert_unchanged_until_a_rerun(scene, versions):
    assert scene.found() == scene.expected(versions)
    scene.supply(1)
    scene.loads.go()
    assert scene.found() == scene.expected([*versions, 1])
    scene.assert_nothing_is_left()


def some(kinds, shift=0):
    """Each mode on one of the kinds; on demand, on all of them."""
    every = itertools.product(kinds, RUN_MODES)
    return pytest.mark.parametrize(
        ("kind", "mode"), list(every if KILLS else zip(itertools.cycle(kinds), RUN_MODES[shift:] + RUN_MODES[:shift]))
    )


def assert_a_broken_line_changes_nothing(scene, line):
    with closing(line):
        versions, line.limit = prepared(scene), 20_000
        with pytest.raises(RunError, match="connection"):
            scene.loads.go()
        assert line.breaks
        line.limit = math.inf
        assert_unchanged_until_a_rerun(scene, versions)


@pytest.mark.parametrize("source", ["postgres", "mysql"])
@some((*FILES, "duckdb", "postgres", "mysql", "sqlite", "mariadb"))
def test_a_line_that_breaks_in_mid_read(project, scratch, source, kind, mode):
    line = BrittleLine(rows := scratch(source))
    scene = Scene(project, scratch("sqlite" if kind in FILES else kind), rows, kind, mode)
    assert_a_broken_line_changes_nothing(scene, line)


@some(("mariadb", "postgres", "mysql"))
def test_a_line_that_breaks_in_mid_write(project, scratch, kind, mode):
    line = BrittleLine(database := scratch(kind))
    assert_a_broken_line_changes_nothing(Scene(project, database, scratch("sqlite"), kind, mode), line)


@pytest.mark.servers
@pytest.mark.parametrize("kind", ["postgres", "mysql"])
def test_a_target_server_that_crashes_before_the_commit(project, scratch, monkeypatch, kind):
    with SERVERS[kind]() as server:
        for mode in RUN_MODES if KILLS or kind == "postgres" else ["create"]:
            database = (ScratchPostgres if kind == "postgres" else ScratchMySql)(kind, server.url)
            versions = prepared(scene := Scene(project, database, scratch("sqlite"), kind, mode))
            commit = DatabaseTransaction.commit
            with monkeypatch.context() as patch, pytest.raises(RunError, match="lost"):
                patch.setattr(DatabaseTransaction, "commit", lambda self, then=commit: (server.stop(), then(self)))
                scene.loads.go()
            server.start()
            assert_unchanged_until_a_rerun(scene, versions)


def flood(scene, rows):
    scene.loads.source.execute(
        f"DELETE FROM src; WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {rows})"
        " INSERT INTO src SELECT i * 7919 % 1000003, abs(random() % 2000000000) FROM n"
    )


@some(("duckdb", "sqlite", *FILES))
def test_a_full_disk(scene, kind):
    versions = prepared(scene)
    flood(scene, 250_000)
    folder = scene.project.root / "out" if kind in FILES else scene.loads.db.path.parent
    folder.mkdir(exist_ok=True)
    (folder / ".keep").touch()
    done = run_on_a_full_disk(scene.project, folder, room=600_000)
    assert done.returncode == 1 and re.search("No space|disk is full|too large|disk I/O", done.stderr), done.stderr
    assert_unchanged_until_a_rerun(scene, versions)


@pytest.mark.servers
@pytest.mark.parametrize("mode", RUN_MODES if KILLS else ["overwrite", "merge"])
def test_a_full_disk_under_postgresql(project, sqlite, mode):
    with CrampedPostgres() as server:
        database = ScratchPostgres("postgres", server.url)
        database.execute(f"CREATE TABLESPACE small LOCATION '{server.folder}/small'")
        database.execute(f"ALTER DATABASE {database.name} SET default_tablespace = small")
        versions = prepared(scene := Scene(project, database, sqlite, "postgres", mode))
        flood(scene, 200_000 if can_mount(**server.user) else 600_000)
        assert "could not extend" in scene.loads.failure()
        database.execute(f"ALTER DATABASE {database.name} RESET default_tablespace")
        for kind in ("TABLE", "INDEX"):
            database.execute(f"ALTER {kind} ALL IN TABLESPACE small SET TABLESPACE pg_default")
        database.execute("VACUUM")
        scene.loads.workspace = project.open()  # whose connections have the new default
        assert_unchanged_until_a_rerun(scene, versions)


@pytest.mark.parametrize(
    ("kind", "mode"),
    [(kind, mode) for kind, mode in ALL_CASES if mode in ("overwrite", "merge", "append", "scd2")]
    if KILLS
    else [
        *((kind, "overwrite") for kind in (*KINDS, "folder")),
        ("postgres", "merge"),
        ("file", "merge"),
        ("file", "append"),
    ],
)
def test_two_runs_at_once_take_turns(scene):
    """First to create the target, and then to change it."""
    versions = []
    for pair in ((0, 1), (2, 3)):
        scene.supply(*pair)
        runs = [Run(scene.project, {"n": n}) for n in pair]
        outcomes = [run.outcome() for run in runs]
        for at, outcome in enumerate(outcomes):
            if scene.mode == "scd2" and "began later" in outcome:  # its versions would be dated before the other's
                assert scene.found() == scene.expected([*versions, pair[1 - at]])
                outcomes[at] = Run(scene.project, {"n": pair[at]}).outcome()
        assert outcomes == ["done", "done"]
        assert scene.found() in (scene.expected([*versions, *pair]), scene.expected([*versions, *pair[::-1]]))
        versions += pair
