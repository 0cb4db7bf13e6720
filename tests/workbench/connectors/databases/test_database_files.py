"""SQLite and DuckDB files: creating them, and sharing them with other programs."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, RunError
from workbench.testing.harness import ConnectorHarness, batches_of, columns_of

pytestmark = pytest.mark.parametrize("database", ["sqlite", "duckdb"], indirect=True)

HOLD = {
    "sqlite": "import sqlite3; c = sqlite3.connect(sys.argv[1]); c.execute('BEGIN'); c.execute('SELECT * FROM t')",
    "duckdb": "import duckdb; c = duckdb.connect(sys.argv[1], read_only=True)",
}
WRITE = "import {0}; c = {0}.connect(sys.argv[1]); c.execute('INSERT INTO t VALUES (9)'); c.commit()"


@contextmanager
def another_program(code, path):
    command = [sys.executable, "-c", f"import sys; {code}; print(flush=True); sys.stdin.read()", path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        yield process


def test_a_write_creates_the_file_and_a_read_never_does(database, tmp_path):
    link = ConnectorHarness({"type": database.kind, "path": "new folder/50% #1?.db"}, tmp_path)
    assert link.connector.system().dialect.name == database.kind
    assert link.describe("t") is None
    with pytest.raises(RunError, match="there is no file"), link.reader():
        pass
    assert list(tmp_path.iterdir()) == []
    with link.session() as session:
        session.execute("CREATE TABLE t AS SELECT 1 AS n")
    assert link.read("t") == [(1,)]
    assert [file.name for file in (tmp_path / "new folder").iterdir()] == ["50% #1?.db"]


def test_a_file_of_another_kind_is_named_and_left_alone(database, link):
    database.path.write_text(text := "id,name\n1,x\n" * 1000)
    with pytest.raises(RunError, match=database.path.name):
        link.describe("t")
    assert database.path.read_text() == text


@pytest.mark.slow
def test_the_file_is_free_between_pieces_of_work(database, link):
    database.create("t", {"n": "int"}, [(1,)])
    assert link.read("t") == [(1,)]
    with another_program(WRITE.format(database.kind.replace("sqlite", "sqlite3")), database.path):
        pass
    assert link.read("t") == [(1,), (9,)]


@pytest.mark.slow
def test_a_writer_waits_for_another_program(database, link, connect):
    database.create("t", {"n": "int"})

    def insert(link, cancellation=None):
        with link.session(cancellation) as session:
            session.execute("INSERT INTO t VALUES (1)")

    with another_program(HOLD[database.kind], database.path) as holder:
        assert link.read("t") == []
        with pytest.raises(RunError, match="still locked"):
            insert(connect(database, lock_timeout=0.05))
        threading.Timer(0.05, (cancellation := Cancellation()).cancel).start()
        with pytest.raises(Canceled):
            insert(link, cancellation)
        threading.Timer(0.1, holder.stdin.close).start()
        insert(link)
    assert link.read("t") == [(1,)]


@pytest.mark.slow
def test_threads_open_the_file_at_once(database, link):
    database.create("t", {"n": "int"})
    columns = columns_of(n="int")

    def work(number):
        with link.session() as session:
            session.begin()
            session.load(("t",), columns, batches_of(columns, [(number,)]))
            session.commit()
        return (number,) in link.read("t")

    for first in range(0, 16, 4):
        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(work, range(first, first + 4)))
