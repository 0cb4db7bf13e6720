"""Journals that the first release started go on. That release wrote the two SQLite databases that `format_1` dumps."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def mart(project, scratch):
    """`follow` has merged three rows into `t`, and `audit` has appended them to `log`. An update and a delete wait."""
    databases = {name: scratch("sqlite") for name in ("shop", "mart")}
    for name, database in databases.items():
        database.execute((Path(__file__).parent / "format_1" / f"{name}.sql").read_text())
    project.connect(**databases)
    source = {"type": "source", "connection": "shop", "entity": "t"}
    target = {"type": "target", "input": "changes", "connection": "mart", "create": True}
    merge, append = {"entity": "t", "mode": "merge", "key": "id"}, {"entity": "log", "mode": "append"}
    project.flow("follow", {"changes": source | {"journal": "mart"}, "out": target | merge})
    project.flow("audit", {"changes": source | {"journal": "audit"}, "out": target | append})
    return databases["mart"]


def test_no_change_is_skipped_or_repeated(project, mart):
    assert [project.json("run", flow)["rows_moved"] for flow in ("follow", "audit") * 2] == [2, 2, 0, 0]
    assert mart.rows("SELECT * FROM t ORDER BY id") == [(1, "new"), (3, "old")]
    assert sorted(mart.rows("SELECT * FROM log WHERE rowid > 3")) == [(1, "new", 0), (2, None, 1)]


def test_a_mirror_that_was_deleted_with_its_ledger_gets_all_rows(project, mart):
    mart.execute("DROP TABLE t; DROP TABLE workbench_ledger")
    project.json("run", "follow")
    assert mart.rows("SELECT * FROM t ORDER BY id") == [(1, "new"), (3, "old")]
