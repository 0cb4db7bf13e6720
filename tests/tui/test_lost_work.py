"""Nothing that was typed, saved or set up is lost without a question."""

import pytest

from tests.support.screen import on_screen

pytestmark = pytest.mark.slow

NIGHTLY = {"load": {"type": "flow", "flow": "sales"}}


async def test_a_pipeline_runs_the_saved_flow_and_leaves_its_half_edited_tab(shop, sqlite):
    saved = (path := shop.pipeline("nightly", NIGHTLY).root / "flows/sales.yaml").read_text()
    async with on_screen(shop.root, "sales") as user:
        await user.press("x", "ctrl+o", *"nightly", "enter", "r")
        assert "nightly calls sales, which has unsaved edits" in user.text and "They have 1 error" in user.text
        await user.press("enter")
        assert (await user.run_ends()).status == "SUCCESS"
        assert path.read_text() == saved and user.app.state.documents["sales"].draft.dirty
    assert sqlite.rows("select count(*) from out") == [(4,)]


async def test_a_run_never_saves_a_broken_flow(shop):
    saved = (path := shop.root / "flows/sales.yaml").read_text()
    async with on_screen(shop.root) as user:
        await user.press("x", "r")
        assert "was not saved" in user.told and path.read_text() == saved


async def test_a_deleted_connection_names_its_users_leaves_a_copy_and_comes_back(shop):
    before = (path := shop.root / "workbench.yaml").read_text()
    async with on_screen(shop.root) as user:
        await user.click("shop", user.app.main_screen.explorer)
        await user.press("d")
        user.place("sales")
        await user.answer("anyway")
        assert not shop.open().settings.connections
        assert [copy.read_text() for copy in shop.root.glob(".workbench/deleted/*")] == [before]
        await user.press("u")
    assert path.read_text() == before


async def test_escape_keeps_what_was_typed_into_an_editor_or_a_form(shop):
    async with on_screen(shop.root) as user:
        await user.press("right", "enter", "enter", *" and true ", "escape")
        assert "have not been applied" in user.text
        await user.press("escape", "enter")
        assert user.data["operators"]["kept"]["condition"].strip() == "id > 0 and true"
        await user.press("ctrl+n")
        await user.answer("connection", "sqlite", "other")
        await user.field("path", "other.db")
        await user.press("escape", "2")
    assert shop.open().settings.connections["other"]["path"] == "other.db"


async def test_a_deleted_step_takes_its_followers_condition_with_it(shop):
    sql = {"type": "sql", "connection": "shop", "statement": "select 1"}
    steps = {
        "decision": {"type": "decision", "condition": "true"},
        "sql": sql | {"after": "decision.true"},
        "sql_2": sql | {"after": "sql", "when": "failure"},
    }
    async with on_screen(shop.pipeline("p", steps).root, "p") as user:
        await user.press("right", "d")
        assert user.data["steps"]["sql_2"] == sql | {"after": "decision.true"}


async def test_a_condition_follows_when_the_node_that_it_names_is_deleted(shop):
    source = {"type": "source", "connection": "shop"}
    operators = {
        "orders": source | {"entity": "orders"},
        "kept": {"type": "filter", "input": "orders", "condition": "id > 0"},
        "out": source | {"entity": "out"},
        "both": {"type": "join", "left": "kept", "right": "out", "condition": "kept.id = out.id"},
    }
    async with on_screen(shop.flow("j", operators).root, "j") as user:
        await user.press("/", *"kept", "enter", "d")
        assert user.data["operators"]["both"]["condition"] == "orders.id = out.id"
        assert not [found for found in user.app.state.document.review.diagnostics if found.severity == "error"]


async def test_a_pipeline_shows_its_flows_missing_column_and_the_flow_its_failed_run(shop, sqlite):
    async with on_screen(shop.pipeline("nightly", NIGHTLY).root, "sales") as user:
        await user.press("r")
        assert (await user.run_ends()).status == "SUCCESS"
        sqlite.execute("alter table orders rename column id to number")
        await user.press("f5", "ctrl+o", *"nightly", "enter", "v")
        assert "no column 'id'" in user.text
        await user.press("escape", "r")
        assert (await user.run_ends()).status != "SUCCESS" and "Resume" in user.lines[-1]
        await user.press("f")
        assert user.app.state.document.name == "sales" and "SUCCESS" not in user.text
