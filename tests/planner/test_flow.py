import pytest

from planner.facts import Entity, SystemOf, TableOf
from planner.flow import UncheckedOperator, parse_flow
from planner.lowering import Bindings, lower
from planner.relations import Scan, Shared, nodes
from tests.support.lowering import facts_of, lowered, names, problem, problems, shape, source


def where(input, condition="true"):
    return {"type": "filter", "input": input, "condition": condition}


@pytest.mark.parametrize(
    ("operator", "message"),
    [
        ({"type": "filtre"}, "x.type: unknown operator type 'filtre'. Did you mean 'filter'?"),
        ({"input": "orders"}, "x.type: 'type' is missing. The types are: source, "),
        ("filter", "x: an operator is a mapping"),
        (
            {"type": "filter", "input": "orders", "conditon": "true"},
            "x.conditon: unknown key 'conditon'. Did you mean 'condition'?",
        ),
        ({"type": "filter", "input": "orders"}, "x.condition: 'condition' is missing"),
        (where("orders", {"a": "b"}), "x.condition: expected text, not a mapping. If it is text, put it in double"),
        (where("order"), "x.input: there is no operator 'order'. Did you mean 'orders'?"),
        (where("orders.big"), "x.input: 'orders' has no ports. Write orders."),
        (where("orders", "amont > 1"), "x.condition: there is no column 'amont'. Did you mean 'amount'?"),
        (
            {"type": "join", "left": "orders", "right": "customers", "how": "lef", "condition": "true"},
            "x.how: 'lef' is not allowed here. Did you mean 'left'?",
        ),
        ({"type": "join", "left": "orders", "right": "customers"}, "x: 'condition' is missing. To pair every row"),
        ({"type": "sort", "input": "orders", "limit": "ten"}, "x.limit: expected a whole number, not 'ten'"),
        ({"type": "sort", "input": "orders", "by": "2 desc"}, "x.by.0: '2 desc' is a constant"),
        (where("orders") | {"columns": [{"exlude": "a"}]}, "x.columns.0.exlude: unknown key 'exlude'. Did you mean"),
        (
            {"type": "check", "input": "orders", "rules": {"r": {"uniqe": "id"}}},
            "x.rules.r.uniqe: unknown key 'uniqe'. Did you mean 'unique'?",
        ),
        ({"type": "union", "inputs": ["orders"]}, "x.inputs: needs at least 2 entries"),
        (source("orders", format={"delimeter": ";"}), "x.format.delimeter: unknown key 'delimeter'. Did you mean"),
        (source("orders", schema={"id": "bigitn"}), "x.schema.id: 'bigitn' is not a type. Did you mean 'bigint'?"),
        (source("orders", format="csv"), "x.format: `format` is for files, and 'db' is a database"),
    ],
)
def test_a_mistake_gets_one_message_with_its_place_and_fix(operator, message):
    assert problem({"x": operator, "after": where("x", "nonsense")}).startswith(message)


@pytest.mark.parametrize(
    "data", [None, [], "text", {"operators": "x"}, {"operators": {"a": None}}, {"parameters": [1]}]
)
def test_reading_never_raises(data):
    flow = parse_flow("f", data)
    assert bool(lower(flow, facts_of({}), Bindings()).diagnostics) == bool(data)


def test_a_wrong_key_at_the_top_leaves_the_operators_usable():
    result = lowered({}, enigne={}, layout={"orders": [0, 0]})
    assert [found.fix for found in result.diagnostics] == ["Did you mean 'engine'?"]
    assert "orders" in result.outputs


def test_a_broken_operator_keeps_its_type_and_wires():
    flow = parse_flow("f", {"operators": {"a": source("t"), "j": {"type": "join", "left": "a", "right": ""}}})
    assert isinstance(flow.operators["j"], UncheckedOperator)
    assert (flow.operators["j"].type, flow.upstream("j")) == ("join", ["a"])


def test_all_problems_come_at_once_and_none_is_an_echo():
    derive = {"a": "amont + 1", "b": "a * 2", "c": "upper(nope)", "d": "id + 1"}
    result = lowered({"x": {"type": "expression", "input": "orders", "derive": derive}, "y": where("regions", "1 +")})
    assert [(found.operator, found.field) for found in result.diagnostics] == [
        ("x", ("derive", "a")),
        ("x", ("derive", "c")),
        ("y", ("condition",)),
    ]
    assert [found.span for found in result.diagnostics[:2]] == [(0, 5), (6, 10)]


