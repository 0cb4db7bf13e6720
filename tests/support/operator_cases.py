"""Each operator over a few awkward rows, with the rows that it must give on every engine."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

TABLES = {
    "orders": (
        {"id": "int primary key", "customer_id": "int", "amount": "decimal(9,2)", "day": "date", "state": "string"},
        [
            (1, 1, Decimal("10.50"), date(2024, 1, 5), "paid"),
            (2, 1, Decimal("20.00"), date(2024, 2, 1), "Paid"),
            (3, 2, Decimal("5.25"), date(2024, 2, 9), "paid"),
            (4, None, Decimal("0.00"), date(2025, 1, 1), "open"),
            (5, 9, None, None, None),
        ],
    ),
    "customers": ({"id": "int primary key", "name": "string"}, [(1, "Ann"), (2, "bob "), (3, "Åsa")]),
    "prices": (
        {"customer_id": "int", "since": "date", "rate": "int"},
        [(1, date(2024, 1, 1), 10), (1, date(2024, 2, 1), 20), (2, date(2024, 1, 1), 30), (None, None, 40)],
    ),
    "a": ({"n": "int", "s": "string"}, [(1, "x"), (1, "x"), (1, "x"), (1, "X"), (2, "x "), (None, None)]),
    "b": ({"s": "string", "n": "bigint"}, [("x", 1), ("x", 1), ("x", 2), (None, None)]),
    "wide": ({"id": "int", "q1": "int", "q2": "bigint"}, [(1, 10, 20), (2, None, 30)]),
}


@dataclass(frozen=True)
class Case:
    operators: dict
    rows: list
    at: str = "x"
    elsewhere: tuple = ()  # the databases that cannot compute it exactly, and so hand it on


def op(type, *shown, **fields):
    return {"type": type, **fields, **({"columns": {"include": list(shown)}} if shown else {})}


def one(type, *shown, rows, at="x", elsewhere=(), **fields):
    return Case({"x": op(type, *shown, **fields)}, rows, at, elsewhere)


def join(how, rows, *shown):
    sides = {"left": "orders", "right": "customers", "condition": "customer_id = customers.id"}
    return one("join", *(shown or ("orders.id", "name")), how=how, rows=rows, **sides)


def lookup(rows, condition="orders.customer_id = prices.customer_id", **fields):
    return one("lookup", "id", "rate", input="orders", lookup="prices", condition=condition, rows=rows, **fields)


def split(port, ids, **fields):
    conditions = {"big": "amount > 10", "paid": "state = 'paid'"}
    rows = [(id,) for id in ids]
    return one("split", "id", input="orders", conditions=conditions, at=f"x.{port}", rows=rows, **fields)


_MATCHED = [(1, "Ann"), (2, "Ann"), (3, "bob ")]
_IN_FORCE = "orders.customer_id = prices.customer_id and since <= day"
_CHECK = op(
    "check",
    input="orders",
    max_rejects="80%",
    rules={
        "positive": "amount > 0",
        "dated": {"not_null": "day"},
        "alone": {"unique": "customer_id"},
        "known": {"exists": "customers", "condition": "customer_id = customers.id"},
    },
)

CASES = {
    "filter": one(
        "filter", "id", input="orders", condition="state = 'paid' or amount is null", rows=[(1,), (3,), (5,)]
    ),
    "expression": one(
        "expression",
        input="wide",
        bulk={"columns": "q*", "expression": "coalesce(_, 0)"},
        derive={"id": "id + 1", "total": "q1 + q2 + id", "place": "rank() over (order by total desc, id)"},
        rows=[(2, 10, 20, 32, 2), (3, 0, 30, 33, 1)],
    ),
    "inner join": join("inner", _MATCHED),
    "left join": join("left", [*_MATCHED, (4, None), (5, None)]),
    "right join": join("right", [*_MATCHED, (None, "Åsa")]),
    "semi join": join("semi", [(1,), (2,), (3,)], "id"),
    "anti join": join("anti", [(4,), (5,)], "id"),
    "full join on one name": Case(
        {
            "j": op("join", left="wide", right="customers", how="full", condition="wide.id = customers.id"),
            "x": op("expression", "id", "only_right", input="j", derive={"only_right": "if(wide.id is null, 1, 0)"}),
        },
        [(1, 0), (2, 0), (3, 1)],
    ),
    "aggregate": one(
        "aggregate",
        input="orders",
        group_by=["year(day) as year"],
        aggregates={"n": "count(*)", "states": "count(distinct state)", "more": "n + states", "top": "max(id)"},
        rows=[(2024, 3, 2, 5, 3), (2025, 1, 1, 2, 4), (None, 1, 0, 1, 5)],
    ),
    "subtotals": one(
        "aggregate",
        input="orders",
        group_by=["year(day) as year"],
        subtotals="rollup",
        grouping_id="level",
        aggregates={"n": "count(*)"},
        rows=[(2024, 0, 3), (2025, 0, 1), (None, 0, 1), (None, 1, 5)],
    ),
    "sort": one("sort", "id", input="orders", by=["state", "id desc"], limit=4, rows=[(5,), (2,), (4,), (3,)]),
    "distinct": one("distinct", input="a", rows=[(1, "x"), (1, "X"), (2, "x "), (None, None)]),
    "first of each key": one(
        "distinct", "id", input="orders", by="state", order_by="day desc", rows=[(2,), (3,), (4,), (5,)]
    ),
    "first in a sort's order": Case(
        {"s": op("sort", input="orders", by="id desc"), "x": op("distinct", "id", input="s", by="customer_id")},
        [(2,), (3,), (4,), (5,)],
    ),
    "union": one("union", inputs=["a", "b"], rows=[(1, "x"), (1, "X"), (2, "x "), (2, "x"), (None, None)]),
    "union all with a missing column": one(
        "union",
        "id",
        "name",
        inputs=["wide", "customers"],
        all=True,
        fill_missing=True,
        rows=[(1, None), (2, None), (1, "Ann"), (2, "bob "), (3, "Åsa")],
    ),
    "minus": one("minus", inputs=["a", "b"], rows=[(1, "X"), (2, "x ")]),
    "minus all": one("minus", inputs=["a", "b"], all=True, rows=[(1, "x"), (1, "X"), (2, "x ")]),
    "minus by position": one("minus", inputs=["customers", "a"], match="position", rows=TABLES["customers"][1]),
    "intersect": one("intersect", inputs=["a", "b"], rows=[(1, "x"), (None, None)]),
    "intersect all": one("intersect", inputs=["a", "b"], all=True, rows=[(1, "x"), (1, "x"), (None, None)]),
    "split to the first": split("paid", [3]),
    "split to all": split("paid", [1, 3], strategy="all"),
    "split's rest": split("unmatched", [4, 5]),
    "lookup by a key": one(
        "lookup",
        "orders.id",
        "name",
        input="orders",
        lookup="customers",
        condition="customer_id = customers.id",
        rows=[*_MATCHED, (4, None), (5, None)],
    ),
    "lookup of the last": lookup([(1, 20), (2, 20), (3, 30), (4, None), (5, None)], many="last", order_by="since"),
    "lookup of all": lookup([(1, 10), (1, 20), (2, 10), (2, 20), (3, 30)], many="all", missing="drop"),
    "lookup in a range": lookup(
        [(1, 10), (2, 20), (3, 30), (4, None), (5, None)], _IN_FORCE, many="first", order_by="since desc"
    ),
    "lookup whose repeats nobody asks for": lookup(
        [(3, 30)], "orders.customer_id = prices.customer_id and id > 2", missing="drop"
    ),
    "check passes": Case({"c": _CHECK, "x": op("expression", "id", input="c.passed")}, [(3,)]),
    "check rejects": Case(
        {"c": _CHECK, "x": op("expression", "id", "_reason", input="c.rejected")},
        [(1, "alone"), (2, "alone"), (4, "positive, known"), (5, "positive, dated, known")],
    ),
    "check exists in a range": one(
        "check",
        "id",
        input="orders",
        rules={"priced": {"exists": "prices", "condition": _IN_FORCE}},
        max_rejects=2,
        at="x.passed",
        rows=[(1,), (2,), (3,)],
    ),
    "count of several values": one(
        "aggregate",
        input="a",
        aggregates={
            "rows": "count(distinct *)",
            "whole": "count(n, s)",
            "some": "count(distinct n, s) filter (where n = 1)",
        },
        rows=[(3, 5, 2)],
        elsewhere=("sqlite",),
    ),
    "sql with a subquery that picks a row": one(
        "sql",
        inputs=["customers", "prices"],
        query="""select id, (select rate + 1 from prices where customer_id = c.id order by since desc limit 1) r
            from customers c""",
        rows=[(1, 21), (2, 31), (3, None)],
    ),
    "pivot": one(
        "pivot",
        input="orders",
        column="state",
        values={"paid": "small", "Paid": "capital"},
        group_by="customer_id",
        aggregates={"n": "count(*)", "top": "max(id)"},
        rows=[(1, 1, 1, 1, 2), (2, 1, 3, 0, None), (None, 0, None, 0, None), (9, 0, None, 0, None)],
    ),
    "pivot of discovered values": one(
        "pivot",
        input="prices",
        column="customer_id",
        aggregates={"rate": "sum(rate)"},
        rows=[(date(2024, 1, 1), 10, 30, None), (date(2024, 2, 1), 20, None, None), (None, None, None, 40)],
    ),
    "unpivot": one("unpivot", input="wide", values="q*", rows=[(1, "q1", 10), (1, "q2", 20), (2, "q2", 30)]),
    "sql": one(
        "sql",
        inputs=["orders", "customers"],
        query="""with counts as (select customer_id, count(*) n from orders group by 1)
            select name, n from customers c left join counts on c.id = customer_id
            where exists (select * from orders o where o.customer_id = c.id and o.id <> c.id)""",
        rows=[("Ann", 2), ("bob ", 1)],
    ),
    "flow": one("flow", flow="numbered", inputs={"rows": "a"}, **{"with": {"least": "2"}}, rows=[(2, "x ")]),
}

NUMBERED = {
    "parameters": {"least": {"type": "int"}},
    "operators": {
        "rows": {"type": "source", "connection": "db", "entity": "b"},
        "some": op("filter", input="rows", condition="n >= :least"),
    },
}
