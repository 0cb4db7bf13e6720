"""Random keys in a grid, against the same steps on a list in plain Python. WORKBENCH_TEST_VIEWS=0-500 runs more."""

import os
import random
from collections import Counter
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.workspace import Project
from workbench.base.cancellation import Cancellation
from workbench.jobs.browsing import conditions
from workbench.jobs.browsing.paging import Pager
from workbench.jobs.browsing.profiles import profile, value_counts
from workbench.jobs.browsing.rows import Origin, Rows
from workbench.jobs.browsing.view import View
from workbench.runtime.execution.executor import Executor

FIRST, _, LAST = os.environ.get("WORKBENCH_TEST_VIEWS", "0-3").partition("-")
TEXTS = [
    "a",
    "A",
    "a ",
    "",
    "é",
    "O'Brien",
    "50%",
    "5_0",
    "back\\slash",
    "${x}",
    "$${x}",
    ":p",
    "x\ny",
    "\x1b[1m",
    "😀",
]
COLUMNS = {
    "Unit Name": ("string", TEXTS),
    "order": ("bigint", [0, -1, 5, 50, 2**63 - 1, -(2**63)]),
    "price": ("decimal(12,2)", [Decimal(text) for text in ("0.10", "-5.00", "50.05", "1234567.89")]),
    "ratio": ("double", [0.1, 5.0, -1e-7, 1e20]),
    "day": ("date", [date(1999, 12, 31), date(2024, 2, 29), date(2024, 5, 5)]),
    "at": ("timestamp_ntz", [datetime(2024, 1, 1), datetime(2024, 1, 1, 0, 0, 50, 123456)]),
}
SOUGHT = ["a", "BRIEN", "%", "_", "\\", "'", "${x}", "5", "50", "-5", "0.1", "2024-02", ":50", "😀", "nothing"]
NAMES = ["id", *COLUMNS]
STOP = Cancellation()


def table_rows():
    chance = random.Random(1)
    ids = chance.sample(range(100), 60)
    return [(id, *(chance.choice([None, *values]) for _, values in COLUMNS.values())) for id in ids]


@pytest.fixture(scope="module", params=["postgres", "mysql", "mariadb", "sqlite", "duckdb", "parquet"])
def stored(request, module_scratch, tmp_path_factory):
    """A workspace, and the origin of the table. Only some of the databases have a key."""
    project = Project(tmp_path_factory.mktemp("views"))
    if request.param == "parquet":
        pq.write_table(pa.table(list(zip(*table_rows(), strict=True)), NAMES), project.root / "t.parquet")
        yield project.connect(db={"type": "files", "path": "."}).open(), Origin.of_table("db", "t.parquet")
    else:
        database, key = module_scratch(request.param), " primary key" * (request.param in ("mysql", "sqlite"))
        database.create("t", {"id": f"int{key}"} | {name: type for name, (type, _) in COLUMNS.items()}, table_rows())
        yield project.connect(db=database).open(), Origin.of_table("db", "t")
    project.close()


def shows(value, sought):
    if isinstance(value, float):
        return (
            sought.strip("-.0123456789") == ""
            and sought.count("-") == sought.startswith("-")
            and value == float(sought)
        )
    return value is not None and sought.lower() in str(value).lower()


def pressed(chance, columns):
    """Returns the view after some random keys, with the rows that are left and the keys that order them."""
    view, rows, keys, sought = View(), table_rows(), {}, None
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(1, len(NAMES))
        value = chance.choice(rows)[at] if rows else None
        match chance.choice(["sort", "sort", "then", "drop", "drop", "keep", "search"]):
            case "keep":
                view, rows = view.where(conditions.equal_to(columns[at], value)), [r for r in rows if r[at] == value]
            case "drop":
                view, rows = view.where(conditions.other_than(columns[at], value)), [r for r in rows if r[at] != value]
            case "search":
                view = view.where(conditions.containing(columns, sought := chance.choice(SOUGHT)))
            case how:
                for _ in range(chance.randint(1, 2)):
                    view = view.sorted_by(columns[at], further=how == "then")
                    keys = {key: down for key, down in keys.items() if how == "then" or key == at}
                    keys.pop(at) if keys.get(at) else keys.update({at: at in keys})
    rows = [row for row in rows if sought is None or any(shows(value, sought) for value in row)]
    for at, down in reversed(keys.items()):
        rows.sort(key=lambda row, at=at: (row[at] is not None, row[at]), reverse=down)
    return view, rows, list(keys)


def scrolled(rows, chance):
    """Reads all pages, from the first or from the last."""
    pager = Pager(rows.page(Pager.first_request(17), STOP), 17)
    if from_the_end := chance.random() < 0.5:
        pager.total = rows.count(STOP)
    while (number := pager.missing(0, 1000)) is not None:
        number = pager.missing(pager.length - 1, 1000) or number if from_the_end else number
        pager.add(number, rows.page(pager.request(number), STOP))
    return [tuple(pager.value(row, at) for at in range(len(NAMES))) for row in range(pager.total)]


@pytest.fixture
def stages(monkeypatch):
    """Lists the number of stages of each plan that runs."""
    seen, enter = [], Executor.__enter__
    monkeypatch.setattr(Executor, "__enter__", lambda self: (seen.append(len(self._plan.stages)), enter(self))[1])
    return seen


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_a_view_gives_what_python_gives_and_is_pushed_down(stored, seed, stages):
    workspace, origin = stored
    chance = random.Random(f"{seed} {workspace.settings_document.data['connections']['db']['type']}")
    columns = Rows(workspace, origin).columns()
    view, expected, keys = pressed(chance, columns)
    rows = Rows(workspace, origin, view)

    found = scrolled(rows, chance)
    assert Counter(found) == Counter(expected), view
    assert [[row[at] for at in keys] for row in found] == [[row[at] for at in keys] for row in expected], view

    at = chance.randrange(len(NAMES))
    values = [row[at] for row in expected]
    counts = sorted(Counter(values).items(), key=lambda each: (-each[1], each[0] is not None, each[0]))
    assert value_counts(rows, columns[at], False, STOP) == counts, view
    assert set(stages) == {1}, view

    present, profiled = [value for value in values if value is not None], profile(rows, columns[at], STOP)
    assert (profiled.rows, profiled.notable[0].count) == (len(values), values.count(None))
    assert (profiled.distinct, profiled.range) == (len(set(present)), (min(present), max(present)) if present else None)
    if len({len(value) if isinstance(value, str) else value for value in present}) > 1:
        assert sum(bucket.count for bucket in profiled.histogram) == len(present)
        bucket = chance.choice(profiled.histogram)
        assert Rows(workspace, origin, view.where(bucket.condition)).count(STOP) == bucket.count
        others = Rows(workspace, origin, view.where(conditions.opposite(bucket.condition)))
        assert others.count(STOP) == len(values) - bucket.count
