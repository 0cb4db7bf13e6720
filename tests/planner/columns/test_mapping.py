import pytest

from planner.columns.column import Column
from planner.columns.mapping import MapRule, map_columns
from planner.columns.scope import Scope
from planner.diagnostics import Problem
from planner.facts import TableColumn
from planner.types import INT


def mapped(sources, targets, *rules, grow=False):
    scope = Scope(tuple(Column(name, INT) for name in sources.split()))
    columns = [TableColumn(name.strip("!="), INT, "!" not in name, generated="=" in name) for name in targets.split()]
    return map_columns(scope, columns, [MapRule.model_validate(rule) for rule in rules], grow)


def pairs(*arguments, **options):
    return {pair.target: pair.source.name for pair in mapped(*arguments, **options).pairs}


def test_names_pair_in_any_case_and_the_rest_is_listed():
    found = mapped("ID extra total", "id name! note total=")
    assert [(pair.source.name, pair.target, pair.by) for pair in found.pairs] == [("ID", "id", "name")]
    assert [column.name for column in found.unmapped_sources] == ["extra", "total"]
    assert [column.name for column in found.unmapped_targets] == ["name", "note", "total"]
    assert [column.name for column in found.left_empty] == ["name"]


def test_positions_skip_generated_columns():
    assert pairs("b a c", "id= a b", {"by": "position"}) == {"a": "b", "b": "a"}


def test_a_later_rule_wins():
    rules = [{"from": "src_*", "to": "$1"}, {"from": "other", "to": "B"}]
    assert pairs("a b c src_a src_b src_z other", "a b c", *rules) == {"a": "src_a", "b": "other", "c": "c"}
    assert pairs("a src_a", "a", rules[0], {"by": "name"}) == {"a": "a"}


def test_none_leaves_only_what_is_said():
    assert pairs("a b c", "a b", {"by": "none"}, {"from": "c", "to": "b"}, grow=True) == {"b": "c"}


def test_regular_expressions_are_opt_in():
    assert pairs("q1_x q22_y", "x y", {"from": r"q\d_(.)", "to": "$1", "regex": True}) == {"x": "q1_x"}


def test_a_new_table_gets_the_columns_that_later_runs_will_fill():
    rules = [{"from": "src_*", "to": "$1"}, {"from": "revenue", "to": "total"}]
    first = pairs("src_id revenue id name", "", *rules, grow=True)
    assert list(first.items()) == [("id", "src_id"), ("total", "revenue"), ("name", "name")]
    assert pairs("src_id revenue id name", "id total name", *rules, grow=True) == first


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"from": "*_x", "to": "x"}, "both 'a_x' and 'b_x' would fill 'x'"),
        ({"from": "a_y", "to": "x"}, "there is no column 'a_y'"),
        ({"from": "a_x", "to": "totl"}, "Did you mean 'total'?"),
        ({"from": "a_x", "to": "made"}, "the database computes 'made'"),
    ],
)
def test_a_wrong_rule_is_named(rule, message):
    with pytest.raises(Problem, match=f"map.0.*{message}"):
        mapped("a_x b_x", "x total made=", rule)


def test_names_that_differ_only_by_case_cannot_both_be_created():
    with pytest.raises(Problem, match="would have one name"):
        mapped("id ID", "", grow=True)
