"""A flow and a pipeline are built in an empty folder, and the saved files are then run in batch."""

import sqlite3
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
        return shop.execute("select name, total from totals order by name").fetchall()


async def test_by_keys_alone(folder):
    async with on_screen(folder, size=(80, 24)) as user:
        await user.answer("connection", "sqlite", "shop")
        await user.field("path", "shop.db")
        await user.press("t")
        assert "connected to SQLite" in user.text
        await user.press("ctrl+s", "ctrl+n")
        await user.answer("flow", "sales")

        async def add(type, **fields):
            await user.press("a")
            await user.answer(type)
            await user.press("enter")
            for name, answers in fields.items():
                await user.field(name, *answers)
            await user.press("escape")

        await add("source", connection=["shop"], entity=["customers"])
        await user.press("n")
        await user.answer("customers")
        await add("source", connection=["shop"], entity=["orders"])
        await add("filter", condition=["amount >= 10"])
        await add("join", condition=["filter.customer = customers.customer"])
        await user.press("slash")
        await user.answer("customers")
        await user.press("c")
        await user.answer("join")
        await add("aggregate", group_by=["name"], aggregates=["total", "sum(amount)"])
        await add("target", connection=["shop"], entity=["totals"], mode=["append"], create=["true"])
        await user.press("ctrl+s", "ctrl+n")
        await user.answer("pipeline", "nightly")
        await add("flow", flow=["sales"])
        await user.press("a")
        await user.answer("sql")
        await user.press("enter")
        await user.field("connection", "shop")
        await user.field("statement")
        await user.type("update totals set total = total + 1")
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
        await user.drag(user.node("customers", outlet=True), user.node("join"))
        await field("condition")
        await typed("orders.customer = customers.customer", "Apply")
        x, y = user.node("orders", outlet=True)
        await user.click((x + 2, y), button=3)
        await user.click("Insert on a link")
        await user.click(" filter ", user.app.screen.grid)
        await field("condition")
        await typed("amount >= 10", "Apply")
        await add_after("join", "aggregate")
        await field("group_by", "name ")
        await user.click("Apply", user.app.screen.bar)
        await field("aggregates")
        await typed("total", "Choose")
        await typed("sum(amount)", "Apply")
        await add_after("aggregate", "target")
        await field("connection", "shop")
        await field("entity")
        await typed("totals", "Choose")
        await field("mode", "append")
        await field("create", "true")
        await user.click("Save", main_screen.key_bar)

        await user.click("New", main_screen.title_bar)
        await user.click("Pipeline")
        await typed("nightly", "OK")
        x, y = user.node("(end)")
        await user.drag(user.place("sales", main_screen.explorer), (x, y + 4))
        await add_after("sales", "sql")
        await field("connection", "shop")
        await field("statement")
        await typed("update totals set total = total + 1", "Apply")
        await user.click("Save", main_screen.key_bar)
    assert batch_rows(folder) == [("Ada", 61), ("Bo", 31)]
