"""A flow and a pipeline are built in an empty folder, and the saved files are then run in batch."""

import re
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from tests.support.screen import on_screen
from tests.support.workspace import cli

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as shop:
        shop.executescript("""
            create table orders (id int, customer int, amount int);
            insert into orders values (1, 1, 5), (2, 1, 20), (3, 2, 30), (4, 1, 40);
            create table customers (customer int, name text);
            insert into customers values (1, 'Ada'), (2, 'Bo');
        """)
    return tmp_path


def batch_rows(folder):
    assert cli("-C", folder, "run", "nightly", "--json").json["status"] == "SUCCESS"
    with closing(sqlite3.connect(folder / "shop.db")) as shop:
        return shop.execute("select name, total_amount from totals order by name").fetchall()


async def test_by_keys_alone(folder):
    async with on_screen(folder, size=(80, 24)) as user:
        await user.answer("connection", "sqlite", "shop")
        await user.field("path", "shop.db")
        await user.press("t")
        assert "connected to SQLite" in user.text
        await user.press("ctrl+s", "ctrl+n")
        await user.answer("flow", "sales")

        async def add(*answers):
            await user.press("a")
            await user.answer(*answers)

        await add("source", "shop", "cust")
        await add("source", "shop", "orders")
        await add("filter", "amount >= 10")
        await add("join", "customers", "")
        await add("aggregate", "name", "sum(amount)")
        await add("target", "shop", "totals", "append")
        await user.press("ctrl+s", "ctrl+n")
        await user.answer("pipeline", "nightly")
        await add("flow", "sales")
        await add("sql", "shop")
        await user.type("update totals set total_amount = total_amount + 1")
        await user.press("ctrl+s", "ctrl+s")
    assert batch_rows(folder) == [("Ada", 61), ("Bo", 31)]


async def test_by_mouse(folder):
    """Only names and expressions are typed."""
    async with on_screen(folder) as user:
        main_screen = user.app.main_screen

        async def field(name, *choices):
            await user.click(f" {name}", getattr(user.app.screen, "box", main_screen.tabs), times=2)
            for choice in choices:
                await user.click(choice, user.app.screen.grid)

        async def typed(text, button):
            await user.type(text)
            await user.click(button, user.app.screen.bar)

        async def add_after(name, type):
            await user.click(user.node(name), button=3)
            await user.click("Add…")
            await user.click(f" {type} ", user.app.screen.grid)

        await user.click("Add a first connection")
        await user.click("sqlite")
        await typed("shop", "OK")
        await field("path")
        await typed("shop.db", "OK")
        await user.click("Save", user.app.screen.bar)
        await user.click("New", main_screen.title_bar)
        await user.click("Flow")
        await typed("sales", "OK")

        await user.click("shop", main_screen.explorer)
        x, y = main_screen.canvas.region.offset
        await user.drag(user.place("orders", main_screen.explorer), (x + 3, y + 1))
        await user.drag(user.place("customers", main_screen.explorer), (x + 3, y + 5))
        await add_after("orders", "join")
        await user.click("Cancel", user.app.screen.bar)
        await user.drag(user.node("customers", outlet=True), user.node("join"))
        await field("condition")
        await typed("orders.customer = customers.customer", "Apply")
        x, y = user.node("orders", outlet=True)
        await user.click((x + 2, y), button=3)
        await user.click("Insert on a link")
        await user.click(" filter ", user.app.screen.grid)
        await typed("amount >= 10", "Apply")
        await add_after("with_customers", "aggregate")
        for ticked in ("name ", "sum(amount)"):
            await user.click(ticked, user.app.screen.grid)
            await user.click("Done", user.app.screen.bar)
        await add_after("by_name", "target")
        await user.click("shop", user.app.screen.grid)
        await typed("totals", "Choose")
        await user.click("append", user.app.screen.grid)
        await user.click("Save", main_screen.key_bar)

        await user.click("New", main_screen.title_bar)
        await user.click("Pipeline")
        await typed("nightly", "OK")
        x, y = user.node("(end)")
        await user.drag(user.place("sales", main_screen.explorer), (x, y + 4))
        await add_after("sales", "sql")
        await user.click("shop", user.app.screen.grid)
        await typed("update totals set total_amount = total_amount + 1", "Apply")
        await user.click("Save", main_screen.key_bar)
    assert batch_rows(folder) == [("Ada", 61), ("Bo", 31)]


async def test_a_first_flow_takes_at_most_45_keys_and_8_typed_entries(project, sqlite):
    """Every key that is pressed counts, Enter too. A text counts as one entry."""
    orders = [(1, 1, 5), (2, 1, 20), (3, 2, 30), (4, 3, 40), (5, 2, 45)]
    sqlite.create("orders", {"id": "int", "store_id": "int", "amount": "int"}, orders)
    sqlite.create("customers", {"id": "int"})
    project.write("landing/stores.csv", "id,region\n1,north\n2,south\n3,north\n")
    project.connect(shop=sqlite, landing={"type": "files", "path": "landing"})
    spent = Counter()
    async with on_screen(project.root, size=(80, 24)) as user:

        async def keys(*names):
            spent["keys"] += len(names)
            for name in names:
                await user.press(name)

        async def enter(text):
            spent["entries"] += 1
            await user.type(text)
            await keys("enter")

        async def choose(label):
            """Presses the number that stands before a choice."""
            await keys(re.search(rf"(\d) {label}", user.text)[1])

        async def add(type):
            await keys("a")
            await choose(type)

        await keys("ctrl+n", "enter")
        await enter("by_region")
        await add("source")
        await choose("shop")
        await enter("ord")
        await add("filter")
        await enter("amount >= 10")
        await add("join")
        await choose("landing")
        await keys("enter")
        assert "where_amount.store_id = stores.id" in user.text
        await keys("enter")
        await add("aggregate")
        await enter("region")
        await keys("down", "space", "enter")
        await add("sort")
        await keys("down", "space", "space", "enter")
        await add("target")
        await choose("shop")
        await enter("regions")
        await keys("enter", "r")
        assert (await user.run_ends()).status == "SUCCESS"
        await keys("b")
        assert re.search(r"south\W+75\W+north\W+60", user.text)
        names = ["orders", "where_amount", "stores", "with_stores", "by_region", "sorted", "regions"]
        assert list(user.data["operators"]) == names
    assert sqlite.rows("select * from regions") == [("south", 75), ("north", 60)]
    assert spent["keys"] <= 45 and spent["entries"] <= 8
