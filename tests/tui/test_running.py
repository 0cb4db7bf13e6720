import asyncio

import pytest

from tests.support.screen import on_screen

pytestmark = pytest.mark.slow


def written(sqlite):
    return sqlite.rows("select count(*) from out")[0][0]


async def test_a_run_shows_its_counts_on_the_canvas_and_in_the_history(shop, sqlite):
    async with on_screen(shop.root) as user:
        await user.press("r")
        assert (await user.run_ends()).status == "SUCCESS" and written(sqlite) == 4
        assert user.app.main_screen.canvas.view.badges["out"].count == "4"
        await user.press("ctrl+r")
        assert "sales  ✓ SUCCESS" in user.text
        await user.press("enter")
        assert "Timeline" in user.text and "SELECT" in user.app.screen.lines.text


async def test_cancelling_stops_the_query(project, postgres):
    postgres.execute("create view slow as select 1 as id from pg_sleep(600)")
    project.connect(db=postgres).flow(
        "slow",
        {
            "out": {
                "type": "target",
                "input": "rows",
                "connection": "db",
                "entity": "t",
                "mode": "append",
                "create": True,
            },
            "rows": {"type": "source", "connection": "db", "entity": "slow"},
        },
    )
    project.flow("blank", {})

    def sleepers():
        return postgres.rows(
            "select 1 from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()"
        )

    async with on_screen(project.root, "blank") as user:
        user.app.main_screen.tabs.switch("Run")
        await user.press("ctrl+o", *"slow", "enter", "r")
        await user.until(sleepers)
        await user.press("ctrl+c")
        assert (await user.run_ends()).status == "CANCELED"
        await user.until(lambda: not sleepers())
        user.app.main_screen.tabs.switch("Data")
        while not sleepers():
            await asyncio.sleep(0.01)
        await user.press("ctrl+o", *"blank", "enter")  # so does leaving a preview
        await user.until(lambda: not sleepers())


async def test_a_pipeline_pauses_shows_its_variables_fails_and_resumes(shop, sqlite):
    steps = {
        "load": {"type": "flow", "flow": "sales"},
        "count": {"type": "variable", "variable": "loaded", "set": "load.SYS.ROWS", "after": "load"},
        "note": {
            "type": "sql",
            "connection": "shop",
            "statement": "insert into log values (:loaded)",
            "after": "count",
        },
        "alarm": {"type": "expression", "derive": {"x": "1"}, "after": "note", "when": "failure"},
    }
    shop.pipeline("nightly", steps, variables={"loaded": {"type": "int"}})
    async with on_screen(shop.root, "nightly") as user:
        assert "failure▶" in user.text
        await user.press("V")
        await user.answer("Hide failure")
        assert "failure▶" not in user.text
        await user.press("right", "right", "b", "r")
        assert (await user.run_ends()).status == "PAUSED" and "loaded = 4" in user.text
        await user.press("r")
        assert (await user.run_ends()).status == "ERROR" and "no such table: log" in user.text
        sqlite.create("log", {"n": "int"})
        await user.press("b", "ctrl+r")
        await user.press("r")
        assert (await user.run_ends()).status == "SUCCESS"
        assert sqlite.rows("select n from log") == [(4,)] and written(sqlite) == 4
        await user.press("left", "left", "o")
        await user.run_ends()
        assert sqlite.rows("select n from log") == [(4,)] and written(sqlite) == 8
        await user.click("Output", user.app.main_screen.tabs)
        assert ["load.SYS.ROWS", "bigint", "4"] in [line.strip("│ ").split() for line in user.lines]


async def test_steps_are_added_inside_a_group(shop):
    shop.pipeline("nightly", {"both": {"type": "group", "steps": {"first": {"type": "flow", "flow": "nope"}}}})
    async with on_screen(shop.root, "nightly") as user:
        await user.press("v", "enter")
        assert user.app.focused.current.path == ("steps", "both", "steps", "first", "flow")
        await user.press("escape", "a")
        await user.answer("merge")
        await user.press("<")
        assert user.data["steps"]["both"]["steps"]["merge"] == {"type": "merge", "after": ["first"]}
        assert user.app.state.document.node == "both"


