"""A run that the first release has held in any mode commits as it was shown.

`held_format_1.zip` is a workspace in which that release has run each flow once with `--hold`.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from workbench import Workspace
from workbench.jobs import held

# Each flow's target has the flow's name. A case has the columns to look at, and their rows after the commit.
EXPECTED = {
    "marked": ("*", [(1, "ann", 0), (2, "b", 1), (3, "cy", 0), (4, "d", 1)]),
    "replaced": ("*", [(1, "ann", "x"), (3, "cy", "x"), (9, "i", "y")]),
    "versions": ("id, name, is_current", [(1, "a", 0), (1, "ann", 1), (3, "cy", 1)]),
    "grown": ("*", [(1, "ann", "x"), (3, "cy", "x"), (9, "i", None)]),
    "created": ("*", [(1, "ann", "x"), (3, "cy", "x")]),
}


def commit(root, entity):
    with ZipFile(Path(__file__).with_name("held_format_1.zip")) as archive:
        archive.extractall(root)
    manifests = {file.parent.name: json.loads(file.read_text()) for file in root.glob(".workbench/held/*/*.json")}
    [run] = (run for run, manifest in manifests.items() if manifest["targets"][0]["load"]["entity"] == entity)
    assert manifests[run]["format"] == 1
    with Workspace(root) as workspace:
        held.commit(workspace, run)


@pytest.mark.parametrize("table", EXPECTED)
def test_a_load_into_a_database_commits(tmp_path, table):
    commit(tmp_path, table)
    columns, rows = EXPECTED[table]
    with closing(sqlite3.connect(tmp_path / "mart.db")) as database:
        assert database.execute(f"SELECT {columns} FROM {table} ORDER BY id, name").fetchall() == rows


def test_a_load_into_files_keeps_its_format_and_its_partitions(tmp_path):
    commit(tmp_path, "parts/")
    assert (tmp_path / "out/parts/city=x/part-00000.csv").read_text().split() == ["id,name", "1,ann", "3,cy"]
