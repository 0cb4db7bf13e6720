"""Bad input gets one message with the file, the line, the operator, the cause and the fix. Nothing is written."""

import pytest

from tests.support.servers import free_port

FLOW = """\
operators:
  orders:
    type: source
    connection: shop
    entity: orders
  regions:
    type: source
    connection: files
    entity: regions.csv
  large:
    type: filter
    input: orders
    condition: amount > 10
  joined:
    type: join
    left: large
    right: regions
    condition: large.region = regions.code
  out:
    type: target
    input: joined
    connection: files
    entity: out.csv
    mode: overwrite
"""


@pytest.fixture
def shop(project, sqlite):
    sqlite.create("orders", {"id": "int", "amount": "int", "region": "string", "day": "date"}, [(1, 20, "n", None)])
    project.write("regions.csv", "code,name\nn,North\n")
    return project.connect(shop=sqlite, files={"type": "files", "path": "."}).flow("f", FLOW)


def test_the_flow_is_sound_as_it_stands(shop):
    assert shop.cli("validate").status == 0
    assert shop.json("run", "f")["rows_written"] == 1


@pytest.mark.parametrize("command", ["validate", "explain", "run"])
@pytest.mark.parametrize(
    ("right", "wrong", "line", "operator", "words"),
    [
        ("condition: amount", "conditon: amount", 13, "large", ["conditon", "Did you mean 'condition'?"]),
        ("amount > 10", "amuont > 10", 13, "large", ["amuont", "Did you mean 'amount'?"]),
        ("amount > 10", "day > 10", 13, "large", ["date", "int"]),
        ("amount > 10", "amount + 10", 13, "large", ["int"]),
        ("amount > 10", "amount > ", 13, "large", []),
        ("amount > 10", "amount > :least", 13, "large", ["least", "parameters"]),
        ("amount > 10", "uper(region) = 'N'", 13, "large", ["Did you mean 'upper'?"]),
        ("amount > 10", "! (amount > 10)", 13, "large", ['Write "! (amount > 10)"']),
        ("type: filter", "type: fitler", 11, "large", ["Did you mean 'filter'?"]),
        ("input: orders", "input: joined", 16, "joined", ["cycle", "large"]),
        ("input: orders", "input: order", 12, "large", ["Did you mean 'orders'?"]),
        ("connection: shop", "connection: shpo", 4, "orders", ["Did you mean 'shop'?"]),
        ("entity: orders", "entity: ordres", 5, "orders", ["Did you mean 'orders'?"]),
        ("regions.csv", "region.csv", 9, "regions", ["Did you mean 'regions.csv'?"]),
        ("mode: overwrite", "mode: overwite", 24, "out", ["Did you mean 'overwrite'?"]),
        ("    mode: overwrite\n", "", 19, "out", ["'mode' is missing", "append"]),
    ],
)
def test_one_message(shop, command, right, wrong, line, operator, words):
    called = shop.flow("f", FLOW.replace(right, wrong)).cli(command, "f", "--json")
    assert called.status == 2
    (message,) = called.err.splitlines()
    assert f"flows/f.yaml:{line}: {operator}" in message
    assert [word for word in words if word not in message] == []
    assert [(error["line"], error["operator"]) for error in called.json["errors"]] == [(line, operator)]
    assert not (shop.root / "out.csv").exists()


def test_validate_reports_every_problem_at_once(shop):
    wrong = FLOW.replace("amount >", "amuont >").replace("regions.csv", "none.csv").replace("mode:", "mood:")
    called = shop.flow("f", wrong).flow("g", "operators: [").cli("validate", "--json")
    found = [(error["file"][-6:], error["line"]) for error in called.json["errors"]]
    assert (called.status, found) == (2, [("f.yaml", 9), ("f.yaml", 13), ("f.yaml", 24), ("g.yaml", 1)])


@pytest.mark.parametrize("kind", ["postgres", "mysql"])
def test_an_unreachable_server(shop, kind):
    port = free_port()
    shop.connect(shop={"type": kind, "host": "127.0.0.1", "port": port, "database": "shop", "password": "hush-hush"})
    called = shop.cli("run", "f")
    (message,) = called.err.splitlines()
    assert called.status == 1
    assert "flows/f.yaml:4: orders" in message
    assert str(port) in message
    assert "hush-hush" not in message
    assert not (shop.root / "out.csv").exists()


