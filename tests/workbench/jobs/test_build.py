"""The graph of flows, and `workbench build`."""

import pytest

from workbench import DefinitionError, RunError


@pytest.fixture
def warehouse(project, sqlite):
    sqlite.create("raw", {"id": "int", "n": "int"}, [(1, 10), (2, 20)])
    project.connect(dw=sqlite)
    project.dw = sqlite
    project.write("flows/z_staged.sql", "/* tags: early */ select id, n from raw")
    project.write(
        "flows/m_doubled.sql", "/* native: true */ with raw as (select * from Z_Staged) select id, n from raw"
    )
    project.write(
        "flows/a_total.sql", "/* checks: {small: total < 100} */ select sum(n) as total from dw.main.m_doubled"
    )
    project.write("flows/apart.sql", "/* parameters: {k: {type: int, default: 1}} */ select :k as k")
    return project


def statuses(document):
    return {name: step["status"] for name, step in document["steps"].items()}


@pytest.mark.parametrize(
    ("selectors", "order"),
    [
        ([], "z_staged m_doubled a_total apart"),
        (["+m_doubled"], "z_staged m_doubled"),
        (["m_doubled+"], "m_doubled a_total"),
        (["a*"], "a_total apart"),
        (["a_total", "tag:early"], "z_staged a_total"),
        (["+m_*+"], "z_staged m_doubled a_total"),
    ],
)
def test_selectors(warehouse, selectors, order):
    steps = warehouse.json("build", "--dry-run", *selectors)["steps"]
    assert list(steps) == order.split()
    if selectors == ["a_total", "tag:early"]:
        assert steps["a_total"]["after"] == ["z_staged"]


def test_a_failure_skips_what_follows_and_a_resume_goes_on(warehouse):
    warehouse.write("flows/z_staged.sql", "select id, n div (id - 1) as n from raw")
    called = warehouse.cli("build", "--json", "-p", "k=7")
    expected = {"z_staged": "ERROR", "m_doubled": "SKIPPED", "a_total": "SKIPPED", "apart": "SUCCESS"}
    assert (called.status, statuses(called.json)) == (1, expected)
    warehouse.write("flows/z_staged.sql", "select id, n from raw")
    warehouse.dw.execute("update apart set k = k + 1")
    assert set(statuses(warehouse.json("resume", called.json["id"])).values()) == {"SUCCESS"}
    assert (warehouse.dw.rows("select * from a_total"), warehouse.dw.rows("select * from apart")) == ([(30,)], [(8,)])


def test_a_held_build_goes_on_with_each_commit(warehouse):
    run = warehouse.json("build", "--hold", "+m_doubled")
    assert statuses(run) == {"z_staged": "HELD", "m_doubled": "WAITING"}
    assert statuses(warehouse.json("commit", run["id"])) == {"z_staged": "SUCCESS", "m_doubled": "HELD"}
    assert warehouse.json("commit", run["id"])["status"] == "SUCCESS"


def test_a_published_build_step_keeps_its_flows(warehouse):
    warehouse.pipeline("nightly", {"all": {"type": "build", "select": ["+a_total", "apart"], "with": {"k": 3}}})
    warehouse.json("publish", "nightly")
    warehouse.write("flows/z_staged.sql", "select id, 0 as n from raw")
    assert statuses(warehouse.json("run", "nightly@1"))["all/a_total"] == "SUCCESS"
    assert (warehouse.dw.rows("select * from a_total"), warehouse.dw.rows("select * from apart")) == ([(30,)], [(3,)])
    warehouse.json("run", "nightly")
    assert warehouse.dw.rows("select * from a_total") == [(0,)]


@pytest.mark.parametrize(
    ("name", "text", "selectors", "message"),
    [
        ("z_staged", "select 1 as id, total as n from a_total", [], "z_staged → a_total → m_doubled → z_staged"),
        ("twin", "/* target: {entity: main.APART} */ select 1 as k", [], "apart and twin each replace all of dw.apart"),
        ("twin", "select 1 as k", ["twim"], "Did you mean 'twin'?"),
        ("twin", "select 1 as k", ["tag:erly"], "Did you mean 'early'?"),
        ("twin", "/* tag: a */ select 1 as k", [], "twin.sql:1"),
        ("twin", "select from where", [], "twin.sql:1"),
        ("twin", "/* parameters: {day: } */ select :day as k", [], "Pass -p day=VALUE"),
    ],
)
def test_what_cannot_be_built_runs_nothing(warehouse, name, text, selectors, message):
    warehouse.write(f"flows/{name}.sql", text)
    with pytest.raises(DefinitionError, match=message):
        warehouse.open().build(*selectors)
    assert warehouse.dw.rows("select name from sqlite_master") == [("raw",)]


def test_the_flow_that_replaces_a_table_runs_before_those_that_add_to_it(warehouse):
    added = "select 3 as id, 30 as n from z_staged where id = 1"
    warehouse.write("flows/added.sql", f"/* target: {{entity: z_staged, mode: append}} */ {added}")
    warehouse.open().build()
    assert warehouse.dw.rows("select * from a_total") == [(60,)]
    warehouse.dw.execute("update raw set n = 50")
    with pytest.raises(RunError, match="small"):
        warehouse.open().build()


def test_two_spellings_of_a_table_are_one_table(project, postgres):
    postgres.execute("create schema raw")
    project.connect(a=postgres, b=postgres, out={"type": "files", "path": "."}, sub={"type": "files", "path": "sub"})
    project.configure(default_connection="a")
    project.write("flows/t.sql", "select 1 as n")
    project.write("flows/other.sql", "/* target: {entity: raw.t} */ select 1 as n")
    project.write("flows/file.sql", "/* target: {connection: out, entity: sub/one.csv} */ select 1 as n")
    inner = {"rows": {"type": "source", "connection": "b", "query": 'select * from "public"."t"'}}
    project.flow("inner", inner).flow("outer", {"rows": {"type": "flow", "flow": "inner"}})
    source = {"type": "source", "connection": "a", "entity": "${table}"}
    project.flow("chosen", {"rows": source}, parameters={"table": {"default": "raw.t"}})
    readers = {
        "by_schema": ("select * from public.T", "t"),
        "by_connection": ("select * from b.t", "t"),
        "by_pattern": ("select * from sub.`*.csv`", "file"),
        "unparsed": ("/* native: true */ select n ?%? 1 from (select 1) x, raw.t window", "other"),
        "shadowed": ("with t as (select * from raw.t) select * from t", "other"),
    }
    for name, (text, _) in readers.items():
        project.write(f"flows/{name}.sql", text)
    needs = {name: list(found) for name, found in project.open().graph().needs.items() if found}
    expected = {name: [writer] for name, (_, writer) in readers.items()}
    assert needs == expected | {"inner": ["t"], "outer": ["t"], "chosen": ["other"]}
