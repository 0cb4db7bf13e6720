"""A real PgBouncer in each of its modes."""

import shutil
from contextlib import ExitStack

import pytest

from tests.support.lines import PgBouncer
from workbench.base.errors import RunError

pytestmark = pytest.mark.skipif(not shutil.which("apt-get"), reason="PgBouncer comes from apt")


def load_through(pooler, project, postgres, idle_servers):
    postgres.create("a", {"n": "int primary key"}, [(1,), (2,)])
    with ExitStack() as clients:
        for _ in range(idle_servers):
            clients.enter_context(clients.enter_context(pooler.connect()).transaction())
    target = {"connection": "db", "entity": "b", "mode": "merge", "key": ["n"], "create": True}
    source = {"type": "source", "connection": "db", "entity": "a", "pushdown": False}
    project.connect(db=pooler.settings).flow("load", {"a": source, "b": {"type": "target", "input": "a", **target}})
    project.open().run("load", engine="duckdb")


@pytest.mark.parametrize(
    ("mode", "round_robin", "idle_servers"),
    [("transaction", 0, 3), *(("transaction", 1, count) for count in (1, 2, 3, 4)), ("statement", 1, 0)],
)
def test_shared_sessions_are_refused_and_nothing_is_left(project, postgres, mode, round_robin, idle_servers):
    with PgBouncer(postgres, f"pool_mode = {mode}", f"server_round_robin = {round_robin}") as pooler:
        with pytest.raises(RunError, match="pool_mode = session"):
            load_through(pooler, project, postgres, idle_servers)
        with pooler.connect() as client:
            found = {client.execute("SHOW client_min_messages", prepare=False).fetchone() for _ in range(12)}
    assert found == {("notice",)}
    assert postgres.rows("SELECT to_regclass('b')") == [(None,)]


def test_session_mode_works_with_round_robin(project, postgres):
    with PgBouncer(postgres, "pool_mode = session", "server_round_robin = 1") as pooler:
        load_through(pooler, project, postgres, 2)
    assert postgres.rows("SELECT n FROM b ORDER BY n") == [(1,), (2,)]


def test_a_full_pool_in_session_mode_is_not_waited_for(postgres, connect):
    postgres.create("a", {"n": "int"}, [(1,)])
    with PgBouncer(postgres, "pool_mode = session", "default_pool_size = 1", "query_wait_timeout = 0") as pooler:
        assert connect(pooler).read("a") == [(1,)]
