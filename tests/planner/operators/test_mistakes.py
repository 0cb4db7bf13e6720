import pytest

from planner.flow import parse_flow
from planner.operators.questions import FlowNamed
from tests.support.lowering import TABLES, lowered, names, problem, source

NESTED = {"t": {"id": "int", "m": "map<string,int>", "s": "struct<a:int>", "s_a": "int"}}


def sql(query, inputs=("orders", "customers")):
    return {"type": "sql", "inputs": list(inputs), "query": query}


def aggregate(**fields):
    return {"type": "aggregate", "input": "orders", **fields}


@pytest.mark.parametrize(
    ("operator", "message"),
    [
        (aggregate(aggregates={"x": "sum(amount) + id"}), "x.aggregates.x: id is neither grouped nor aggregated"),
        (aggregate(aggregates={"a": "sum(id)", "b": "max(a)"}), "x.aggregates.b: 'a' is an aggregate already"),
        (aggregate(aggregates={"a": "sum(ib)", "b": "a + 1"}), "x.aggregates.a: there is no column 'ib'"),
        (aggregate(group_by="id", aggregates={"ID": "count(*)"}), "x.aggregates.ID: there is already a column 'ID'"),
        (aggregate(group_by={"y": "year(day)"}), "x.group_by.0: this is a list. Write [year(day) as y]"),
        ({"type": "check", "input": "t", "rules": {"r": {"exists": "t"}}}, "x.rules.r: `exists` needs a `condition`"),
        (aggregate(group_by=["id", "ID"]), "x.group_by.1: 'id' is grouped twice"),
        ({"type": "union", "inputs": ["customers", "regions"]}, "x.inputs.1: 'regions' lacks 'region_id', which"),
        (
            {"type": "minus", "inputs": ["orders", "regions"], "match": "position"},
            "x.inputs.1: 'regions' has 2 columns",
        ),
        ({"type": "distinct", "input": "t"}, "x: 'm' holds a map, and maps cannot be compared"),
        ({"type": "split", "input": "t", "conditions": {"unmatched": "true"}}, "x.conditions: the port `unmatched`"),
        ({"type": "check", "input": "t", "rules": {"r": "true"}, "max_rejects": "120%"}, "x.max_rejects: '120%' is"),
        (
            {"type": "check", "input": "t", "rules": {"r": {"exists": "region", "condition": "true"}}},
            "x.rules.r.exists: there is no operator 'region'. Did you mean 'regions'?",
        ),
        ({"type": "flatten", "input": "t", "column": "id"}, "x.column.0: 'id' is int, not an array"),
        ({"type": "flatten", "input": "t"}, "x: flattening 's' gives a second column 's_a'"),
        ({"type": "unpivot", "input": "orders", "values": ["id", "note"]}, "x.value_type: 'note' is a string and 'id'"),
        ({"type": "unpivot", "input": "regions", "values": "id"}, "x.name_column: there is already a column 'name'"),
        (
            {
                "type": "pivot",
                "input": "orders",
                "column": "note",
                "values": ["a", "A"],
                "aggregates": {"n": "count(*)"},
            },
            "x.values: two columns would be named 'A'",
        ),
        ({"type": "python", "input": "t", "function": "score", "schema": {"a": "int"}}, "x.function: 'score' does not"),
        (
            {"type": "expression", "input": "orders", "bulk": {"columns": "d*", "expression": "_ and true"}},
            "x.bulk.0.expression: for 'day' (date), ",
        ),
        (sql("select id from orders, customers"), "x.query: 'id' is ambiguous. Write orders.id or customers.id."),
        (sql("select o.nam from orders o"), "x.query: 'o' has no column 'nam'"),
        (sql("select * from regions"), "x.query: there is no input 'regions'"),
        (sql("select * from parquet.`orders` group by cube (id)"), "x.query: there is no input 'parquet.orders'"),
        (sql("select * from orders, customers"), "x.query: the query gives 2 columns named 'id'"),
        (sql("select note, count(*) from orders"), "x.query: note is neither grouped nor aggregated"),
        (sql("select id from orders order by 2"), "x.query: there is no column number 2"),
        (sql("select distinct id from orders order by day"), "x.query: SELECT DISTINCT cannot be ordered by 'day'"),
        (sql("select 1, 2 union select 1"), "x.query: the sides of UNION have 2 and 1 columns"),
        (sql("delete from orders"), "x.query: this is not a query"),
        (sql("select 1; select 2"), "x.query: only one statement"),
    ],
)
def test_a_mistake_gets_one_message(operator, message):
    assert problem({"x": operator}, tables=TABLES | NESTED).startswith(message)


def test_an_operator_with_ports_is_read_by_one():
    split = {"type": "split", "input": "orders", "conditions": {"big": "amount > 9"}}
    assert problem({"s": split, "x": {"type": "distinct", "input": "s"}}).endswith("Write s.big or s.unmatched.")
    assert names(
        {"s": split, "x": sql("select big.id from s.big join s_unmatched u using (id)", ["s.big", "s.unmatched"])}
    ) == ["id"]


def flows(**definitions):
    return {FlowNamed(name): parse_flow(name, data) for name, data in definitions.items()}


def test_flows_cannot_use_each_other_in_a_circle():
    answers = flows(inner={"operators": {"back": {"type": "flow", "flow": "test"}}})
    assert "a flow cannot use itself: test → inner → test" in problem(
        {"x": {"type": "flow", "flow": "inner"}}, answers=answers
    )


def test_a_used_flows_problems_are_told_at_the_operator_that_uses_it():
    inner = {"rows": source("orders"), "some": {"type": "filter", "input": "rows", "condition": "amount > :least"}}
    answers = flows(inner={"operators": inner, "parameters": {"least": {"type": "int"}}})
    use = {"type": "flow", "flow": "inner"}
    assert problem({"x": use}, answers=answers).endswith("has no value. Give it under `with`: {least: VALUE}.")
    wrong_rows = use | {"with": {"least": "1"}, "inputs": {"rows": "regions"}}
    assert problem({"x": wrong_rows}, answers=answers).startswith(
        "x.flow: in the flow 'inner', some.condition: there is no column 'amount'"
    )


def test_discovering_a_pivots_values_is_one_question_until_its_input_changes():
    def question(condition):
        some = {"type": "filter", "input": "orders", "condition": condition}
        pivot = {"type": "pivot", "input": "some", "column": "note", "aggregates": {"n": "count(*)"}}
        return lowered({"some": some, "x": pivot}).needs

    assert question("id > 1") == question("id > 1") != question("id > 2")
