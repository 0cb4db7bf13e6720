"""`validate` checks flows against the tables that the flows before them will leave, with or without the servers."""

import json

import pytest

from tests.support.pipelines import copying

STAGING = "select id, name, amount from shop.orders"
MART = "select upper(name) as name, sum(amount) as spent from staging group by 1"


def errors(project, *arguments):
    called = project.cli("validate", *arguments, "--json")
    found = [(each["file"].rpartition("/")[2], each["message"]) for each in called.json["diagnostics"]]
    assert called.status == (2 if called.json["errors"] else 0)
    return found


def with_warehouse(project, sqlite, warehouse):
    sqlite.create("orders", {"id": "int", "name": "string", "amount": "int"}, [(1, "a", 5), (2, "a", 7)])
    project.connect(shop=sqlite, dw=warehouse, out={"type": "files", "path": "out"}).configure(default_connection="dw")
    project.write("flows/staging.sql", STAGING)
    project.write("flows/mart.sql", MART)
    project.write("flows/report.sql", "select name from mart where spent > 1")
    return project


@pytest.fixture
def shop(project, sqlite, postgres):
    return with_warehouse(project, sqlite, postgres)


@pytest.mark.parametrize("database", ["postgres", "mysql", "duckdb"], indirect=True)
@pytest.mark.parametrize("is_built", [False, True])
def test_a_rename_fails_in_each_flow_that_it_breaks(project, sqlite, database, is_built):
    with_warehouse(project, sqlite, database)
    project.write("flows/other.sql", "select amount * 2 as twice from staging")
    project.write("flows/own.sql", "/* native: true */ select s.name, staging.id from staging s, staging")
    project.write("flows/after_own.sql", "select id + 1 as next from own")
    if is_built:
        project.json("build")
    assert errors(project) == []
    project.write("flows/staging.sql", STAGING.replace("amount", "amount as total"))
    assert [file for file, message in errors(project) if "'amount'" in message] == ["mart.sql", "other.sql"]
    assert "'amount'" in errors(project, "other")[0][1]
    project.write("flows/staging.sql", STAGING.replace("name", "name as label"))
    broken = {each.file.rpartition("/")[2] for each in project.open().validate() if each.severity == "error"}
    assert broken == {"mart.sql", "own.sql"}, errors(project)


def test_a_column_that_a_yaml_overwrite_no_longer_fills_is_gone_for_its_readers(shop):
    flow = copying("orders", "plain", "dw", "overwrite")
    flow["rows"]["connection"] = "shop"
    shop.flow("plain", flow).write("flows/reader.sql", "select amount from plain")
    shop.json("build")
    flow["rows"]["columns"] = [{"exclude": ["amount"]}]
    shop.flow("plain", flow)
    assert ("reader.sql", "there is no column 'amount'") in errors(shop)


def test_copies_feeds_and_files_give_their_columns(shop):
    copy = {"type": "copy", "source": "shop", "entities": "*", "target": "dw", "to": "raw_$0", "mode": "overwrite"}
    shop.pipeline("load", {"copy": copy}).write("out/in/a.csv", "code,size\nx,1\n")
    table = {"connection": "dw", "entity": "stock"}
    location = {"connection": "out", "entity": "in/*.csv"}
    shop.feed("feed", {"type": "load", "location": location, "table": table, "create": True})
    header = "/* target: {connection: out, entity: joined.parquet, mode: overwrite} */"
    shop.write("flows/joined.sql", f"{header} select o.name, s.size from raw_orders o join stock s on s.size = o.id")
    shop.write("flows/from_file.sql", "select size + 1 as more from out.`joined.parquet`")
    assert errors(shop) == []
    shop.write("flows/from_file.sql", "select weight from out.`joined.parquet` union select weight from raw_orders")
    assert [file for file, _ in errors(shop, "from_file")] == ["from_file.sql"]


