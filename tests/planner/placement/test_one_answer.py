"""What raises, what is computed once and what is ordered does not depend on where a step runs."""

import pyarrow.parquet as pq
import pytest

from tests.planner.placement.shop import derive, join, source, target, totals, where
from workbench.base.errors import RunError

ROWS = [(1, 2, "7"), (2, 0, "seven"), (3, 5, "12"), (4, 0, "")]
PLACES = ["postgres", "mysql", "mariadb", "sqlite", "duckdb", pytest.param("spark", marks=pytest.mark.spark)]


@pytest.fixture(params=PLACES)
def place(request, scratch, project):
    """Runs a flow over the tables `a` and `b` in one place."""
    database = scratch("sqlite" if request.param == "spark" else request.param)
    database.create("a", {"id": "int primary key", "n": "int", "text": "string"}, ROWS)
    database.create("b", {"b_id": "int primary key"}, [(1,), (3,), (7,), (12,)])
    project.connect(db=database, files={"type": "files", "path": "."})
    sources = {"a": source("db", "a"), "b": source("db", "b")}

    def run(last=None, **operators):
        targets = {"out": target(last)} if last else {}
        project.flow("flow", sources | operators | targets).open().run("flow", pushdown=request.param != "spark")
        return read("out.parquet")

    def read(name):
        return [tuple(row.values()) for row in pq.read_table(project.root / name).to_pylist()]

    run.read = read
    return run


def test_rows_that_an_earlier_step_removed_never_raise(place):
    filtered = {"safe": where("a", "n <> 0")}
    joined = {"safe": join("a", "b", "id = b_id")}
    grouped = {"some": where("a", "n <> 0"), "safe": totals("some", ["id", "n"], rows="count(*)")}
    for earlier in (filtered, joined, grouped):
        assert [row[0] for row in place("kept", **earlier, kept=where("safe", "10 / n > 3"))] == [1]
        rows = place("kept", **earlier, ratio=derive("safe", r="10 / n"), kept=where("ratio", "r > 3"))
        assert [row[0] for row in rows] == [1]


def test_a_join_key_is_not_computed_for_rows_that_were_filtered_out(place):
    rows = place("both", safe=where("a", "n > 0"), both=join("safe", "b", "35 div n = b_id"))
    assert [(row[0], row[-1]) for row in rows] == [(3, 7)]


def test_a_value_that_reaches_the_target_raises_and_names_its_operator(place, project):
    with pytest.raises(RunError, match="ratio"):
        place("ratio", ratio=derive("a", r="10 / n"))
    assert not (project.root / "out.parquet").exists()


def test_a_volatile_value_is_the_same_for_all_its_readers(place):
    drawn = derive("a", r="rand()", again="r")
    rows = place(drawn=drawn, out=target("drawn"), other=target("drawn", entity="other.parquet"))
    assert sorted(rows) == sorted(place.read("other.parquet"))
    assert all(row[-1] == row[-2] for row in rows)
    assert len({row[-1] for row in rows}) == len(ROWS)


def test_an_order_survives_the_loss_of_its_key(place):
    ordered = {"type": "sort", "input": "a", "by": ["text desc"]}
    rows = place("ids", ordered=ordered, ids=where("ordered", "id > 0") | {"columns": [{"include": "id"}]})
    assert rows == [(2,), (1,), (3,), (4,)]


def test_a_long_chain_of_steps_runs(place):
    steps = {"e0": derive("a", total="id")}
    for at in range(1, 60):
        steps[f"f{at}"] = where(f"e{at - 1}", f"total + {at} > 0")
        steps[f"e{at}"] = derive(f"f{at}", total="total + 1")
    assert sorted(row[-1] for row in place("e59", **steps)) == [60, 61, 62, 63]
