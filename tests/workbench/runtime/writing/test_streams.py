"""Incremental state belongs to the rows that were read and the targets that were written, whatever their names."""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from tests.support.loads import places

SALES = {"id": "int primary key", "at": "timestamp_ntz", "region": "string"}
REGION = {"region": {"type": "string"}}
UNTOLD = "it cannot be told which rows are new"
local = places("streamed", kinds=("sqlite",))


def sales(*numbers):
    return [(n, datetime(2024, 1, 1) + timedelta(days=n), "eu" if n % 2 else "us") for n in numbers]


def flow(loads, condition="true", name="load", parameters=None, source=(), reader="rows", **target):
    rows = loads.reads(incremental={"column": "at"}) | dict(source)
    operators = {
        reader: {key: value for key, value in rows.items() if value is not None},
        "kept": {"type": "filter", "input": reader, "condition": condition},
        "out": loads.writes(target.pop("mode", "append"), "kept", create=True) | target,
    }
    loads.project.flow(name, operators, parameters=parameters or {})


def run(loads, name="load", context=None, **parameters):
    return loads.workspace.run(name, parameters=parameters, context=context).rows_written


def ids(loads, table="dst"):
    return [number for (number,) in loads.rows(f"SELECT id FROM {table}")]


@local
@pytest.mark.parametrize("entity", ["dst", "sales_${region}"])
@pytest.mark.parametrize("is_query", [False, True])
def test_each_region_has_its_own_mark(loads, entity, is_query):
    loads.given(SALES, sales(1, 2, 3))
    query = {"entity": None, "query": "SELECT * FROM src WHERE region = :region"} if is_query else {}
    flow(loads, "true" if is_query else "region = :region", parameters=REGION, source=query, entity=entity)
    assert [run(loads, region=region) for region in ("eu", "us", "eu")] == [2, 1, 0]
    loads.source.insert("src", sales(4, 9))
    assert [run(loads, region=region) for region in ("eu", "us")] == [1, 1]


@local
@pytest.mark.parametrize("is_query", [False, True])
def test_a_parameter_that_bounds_the_column_keeps_the_mark_and_leaves_later_rows_for_later(loads, is_query):
    loads.given(SALES, sales(1, 2, 3, 4))
    query = {"entity": None, "query": 'SELECT * FROM src WHERE "at" >= :since AND "at" < :until'} if is_query else {}
    days = {name: {"type": "date"} for name in ("since", "until")}
    flow(loads, "true" if is_query else "at >= :since and to_date(at) < :until", parameters=days, source=query)
    windows = [("2024-01-01", "2024-01-04"), ("2024-01-02", "2024-01-05"), ("2024-01-02", "2025-01-01")]
    assert [run(loads, since=since, until=until) for since, until in windows] == [2, 1, 1]


@local
def test_rows_beyond_a_bound_that_moves_with_the_clock_come_later(loads):
    loads.given(SALES, [*sales(1), (2, datetime.now() + timedelta(days=3), "eu")])
    flow(loads, "at < current_timestamp()")
    assert run(loads) == 1
    assert loads.project.json("state", "show", "load")["sources"][0]["highest"].startswith("2024-01-02")


@local
def test_values_that_may_overlap_stop_an_append_until_the_user_says_what_is_meant(loads):
    loads.given(SALES, sales(1, 2, 3))
    least = {"least": {"type": "int", "default": 1}}
    flow(loads, "id >= :least", parameters=least)
    assert run(loads, least=2) == 2
    assert UNTOLD in loads.failure()
    flow(
        loads, "id >= :least", parameters=least, source={"incremental": {"column": "at", "ignore_parameters": "least"}}
    )
    assert run(loads, least=2) == 0
    assert run(loads) == 0


@local
def test_values_that_may_overlap_each_fill_a_merge(loads):
    loads.given(SALES, sales(1, 2, 3))
    flow(loads, "id >= :least", parameters={"least": {"type": "int"}}, mode="merge", key="id")
    assert [run(loads, least=least) for least in (2, 1, 2, 1)] == [2, 3, 0, 0]


