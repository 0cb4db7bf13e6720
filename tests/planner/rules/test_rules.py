"""Each rule, applied alone, gives the plans that are recorded in `plans`."""

from planner.rules.aggregate_early import aggregate_early
from planner.rules.compute_once import compute_once
from planner.rules.expand_full_joins import expand_full_joins
from planner.rules.hoist_sorts import hoist_sorts
from planner.rules.prune_columns import prune_columns
from planner.rules.push_filters import push_filters
from planner.rules.push_limits import push_limits
from planner.rules.push_prefilters import push_prefilters
from planner.rules.regroup_joins import regroup_joins
from planner.rules.send_keys import send_keys
from planner.rules.simplify_joins import simplify_joins
from planner.rules.split_refused import split_refused
from tests.planner.rules.drawing import assert_plans


def test_sums_are_taken_before_rows_leave_a_database():
    assert_plans(
        aggregate_early,
        rewrites=[
            "select region, count(*) n from orders join customers on buyer = customer group by region",
            "select buyer from orders union select customer from customers",
        ],
        leaves=[
            "select buyer, count(*) n from orders group by buyer",
            "select region, median(buyer) n from orders join customers on buyer = customer group by region",
        ],
    )


def test_a_shared_relation_that_could_differ_is_computed_once():
    assert_plans(
        compute_once,
        rewrites=["with c as (select buyer from orders where rand() < 0.5) select * from c union all select * from c"],
        leaves=["with c as (select buyer from orders where buyer > 5) select * from c union all select * from c"],
    )


def test_a_full_join_is_expanded_only_where_the_database_has_none():
    assert_plans(
        expand_full_joins,
        rewrites=["select * from customers full join regions on region = region_id"],
        leaves=[
            "select * from items full join orders on item_order = order_id",
            "select * from orders full join customers on buyer = customer",
        ],
    )


def test_an_order_is_restated_where_it_matters():
    assert_plans(
        hoist_sorts,
        rewrites=[
            "select order_id from (select * from orders order by buyer desc) where order_id > 5",
            "select count(*) n from (select * from orders order by buyer)",
        ],
        leaves=["select * from orders limit 3"],
    )


def test_columns_that_nothing_needs_are_not_read():
    assert_plans(
        prune_columns,
        rewrites=["select item from (select item, upper(code) loud, quantity from items) where quantity > 1"],
        leaves=["select * from orders where buyer > 1"],
    )


def test_conditions_move_down_unless_they_may_raise_or_are_volatile():
    assert_plans(
        push_filters,
        rewrites=["select * from orders join customers on buyer = customer where buyer > 5"],
        leaves=[
            "select * from (select * from orders limit 3) where buyer > 5",
            "select * from orders join customers on buyer = customer where 10 % buyer = 1",
            "select * from orders join customers on buyer = customer where rand() < 0.5",
        ],
    )


def test_a_limit_goes_down_to_the_databases():
    assert_plans(
        push_limits,
        rewrites=[
            "select * from orders union all select * from customers limit 3 offset 1",
            "select * from orders left join customers on buyer = customer order by order_id limit 3",
        ],
        leaves=["select * from orders join customers on buyer = customer limit 3"],
    )


def test_tables_of_one_database_are_joined_first():
    assert_plans(
        regroup_joins,
        rewrites=["select * from orders join customers on buyer = customer join regions on region = region_id"],
        leaves=[
            "select * from items join orders on item_order = order_id",
            "select * from orders left join customers on buyer = customer left join regions on region = region_id",
        ],
    )


def test_a_database_screens_rows_for_a_condition_that_may_raise():
    assert_plans(
        push_prefilters,
        rewrites=["select * from orders join customers on buyer = customer where order_id + 1 > 5"],
        leaves=["select * from orders where order_id + 1 > 5"],
    )


def test_the_keys_of_a_small_side_go_to_the_other_database():
    assert_plans(
        send_keys,
        rewrites=["select * from items join customers on item = customer"],
        leaves=[
            "select * from items left join regions on item = region_id",
            "select * from items join orders on item_order = order_id",
        ],
    )


def test_right_and_cross_joins_become_left_and_inner_ones():
    assert_plans(
        simplify_joins,
        rewrites=[
            "select * from orders right join customers on buyer = customer",
            "select * from orders cross join regions",
        ],
        leaves=["select * from orders left join customers on buyer = customer"],
    )


def test_a_refused_expression_holds_back_no_other():
    assert_plans(
        split_refused,
        rewrites=[
            "select * from regions where md5(title) = 'x' and region_id > 1",
            "select md5(title) hash, region_id > 1 later from regions",
        ],
        leaves=["select * from regions where title = 'x' and region_id > 1"],
    )
