"""Ledgers and held runs of format 1 go on without skipping or repeating a row.

`format_1.zip` is a workspace as the first release left it. Each flow has run once over three rows. Then each source got
a late row, and the flow `held` was run again with `--hold`. Its folder `queries` is a second workspace, whose
flows are described at their tests.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from planner.sql.meanings import Meaning, TypeTrait
from workbench import DefinitionError, RunError, Workspace
from workbench.jobs import held
from workbench.jobs import incremental_state as state
from workbench.runtime.writing.held_runs import HeldRunStore


@pytest.fixture
def root(tmp_path):
    with ZipFile(Path(__file__).with_name("format_1.zip")) as archive:
        archive.extractall(tmp_path / "released")
    return tmp_path / "released/workspace"


@pytest.fixture
def released(root):
    with closing(Workspace(root)) as workspace:
        yield workspace


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


@pytest.mark.parametrize("flow", ["by_time", "by_id", "keyless", "to_folder"])
def test_a_flow_goes_on_and_may_then_be_renamed(released, root, flow):
    assert [released.run(flow).rows_written for _ in range(2)] == [1, 0]
    (root / f"flows/{flow}.yaml").rename(root / "flows/renamed.yaml")
    assert released.run("renamed").rows_written == 0
    keys = [key for (key,) in query(root / "mart.db", "SELECT stream FROM workbench_ledger")]
    keys += (file.name for file in root.glob("out/.workbench-ledger/*"))
    assert not any(f"{flow.replace('_', '-')}-rows-in-no-context" in key for key in keys)


@pytest.mark.parametrize("flow", ["by_time", "to_folder"])
def test_a_flow_that_is_renamed_before_its_first_run_stops(released, root, flow):
    (root / f"flows/{flow}.yaml").rename(root / "flows/renamed.yaml")
    with pytest.raises(DefinitionError, match="an earlier release has loaded"):
        released.run("renamed")


def test_a_held_run_commits(released, root):
    (run,) = (folder.name for folder in (root / ".workbench/held").iterdir())
    held.commit(released, run)
    assert released.run("held").rows_written == 0
    assert query(root / "mart.db", "SELECT id FROM held ORDER BY id") == [(1,), (2,), (3,), (4,)]


def test_a_held_run_knows_what_its_types_mean_without_storing_it(root):
    (manifest,) = root.glob(".workbench/held/*/manifest.json")
    stored = json.loads(manifest.read_text())
    native = stored["targets"][0]["load"]["table"]["columns"][0]["native"]
    native |= {"name": "decimal_text", "declaration": "DECIMAL_TEXT(50,5)", "precision": 50, "scale": 5}
    manifest.write_text(json.dumps(stored))
    store = HeldRunStore(root / ".workbench", manifest.parent.name)
    read = store.read().targets[0].load.table.columns[0].native
    assert (read.meaning, read.traits) == (Meaning.NUMBER, {TypeTrait.LOOSELY_TYPED})
    store.save(store.read())
    saved = json.loads(manifest.read_text())["targets"][0]["load"]["table"]["columns"][0]["native"]
    assert saved.items() >= native.items()
    assert saved.keys() - native.keys() <= {"fitting", "sampled_digits", "invisible"}


def test_a_held_first_run_is_refused_once_the_flow_has_run_again(released, root):
    (manifest,) = root.glob(".workbench/held/*/manifest.json")
    stored = json.loads(manifest.read_text())
    for entry in (entry for target in stored["targets"] for entry in target["load"]["entries"]):
        entry["previous"] = None
    manifest.write_text(json.dumps(stored))
    released.run("held")
    with pytest.raises(RunError, match="another run has just taken the same rows"):
        held.commit(released, manifest.parent.name)


@pytest.fixture
def queries(root):
    """The source has the ids 1 to 6, of which the odd ones are in 'eu'."""
    with closing(Workspace(root.with_name("queries"))) as workspace:
        yield lambda flow, **parameters: workspace.run(flow, parameters=parameters).rows_written


@pytest.mark.parametrize("flow", ["between", "to_folder"])
def test_bounds_of_a_query_go_on_unless_they_include_rows_that_were_taken(queries, flow):
    """The flows have run for the ids 1 to 2, and 3 to 4."""
    with pytest.raises(DefinitionError, match="an earlier release has taken rows up to 4"):
        queries(flow, since=4, until=6)
    assert [queries(flow, since=5, until=6), queries(flow, since=5, until=7)] == [2, 0]
    for since in (2, 3):
        with pytest.raises(DefinitionError, match="an earlier release has taken rows up to 4"):
            queries(flow, since=since, until=4)


def test_a_query_that_goes_on_with_its_old_bounds_has_not_covered_the_rows_below_them(queries):
    assert queries("between", since=3, until=4) == 0
    with pytest.raises(DefinitionError, match="an earlier release has taken rows up to 2"):
        queries("between", since=2, until=2)
    assert queries("between", since=5, until=6) == 2


def test_a_new_value_that_only_fills_a_column_stops_until_the_mark_is_set(queries, root):
    """The flow has taken all rows with `batch` = 1."""
    with pytest.raises(DefinitionError, match="workbench state set batch -p batch=2 VALUE"):
        queries("batch", batch=2)
    with closing(Workspace(root.with_name("queries"))) as workspace:
        state.move(workspace, "batch", "6", parameters={"batch": 2})
    assert queries("batch", batch=2) == 0


def test_another_region_gets_its_rows_unless_the_query_took_all_regions_before(queries, root):
    """`region` has run for 'eu', and `whole` without a parameter."""
    assert [queries("region", region=name) for name in ("us", "eu")] == [3, 0]
    flows = root.with_name("queries") / "flows"
    (flows / "whole.yaml").write_text((flows / "region.yaml").read_text().replace("entity: region", "entity: whole"))
    with pytest.raises(DefinitionError, match="an earlier release has taken rows up to 6"):
        queries("whole", region="eu")
