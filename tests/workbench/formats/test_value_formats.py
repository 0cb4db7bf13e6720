"""A value that goes unchanged from a text file to a text column arrives as it was spelt."""

import pytest
import xlsxwriter

SPELT = {
    "decimals": ["2", "2.75"],
    "doubles": ["1e+3", "0.50"],
    "signs": ["+5.5", "(7.25)"],
    "grouped": ["1,234.5", " 12 "],
    "flags": ["TRUE", "false"],
    "days": ["31.01.2024", "1.2.2024"],
    "times": ["2024-01-31T14:05:06+01:00", "2024-01-31 14:05:06.50Z"],
}


def source(entity="a.csv", **more):
    return {"type": "source", "connection": "here", "entity": entity, **more}


def target(input, entity="staged"):
    return {"type": "target", "input": input, "connection": "shop", "entity": entity, "mode": "append"}


@pytest.fixture
def shop(project, sqlite):
    sqlite.execute("CREATE TABLE staged (v TEXT)")
    project.connect(shop=sqlite, here={"type": "files", "path": "."})
    project.write("a.csv", "id,v\n1,2\n2,2.75\n3,2\n4,0.5\n")
    project.write("b.csv", "id,v\n1,7\n")
    project.write("c.csv", "id,v\n1,2.000\n2,9\n")
    return sqlite


def test_each_kind_of_value_on_each_database(project, database):
    database.execute(f"CREATE TABLE staged (id INTEGER, {', '.join(f'{name} VARCHAR(25)' for name in SPELT)})")
    rows = list(zip((1, 2), *SPELT.values(), strict=True))
    project.write("a.csv", "".join("|".join(map(str, row)) + "\n" for row in [("id", *SPELT), *rows]))
    project.connect(shop=database, here={"type": "files", "path": "."})
    project.flow("f", {"rows": source(), "out": target("rows")})
    assert "string" not in {column["type"] for column in project.json("preview", "f", "--at", "rows")["columns"]}
    project.json("run", "f")
    arrived = SPELT | ({"days": ["2024-01-31", "2024-02-01"]} if database.engine == "sqlite" else {})
    assert sorted(database.rows("SELECT * FROM staged")) == list(zip((1, 2), *arrived.values(), strict=True))


def query(text):
    return {"b": source("c.csv"), "last": {"type": "sql", "inputs": ["a", "b"], "query": text}}


WAYS = {
    "filtered as a number": ({"last": {"type": "filter", "input": "a", "condition": "v > 1.5"}}, ["2", "2", "2.75"]),
    "sorted": ({"last": {"type": "sort", "input": "a", "by": ["v"], "limit": 2}}, ["0.5", "2"]),
    "grouped": ({"last": {"type": "aggregate", "input": "a", "group_by": ["v"]}}, ["0.5", "2", "2.75"]),
    "first of a key": (
        {"last": {"type": "distinct", "input": "a", "by": ["v"], "order_by": ["id"]}},
        ["0.5", "2", "2.75"],
    ),
    "joined to itself": (
        {"last": {"type": "sql", "inputs": ["a"], "query": "select y.v from a x join a y on x.id + 2 = y.id"}},
        ["0.5", "2"],
    ),
    "united": (
        {"b": source("b.csv"), "last": {"type": "union", "inputs": ["a", "b"], "all": True}},
        ["0.5", "2", "2", "2.75", "7"],
    ),
    "united without repeats": (
        {"b": source("b.csv"), "last": {"type": "union", "inputs": ["a", "b", "a"]}},
        ["0.5", "2", "2", "2.75", "7"],
    ),
    "less another's": (query("select v from a except select v from b"), ["0.5", "2.75"]),
    "less one of them": (query("select v from a except all select v from b"), ["0.5", "2", "2.75"]),
    "in both": (query("select v from a intersect select v from b"), ["2"]),
    "in both, with repeats": (query("select v from a intersect all select v from a"), ["0.5", "2", "2", "2.75"]),
    "a full join's key": (query("select v from a full join b using (v)"), ["0.5", "2", "2", "2.75", "9"]),
    "taken incrementally": ({"last": source(incremental={"column": "id"})}, ["0.5", "2", "2", "2.75"]),
    "checked": (
        {
            "a": source(max_rejects=1),
            "checked": {"type": "check", "input": "a", "rules": {"big": "v > 1"}, "max_rejects": 1},
            "last": {"type": "distinct", "input": "checked.passed"},
        },
        ["2", "2", "2.75"],
    ),
    "looked up": (
        {
            "b": source("b.csv", columns=[{"exclude": "v"}]),
            "last": {"type": "lookup", "input": "b", "lookup": "a", "condition": "b.id = a.id"},
        },
        ["2"],
    ),
    "computed": (
        {"last": {"type": "expression", "input": "a", "derive": {"v": "cast(v as string)"}}},
        ["0.50", "2.00", "2.00", "2.75"],
    ),
    "declared": ({"last": source(schema={"v": "decimal(5,2)"})}, ["0.50", "2.00", "2.00", "2.75"]),
}


