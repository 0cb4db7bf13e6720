"""`workbench query`, and SQL of another dialect."""

import pytest

from workbench import DefinitionError, RunError


@pytest.fixture
def shop(project, sqlite, duckdb_file):
    sqlite.create("orders", {"id": "int", "customer_id": "int"}, [(id, id % 2) for id in range(1500)])
    duckdb_file.create("customers", {"id": "int", "name": "string"}, [(0, "Ada"), (1, "[b]Bo")])
    project.write("in/ranks.csv", "name,rank\nAda,1\n")
    project.sqlite = sqlite
    return project.connect(shop=sqlite, dw=duckdb_file, landing={"type": "files", "path": "in"})


def test_a_query_over_three_connections_moves_few_rows(shop):
    sql = """select c.name, r.rank, count(*) as n from shop.orders o join dw.customers c on c.id = o.customer_id
             left join landing.`ranks.csv` r using (name) where o.id >= :first group by 1, 2 order by 1"""
    found = shop.json("query", sql, "-p", "first=100")
    assert [column["name"] for column in found["columns"]] == ["name", "rank", "n"]
    assert found["rows"] == [["Ada", 1, 700], ["[b]Bo", None, 700]]
    assert 0 < found["rows_moved"] < 10
    assert "[b]Bo" in shop.cli("query", sql, "-p", "first=0").out


def test_only_the_first_rows_are_shown_and_a_file_has_all(shop, tmp_path):
    shown = shop.json("query", "select id from orders order by id desc", "-c", "shop", "--rows", 2)
    assert (shown["rows"], shown["truncated"], shown["rows_moved"]) == ([[1499], [1498]], True, 3)
    written = shop.json("query", "select id from shop.orders order by id", "-o", tmp_path / "all ${x}.csv")
    assert (written["rows_written"], written["columns"][0]["name"]) == (1500, "id")
    assert (tmp_path / "all ${x}.csv").read_text().split() == ["id", *map(str, range(1500))]
    assert len(shop.open().query("select * from shop.orders").to_pandas()) == 1500


def test_a_query_sees_the_present_and_changes_nothing(shop):
    workspace = shop.open()
    assert workspace.query("select max(id) as n from shop.orders").rows == [(1499,)]
    shop.sqlite.execute("alter table orders add column more int default 7")
    assert workspace.query("select typeof(max(more)) as t from orders", connection="shop", native=True).rows == [
        ("integer",)
    ]
    with pytest.raises(RunError):
        workspace.query("select (select id from dw.customers) as one")
    for native in (True, False):
        with pytest.raises((DefinitionError, RunError)):
            workspace.query("delete from orders returning id", connection="shop", native=native)
    assert workspace.query("select count(more) as n from shop.orders").rows == [(1500,)]


@pytest.mark.parametrize(
    "sql",
    [
        "select distinct on (id) id from customers",
        "select name ->> 'a' as a from customers",
        "select id from customers where id = any(array[1, 2])",
        "select id::int4 as a from customers",
        'select "name" from customers',
        "select id from customers where name ~ 'a'",
        "select strftime(name, '%Y') as a from customers",
        "select * from generate_series(1, 3)",
        "select id from customers fetch first 1 rows only",
    ],
)
def test_another_dialect_is_offered_native(shop, sql):
    source = {"type": "source", "connection": "dw", "entity": "customers"}
    shop.flow("by_hand", {"customers": source, "rows": {"type": "sql", "inputs": "customers", "query": sql}})
    shop.write("flows/file.sql", f"/*\nconnection: dw\nengine: {{use: duckdb}}\n*/ {sql}")
    found = shop.open().validate()
    assert len(found) == 2
    assert all("is read as Spark SQL" in each.fix and "`native: true`" in each.fix for each in found)
    assert not any("needs Spark" in each.fix for each in found)


def test_a_misspelt_name_is_no_other_dialect(shop):
    assert (
        shop.cli("query", "select nme from dw.customers").err
        == "error: there is no column 'nme'. Did you mean 'name'?\n"
    )
    assert "Did you mean 'shop'?" in shop.cli("query", "select * from shp.orders").err