def test_a_missing_database_file_is_not_created(shop):
    called = shop.connect(shop={"type": "sqlite", "path": "typo.db"}).cli("run", "f")
    assert called.status == 1
    assert "typo.db" in called.err
    assert not (shop.root / "typo.db").exists()


def test_an_unset_variable_is_named(shop):
    called = shop.connect(shop={"type": "postgres", "password": "${env.NOT_SET_ANYWHERE}"}).cli("run", "f")
    assert called.status == 2
    assert "NOT_SET_ANYWHERE" in called.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-p", "least=many"], "'many' is not a value of type int"),
        (["-p", "lest=1", "-p", "least=1"], "Did you mean 'least'?"),
        (["-p", "least"], "-p name=value"),
        ([], "-p least=VALUE"),
        (["-p", "least=1", "--context", "prod"], "no context 'prod'"),
        (["-p", "least=1", "--engine", "sprak"], "Did you mean 'spark'?"),
    ],
)
def test_a_wrong_call(shop, arguments, words):
    shop.flow("f", "parameters:\n  least: {type: int}\n" + FLOW.replace("> 10", "> :least"))
    assert shop.cli("validate", "f").status == 0
    called = shop.cli("run", "f", "--json", *arguments)
    assert (called.status, called.json["status"]) == (2, "INVALID")
    assert words in called.err
    assert not (shop.root / "out.csv").exists()


def test_a_failed_run_names_its_operator_and_keeps_the_target(shop):
    from workbench import RunError

    shop.json("run", "f")
    before = (shop.root / "out.csv").read_bytes()
    called = shop.flow("f", FLOW.replace("amount > 10", "amount / (id - 1) > 10")).cli("run", "f", "--json")
    assert (called.status, called.json["status"]) == (1, "ERROR")
    assert "large" in called.json["error"]
    assert shop.json("history", called.json["id"])["status"] == "ERROR"
    with pytest.raises(RunError, match=r"(?i)zero"):
        shop.open().run("f")
    assert (shop.root / "out.csv").read_bytes() == before


@pytest.mark.parametrize(("wrong", "right"), [("amount = null", "is null"), ("day != NULL", "is not null")])
def test_a_comparison_with_null_is_warned_of(shop, wrong, right):
    (warning,) = shop.flow("f", FLOW.replace("amount > 10", wrong)).json("validate")["diagnostics"]
    assert (warning["line"], warning["severity"], warning["fix"]) == (13, "warning", f"Write `{right}`.")


@pytest.mark.parametrize("meant", ["amount <=> null", "region = 'a = null'", "amount = nullif(1, 2)"])
def test_other_uses_of_null_pass(shop, meant):
    assert shop.flow("f", FLOW.replace("amount > 10", meant)).json("validate")["diagnostics"] == []


def test_a_run_that_fails_still_shows_its_plan(shop):
    called = shop.flow("f", FLOW.replace("amount > 10", "amount / (amount - 20) > 1")).cli("run", "f", "--json")
    assert (called.status, called.json["status"], called.json["rows_written"]) == (1, "ERROR", 0)
    assert "large" in [operator for stage in called.json["stages"] for operator in stage["operators"]]


def test_a_table_that_another_flow_will_create_is_no_error(shop):
    def severities():
        return [found["severity"] for found in shop.cli("validate", "f", "--json").json["diagnostics"]]

    copy = {"type": "target", "input": "rows", "connection": "shop", "entity": "later", "mode": "append"}
    rows = {"type": "source", "connection": "shop", "entity": "orders"}
    shop.flow("f", FLOW.replace("entity: orders", "entity: later")).flow("first", {"rows": rows, "copy": copy})
    assert severities() == ["error"]
    shop.flow("first", {"rows": rows, "copy": copy | {"create": True}})
    assert severities() == []
    assert shop.cli("run", "f").status == 2
    shop.json("run", "first")
    assert severities() == []
