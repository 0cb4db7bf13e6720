"""A flow that is one SQL file."""

import pytest

from workbench import DefinitionError


@pytest.fixture
def shop(project, sqlite, duckdb_file):
    sqlite.create("orders", {"id": "int", "customer_id": "int", "amount": "int"}, [(1, 1, 10), (2, 1, 5), (3, 2, 7)])
    duckdb_file.create("customers", {"id": "int", "name": "string"}, [(1, "Ada"), (2, "Bo")])
    project.connect(shop=sqlite, dw=duckdb_file)
    project.dw = duckdb_file
    return project


def test_a_query_over_two_connections_fills_the_table_of_its_name(shop):
    shop.write(
        "flows/spent.sql",
        """
        -- Note: prose may come first.
        /*
        connection: dw
        description: What each customer has spent.
        parameters: {least: {type: int, default: 0}}
        tags: daily
        checks: {named: name is not null, known: {exists: customers, condition: query.id = customers.id}}
        */
        with customers as (select * from customers)
        select c.id, c.name, sum(o.amount) as spent
        from customers c join shop.orders o on o.customer_id = c.id
        where o.amount > :least and o.id in (select id from SHOP.Orders)
        group by c.id, c.name;
        """,
    )
    workspace = shop.open()
    assert workspace.validate() == []
    assert workspace.flow("spent").tags == ("daily",)
    workspace.run("spent")
    workspace.run("spent", {"least": 5})
    workspace.close()
    assert shop.dw.rows("select * from spent order by id") == [(1, "Ada", 10), (2, "Bo", 7)]


@pytest.mark.parametrize(
    "header",
    [
        "/* connection: dw */",
        "/* connection: dw\nnative: true */",
        "/* connection: dw\n   native: true\n*/",
        "/*\r\n  connection: dw\r\n  native: true\r\n*/",
        "-- connection: dw\n-- native: true",
        "/* Author: nobody. */\n/* {connection: dw} */",
        "\ufeff/*\nconnection: dw\n*/ /* a note: here */",
    ],
)
def test_headers_as_people_write_them(shop, header):
    shop.write("flows/names.sql", f"{header}\nselect name from customers -- the end".encode())
    assert shop.open().validate() == []


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("/*\nconnection: dw\ntaget: {mode: append}\n*/ select 1 as a", 3, "Did you mean 'target'?"),
        ("-- conection: dw\nselect 1 as a", 1, "Did you mean 'connection'?"),
        ("select 1 as a", 1, "the target has no connection"),
        ("/* connection: dw */\n\nselect 1 as a\nfrom\n  custmers", 5, "Did you mean 'customers'?"),
        ("/* connection: dw */\nselect id,\n  nme from customers", 3, "Did you mean 'name'?"),
        ("/*\nconnection: dw\ntarget:\n  mode: merg\n*/ select 1 as a", 4, "Did you mean 'merge'?"),
        ("/*\nconnection: dw\nchecks:\n  a: b > 0\n*/ select 1 as a", 4, "no column 'b'"),
        ("/* connection: dw */\ndelete from customers", 2, "this is not a query"),
    ],
)
def test_an_error_has_its_line(shop, text, line, message):
    shop.write("flows/wrong.sql", text)
    (found,) = shop.open().validate()
    assert message in str(found)
    assert (found.file.endswith("wrong.sql"), found.line) == (True, line)


def test_the_default_target_refuses_rows_that_it_did_not_make(project, database):
    database.create("taken", {"a": "int"}, [(1,)])
    database.create("vacant", {"a": "int"})
    project.connect(dw=database)
    for name in ("taken", "vacant", "fresh"):
        project.write(f"flows/{name}.sql", "select 2 as a")
    with project.open() as workspace:
        with pytest.raises(DefinitionError, match="'taken' has rows, and the flow taken did not make it"):
            workspace.run("taken")
        for name in ("vacant", "fresh") * 2:
            workspace.run(name)
    assert [database.rows(f"select a from {name}") for name in ("taken", "vacant", "fresh")] == [[(1,)], [(2,)], [(2,)]]
    project.write("flows/taken.sql", "/* target: {mode: overwrite} */ select 2 as a")
    with project.open() as workspace:
        workspace.run("taken")
    assert database.rows("select a from taken") == [(2,)]
