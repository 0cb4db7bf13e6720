import pytest

from tests.support.screen import on_screen

pytestmark = pytest.mark.slow

BROKEN = "# a note\r\noperators:\r\n  orders: {type: source, connection: shop, entity: orders}}\r\n"


@pytest.mark.parametrize(("first", "keys"), [("broken", ["enter"]), ("sales", ["ctrl+o", *"broken", "enter"])])
async def test_a_flow_that_cannot_be_read_is_mended_as_text(shop, first, keys):
    path = shop.root / "flows/broken.yaml"
    path.write_bytes(BROKEN.encode())
    async with on_screen(shop.root, first, size=(80, 24)) as user:
        await user.press(*keys, "ctrl+s")
        assert "✗ line 3" in user.text and path.read_bytes() == BROKEN.encode()
        await user.press("end", "backspace", "ctrl+s")
        assert path.read_bytes() == BROKEN.replace("}}", "}").encode()
        assert user.app.state.document.name == "broken" and "orders: 4 rows" in user.text


async def test_settings_that_cannot_be_read_are_mended_and_never_obeyed_by_the_terminal(shop):
    path = shop.root / "workbench.yaml"
    good = path.read_text()
    path.write_text("\x1b" + good)
    async with on_screen(shop.root) as user:
        await user.press("enter")
        assert "␛" in user.text and "\x1b" not in user.text
        await user.press("delete", "ctrl+s")
        assert path.read_text() == good and "orders: 4 rows" in user.text
