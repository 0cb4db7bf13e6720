import pytest

from tests.support.screen import on_screen

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("tab", "format"), [("Data", ""), ("Validation", ", format: csv")])
async def test_the_encoding_is_chosen_by_the_line_that_it_gives(project, tab, format):
    project.write("cities.csv", "id,city\n1,Rome\n2,Győr\n".encode("cp1250"))
    project.connect(here={"type": "files", "path": "."})
    project.flow("f", f"operators:\n  rows: {{type: source, connection: here, entity: cities.csv{format}}}\n")
    async with on_screen(project.root, "f", size=(80, 24)) as user:
        user.app.main_screen.tabs.switch(tab, focus=True)
        await user.press()
        assert "shows what each encoding gives" in " ".join(user.text.replace("│", " ").split())
        await user.press("enter")
        assert "line 3" in user.text and "2,Gyõr" in user.text and "2,Győr" in user.text
        await user.press("down", "enter", "ctrl+s")
        user.app.main_screen.tabs.switch("Data", focus=True)
        await user.press()
        assert "rows: 2 rows" in user.text and "Győr" in user.text
    saved = (project.root / "flows/f.yaml").read_text()
    assert "encoding: windows-1250" in saved and ("type: csv" in saved) == bool(format)
