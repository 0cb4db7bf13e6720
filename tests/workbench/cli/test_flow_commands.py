"""What `preview`, `explain` and `run` show a person."""

import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest

WORKBENCH = Path(sys.executable).with_name("workbench")


@pytest.fixture
def shop(project, sqlite):
    rows = [(1, "東京", "1234567.80"), (20, "", None), (3, None, "0.10")]
    sqlite.create("orders", {"id": "int", "city": "string", "amount": "decimal(9,2)"}, rows)
    operators = {
        "orders": {"type": "source", "connection": "shop", "entity": "orders"},
        "small": {"type": "filter", "input": "orders", "condition": "id < 10"},
        "hashed": {"type": "expression", "input": "small", "derive": {"hash": "md5(city)"}},
        "out": {"type": "target", "input": "hashed", "connection": "mart", "entity": "t", "mode": "append"}
        | {"create": True},
    }
    project.connect(shop=sqlite, mart={"type": "sqlite", "path": "mart.db"}).flow("f", operators)
    return project.pipeline("p", {"load": {"type": "flow", "flow": "f"}})


def test_a_preview_tells_null_from_empty_and_keeps_digits(shop):
    assert shop.cli("preview", "f", "--at", "orders").out.splitlines() == [
        " id  city          amount",
        "int  string  decimal(9,2)",
        "---  ------  ------------",
        "  1  東京      1234567.80",
        " 20                  NULL",
        "  3  NULL            0.10",
    ]


def test_explain_is_a_tree_from_the_target_down_with_refusals_first(shop):
    out = shop.cli("explain", "f", "--analyze").out
    order = [
        "f: partial",
        "out writes mart: t",
        'INSERT INTO "t"',
        "on DuckDB",
        "sent from",
        '"id" < 10',
        "Why\n  hashed:",
    ]
    assert re.search(".*".join(map(re.escape, order)), out, re.S), out
    assert "measured 2 rows" in out
    assert not (shop.root / "mart.db").exists()


def test_a_log_has_a_flows_stages_and_a_pipelines_steps(shop):
    assert re.search(r"] stage_1 · SQLite \(shop\): 2 rows", shop.cli("run", "f").err, re.M)
    log = shop.cli("run", "p").err
    assert re.fullmatch(r".*p: started\n.*] load: started\n.*] load: 2 rows, [\d.]+ s\n.*p: SUCCESS.*\n", log)
    assert "SELECT" in shop.cli("run", "p", "-v").err
    assert shop.cli("run", "p", "-q").err == ""


@pytest.mark.slow
def test_a_terminal_gets_bars(shop):
    shop.pipeline("slow", {"nap": {"type": "command", "run": ["sleep", "0.3"]}})
    ours, theirs = pty.openpty()
    command = [WORKBENCH, "-C", shop.root, "run", "slow"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=theirs, env=os.environ | {"TERM": "xterm"})
    shown = re.sub(r"\x1b\[[\d;]*m", "", os.read(ours, 65536).decode())
    os.close(ours), os.close(theirs)
    assert done.stdout.startswith(b"SUCCESS")
    assert re.search(r"[⠀-⣿] +nap", shown)
    assert "✓ nap: SUCCESS" in shown
