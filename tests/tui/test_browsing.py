"""The browser and the other grids of rows, driven by keys."""

import csv

import pytest

from tests.support.screen import on_screen

ROWS = 3000


@pytest.fixture
def big(project, sqlite):
    """A table whose one bad value lies far beyond the first page and any preview."""
    rows = [
        (id, "oops" if id == 2900 else None if id == 7 else f"s{id % 3}", id * 7 % 1000) for id in range(1, ROWS + 1)
    ]
    sqlite.create("events", {"id": "int", "status": "string", "size": "int"}, rows)
    return project.connect(shop=sqlite)


def cells(user, line=0):
    """The words of a row of the focused grid."""
    region = user.app.focused.content_region
    return user.lines[region.y + 2 + line][region.x : region.right].replace("│", " ").split()


async def test_a_bad_value_is_found_and_dropped_and_the_steps_become_a_flow(big):
    async with on_screen(big.root, size=(120, 30)) as user:
        await user.press("tab", *["down"] * 5, "enter")
        await user.press("down", "enter")
        assert "3,000 rows, 3 columns" in user.text and "oops" not in user.text
        await user.press("/", *"OOP", "enter")
        assert cells(user)[:2] == ["2900", "oops"] and "1 row," in user.text
        await user.press("!")
        assert "2,999 rows" in user.text and "status ≠ 'oops'" in user.text and "NULL" in user.text
        await user.press("right", "s", "s")
        assert cells(user)[2] == "999" and "size↓" in user.text
        await user.press("left", "=", "-", "a", *"clean", "enter")
        assert user.app.screen is user.app.main_screen and user.app.state.document.name == "clean"
    kept = [(id, id * 7 % 1000) for id in range(1, ROWS + 1) if id % 3 == 1 and id != 7]
    found = big.open().preview("clean", "sorted", ROWS).rows
    assert sorted(found) == kept and [size for _, size in found] == sorted((size for _, size in kept), reverse=True)


async def test_every_row_can_be_reached(big):
    async with on_screen(big.root, "shop:events", size=(80, 24)) as user:
        await user.press("G")
        assert "row 3,000 of 3,000 rows" in user.text and " 3000 " in user.text
        await user.press("#", *"1,501", "enter", "enter")
        assert "events: row 1,501" in user.text and " 1501" in user.text
        await user.press("escape", "g", "f5")
        for _ in range(30):
            await user.press("pagedown")
        grid = user.app.focused
        assert grid.row > 500 and cells(user, grid.row - grid.scroll_offset.y)[0] == str(grid.row + 1)


async def test_value_counts_and_a_profile_lead_to_their_rows(big):
    async with on_screen(big.root, "shop:events") as user:
        await user.press("right", "f")
        assert "5 values" in user.text and "<0.1%" in user.text and "█" in user.text
        await user.press("G", "enter")
        assert cells(user)[0] == "2900"
        await user.press("backspace", "right", "p")
        assert "Histogram" in user.text and "0 to 999" in user.text
        await user.press("down", "!")
        assert "2,700 rows" in user.text
        await user.press("w", *"id <= 20", "enter")
        assert "6 rows" in user.text


async def test_a_pinned_column_stays_and_a_record_unfolds(project):
    fields = ", ".join(f'"column_{n}": "value {n}"' for n in range(20))
    project.write("t.jsonl", f'{{{fields}, "key": "K1", "address": {{"city": "Oslo", "tags": ["x", "y"]}}}}\n')
    async with on_screen(project.connect(files={"type": "files", "path": "."}).root, "files:t.jsonl", (80, 24)) as user:
        await user.press("end", "left", "|", "end")
        assert cells(user)[0] == "K1" and "Oslo" in user.text and "column_0 " not in user.text
        await user.press("enter", "G")
        assert [line.strip("│ ").split()[:3] for line in user.lines if "[1]" in line] == [["[1]", "string", "y"]]
        await user.press("escape", "home", "y")
        assert user.app.clipboard == "K1"


async def test_the_rows_are_copied_and_exported_as_they_show(big):
    async with on_screen(big.root, "shop:events") as user:
        await user.press("s", "s", "right", "!", "right", "-", "Y")
        assert user.app.clipboard.splitlines()[:2] == ["id\tstatus", "2999\ts2"] and "first 1,000 rows" in user.told
        await user.press("e", "ctrl+u", *str(big.root / "out.csv"), "enter")
        assert "2,000 rows" in user.told
    expected = [str(id) for id in range(ROWS, 0, -1) if id % 3]
    with (big.root / "out.csv").open() as file:
        assert [(row["id"], len(row)) for row in csv.DictReader(file)] == [(id, 2) for id in expected]


async def test_a_preview_acts_on_all_rows_and_its_steps_join_the_flow(big, sqlite):
    sqlite.create("out", {"id": "int", "state": "string"}, [(-1, "stored before")])
    columns = [{"exclude": "size"}, {"rename": "status", "to": "state"}]
    target = {"type": "target", "input": "events", "connection": "shop", "entity": "out", "mode": "append"}
    big.flow(
        "f",
        {"events": {"type": "source", "connection": "shop", "entity": "events"}, "out": target | {"columns": columns}},
    )
    async with on_screen(big.root) as user:
        await user.press("tab")
        assert "first 200 rows" in user.text
        await user.press("G")
        assert "row 3,000 of 3,000" in user.text
        await user.press("escape", "right", "tab", "/", *"oops", "enter", "!")
        assert "2,999 rows" in user.text and "stored before" in user.text
        await user.press("a", "r")
        assert (await user.run_ends()).status == "SUCCESS"
        await user.press("escape", "right")
        user.app.main_screen.tabs.switch("Data", focus=True)
        await user.press("o", "G")
        assert "Stored in out: row 3,000 of 3,000" in user.text
    assert sqlite.rows("select count(*), sum(state = 'oops') from out") == [(ROWS, 0)]


async def test_the_tree_stays_unfolded_and_shows_a_table_that_a_run_made(big, sqlite):
    target = {"type": "target", "input": "rows", "connection": "shop", "entity": "a_copy", "mode": "append"}
    big.flow(
        "f", {"rows": {"type": "source", "connection": "shop", "entity": "events"}, "out": target | {"create": True}}
    )
    async with on_screen(big.root) as user:
        tree = user.app.main_screen.explorer
        await user.click("shop", within=tree)
        await user.press("down", "right", "r")
        await user.run_ends()
        user.place("a_copy", within=tree)
        sqlite.execute("alter table events add column extra text")
        await user.press("f5")
        user.place("extra string", within=tree)
        assert tree.entry.name == "events"


def test_an_unknown_connection_is_named(big):
    called = big.cli("open", "shpo:events")
    assert called.status == 2 and "no connection 'shpo'" in called.err and "shop" in called.err