@local
def test_a_parameter_that_only_fills_a_column_keeps_the_mark(loads):
    loads.given(SALES, sales(1))
    query = {"entity": None, "query": "SELECT *, :batch AS batch FROM src"}
    flow(loads, parameters={"batch": {"type": "int"}}, source=query)
    assert [run(loads, batch=batch) for batch in (1, 2)] == [1, 0]


@local
def test_a_renamed_or_copied_flow_repeats_nothing(loads):
    loads.given(SALES, sales(1, 2))
    flow(loads, "rows.id > 0")
    assert run(loads) == 2
    flow(loads, "orders.id > 0", reader="orders")
    flow(loads, "orders.id > 0", name="copy", reader="orders")
    assert [run(loads), run(loads, "copy")] == [0, 0]
    flow(loads, name="copy", entity="other")
    assert [run(loads, "copy"), run(loads)] == [2, 0]
    (loads.project.root / "flows/load.yaml").rename(loads.project.root / "flows/renamed.yaml")
    loads.source.insert("src", sales(3))
    assert [run(loads, "renamed"), ids(loads)] == [1, [1, 2, 3]]


@local
def test_flows_share_a_target_only_where_their_rows_are_provably_others(loads):
    loads.given(SALES, sales(1, 2, 3))
    for name, condition in {"eu": "region = 'eu'", "rest": "region <> 'eu'", "load": "id > 1"}.items():
        flow(loads, condition, name)
    assert [run(loads, "eu"), run(loads, "rest")] == [2, 1]
    assert UNTOLD in loads.failure()
    loads.project.json("state", "set", "load", "2024-01-03")
    assert [run(loads), run(loads, "eu")] == [1, 0]


@local
def test_contexts_that_name_other_tables_each_get_their_rows(loads):
    loads.given(SALES, sales(1))
    loads.project.configure(contexts={name: {"parameters": {"stage": name}} for name in ("dev", "prod")})
    loads.workspace = loads.project.open()
    flow(loads, parameters={"stage": {"type": "string"}}, entity="${stage}_sales")
    assert [run(loads, context=name) for name in ("dev", "prod", "dev")] == [1, 1, 0]


def shard(loads, name, rows, connection=None):
    path = loads.project.root / f"{name}.db"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute('CREATE TABLE IF NOT EXISTS src (id integer PRIMARY KEY, "at" timestamp, region text)')
        database.executemany("INSERT INTO src VALUES (?, ?, ?)", [(n, str(at), text) for n, at, text in rows])
    loads.project.connect(**{connection or name: {"type": "sqlite", "path": path.name}})
    loads.workspace = loads.project.open()


@local
def test_each_shard_has_its_own_mark(loads):
    shard(loads, "east", sales(1, 9))
    shard(loads, "west", sales(1, 2, 3))
    flow(loads, parameters={"db": {"type": "connection"}}, source={"connection": "${db}"})
    assert [run(loads, db=name) for name in ("east", "west", "east", "west")] == [2, 3, 0, 0]


@local
def test_a_connection_that_now_leads_to_a_copy_keeps_the_mark_and_to_other_rows_does_not(loads):
    shard(loads, "first", sales(1, 9), "shop")
    flow(loads, source={"connection": "shop"})
    assert run(loads) == 2
    shutil.copy(loads.project.root / "first.db", loads.project.root / "second.db")
    shard(loads, "second", sales(10), "shop")
    assert run(loads) == 1
    shard(loads, "third", sales(2, 4), "shop")
    assert run(loads) == 2
    shard(loads, "first", [], "shop")
    assert UNTOLD in loads.failure()


@local
def test_no_part_of_a_secret_is_stored_and_a_new_one_repeats_nothing(loads):
    secrets = ("hunter-two-first", "swordfish-second")
    for secret in secrets:
        loads.project.write(f"out/{secret}.csv", "id,at\n1,2024-01-01\n")
    source = {"connection": "out", "entity": "${token}.csv"}
    flow(loads, "cast(id as string) <> :token", parameters={"token": {"secret": True}}, source=source)
    assert [run(loads, token=secret) for secret in secrets] == [1, 0]
    stored = str(loads.db.rows("SELECT * FROM workbench_ledger"))
    assert "hunter" not in stored and "sword" not in stored
