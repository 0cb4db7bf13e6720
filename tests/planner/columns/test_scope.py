import random

import pytest

from tests.support.lowering import TABLES, lowered, names, problem, shape


def join(left, right, condition, how="inner", **fields):
    return {"type": "join", "left": left, "right": right, "condition": condition, "how": how, **fields}


def derive(input, **columns):
    return {"type": "expression", "input": input, "derive": columns}


JOINED = {"j": join("orders", "customers", "customer_id = customers.id")}


def test_a_name_on_both_sides_is_prefixed_on_both():
    assert names(JOINED) == ["orders_id", "customer_id", "amount", "day", "note", "customers_id", "name", "region_id"]


def test_the_bare_name_is_then_ambiguous_downstream():
    flow = JOINED | {"a": derive("j", x="1"), "b": derive("a", y="ID")}
    assert problem(flow) == "b.derive.y: 'ID' is ambiguous. Write orders_id or customers_id."


def test_a_third_input_cannot_take_an_ambiguous_name():
    flow = JOINED | {"k": join("j", "regions", "region_id = regions.id")}
    assert {"orders_id", "customers_id", "regions_id", "j_name", "regions_name"} <= set(names(flow))
    assert "Write orders_id or customers_id or regions_id" in problem(flow | {"x": derive("k", y="id")})


def test_deriving_an_ambiguous_name_settles_it():
    assert shape(JOINED | {"a": derive("j", id="string(orders.id)"), "b": derive("a", y="id")})["y"] == "string"


def test_a_qualified_name_follows_its_column_through_renames_sharing_and_grouping():
    flow = JOINED | {
        "renamed": derive("j", orders_id="bigint(orders_id)") | {"columns": {"rename": "orders.id", "to": "number"}},
        "other": derive("renamed", x="1"),
        "totals": {"type": "aggregate", "input": "renamed", "group_by": "Orders.ID", "aggregates": {"n": "count(*)"}},
        "last": derive("totals", again="orders.id"),
    }
    assert shape(flow) == {"number": "bigint", "n": "bigint", "again": "bigint"}
    assert "'customers.id' does not get this far" in problem(flow | {"last": derive("totals", x="customers.id")})


@pytest.mark.parametrize("how", ["inner", "left", "right", "full"])
def test_equated_keys_of_one_name_appear_once_and_each_stays_reachable(how):
    flow = {"j": join("customers", "regions", "regions.id = customers.id", how)}
    flow["x"] = derive("j", a="customers.id", b="regions.id", c="id")
    assert names(flow) == ["id", "customers_name", "region_id", "regions_name", "a", "b", "c"]


def test_keys_under_an_or_are_not_merged():
    assert "regions_id" in names({"j": join("customers", "regions", "regions.id = customers.id or true")})


def test_a_prefixed_name_that_meets_another_column():
    tables = {"orders": {"id": "int", "customer_id": "int"}, "customer": {"id": "int"}}
    equated = {"j": join("orders", "customer", "orders.customer_id = customer.id")}
    assert names(equated, tables=tables) == ["orders_id", "customer_id"]
    bare = {"j": join("orders", "customer", "customer_id = customer.id")}
    assert names(bare, tables=tables) == ["orders_id", "customer_id"]
    unrelated = {"j": join("orders", "customer", "orders.id < customer.id")}
    assert names(unrelated, tables=tables) == ["orders_id", "orders_customer_id", "customer_customer_id"]


def test_a_joins_own_input_goes_before_the_same_operator_further_up():
    totals = {"type": "aggregate", "input": "orders", "group_by": "customer_id", "aggregates": {"n": "count(*)"}}
    flow = {"totals": totals, "j": join("orders", "totals", "orders.customer_id = totals.customer_id")}
    assert names(flow) == [*TABLES["orders"], "n"]


def test_an_operator_that_arrives_twice_is_ambiguous():
    flow = {"a": derive("regions"), "b": derive("regions"), "j": join("a", "b", "regions.id = 1")}
    assert "'regions.id' is ambiguous: it arrives here more than once. Write a_id or b_id." in problem(flow)


def test_an_input_joined_to_itself_has_the_sides_left_and_right():
    flow = {"j": join("regions", "regions", "left.id < right.id")}
    assert names(flow) == ["left_id", "left_name", "right_id", "right_name"]


def test_ports_qualify_and_prefix():
    split = {"type": "split", "input": "regions", "conditions": {"low": "id < 5"}}
    flow = {"s": split, "j": join("s.low", "s.unmatched", "s.low.id < unmatched.id")}
    assert names(flow) == ["s_low_id", "s_low_name", "s_unmatched_id", "s_unmatched_name"]


def test_names_match_in_any_case_and_keep_their_spelling():
    tables = {"t": {"Unit Price": "int", "net.amt": "int", "s": "struct<a:struct<b:date>>"}}
    flow = {"x": derive("t", **{"unit price": "`UNIT PRICE` / 2", "y": "`net.amt`", "z": "t.s.a.b"})}
    assert shape(flow, tables=tables) == {**tables["t"], "Unit Price": "double", "y": "int", "z": "date"}


def test_spelling_decides_only_between_columns_that_differ_in_nothing_else():
    tables = {"t": {"id": "int", "ID": "date"}}
    assert shape({"x": derive("t", y="ID")}, tables=tables)["y"] == "date"
    assert "'Id' is ambiguous" in problem({"x": derive("t", y="Id")}, tables=tables)


def test_the_far_side_of_an_outer_join_is_nullable():
    counts = {"type": "aggregate", "input": "orders", "group_by": "customer_id", "aggregates": {"n": "count(*)"}}
    result = lowered({"counts": counts, "j": join("customers", "counts", "id = customer_id", "left")})
    assert [result.outputs[name].scope.column("n").nullable for name in ("counts", "j")] == [False, True]


def test_random_joins_give_distinct_names_and_keep_every_column_reachable():
    chance = random.Random(4)
    pool = ["id", "ID", "a_id", "b_id", "j_id", "j_a_id", "a_a_id", "c_id", "x"]
    for _ in range(150):
        tables = {
            table: dict.fromkeys({name.lower(): name for name in chance.sample(pool, 4)}.values(), "int")
            for table in "abc"
        }
        a, b, c = (f"{table}.{chance.choice(list(tables[table]))}" for table in "abc")
        hows = chance.choices(["inner", "left", "right", "full"], k=2)
        every = [f"{table}.{name}" for table, columns in tables.items() for name in columns]
        flow = {"j": join("a", "b", f"{a} = {b}", hows[0]), "k": join("j", "c", f"{a} = {c}", hows[1])}
        found = names(flow | {"z": derive("k", total=" + ".join(every))}, tables=tables)
        assert len({name.lower() for name in found}) == len(found) >= len(every) - 1, tables