@pytest.mark.parametrize(("keys", "status", "rows"), [(["c"], "SUCCESS", 4), (["x", "enter"], "REJECTED", 0)])
async def test_a_held_run_is_reviewed(shop, sqlite, keys, status, rows):
    async with on_screen(shop.root) as user:
        await user.press("R")
        await user.field("--hold")
        await user.press("r")
        held = await user.run_ends()
        assert held.status == "HELD" and written(sqlite) == 0
        await user.press("ctrl+r", "]")
        await user.press("enter")
        assert "4 new" in user.text and "1234567.89" in user.text
        await user.press(*keys)
        await user.until(lambda: user.app.state.document.run is not held)
        assert (await user.run_ends()).status == status and written(sqlite) == rows


async def test_a_version_is_published_compared_run_and_scheduled(shop, sqlite):
    async with on_screen(shop.root) as user:
        await user.press("ctrl+p")
        await user.answer("publish", "first")
        await user.press("right", "enter", "enter", "backspace", "3", "enter", "ctrl+s", "ctrl+r", "[")
        await user.press("enter", "enter")
        assert "+    condition: id > 3" in user.text
        await user.press("escape", "s")
        await user.answer("nightly")
        await user.field("cron", "30 2 * * *")
        await user.press("ctrl+s", "r", "r")
        assert (await user.run_ends()).status == "SUCCESS" and written(sqlite) == 4
        await user.press("ctrl+r", "]", "]")
        assert "sales@1" in user.text and "02:30:00" in user.text
        await user.press("space")
        assert "○ off" in user.text
    schedule = shop.open().settings.schedules["nightly"]
    assert (schedule.run, schedule.enabled) == ("sales@1", False)


async def test_a_feed_is_made_run_started_and_stopped(shop, sqlite):
    shop.connect(landing={"type": "files", "path": "landing"}).write("landing/a.csv", "id,name\n7,x\n")
    async with on_screen(shop.root) as user:
        await user.press("ctrl+n")
        await user.answer("load feed", "arrivals")
        await user.field("location", "landing", "*.csv")
        await user.field("table", "shop", "out")
        await user.field("settle", "0s")
        await user.press("r")
        assert (await user.run_ends()).status == "SUCCESS" and written(sqlite) == 1
        await user.click("Status", user.app.main_screen.tabs)
        assert "a.csv  ✓ loaded" in user.text
        await user.press("s")
        assert "● started" in user.text
        await user.press("x", "enter")
        assert "○ stopped" in user.text


async def test_a_context_changes_what_is_previewed(shop, scratch):
    (other := scratch("sqlite")).create("orders", {"id": "int", "elsewhere": "string"}, [(1, "far away")])
    shop.configure(contexts={"prod": {"connections": {"shop": other.settings}}})
    async with on_screen(shop.root) as user:
        await user.press("ctrl+k")
        await user.answer("prod")
        assert "context: prod" in user.text and "far away" in user.text


async def test_an_empty_folder_offers_the_demo(tmp_path):
    async with on_screen(tmp_path, size=(80, 24)) as user:
        await user.press("enter")
        assert user.app.main_screen.canvas.view.badges and " rows" in user.text


async def test_a_held_statement_is_reviewed(shop, sqlite):
    shop.pipeline("tidy", {"make": {"type": "sql", "connection": "shop", "statement": "CREATE TABLE made (n int)"}})
    async with on_screen(shop.root, "tidy") as user:
        await user.press("R")
        await user.field("--hold")
        await user.press("r")
        held = await user.run_ends()
        await user.press("ctrl+r", "]")
        await user.press("enter")
        assert "CREATE TABLE made" in user.text
        await user.press("c")
        await user.until(lambda: user.app.state.document.run is not held)
        assert (await user.run_ends()).status == "SUCCESS" and sqlite.rows("SELECT * FROM made") == []
