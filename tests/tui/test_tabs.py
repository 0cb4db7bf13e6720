import pytest

from tests.support.screen import on_screen

pytestmark = pytest.mark.slow


async def open_tab(user, title):
    await user.click(title, user.app.main_screen.tabs)


async def test_values_are_shown_exactly_and_as_text(shop):
    async with on_screen(shop.root) as user:
        top = user.app.main_screen.tabs.region.y + 3
        cells = [line.split("││")[1].strip("│ ").split() for line in user.lines[top : top + 4]]
        assert cells == [
            ["1", "·Ada·", "1234567.89"],
            ["2", "0.10"],
            ["3", "∅", "NULL", "∅", "NULL"],
            ["4", "[bold]x[/]", "␛[31m", "5.00"],
        ]
        await user.press("tab", "end", "p")
        assert "1 (25.0%)" in user.text and "0.10 to 1234567.89" in user.text


async def test_a_preparation_is_compared_and_becomes_flow_content(shop):
    async with on_screen(shop.root) as user:
        original = user.data
        await user.press("tab", "right", "t")
        await user.answer("trim")
        await user.press("r")
        assert "before: string" in user.text and "·Ada·" in user.text and " Ada " in user.text
        await user.press("enter")
        operators = user.data["operators"]
        assert operators["prepared"] == {
            "type": "expression",
            "input": "orders",
            "derive": {"src_name": "trim(src_name)"},
        }
        assert operators["kept"]["input"] == "prepared" and "·Ada·" not in user.text
        await user.press("c")
        await user.answer(":numeric")
        await user.press("T")
        await user.answer("exclude", "")
        assert user.data["operators"]["prepared"]["columns"] == [{"exclude": "*", "type": "numeric"}]
        await user.press("u", "u")
        assert user.data == original


async def test_attributes_are_excluded_renamed_and_traced(shop):
    async with on_screen(shop.root) as user:
        await user.press("right")
        await open_tab(user, "Attributes")
        await user.press("/")
        await user.answer("src_*")
        await user.press("N")
        await user.type("$1")
        assert "src_name → name" in user.text
        await user.press("enter", "/", "backspace", "enter")
        assert "was src_name" in user.text
        await user.press("home", "down", "t")
        assert "shop: orders, column src_name" in user.text
        await user.press("escape", "space", "space", "d")
        rules = user.data["operators"]["kept"]["columns"]
        assert rules == [{"rename": "src_*", "to": "$1"}, {"exclude": ["name", "amount"]}]
        await user.press("s")
        await user.answer("rules")
        await user.press("end", "d")
        assert user.data["operators"]["kept"]["columns"] == rules[:1]


async def test_drift_since_the_last_run_shows(shop, sqlite):
    shop.json("run", "sales")
    sqlite.execute("alter table orders add column extra text")
    async with on_screen(shop.root) as user:
        await open_tab(user, "Attributes")
        await user.press("s")
        await user.answer("drift")
        assert "column 'extra'" in user.text


async def test_mapping_by_pattern_by_hand_and_by_position(shop):
    async with on_screen(shop.root) as user:
        await user.press("right", "right")
        await open_tab(user, "Map")
        assert "2 of 3 inputs and 2 of 3 targets are mapped" in user.text and "! lossy" in user.text
        await user.press("p")
        await user.answer("src_*")
        assert "src_name → name" in user.text
        await user.press("enter")
        assert "3 of 3 inputs" in user.text
        await user.press("D")
        assert "✗ required" in user.text
        await user.press("home", "enter")
        await user.answer("id")
        assert user.data["operators"]["out"]["map"] == [{"by": "none"}, {"from": "id", "to": "id"}]
        await user.press("i")
        assert "3 of 3 inputs" in user.text and "by position" in user.text
        await user.press("end", "d")
        assert "2 of 3 inputs" in user.text
        await user.press("escape", "enter")
        await user.field("entity", "fresh")
        await user.field("create", "true")
        assert "Map" not in user.app.main_screen.tabs.offered


async def test_the_plan_follows_edits_and_says_why(shop):
    async with on_screen(shop.root) as user:
        await open_tab(user, "Plan")
        assert "Pushdown: full" in user.text and "SELECT" in user.text
        await user.press("escape", "right", "enter", "enter", "ctrl+u", *"md5(src_name) <> ''", "enter")
        await open_tab(user, "Plan")
        assert "Pushdown: full" not in user.text and "SQLite cannot compute md5" in user.text


async def test_parameters_are_added_and_asked_for(shop, sqlite):
    async with on_screen(shop.root) as user:
        await open_tab(user, "Parameters")
        assert "current_date" in user.text
        await user.press("a")
        await user.answer("least", "type", "int")
        await user.press("escape", "right", "enter", "enter", "backspace", *":least", "enter", "r", "r")
        assert "it needs a value" in user.text
        await user.field("least", "2")
        await user.press("r")
        assert (await user.run_ends()).status == "SUCCESS"
        assert "2 rows written" in user.text
    assert sqlite.rows("select id from out order by id") == [(3,), (4,)]


async def test_looking_at_a_flow_runs_none_of_its_python(shop):
    shop.write("code.py", f"open({str(shop.root / 'ran')!r}, 'w').close()\ndef same(frame):\n    return frame\n")
    step = {"type": "python", "input": "orders", "function": "code.py:same", "schema": {"id": "int"}, "keep": "*"}
    shop.flow("coded", {"step": step, "orders": {"type": "source", "connection": "shop", "entity": "orders"}})
    async with on_screen(shop.root, "coded") as user:
        assert "Python code" in user.text and not (shop.root / "ran").exists()
        await user.press("tab", "enter")
        assert "1234567.89" in user.text