def test_incremental_sources_and_pivots_over_tables_that_do_not_exist_yet(shop):
    header = "/*\nsources: {staging: {incremental: {column: %s}}}\ntarget: {mode: merge, key: [id]}\n*/"
    shop.write("flows/new.sql", header % "id" + "select id, amount from staging")
    pivot = {"type": "pivot", "input": "rows", "group_by": ["id"], "column": "name", "aggregates": {"n": "count(*)"}}
    shop.flow("wide", {"rows": {"type": "source", "connection": "dw", "entity": "staging"}, "wide": pivot})
    [warning] = shop.open().validate()
    assert (warning.severity, warning.operator) == ("warning", "wide")
    shop.write("flows/new.sql", header % "idd" + "select id, amount from staging")
    assert errors(shop, "new") == [("new.sql", "there is no column 'idd'")]


def test_offline_needs_neither_servers_nor_secrets(shop, sqlite, postgres, monkeypatch):
    assert "--save-schemas" in shop.cli("validate", "--offline").err
    copy = {"type": "copy", "source": "shop", "entities": "*", "target": "dw", "to": "raw_$0", "mode": "overwrite"}
    shop.pipeline("load", {"copy": copy}).write("flows/raw.sql", "select amount from raw_orders")
    sqlite.create("unused", {"id": "int"})
    shop.json("validate", "--save-schemas")
    saved = (shop.root / "schemas.json").read_text()
    assert not any(word in saved for word in ("127.0.0.1", "tester", str(shop.root.parent)))
    online = shop.json("lineage")
    shop.json("validate", "--save-schemas")
    assert json.loads(saved) == json.loads((shop.root / "schemas.json").read_text())

    shop.connect(shop={"type": "sqlite", "path": "gone.db"}, dw={"type": "postgres", "url": "${env.NOT_SET}"})
    assert errors(shop, "--offline") == []
    assert shop.json("lineage", "--offline") == online
    shop.write("flows/fresh.sql", "select spent from mart")
    shop.write("flows/staging.sql", STAGING.replace("amount", "amount as total"))
    assert ("mart.sql", "there is no column 'amount'") in errors(shop, "--offline")
    shop.write("flows/staging.sql", "select * from shop.ordres")
    assert errors(shop, "staging", "--offline") == [("staging.sql", "'shop' has no table 'ordres'")]
    assert not (shop.root / "gone.db").exists()


def step(flow, **fields):
    return {"type": "flow", "flow": flow, **fields}


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ({"m": step("mart"), "s": step("staging", after="m")}, "'m' reads dw.staging before 's' has written it"),
        ({"m": step("mart"), "s": step("staging")}, "without waiting until 's'"),
        ({"g": {"type": "group", "steps": {"m": step("mart")}}, "s": step("staging", after="g")}, "'g' reads"),
        ({"m": step("mart"), "p": {"type": "pipeline", "pipeline": "inner", "after": "m"}}, "before 'p'"),
        ({"s": step("staging"), "m": step("mart", after="s"), "again": step("staging", after="m")}, None),
        ({"m": step("mart", reads_previous=True), "s": step("staging", after="m")}, None),
        ({"m": step("mart")}, None),
        (
            {
                "if": {"type": "decision", "condition": "true"},
                "m": step("mart", after="if.true"),
                "s": step("staging", after="if.false"),
            },
            None,
        ),
    ],
)
def test_a_pipeline_that_reads_a_table_before_it_writes_it(project, sqlite, duckdb_file, steps, words):
    with_warehouse(project, sqlite, duckdb_file).pipeline("inner", {"s": step("staging")}).pipeline("p", steps)
    found = errors(project, "p")
    assert [words in message for _, message in found] == [True] if words else found == []


def test_cycles_and_two_flows_that_replace_one_table(project, sqlite, duckdb_file):
    with_warehouse(project, sqlite, duckdb_file)
    project.write("flows/second.sql", "/* target: {entity: report} */ select 1 as n")
    project.write("flows/staging.sql", "select * from mart")
    messages = " ".join(each.message for each in project.open().validate() if each.severity == "error")
    assert "report and second each replace all of dw.report" in messages and "form a cycle" in messages
