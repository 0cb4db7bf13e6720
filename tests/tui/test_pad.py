"""The SQL pad, driven by keys."""

import pytest

from tests.support.screen import on_screen


@pytest.fixture
def shop(project, sqlite):
    sqlite.create("orders", {"id": "int", "status": "string"}, [(1, "open"), (2, "paid"), (3, "paid")])
    return project.connect(shop=sqlite)


async def test_a_query_is_completed_run_saved_and_built(shop, sqlite):
    async with on_screen(shop.root, size=(100, 30)) as user:
        await user.press("ctrl+g", *"select * from ord", "tab", *" where sta", "tab", *" = 'paid'", "ctrl+j")
        assert "select * from orders where status = 'paid'" in user.text and "2 rows" in user.text
        await user.press("f2")
        assert "SQLite" in user.text
        await user.press("escape", "f6", *"paid", "enter")
        assert "paid.sql" in user.text
    assert sqlite.rows("SELECT id FROM paid") == [(2,), (3,)]


async def test_a_mistake_is_named_and_the_text_outlasts_the_screen(shop):
    async with on_screen(shop.root, size=(80, 24)) as user:
        await user.press("ctrl+g", *"select idd from shop.orders;", "ctrl+j")
        assert "Did you mean 'id'?" in user.text
    async with on_screen(shop.root, size=(80, 24)) as user:
        await user.press("ctrl+g")
        assert "select idd from shop.orders;" in user.text


async def test_a_sql_flow_opens_as_its_text(shop):
    path = shop.write("flows/all.sql", "-- Every order.\nselect * from orders")
    async with on_screen(shop.root, size=(100, 30)) as user:
        await user.press("ctrl+o", *"all", "enter", *" limit 1 ", "escape")
        assert "all has unsaved edits" in user.text
        await user.press("enter")
        assert user.app.screen is user.app.main_screen
    assert path.read_text() == "-- Every order.\nselect * from orders limit 1 "
