"""Each test asserts the rows, where the work ran, and how many rows left the databases."""

import uuid
from collections import Counter

import pytest

from planner.placement import stages
from planner.sql.expressions.render import to_sql
from tests.planner.placement.shop import ITEMS, ORDERS, derive, join, source, target, totals, where
from workbench import RunError
from workbench.runtime.stages import keys

pytestmark = pytest.mark.servers

ITEMS_AND_ORDERS = {"items": source("pg", "items"), "orders": source("my", "orders")}
ON_ORDER = "items.order_id = orders.order_id"
SEGMENT = {id: "ABC"[customer % 3] for id, customer, _ in ORDERS}


def revenue_by_segment(items):
    revenue = Counter()
    for _, order, _, price, _ in items:
        revenue[SEGMENT[order]] += price
    return sorted(revenue.items())


def test_only_the_needed_columns_leave(run):
    kept = where("items", "quantity = 3") | {"columns": [{"include": "item_id"}]}
    ran = run({"items": source("pg", "items"), "kept": kept, "out": target("kept")})
    assert [column.name for column in ran.stages_on("postgres")[0].columns] == ["item_id"]
    assert sorted(ran.rows) == [(item[0],) for item in ITEMS if item[2] == 3]


def test_a_filter_above_a_join_reaches_both_sides_across_the_key(run):
    ran = run(
        ITEMS_AND_ORDERS
        | {"both": join("items", "orders", ON_ORDER), "few": where("both", "order_id < 5"), "out": target("few")}
    )
    assert all("< 5" in stage.sql for stage in ran.result.plan.stages if stage.place.connection)
    assert (ran.rows_from("postgres"), ran.rows_from("mysql"), len(ran.rows)) == (20, 5, 20)


def test_a_filter_passes_a_grouping_and_a_union(run):
    ran = run(
        {
            "a": source("pg", "orders"),
            "b": source("my", "orders"),
            "all": {"type": "union", "inputs": ["a", "b"], "all": True},
            "days": totals("all", ["day"], orders="count(*)", mean="avg(customer_id)"),
            "one": where("days", "day = 7"),
            "out": target("one"),
        }
    )
    assert ran.rows == [(7, 40, 57.0)]
    assert ran.rows_from("postgres") + ran.rows_from("mysql") == 2


def test_a_filter_stays_above_a_limit_a_window_and_an_outer_join(run):
    first = {"type": "sort", "input": "orders", "by": ["order_id"], "limit": 10}
    ran = run(
        {"orders": source("my", "orders"), "first": first, "odd": where("first", "day >= 8"), "out": target("odd")}
    )
    assert ran.rows == [ORDERS[8], ORDERS[9]]

    ranked = derive("orders", place="row_number() OVER (ORDER BY order_id)")
    ran = run({"orders": source("pg", "orders"), "r": ranked, "one": where("r", "order_id = 9"), "out": target("one")})
    assert ran.rows == [(*ORDERS[9], 10)]

    padded = join("orders", "items", ON_ORDER + " AND item_id > 3", "left")
    ran = run(ITEMS_AND_ORDERS | {"padded": padded, "bare": where("padded", "item_id IS NULL"), "out": target("bare")})
    assert [row[0] for row in ran.rows] == [0]


def test_tables_of_one_database_join_there_however_they_are_drawn(run, project, pg):
    project.connect(same_pg=pg.settings | {"host": "localhost"})
    ran = run(
        {
            "orders": source("pg", "orders"),
            "customers": source("files", "customers.csv"),
            "items": source("same_pg", "items"),
            "named": join("orders", "customers", "orders.customer_id = customers.customer_id"),
            "labelled": derive("named", label="lower(segment)"),
            "sold": join("labelled", "items", "labelled.order_id = items.order_id"),
            "sums": totals("sold", ["segment"], revenue="sum(price)"),
            "out": target("sums"),
        }
    )
    assert sorted(ran.rows) == revenue_by_segment(ITEMS)
    assert ran.engine_of("sold") == "postgres"
    assert ran.rows_from("postgres") == 200


@pytest.mark.parametrize("large", ["pg", "my"])
def test_the_small_sides_keys_thin_out_the_large_side(run, large):
    ran = run(
        {
            "items": source(large, "items"),
            "orders": source({"pg": "my", "my": "pg"}[large], "orders"),
            "day": where("orders", "day = 3"),
            "both": join("items", "day", "items.order_id = day.order_id"),
            "out": target("both"),
        }
    )
    assert sorted(row[0] for row in ran.rows) == [item[0] for item in ITEMS if item[1] % 100 == 3]
    assert ran.rows_from("postgres") + ran.rows_from("mysql") == 80 + 20