@pytest.mark.parametrize("way", WAYS)
def test_on_its_way_through_a_flow(project, shop, way):
    operators, texts = WAYS[way]
    project.flow("f", {"a": source(), **operators, "out": target("last")})
    assert sorted(text for (text,) in project.json("preview", "f", "--at", "out")["rows"]) == texts
    project.json("run", "f")
    assert sorted(text for (text,) in shop.rows("SELECT v FROM staged")) == texts


@pytest.mark.spark
def test_on_spark(project, shop):
    project.flow("f", {"a": source(), **WAYS["grouped"][0], "out": target("last")})
    assert "spark" in {stage["engine"] for stage in project.json("run", "f", "--engine", "spark")["stages"]}
    assert sorted(shop.rows("SELECT v FROM staged")) == [("0.5",), ("2",), ("2.75",)]


def test_a_long_number_is_no_text_column(project, postgres):
    postgres.execute("CREATE TABLE staged (v numeric(50, 3))")
    project.connect(shop=postgres, here={"type": "files", "path": "."}).write("a.csv", "id;v\n1;1.234\n2;0,5\n")
    project.flow("f", {"a": source(), "out": target("a")}).json("run", "f")
    assert sorted(postgres.rows("SELECT v FROM staged")) == [(0.5,), (1234,)]


def test_one_target_takes_the_text_and_another_the_number(project, shop):
    shop.execute("CREATE TABLE typed (v REAL)")
    project.write("a.jsonl", '{"v": 2}\n{"v": 2.50}\n' * 15_000)
    project.flow("f", {"a": source("a.jsonl"), "out": target("a"), "other": target("a", "typed")})
    project.json("run", "f")
    assert shop.rows("SELECT DISTINCT v FROM staged ORDER BY v") == [("2",), ("2.50",)]
    assert shop.rows("SELECT DISTINCT v FROM typed ORDER BY v") == [(2,), (2.5,)]


def test_a_workbooks_numbers_arrive_in_their_shortest_form(project, shop):
    with xlsxwriter.Workbook(project.root / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["v", 2, 1 / 3])
    project.flow("f", {"a": source("a.xlsx"), "out": target("a")}).json("run", "f")
    assert project.json("preview", "f", "--at", "a")["columns"][0]["type"] == "double"
    assert shop.rows("SELECT v FROM staged") == [("2",), ("0.3333333333333333",)]


def test_a_files_own_column_is_not_taken_for_anothers_text(project, shop):
    project.write("a.csv", "v,v (as written)\n1.5,one fifty\n")
    project.flow("f", {"a": source()})
    assert project.json("preview", "f", "--at", "a")["rows"] == [["1.5", "one fifty"]]


def test_long_names_that_start_alike_can_be_sent_to_each_database(project, database):
    long = "how_satisfied_were_you_with_the_service_that_you_received_on_the_day_of_"
    database.execute("CREATE TABLE staged (a VARCHAR(9), b VARCHAR(9))")
    database.execute("CREATE TABLE ids (n INTEGER PRIMARY KEY)")
    database.execute(f"INSERT INTO ids VALUES {', '.join(f'({n})' for n in range(900))}")
    project.connect(shop=database, here={"type": "files", "path": "."})
    project.write("a.csv", f"id,{long}a,{long}b\n1,2,3\n2,2.5,3.5\n")
    joined = {"type": "join", "left": "a", "right": "ids", "how": "inner", "condition": "id = n"}
    out = target("joined") | {"map": [{"from": f"{long}*", "to": "$1"}]}
    project.flow("f", {"a": source(), "ids": source("ids", connection="shop"), "joined": joined, "out": out})
    assert project.json("run", "f")["stages"][-1]["engine"] == database.engine
    assert sorted(database.rows("SELECT * FROM staged")) == [("2", "3"), ("2.5", "3.5")]
