"""What a run says when a check fails or a source is stale."""

from datetime import UTC, datetime, timedelta

import pytest

from workbench import RunError

everywhere = pytest.mark.parametrize("database", ["postgres", "mysql", "sqlite", "duckdb"], indirect=True)
RULES = {"positive": "amount > 0", "named": {"not_null": "name"}}


@pytest.fixture
def orders(project, database):
    rows = [(id, None if id == 1 else "x", -id if id > 80 else id) for id in range(1, 101)]
    database.create("orders", {"id": "int", "name": "string", "amount": "int"}, rows)
    return project.connect(db=database)


@everywhere
@pytest.mark.parametrize("limit", [0, 20, "20%"])
def test_a_failed_check_names_each_rule_with_its_count_and_a_few_rows(orders, database, limit):
    operators = {
        "rows": {"type": "source", "connection": "db", "entity": "orders"},
        "check": {"type": "check", "input": "rows", "rules": RULES, "max_rejects": limit},
        "out": {"type": "target", "input": "check.passed", "connection": "db", "entity": "good", "mode": "append"},
    }
    operators["out"]["create"] = True
    workspace = orders.flow("f", operators).open()
    assert workspace.explain("f").pushdown == "full"
    with pytest.raises(RunError, match="21 rows were rejected") as failure:
        workspace.run("f")
    lines = failure.value.diagnostics[0].message.splitlines()[1:]
    assert [lines[0], *lines[4:]] == ["  positive: 20 rows", "  named: 1 row", "    id = 1, name = NULL, amount = 1"]
    assert all("amount = -" in line for line in lines[1:4])
    database.execute("delete from orders where id = 1")
    if limit == 20:
        assert workspace.run("f").rows_written == 79


@everywhere
def test_a_check_step_names_the_rules_and_makes_no_table_for_a_clean_one(orders, database):
    database.create("clean", {"id": "int", "name": "string", "amount": "int"}, [(1, "x", 1)])
    orders.pipeline("p", {"check": {"type": "check", "connection": "db", "tables": "*", "rules": RULES}})
    called = orders.cli("run", "p")
    assert called.status and "positive: 20 rows" in called.err and "name = NULL" in called.err
    assert orders.open().runtime().connectors["db"].entities() == ["clean", "orders", "orders_errors"]


@everywhere
@pytest.mark.parametrize("type", ["timestamp_ntz", "date"])
def test_a_stale_source_stops_the_run(project, database, type):
    def ago(hours):
        moment = datetime.now(UTC).replace(tzinfo=None, microsecond=0) - timedelta(hours=hours)
        return moment.date() if type == "date" else moment

    def run(**freshness):
        source = {"incremental": {"column": "id"}, "freshness": {"column": "at", "within": "1d", **freshness}}
        header = {"sources": {"events": source}, "target": {"mode": "append"}}
        project.write("flows/taken.sql", f"/* {header} */ select id from events")
        return project.cli("run", "taken", "--json")

    database.create("events", {"id": "int", "at": type})
    project.connect(db=database)
    assert "newest at = NULL" in run().err
    database.insert("events", [(1, ago(49))])
    assert (run().status, "no row from the last 1d" in run().err) == (1, True)
    warned = run(on_stale="warn").json
    assert (warned["rows_written"], "stale" in warned["notes"][-1]) == (1, True)
    database.insert("events", [(2, ago(23))])
    assert [run().json["rows_written"], run().json["rows_written"]] == [1, 0]
    assert "holds no date or time" in run(column="id").err