def test_too_many_keys_are_sent_as_their_range(run, monkeypatch):
    monkeypatch.setattr(keys, "MOST_KEYS", 10)
    some = where("orders", "order_id + day BETWEEN 100 AND 199 AND day < 50")
    both = join("items", "some", "items.order_id = some.order_id")
    ran = run(ITEMS_AND_ORDERS | {"some": some, "both": both, "out": target("both")})
    assert len(ran.rows) == ran.rows_from("postgres") == 200


def test_keys_never_thin_out_the_preserved_side(run):
    both = join("items", "day", "items.order_id = day.order_id", "left")
    ran = run(ITEMS_AND_ORDERS | {"day": where("orders", "day = 3"), "both": both, "out": target("both")})
    assert len(ran.rows) == len(ITEMS)


def test_keys_are_sent_for_a_user_who_may_only_read(run, project, pg):
    user = f"reader_{uuid.uuid4().hex[:8]}"
    pg.execute(f"""CREATE ROLE {user} LOGIN PASSWORD 'only-reads'; GRANT SELECT ON items TO {user};
        REVOKE TEMPORARY ON DATABASE {pg.name} FROM PUBLIC; ALTER ROLE {user} SET default_transaction_read_only = on""")
    project.connect(pg=pg.settings | {"user": user, "password": "only-reads"})
    both = join("items", "day", "items.order_id = day.order_id")
    ran = run(ITEMS_AND_ORDERS | {"day": where("orders", "day = 3"), "both": both, "out": target("both")})
    assert len(ran.rows) == ran.rows_from("postgres") == 80


def test_an_aggregate_starts_below_a_join_across_systems(run):
    ran = run(
        ITEMS_AND_ORDERS
        | {
            "customers": source("files", "customers.csv"),
            "both": join("items", "orders", ON_ORDER),
            "named": join("both", "customers", "both.customer_id = customers.customer_id"),
            "priced": derive("named", net="price * 1"),
            "sums": totals("priced", ["segment"], revenue="sum(net)"),
            "out": target("sums"),
        }
    )
    assert sorted(ran.rows) == revenue_by_segment(ITEMS)
    assert ran.rows_from("postgres") == len(ORDERS)


@pytest.mark.parametrize("connection", ["pg", "my"])
def test_a_small_input_is_sent_to_the_large_one_and_its_target(run, connection, request):
    ran = run(
        {
            "orders": source(connection, "orders"),
            "customers": source("files", "customers.csv"),
            "named": join("orders", "customers", "orders.customer_id = customers.customer_id"),
            "out": target("named", connection, "named_orders"),
        }
    )
    database = request.getfixturevalue(connection)
    assert dict(database.rows("SELECT order_id, segment FROM named_orders")) == SEGMENT
    assert (ran.engine_of("named"), ran.result.rows_moved, ran.result.plan.pushdown) == (
        database.engine,
        200,
        "partial",
    )


def test_a_top_n_goes_into_each_input_of_a_union(run):
    ran = run(
        {
            "a": source("pg", "orders"),
            "b": source("my", "orders"),
            "all": {"type": "union", "inputs": ["a", "b"], "all": True},
            "top": {"type": "sort", "input": "all", "by": ["order_id desc"], "limit": 3},
            "out": target("top"),
        }
    )
    assert [row[0] for row in ran.rows] == [1999, 1999, 1998]
    assert ran.rows_from("postgres") + ran.rows_from("mysql") == 6


@pytest.mark.spark
def test_one_refused_expression_holds_back_nothing_else(run):
    ran = run(
        {
            "items": source("pg", "items"),
            "orders": source("pg", "orders"),
            "more": derive("items", sound="soundex(code)", twice="quantity * 2"),
            "both": join("more", "orders", "more.order_id = orders.order_id"),
            "some": where("both", "sound = 'C300' AND twice = 4 AND day = 5"),
            "out": target("some"),
        }
    )
    expected = [item[0] for item in ITEMS if item[2] == 2 and item[1] % 100 == 5]
    assert sorted(row[0] for row in ran.rows) == expected
    assert (ran.engine_of("both"), ran.engine_of("more")) == ("postgres", "spark")
    assert ran.rows_from("postgres") == len(expected)
    assert "soundex" in next(each.reason for each in ran.result.plan.reasons if each.operator == "more").lower()