def test_a_cycle_is_named_once():
    message = problem({"a": where("c"), "b": where("a"), "c": where("b"), "d": where("c")})
    assert "cycle: a → b → c → a" in message
    assert "cycle: a → a" in problem({"a": where("a")})


def test_missing_facts_are_gathered_in_one_pass():
    flow = parse_flow("f", {"operators": {"a": source("a"), "b": source("b"), "c": source("c", connection="other")}})
    result = lower(flow, facts_of({}), Bindings())
    assert set(result.needs) == {TableOf(Entity("db", "a")), TableOf(Entity("db", "b")), SystemOf("other")}
    assert result.diagnostics == ()


def test_a_missing_table_is_met_with_the_nearest():
    message = problem({"x": source("ordres")}, answers={TableOf(Entity("db", "ordres")): None})
    assert message == "x.entity: 'db' has no table 'ordres'. Did you mean 'orders'?"


def test_a_preview_needs_only_its_ancestors():
    operators = {"good": where("orders"), "bad": {"type": "nonsense"}, "late": where("orders", "day > :since")}
    result = lowered(operators, only="good", parameters={"since": {"type": "date"}})
    assert (set(result.outputs), result.diagnostics) == ({"orders", "good"}, ())


def test_each_use_of_a_shared_output_has_its_own_columns():
    join = {"type": "join", "left": "a", "right": "b", "condition": "a.id = b.customer_id"}
    relation = lowered({"a": where("orders"), "b": where("orders"), "j": join}).outputs["j"].relation
    kinds = [type(node) for node in nodes(relation)]
    assert (kinds.count(Scan), kinds.count(Shared)) == (1, 2)
    assert len(set(relation.columns)) == 10


def test_a_long_chain_needs_no_recursion():
    chain = {f"f{at}": where(f"f{at - 1}" if at else "orders", "orders.id > 0") for at in reversed(range(1500))}
    assert names(chain, at="f1499") == names({"x": where("orders")})


def test_parameters_stand_for_a_connection_an_entity_a_number_and_a_condition():
    parameters = {
        "db": {"type": "connection", "default": "db"},
        "table": {"type": "entity"},
        "top": {"type": "int", "default": "3"},
        "keep": {"type": "condition", "default": "id > :top"},
    }
    operators = {
        "rows": source("${table}", connection="${db}"),
        "whole": where("rows", "${keep}"),
        "part": where("whole", "name is null or :keep"),
        "first": {"type": "sort", "input": "part", "limit": "${top}"},
    }
    result = lowered(operators, given={"table": "regions"}, parameters=parameters)
    assert result.diagnostics == ()
    assert result.outputs["first"].relation.count == 3
    assert result.outputs["part"].relation.condition.args[1] == result.outputs["whole"].relation.condition


def test_a_parameter_is_never_spliced_into_an_expression():
    message = problem({"x": where("orders", "note = '${text}'")}, parameters={"text": {"default": "a"}})
    assert (
        message
        == "x.condition: ${text} cannot be part of SQL. Write :text, without quotes, which passes it as a typed value."
    )


def test_a_parameter_without_a_value_still_lets_its_expressions_be_checked():
    result = lowered({"x": where("orders", "dya > :since")}, parameters={"since": {"type": "date"}})
    assert [found.field for found in result.diagnostics] == [("parameters", "since"), ("condition",)]
    assert result.unbound == result.diagnostics[:1]


def test_wrong_parameter_values_are_reported_once():
    declared = {"since": {"type": "date", "default": "2024-01-01"}}
    assert problems(
        {"x": where("orders", "day > :since")}, given={"since": "soon", "sinse": 1}, parameters=declared
    ) == [
        "parameters.since: 'soon' is not a value of type date. Write a date as 2024-01-31.",
        "there is no parameter 'sinse'. Did you mean 'since'?",
    ]


def test_a_locked_shape_ignores_extra_columns_and_misses_none():
    assert shape({"x": source("orders", drift="false", schema={"NOTE": "string", "id": "bigint"})}) == {
        "NOTE": "string",
        "id": "bigint",
    }
    message = problem({"x": source("orders", drift="false", schema={"id": "int", "total": "int"})})
    assert message.startswith("x.schema.total: the locked shape has the column 'total', and the source has not")
