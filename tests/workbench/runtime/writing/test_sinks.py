"""A connector from outside becomes a target through the Sink protocol alone. This one commits a table at a time."""

from contextlib import nullcontext
from dataclasses import dataclass

import pyarrow as pa
import pytest

from planner.facts import Guarantee, SinkCapabilities, System, Table, TableColumn
from workbench import DefinitionError, RunError
from workbench.plugin.registry import Connectors
from workbench.plugin.sink import CheckpointStore, Sink


@dataclass
class Staged:
    load: object
    columns: list
    table: pa.Table

    @property
    def rows(self):
        return len(self.table)

    def discard(self):
        pass


class Lake(Sink, CheckpointStore):
    def __init__(self):
        self.checkpoints, self.columns, self.tables, self.streams, self.commits = self, {}, {}, {}, []
        self.capabilities = SinkCapabilities(frozenset(("append", "overwrite", "merge")), Guarantee.TABLE)

    def system(self):
        return System("tables", "lake", sink=self.capabilities)

    def sink(self, entity):
        return self

    def entities(self):
        return list(self.tables)

    def describe(self, entity):
        columns = tuple(TableColumn(column.name, column.type) for column in self.columns.get(entity.name, ()))
        return Table((), columns) if columns else None

    def attach(self, duck, name, scan, cancellation):
        duck.register(name, self.tables[scan.entity.name].select([column.name for column in scan.columns]))

    def check_pages(self, scan, cancellation):
        pass

    def close(self):
        pass

    def read(self, stream):
        return dict(self.streams.get(stream, {}))

    def locked(self):
        return nullcontext()

    def has_rows(self, load):
        return bool(self.rows(load.entity))

    def stage(self, load, columns, rows, cancellation):
        return Staged(load, columns, rows.read_all())

    def commit(self, staged, checkpoints):
        self.commits.append([each.load.entity for each in staged if not each.load.is_ledger])
        for each in staged:
            name, new = each.load.entity, each.table.to_pylist()
            old = self.tables[name].to_pylist() if name in self.tables else []
            rows = old + new if each.load.mode == "append" else new
            self.columns[name], self.tables[name] = each.columns, pa.Table.from_pylist(rows, each.table.schema)
        self.streams |= checkpoints.streams

    def rows(self, name):
        return sorted(tuple(row.values()) for row in self.tables[name].to_pylist()) if name in self.tables else []


@pytest.fixture
def lake(project, sqlite, monkeypatch):
    lake, connect = Lake(), Connectors.__getitem__
    monkeypatch.setattr(Connectors, "__getitem__", lambda self, name: lake if name == "lake" else connect(self, name))
    sqlite.create("people", {"id": "int", "name": "string"}, [(1, "a"), (2, "b")])
    project.connect(shop=sqlite, lake={"type": "files", "path": "unused"})
    return lake


def run(project, *entities, source=None, **settings):
    rows = {"type": "source", "connection": "shop", "entity": "people", **(source or {})}
    target = {"type": "target", "input": "rows", "connection": "lake", "create": True, **settings}
    project.flow("load", {"rows": rows} | {name: target | {"entity": name} for name in entities})
    return project.open().run("load")


def test_each_table_has_a_commit_of_its_own(project, lake):
    run(project, "a", "b", mode="append")
    assert lake.commits == [["a"], ["b"]]
    assert lake.rows("a") == lake.rows("b") == [(1, "a"), (2, "b")]
    assert "(append), one table at a time" in project.cli("explain", "load").out


def test_the_runtime_merges_for_a_sink(project, lake, sqlite):
    run(project, "a", mode="overwrite")
    sqlite.execute("UPDATE people SET id = id + 1")
    counts = run(project, "a", mode="merge", key="id").targets["a"]
    assert (counts.inserts, counts.updates, lake.rows("a")) == (1, 1, [(1, "a"), (2, "a"), (3, "b")])
    run(project, "a", mode="merge", key="id", missing="delete")
    assert lake.rows("a") == [(2, "a"), (3, "b")]
    assert lake.commits[1:] == [["a"], ["a"]]
    sqlite.execute("UPDATE people SET id = 7")
    with pytest.raises(RunError, match="a key is repeated"):
        run(project, "a", mode="merge", key="id")


@pytest.mark.parametrize("settings", [{"mode": "append"}, {"mode": "merge", "key": "id"}])
def test_the_checkpoint_commits_with_the_table(project, lake, sqlite, settings):
    source = {"incremental": {"column": "id"}}
    run(project, "a", source=source, **settings)
    sqlite.execute("INSERT INTO people VALUES (3, 'c')")
    assert [run(project, "a", source=source, **settings).rows_written for _ in range(2)] == [1, 0]
    assert lake.rows("a") == [(1, "a"), (2, "b"), (3, "c")]
    assert [len(commit) for commit in lake.commits[:2]] == [1, 1]


@pytest.mark.parametrize(("guarantee", "entities"), [(Guarantee.TABLE, ["a", "b"]), (Guarantee.NONE, ["a"])])
def test_a_checkpoint_that_cannot_commit_with_all_its_rows_is_refused(project, lake, guarantee, entities):
    lake.capabilities = SinkCapabilities(lake.capabilities.modes, guarantee)
    with pytest.raises(RunError, match="cannot commit all its targets together"):
        run(project, *entities, source={"incremental": {"column": "id"}}, mode="append")
    assert lake.commits == []


def test_only_the_declared_modes_are_accepted(project, lake):
    with pytest.raises(DefinitionError, match="cannot be written in the mode scd2"):
        run(project, "a", mode="scd2", key="id")
    lake.capabilities = None
    with pytest.raises(DefinitionError, match="'lake' is read-only"):
        run(project, "a", mode="append")