@pytest.mark.parametrize(("connection", "index"), [("pg", "items_by_order"), ("my", "items_by_order")])
def test_pushed_filters_and_joins_use_the_indexes(run, connection, index, request):
    ran = run(
        {
            "items": source(connection, "items"),
            "orders": source(connection, "orders"),
            "both": join("orders", "items", ON_ORDER),
            "one": where("both", "order_id = 77"),
            "out": target("one"),
        }
    )
    [stage] = ran.result.plan.stages
    explained = request.getfixturevalue(connection).rows("EXPLAIN " + to_sql(stage.query, stage.place.dialect))
    assert index in str(explained)
    assert len(ran.rows) == 4


def test_a_copy_between_systems_passes_through_no_engine(run, my):
    ran = run({"orders": source("pg", "orders"), "out": target("orders", "my", "copied")})
    assert [stage.place.dialect.name for stage in ran.result.plan.stages] == ["postgres"]
    assert (ran.result.plan.pushdown, ran.result.rows_moved) == ("none", len(ORDERS))
    assert sorted(my.rows("SELECT * FROM copied")) == ORDERS


@pytest.mark.spark
def test_what_is_left_between_systems_goes_to_spark_when_it_is_large(run, project):
    flow = ITEMS_AND_ORDERS | {"both": join("items", "orders", ON_ORDER), "out": target("both")}
    small = run(flow)
    project.configure(engine={"small_input": "10KB"})
    large = run(flow)
    assert (small.engine_of("both"), large.engine_of("both")) == ("duckdb", "spark")
    assert sorted(small.rows) == sorted(large.rows)


def test_rows_that_two_targets_take_are_read_once(run):
    ran = run(
        {"orders": source("pg", "orders"), "out": target("orders"), "again": target("orders", entity="2.parquet")}
    )
    assert ran.rows_from("postgres") == len(ran.rows) == len(ORDERS)


def test_tables_that_meet_only_through_another_system_are_not_paired_at_home(run):
    query = """SELECT count(*) AS n FROM items, own, orders
        WHERE items.order_id = orders.order_id AND own.order_id = orders.customer_id"""
    counted = {"type": "sql", "inputs": ["items", "own", "orders"], "query": query}
    ran = run(ITEMS_AND_ORDERS | {"own": source("pg", "orders"), "counted": counted, "out": target("counted")})
    assert ran.rows == [(len(ITEMS),)]
    assert ran.rows_from("postgres") <= 2 * len(ORDERS)


@pytest.mark.spark
def test_an_aggregate_starts_below_a_refused_key(run):
    sums = totals("heard", ["sound"], items="count(*)", quantity="sum(quantity)")
    heard = derive("items", sound="soundex(code)")
    ran = run({"items": source("pg", "items"), "heard": heard, "sums": sums, "out": target("sums")})
    assert ran.rows == [("C300", len(ITEMS), sum(item[2] for item in ITEMS))]
    assert ran.rows_from("postgres") == 9


def test_repeated_rows_stay_behind_where_a_union_or_a_semi_join_would_drop_them(run):
    days = {name: source(name, "orders", columns=[{"include": "day"}]) for name in ("pg", "my")}
    ran = run(days | {"days": {"type": "union", "inputs": ["pg", "my"]}, "out": target("days")})
    assert sorted(ran.rows) == [(day,) for day in range(100)]
    assert ran.rows_from("postgres") + ran.rows_from("mysql") == 200

    ran = run(ITEMS_AND_ORDERS | {"sold": join("orders", "items", "day = quantity", "semi"), "out": target("sold")})
    assert sorted(ran.rows) == [order for order in ORDERS if order[2] < 7]
    assert ran.rows_from("postgres") == 7


@pytest.mark.parametrize("connection", ["pg", "my"])
def test_a_full_join_stays_in_a_database_that_lacks_it(run, connection, request):
    ran = run(
        {
            "orders": source(connection, "orders"),
            "a": where("orders", "order_id < 3") | {"columns": [{"include": "order_id"}]},
            "b": where("orders", "order_id < 3") | {"columns": [{"include": "day"}]},
            "both": join("a", "b", "order_id < day", "full"),
            "out": target("both", connection, "paired"),
        }
    )
    rows = request.getfixturevalue(connection).rows("SELECT * FROM paired")
    assert Counter(rows) == Counter([(0, 1), (0, 2), (1, 2), (2, None), (None, 0)])
    assert (ran.result.plan.pushdown, ran.result.rows_moved) == ("full", 0)


