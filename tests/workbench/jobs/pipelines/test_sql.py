from datetime import date
from decimal import Decimal

import pytest

from tests.support.pipelines import mark, marks, ok, outcome, run, statuses, until
from workbench.jobs.pipelines import resume

pytestmark = pytest.mark.slow

ON_SERVERS = pytest.mark.parametrize("database", ["postgres", "mysql", "mariadb"], indirect=True)


@pytest.fixture
def db(project, database):
    database.create("t", {"id": "int primary key", "note": "string"})
    project.connect(db=database)
    return database


def sql(statement, **fields):
    return {"type": "sql", "connection": "db", "statement": statement, **fields}


def ids(db):
    return [id for (id,) in db.rows("select id from t order by id")]


def test_values_are_bound_and_changes_are_counted(project, db):
    text = "it's 100% \\ :id; drop table t --"
    steps = {
        "add": sql("insert into t values (:id, :text), (2, ':id')"),
        "none": sql("delete from t where id > :many", after="add", **{"with": {"many": "${add.SYS.INSERTS}"}}),
        "if_changed": ok(after="none", when="changed"),
        "read": sql("select count(*), min(id) from t", returns={"n": "int", "low": "int"}, after="none"),
        "tell": mark("${add.SYS.ROWS} ${read.n} ${read.low}", after="read"),
    }
    parameters = {"id": {"type": "int", "default": -1}, "text": {"default": text}}
    assert statuses(run(project, steps, parameters=parameters))["if_changed"] == "SKIPPED"
    assert (db.rows("select * from t order by id"), marks(project)) == ([(-1, text), (2, ":id")], ["2 2 -1"])


def test_a_script_commits_whole_or_not_at_all(project, db):
    project.write(
        "sql/load.sql",
        "-- two rows; the second is wrong\ninsert into t values (1, 'a;b');\ninsert into t values (1, 'c');\n",
    )
    assert (run(project, {"a": {"type": "sql", "connection": "db", "file": "sql/load.sql"}}).status, ids(db)) == (
        "ERROR",
        [],
    )


def test_steps_share_a_transaction_which_a_resume_repeats_whole(project, db):
    db.insert("t", [(2, "in the way")])
    inner = {
        "one": sql("insert into t values (1, 'a')"),
        "two": sql("insert into t select id + 1, 'b' from t where id = 1"),
    }
    first = run(project, {"g": {"type": "group", "transaction": "db", "steps": inner}})
    assert (statuses(first), ids(db)) == ({"g": "ERROR", "g/one": "CANCELED", "g/two": "ERROR"}, [2])
    db.execute("delete from t")
    assert (outcome(resume, project.open(), first.id).status, ids(db)) == ("SUCCESS", [1, 2])


def test_variables_loops_and_waits_over_queries(project, db):
    db.insert("t", [(1, "a"), (2, "b")])
    on = {"connection": "db"}
    steps = {
        "ready": {"type": "wait", **on, "query": "select count(*) from t", "timeout": "20s"},
        "never": {"type": "wait", **on, "query": "select id from t where id > 5", "timeout": "50ms", "may_fail": True},
        "top": {"type": "variable", "variable": "top", **on, "query": "select max(id) from t", "after": "ready"},
        "loop": {"type": "for_each", **on, "query": "select id, note from t where id <= :top order by id"}
        | {"as": ["id", "note"], "after": "top", "steps": {"add": sql("insert into t values (:id + :top, :note)")}},
    }
    assert statuses(run(project, steps, variables={"top": {"type": "int"}}))["never"] == "TIMEOUT"
    assert db.rows("select * from t where id > 2 order by id") == [(3, "a"), (4, "b")]


PROCEDURES = {
    "postgres": """
        create procedure price(in label text, in day date, inout amount numeric(8,2), out next date) language plpgsql
        as $$ begin insert into t values (1, label); amount := amount * 2; next := day + 1; end $$""",
    "mysql": """
        create procedure price(in label text, in day date, inout amount decimal(8,2), out next date)
        begin insert into t values (1, label); set amount = amount * 2; set next = day + interval 1 day; end""",
}


