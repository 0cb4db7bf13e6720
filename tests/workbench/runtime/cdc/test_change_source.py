"""A journal keeps the contract of a ChangeSource, and a connector without change capture is refused."""

from planner.cdc.model import JournalOf
from tests.workbench.runtime.cdc.mirror import on_each_engine
from workbench.runtime.cdc import Journals
from workbench.runtime.cdc.change_source import JournalChangeSource


@on_each_engine
def test_changes_stay_until_every_target_holds_a_bound_beyond_them(mirror):
    mirror.journal("start", "t", "--subscriber", "mart")
    journals = Journals(mirror.project.open().runtime().connectors, "shop")
    source = JournalChangeSource(journals, JournalOf("shop", journals.all()[0].tables[0].path, "mart", "follow"))
    mirror.source.execute("UPDATE t SET note = 'new' WHERE id < 3")
    source.changes()
    first = source.bound()
    mirror.source.execute("DELETE FROM t WHERE id = 3")
    source.changes()
    second = source.bound()

    assert not source.acknowledge([second, {}])
    assert mirror.waiting() == {"mart": 3}
    assert source.acknowledge([second, first])
    assert mirror.waiting() == {"mart": 1}
    source.changes()
    assert not source.acknowledge([first])
    assert source.acknowledge([second])
    assert mirror.waiting() == {"mart": 0}


def test_a_connector_without_change_capture_is_refused(project, duckdb_file):
    duckdb_file.create("t", {"id": "int primary key"}, [(1,)])
    project.connect(mart=duckdb_file)
    called = project.cli("journal", "start", "mart", "t")
    assert called.status == 2
    assert "has no journals" in called.err and "cannot capture changes" in called.err