@pytest.mark.parametrize("by", ["item_id", "item_id desc"])
def test_a_top_n_by_a_required_column_reads_its_index(run, pg, by):
    first = {"type": "sort", "input": "items", "by": [by], "limit": 3}
    [stage] = run({"items": source("pg", "items"), "first": first, "out": target("first")}).result.plan.stages
    explained = str(pg.rows("EXPLAIN " + to_sql(stage.query, stage.place.dialect)))
    assert "items_pkey" in explained
    assert "Sort" not in explained


@pytest.mark.parametrize(("kind", "expected"), [("minus", {(-1,)}), ("intersect", {(None,), (5,)})])
def test_keys_thin_out_a_minus_and_an_intersect_but_for_nulls(run, project, kind, expected):
    project.write("few.csv", "id,note\n5,a\n-1,b\n,c\n")
    ids = derive("items", id="cast(nullif(item_id, 9) AS bigint)") | {"columns": [{"include": "id"}]}
    few = source("files", "few.csv", columns=[{"include": "id"}])
    both = {"type": kind, "inputs": ["few", "ids"]}
    ran = run({"few": few, "items": source("pg", "items"), "ids": ids, "both": both, "out": target("both")})
    assert set(ran.rows) == expected
    assert ran.rows_from("postgres") == 2


def test_a_table_that_several_joins_take_whole_leaves_once(run):
    named = {"type": "lookup", "input": "orders", "lookup": "own", "missing": "fail"}
    named["condition"] = "own.order_id <= orders.order_id AND orders.order_id < own.order_id + 1"
    ran = run({"orders": source("my", "orders"), "own": source("pg", "orders"), "named": named, "out": target("named")})
    assert len(ran.rows) == ran.rows_from("postgres") == len(ORDERS)


@pytest.mark.parametrize(
    "condition", ["quantity * 1000 > 5000", "more > 6", "cast(substr(code, 6) AS int) + quantity = 14"]
)
def test_a_condition_that_may_raise_still_thins_out_a_side_of_a_join(run, condition):
    flow = ITEMS_AND_ORDERS | {
        "both": join("items", "orders", ON_ORDER),
        "with_more": derive("both", more="quantity + 1"),
        "few": where("with_more", condition),
        "out": target("few"),
    }
    ran = run(flow)
    expected = [item[0] for item in ITEMS if item[2] == 6 and ("code" not in condition or item[4] == "code 8")]
    assert sorted(row[0] for row in ran.rows) == expected
    assert ran.rows_from("postgres") == len(expected)


def test_only_the_nearest_of_a_long_chain_of_conditions_thin_out_a_side(run):
    chain = {f"f{at}": where(f"f{at - 1}", f"quantity + {77_000 + at} > 0") for at in range(1, 101)}
    ran = run(ITEMS_AND_ORDERS | {"f0": join("items", "orders", ON_ORDER), **chain, "out": target("f100")})
    sent = " ".join(stage.sql for stage in ran.stages_on("postgres"))
    assert ("77010" in sent, "77090" in sent, len(ran.rows)) == (True, False, len(ITEMS))


def test_a_row_that_raises_does_so_only_if_the_join_keeps_it(run):
    def kept(orders):
        steps = {"some": where("orders", orders), "both": join("items", "some", "items.order_id = some.order_id")}
        return run(ITEMS_AND_ORDERS | steps | {"few": where("both", "1 / item_id > 0.3"), "out": target("few")})

    assert kept("day > 0 AND order_id < 3").rows == []
    with pytest.raises(RunError, match=r"(?i)by zero"):
        kept("order_id < 3")


def test_postgres_takes_a_longer_list_while_it_holds_few_of_the_keys(run, monkeypatch):
    for module in (keys, stages):
        monkeypatch.setattr(module, "MOST_KEYS", 10)
    both = join("items", "day", "items.order_id = day.order_id")
    ran = run(ITEMS_AND_ORDERS | {"day": where("orders", "day = 3"), "both": both, "out": target("both")})
    assert len(ran.rows) == ran.rows_from("postgres") == 80
