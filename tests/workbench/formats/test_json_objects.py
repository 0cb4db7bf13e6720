"""Objects from JSON reach a target that takes JSON as they were: an absent key stays absent, and a null stays null."""

import csv
import json
from decimal import Decimal

import pytest

from workbench.formats.json import large_lines

OBJECTS = ['{"a":1}', '{"b":2.50,"c":{"d":null}}', '{"a":null,"b":1234567890.125,"e":[{"x":"é"},{"y":true}]}', "{}"]
MIXED = ['"12"', "12", '{"k":[1.10]}', '"say \\"no\\""']


def exact(text):
    return json.loads(text, parse_float=Decimal)


def lines(values, start=0):
    return "".join(f'{{"id": {at}, "v": {value}}}\n' for at, value in enumerate(values, start))


def load(project, connection, entity, between=None, **more):
    source = {"type": "source", "connection": "here", "entity": "in*.jsonl"}
    operators = {"rows": source, **(between or {})}
    target = {"type": "target", "input": list(operators)[-1], "connection": connection, "entity": entity}
    project.flow("f", operators | {"out": target | {"mode": "append"} | more})
    assert "spark" not in {stage["engine"] for stage in project.json("run", "f")["stages"]}


@pytest.fixture
def here(project):
    return project.connect(here={"type": "files", "path": "."})


@pytest.mark.parametrize("values", [OBJECTS, MIXED], ids=["objects", "mixed"])
def test_into_jsonb(here, postgres, values):
    postgres.execute("CREATE TABLE t (id int, v jsonb)")
    here.connect(db=postgres).write("in.jsonl", lines(values))
    load(here, "db", "t")
    assert [exact(text) for (text,) in postgres.rows("SELECT v::text FROM t ORDER BY id")] == list(map(exact, values))


def test_into_a_created_jsonb_column(here, postgres):
    here.connect(db=postgres).write("in.jsonl", lines(OBJECTS))
    load(here, "db", "t", create=True, mode="merge", key=["id"])
    rows = postgres.rows("SELECT v::text, pg_typeof(v)::text FROM t ORDER BY id")
    assert [(exact(text), type) for text, type in rows] == [(exact(each), "jsonb") for each in OBJECTS]


def test_into_mysql_json(here, mysql):
    mysql.execute("CREATE TABLE t (id int, v json)")
    here.connect(db=mysql).write("in.jsonl", lines(OBJECTS))
    load(here, "db", "t")
    assert [exact(text) for (text,) in mysql.rows("SELECT v FROM t ORDER BY id")] == list(map(exact, OBJECTS))


def test_into_text_on_each_database(here, database):
    database.execute("CREATE TABLE t (id INTEGER, v VARCHAR(99))")
    here.connect(db=database).write("in.jsonl", lines(OBJECTS))
    load(here, "db", "t")
    assert database.rows("SELECT v FROM t ORDER BY id") == [(each,) for each in OBJECTS]


@pytest.mark.parametrize("validated", [False, True])
@pytest.mark.parametrize("values", [OBJECTS, MIXED, ['{"n":12345678901234567.890}', '{"m":[1,2.5]}']])
def test_into_json_files(here, monkeypatch, values, validated):
    if validated:
        monkeypatch.setattr(large_lines, "_SMALL", 0)
    here.write("in.jsonl", lines([*values, "null"]))
    expected = [f'{{"id":{at},"v":{value}}}' for at, value in enumerate([*values, "null"])]
    load(here, "here", "out.jsonl")
    assert (here.root / "out.jsonl").read_text().splitlines() == expected
    load(here, "here", "out.json")
    assert exact((here.root / "out.json").read_text()) == list(map(exact, expected))


def test_into_csv(here):
    here.write("in.jsonl", lines(OBJECTS))
    load(here, "here", "out.csv")
    assert [row["v"] for row in csv.DictReader((here.root / "out.csv").read_text().splitlines())] == OBJECTS


@pytest.mark.parametrize("how", [{"mode": "append"}, {"mode": "merge", "key": ["id"]}], ids=["append", "merge"])
def test_a_file_that_is_written_again_keeps_its_objects(here, how):
    here.write("out.jsonl", lines(['{"a":1}', '{"b":2.50}']))
    here.write("in.jsonl", lines(['{"a":null}', '{"b":3}'], start=2))
    load(here, "here", "out.jsonl", **how)
    written = sorted((here.root / "out.jsonl").read_text().splitlines())
    assert written == lines(['{"a":1}', '{"b":2.50}', '{"a":null}', '{"b":3}']).replace(" ", "").splitlines()


def test_through_a_flow_and_from_several_files(here, sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER, v TEXT)")
    here.connect(db=sqlite).write("in1.jsonl", lines(['{"a":1}', '{"a":2,"b":null}']))
    here.write("in2.jsonl", lines(['{"a":3,"c":"x"}', "null"], start=2))
    between = {
        "kept": {"type": "filter", "input": "rows", "condition": "coalesce(v.a, 9) > 1"},
        "twice": {"type": "union", "inputs": ["kept", "kept"], "all": True},
    }
    load(here, "db", "t", between)
    assert sqlite.rows("SELECT v, count(*) FROM t GROUP BY id ORDER BY id") == [
        ('{"a":2,"b":null}', 2),
        ('{"a":3,"c":"x"}', 2),
        (None, 2),
    ]
