"""Ledgers and held runs of format 1 go on without skipping or repeating a row.

`format_1.zip` is a workspace as the first release left it. Each flow has run once over three rows. Then each source got
a late row, and the flow `held` was run again with `--hold`.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from workbench import DefinitionError, RunError, Workspace
from workbench.writing import held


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


def test_a_held_first_run_is_refused_once_the_flow_has_run_again(released, root):
    (manifest,) = root.glob(".workbench/held/*/manifest.json")
    stored = json.loads(manifest.read_text())
    for entry in (entry for target in stored["targets"] for entry in target["load"]["entries"]):
        entry["previous"] = None
    manifest.write_text(json.dumps(stored))
    released.run("held")
    with pytest.raises(RunError, match="another run has just taken the same rows"):
        held.commit(released, manifest.parent.name)
