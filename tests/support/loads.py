"""One flow from a source table to a target, run inside the database, streamed, or by Spark."""

from datetime import UTC, datetime
from decimal import Decimal

import pytest

from workbench.base.errors import WorkbenchError

KINDS = ("duckdb", "sqlite", "postgres", "mysql", "mariadb")


def places(*ways, kinds=KINDS):
    """Parametrizes `loads`. All of these tests together are too many for the quick tier."""
    marks = {"spark": [pytest.mark.spark]}
    cases = [
        pytest.param(kind, way, marks=[pytest.mark.slow, *marks.get(way, [])], id=f"{kind}-{way}")
        for way in ways
        for kind in kinds
        if way != "spark" or kind in ("sqlite", "postgres")  # its rows take the path of any other stream
    ]
    return pytest.mark.parametrize(("kind", "way"), cases)


everywhere = places("pushed", "streamed")
# For behaviour that no database has its own statements for: each database once, and both ways.
widely = pytest.mark.parametrize(
    ("kind", "way"),
    [
        *places("pushed", kinds=("duckdb", "postgres", "mysql")).args[1],
        *places("streamed", kinds=("sqlite", "postgres", "mariadb")).args[1],
    ],
)
also_from_spark = places("pushed", "streamed", "spark")


def plain(value):
    """What the drivers spell differently: SQLite's times are text, and its decimals are doubles."""
    if isinstance(value, datetime):
        return str(value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value)
    return float(value) if isinstance(value, Decimal) else str(value) if hasattr(value, "isoformat") else value


class Loads:
    """The source is the table `src` on the connection `source`; the target is `dst` on `db`."""

    def __init__(self, project, database, source, way):
        self.project, self.db, self.source, self.way = project, database, source, way
        project.connect(db=database, source=source, out={"type": "files", "path": "out"})
        self.workspace = project.open()

    def given(self, columns, rows=(), table="src"):
        self.source.execute(f"DROP TABLE IF EXISTS {table}")
        self.source.create(table, columns, rows)

    def only(self, rows, table="src"):
        self.source.execute(f"DELETE FROM {table}")
        self.source.insert(table, rows)

    def reads(self, table="src", **fields):
        return {"type": "source", "connection": "source", "entity": table, **fields}

    def writes(self, mode, input="rows", entity="dst", **fields):
        return {"type": "target", "input": input, "connection": "db", "entity": entity, "mode": mode, **fields}

    def define(self, operators, **rest):
        self.project.flow("load", operators, **rest)
        return self

    def go(self, **call):
        call |= {"engine": "spark", "pushdown": False} if self.way == "spark" else {}
        return self.workspace.run("load", **call)

    def run(self, mode, **fields):
        """The target's counts, as (inserts, updates, deletes)."""
        result = self.define({"rows": self.reads(), "out": self.writes(mode, **fields)}).go()
        engines = {stage.place.dialect.name for stage in result.plan.stages}
        assert ("spark" in engines) == (self.way == "spark")
        assert self.way != "pushed" or (result.plan.pushdown, result.rows_moved) == ("full", 0), result.plan.reasons
        return changes(result)

    def failure(self, mode=None, **fields):
        with pytest.raises(WorkbenchError) as raised:
            self.run(mode, **fields) if mode else self.go()
        return str(raised.value)

    def rows(self, query="SELECT * FROM dst"):
        found = [tuple(map(plain, row)) for row in self.db.rows(query)]
        return sorted(found, key=lambda row: [(value is not None, value) for value in row])

    def tables(self):
        return self.workspace.runtime().connectors["db"].entities()

    def describe(self, table="dst"):
        from planner.facts import Entity

        return self.workspace.runtime().connectors["db"].describe(Entity("db", table))


def changes(result, target="out"):
    counts = result.targets[target]
    return counts.inserts, counts.updates, counts.deletes