@ON_SERVERS
def test_a_procedure_with_in_out_and_in_out_parameters(project, db):
    arguments = {
        "label": "O'Brien",
        "day": "${day}",
        "amount": {"mode": "in_out", "type": "decimal(8,2)", "value": "1.10"},
        "next": {"mode": "out", "type": "date"},
    }
    steps = {
        "create": sql(PROCEDURES[db.engine]),
        "call": {"type": "sql", "connection": "db", "procedure": "price", "arguments": arguments, "after": "create"},
    }
    result = run(project, steps, parameters={"day": {"type": "date", "default": "2024-02-28"}})
    assert result.steps["call"].as_json()["outputs"] == {"amount": str(Decimal("2.20")), "next": str(date(2024, 2, 29))}
    assert db.rows("select * from t") == [(1, "O'Brien")]


SLEEPERS = {
    "postgres": ("pg_sleep", "select pid from pg_stat_activity where datname = current_database() and query like"),
    "mysql": ("sleep", "select id from information_schema.processlist where db = database() and info like"),
}


@ON_SERVERS
def test_a_timeout_stops_the_query_in_the_server(project, db):
    sleep, sleepers = SLEEPERS[db.engine]
    assert statuses(run(project, {"a": sql(f"select {sleep}(60)", timeout="700ms")})) == {"a": "TIMEOUT"}
    until(lambda: not db.rows(f"{sleepers} 'select {sleep}%'"), seconds=5)


def test_each_kind_of_change_in_a_script_has_its_own_count(project, db):
    script = """insert into t values (1, 'a;b'); insert into t values (2, 'b') -- so; far
        ; update t set note = 'c' where id = 2; delete from t where id = 9; -- done"""
    counts = run(project, {"a": sql(script)}).steps["a"].counts
    assert counts == {"rows": 3, "inserts": 2, "updates": 1, "deletes": 0}
    assert db.rows("select note from t order by id") == [("a;b",), ("c",)]


def test_a_write_that_timed_out_is_not_committed(project, mysql):
    mysql.create("t", {"id": "int"})
    result = run(project.connect(db=mysql), {"a": sql("insert into t select sleep(30)", timeout="300ms")})
    assert (statuses(result), ids(mysql)) == ({"a": "TIMEOUT"}, [])


def test_a_script_that_is_not_atomic_can_hold_what_no_transaction_can(project, postgres):
    script = (
        "create table t (id int); do $$ begin insert into t values (1); end $$; create index concurrently on t (id)"
    )
    result = run(
        project.connect(db=postgres), {"a": sql(script, atomic=False), "b": sql("vacuum t; vacuum", after="a")}
    )
    assert (result.status, ids(postgres)) == ("SUCCESS", [1])


def test_an_out_argument_needs_no_type(project, postgres):
    postgres.execute("create procedure half(n int, out result numeric) language sql as 'select n * 0.5'")
    step = {"type": "sql", "connection": "db", "procedure": "half", "arguments": {"n": 3, "result": {"mode": "out"}}}
    assert run(project.connect(db=postgres), {"a": step}).steps["a"].as_json()["outputs"] == {"result": "1.5"}


def test_a_query_without_end_is_refused_and_not_fetched(project, sqlite):
    query = {
        "connection": "db",
        "query": "with recursive r(n) as (select 1 union all select n + 1 from r) select n from r;",
    }
    steps = {
        "loop": {"type": "for_each", "steps": {"a": ok()}, **query},
        "value": {"type": "variable", "variable": "v", **query},
        "row": sql(query["query"], returns={"n": "int"}),
    }
    result = run(project.connect(db=sqlite), steps, variables={"v": {}}, timeout="20s")
    assert statuses(result) == dict.fromkeys(steps, "ERROR")
    assert "at most 100,000 passes" in result.steps["loop"].error


def test_a_value_can_choose_the_file_but_not_leave_its_folder(project, sqlite):
    project.connect(db=sqlite).write("sql/eu.sql", "create table t (id int)")
    project.write("other.sql", "drop table t")
    steps, region = {"a": {"type": "sql", "connection": "db", "file": "sql/${region}.sql"}}, {"region": {}}
    for value, status in (("eu", "SUCCESS"), ("../other", "INVALID")):
        assert statuses(run(project, steps, {"parameters": {"region": value}}, parameters=region)) == {"a": status}
    assert ids(sqlite) == []
