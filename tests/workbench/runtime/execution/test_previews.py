import pytest

from tests.planner.placement.shop import derive, join, source, target, where
from workbench.base.errors import RunError

pytestmark = pytest.mark.servers

ROWS = 300_000


@pytest.fixture(scope="module")
def large(module_scratch):
    database = module_scratch("postgres")
    database.execute(f"""
        CREATE TABLE sales AS SELECT id, {ROWS} - id AS order_id, id % 10 AS kind FROM generate_series(1, {ROWS}) id;
        CREATE TABLE orders AS SELECT id AS order_id, id * 2 AS total FROM generate_series(0, {ROWS}) id; ANALYZE""")
    return database


@pytest.fixture
def preview(project, large):
    workspace = project.connect(pg=large).open()

    def preview(at, **operators):
        project.flow("flow", {"sales": source("pg", "sales"), "orders": source("pg", "orders")} | operators)
        return workspace.preview("flow", at)

    return preview


def test_a_sample_is_fetched_with_its_filter_and_says_that_it_is_one(preview):
    assert preview("sales").sampled
    last = preview("last", last=where("sales", f"id > {ROWS - 2}"))
    assert sorted(row[0] for row in last.rows) == [ROWS - 1, ROWS]
    assert not last.sampled


@pytest.mark.parametrize("how", ["inner", "left", "right"])
def test_a_joins_other_side_is_fetched_by_the_keys_of_the_first(preview, how):
    shown = preview("both", both=join("sales", "orders", "sales.order_id = orders.order_id", how))
    assert len(shown.rows) == 100
    assert all(total == 2 * order for _, order, _, total in shown.rows)


def test_an_edit_does_not_read_the_source_again(preview, large):
    preview("sales")
    large.execute("ALTER TABLE sales RENAME TO away")
    try:
        shown = preview("more", some=where("sales", "kind = 3"), more=derive("some", twice="kind * 2"))
    finally:
        large.execute("ALTER TABLE away RENAME TO sales")
    assert {row[-1] for row in shown.rows} == {6}


def test_a_preview_of_a_target_writes_nothing(preview, large):
    assert len(preview("out", out=target("sales", "pg", "written")).rows) == 100
    assert large.rows("SELECT to_regclass('written')") == [(None,)]


def test_a_preview_fails_where_the_run_would_rather_than_show_a_changed_value(preview):
    halves = {"type": "source", "connection": "pg", "query": "select 2.7 as n", "schema": {"n": "int"}}
    with pytest.raises(RunError, match=r"2\.7"):
        preview("halves", halves=halves)
