import pytest

from planner.columns.drift import diff
from planner.columns.patterns import pattern
from planner.columns.rules import ColumnRule, apply_rules
from planner.diagnostics import Problem
from planner.lineage.steps import trace
from tests.support.lowering import lowered, names, problem, source

TABLE = {"t": {"cust_id": "int", "CUST_Name": "string", "Unit Price": "decimal(9,2)", "a_tmp": "int", "x?": "date"}}
JOIN = {"type": "join", "left": "orders", "right": "customers", "condition": "customer_id = customers.id"}


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ([{"exclude": "*_tmp"}, {"rename": "cust_*", "to": "$1"}], ["id", "Name", "Unit Price", "x?"]),
        ([{"include": ["x\\?", "cust_??"]}], ["x?", "cust_id"]),
        ([{"rename": "*_*", "to": "$2_$1"}, {"include": "*_cust"}], ["id_cust", "Name_CUST"]),
        ([{"rename": "*", "case": "snake"}], ["cust_id", "cust_name", "unit_price", "a_tmp", "x"]),
        ([{"include": "(cust|a)_(..|tmp)", "regex": True}, {"rename": "*", "to": "$$$0"}], ["$cust_id", "$a_tmp"]),
    ],
)
def test_rules_give_the_same_names_on_an_operator_and_on_a_file(rules, expected):
    assert names({"x": source("t", columns=rules)}, tables=TABLE) == expected
    assert [name for _, name in apply_rules([ColumnRule(**rule) for rule in rules], list(TABLE["t"]))] == expected


def test_a_rule_can_go_by_type():
    assert names({"x": source("t", columns={"exclude": "*", "type": "numeric"})}, tables=TABLE) == ["CUST_Name", "x?"]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"rename": "cust_*", "to": "c"}, "'cust_id' and 'CUST_Name' would both be named 'c'"),
        ({"rename": "a_tmp", "to": "CUST_ID"}, "'cust_id' and 'a_tmp' would both be named 'CUST_ID'"),
        ({"rename": "cust_*", "to": "$2"}, "'cust_*' has no capture $2"),
        ({"rename": "cust_id*", "to": "$1"}, "the rule leaves 'cust_id' without a name"),
        ({"exclude": "*"}, "the rule leaves no column"),
        ({"exclude": "(", "regex": True}, "'(' is not a regular expression"),
        ({"include": "cust_idd"}, "there is no column 'cust_idd'. Did you mean 'cust_id'?"),
        ({"exclude": "a", "include": "b"}, "exactly one of include, exclude and rename"),
    ],
)
def test_a_wrong_rule_is_named(rule, message):
    found = problem({"x": source("t", columns=[rule])}, tables=TABLE)
    assert found.startswith("x.columns.0: ")
    assert message in found


def test_excluding_a_column_that_is_gone_only_warns():
    result = lowered({"x": source("t", columns={"exclude": "a_tpm"})}, tables=TABLE)
    assert [(found.severity, found.fix) for found in result.diagnostics] == [("warning", "Did you mean 'a_tmp'?")]
    assert "x" in result.outputs


def test_excluding_a_name_that_a_join_prefixed_fails_rather_than_lets_both_through():
    assert "'id' is ambiguous" in problem({"j": JOIN | {"columns": {"exclude": "id"}}})


def test_a_pattern_can_name_an_operator():
    assert names({"j": JOIN | {"columns": {"include": ["customers.*", "orders.id"]}}}) == [
        "customers_id",
        "name",
        "region_id",
        "orders_id",
    ]


def test_drift_between_two_shapes():
    before = [("id", "int"), ("nme", "string"), ("total", "int"), ("old", "date"), ("last", "int")]
    after = [("ID", "int"), ("name", "string"), ("total", "double"), ("last", "int"), ("new", "date")]
    assert list(map(str, diff(before, after))) == [
        "column 'nme' seems renamed to 'name'",
        "column 'total' changed from int to double",
        "column 'new' (date) was added",
        "column 'old' (date) was removed",
    ]
    assert diff(before, before[::-1]) == []


def test_lineage_leads_to_the_sources():
    output = lowered(
        {
            "j": JOIN,
            "priced": {"type": "expression", "input": "j", "derive": {"label": "concat(name, note)"}},
            "other": {"type": "distinct", "input": "priced"},
            "top": {"type": "aggregate", "input": "priced", "aggregates": {"best": "max(label)"}},
        }
    ).outputs["top"]
    steps = trace(output.relation, output.scope.column("best"))
    assert [(step.depth, step.operator, step.how) for step in steps] == [
        (0, "top", "max(label)"),
        (1, "priced", "concat(name, note)"),
        (2, "customers", "db: customers, column name"),
        (2, "orders", "db: orders, column note"),
    ]


@pytest.mark.slow
def test_a_pattern_that_would_take_for_ever_is_refused():
    with pytest.raises(Problem, match="takes over 1 second"):
        pattern("(a|aa)+$x", regex=True).matches("a" * 80 + "c")
    with pytest.raises(Problem, match="counts multiply"):
        pattern("((a{999}){999}){999}", regex=True)
    assert not pattern("*a" * 30 + "b").matches("a" * 80)
    assert pattern(r"(?!id)(\w+)_ID", regex=True).rename("größe_id", "$1") == "größe"
