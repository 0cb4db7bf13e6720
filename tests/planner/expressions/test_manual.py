from planner.expressions.manual import completions, describe
from planner.expressions.named import NamedFunction

FUNCTIONS = {"label": NamedFunction(arguments=("id",), expression="'#' || id", description="An id as people quote it.")}


def test_completions_put_the_workspace_first_and_what_only_spark_has_last():
    assert [help.name for help in completions("LA", FUNCTIONS)] == ["label", "lag", "last", "last_day", "last_value"]
    assert [help.name for help in completions("regexp_")][-1] == "regexp_instr"
    assert not {"item", "field", "case", "explode"} & {help.name for help in completions("")}


def test_help_shows_how_to_call_a_function():
    assert describe("LPAD").usage == "lpad(text, length, [padding])"
    assert describe("ifnull").usage == "ifnull(value, otherwise)"
    assert describe("label", FUNCTIONS).text == "An id as people quote it."
    assert describe("nope") is None
