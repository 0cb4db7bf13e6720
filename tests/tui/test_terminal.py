import subprocess

import pytest

from tests.support.terminal import WORKBENCH, Terminal

pytestmark = pytest.mark.slow


def test_the_installed_command_edits_survives_a_hang_up_and_runs(shop, sqlite):
    with Terminal(WORKBENCH, "-C", shop.root, size=(80, 24)) as terminal:
        terminal.wait_for("1234567.89")
        terminal.send("\x1b[C\r\r\x7f2\r").wait_for("sales ●")
        terminal.hang_up()
        terminal.process.wait(30)
    with Terminal(WORKBENCH, "-C", shop.root, size=(80, 24)) as terminal:
        terminal.wait_for("Recovered unsaved edits")
        terminal.send("r").wait_for("2 rows written")
        assert terminal.send("\x11").wait_for_exit() == 0 and "Traceback" not in terminal.text
    assert "condition: id > 2  # keep this note" in (shop.root / "flows/sales.yaml").read_text()
    assert sqlite.rows("select id from out order by id") == [(3,), (4,)]


def test_without_a_terminal_it_says_so(shop):
    ended = subprocess.run([WORKBENCH, "-C", shop.root], stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    assert ended.returncode == 2 and b"needs a terminal" in ended.stderr and b"\x1b[?1049h" not in ended.stderr


def test_keys_typed_before_the_first_paint_all_count(shop):
    path = shop.root / "flows/sales.yaml"
    before = path.read_text()
    with Terminal(WORKBENCH, "-C", shop.root, size=(80, 24)) as terminal:
        terminal.send("l\r\r\x1b[F0\r").wait_for("sales ●")
        assert terminal.send("\x13\x11").wait_for_exit() == 0
    assert path.read_text() == before.replace("id > 0", "id > 00")
    assert not list(shop.root.glob(".workbench/history*")), "Enter was taken for Ctrl+J, which runs"


def test_keys_typed_at_once_in_an_empty_folder_answer_the_welcome(tmp_path):
    with Terminal(WORKBENCH, "-C", tmp_path, size=(80, 24)) as terminal:
        terminal.send("\x1b[B\r").wait_for("A PostgreSQL database")
        assert terminal.send("\x11").wait_for_exit() == 0


def test_a_hang_up_in_the_middle_of_drawing_ends_the_process(shop):
    with Terminal(WORKBENCH, "-C", shop.root, size=(80, 24)) as terminal:
        terminal.wait_for("1234567.89")
        terminal.send("ld" + "lh" * 200).wait_for("sales ●")
        terminal.hang_up()
        terminal.process.wait(30)
    assert list(shop.root.glob(".workbench/drafts/*.json"))
