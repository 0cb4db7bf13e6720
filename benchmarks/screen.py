"""Times the installed command in a pseudo-terminal of 160 by 48, from a key to the bytes that answer it.

python -m benchmarks.screen [paint] [keys] [wide] [preview]
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.databases import ScratchPostgres
from tests.support.servers import PostgresServer
from tests.support.terminal import WORKBENCH, Terminal
from tests.support.workspace import Project
from workbench.workspace.creating import copy_sample

ROUNDS = 7
RIGHT, LEFT, SHIFT_DOWN, END, HOME = "\x1b[C", "\x1b[D", "\x1b[1;2B", "\x1b[F", "\x1b[H"


def report(what, seconds, goal=""):
    median, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    print(f"{what:52} median {median:6.0f} ms   worst {worst:6.0f} ms   {goal}", flush=True)


def harlequin():
    """In an environment of its own, since it pins another Textual."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "flow-workbench" / "harlequin"
    if not (program := home / "bin" / "harlequin").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin" / "pip", "install", "--quiet", "harlequin"], check=True)
    return program


def paint(folder):
    copy_sample(folder)
    commands = {"Query Editor": [harlequin()], "priced": [WORKBENCH, "open", "revenue_by_category"]}
    times = {text: [] for text in commands}
    for _ in range(ROUNDS + 1):
        for text, command in commands.items():
            with Terminal(*command, cwd=folder) as terminal:
                times[text].append(terminal.wait_for(text))
    theirs, ours = (seconds[1:] for seconds in times.values())
    report("Harlequin's first paint", theirs)
    report(
        "first paint, with the flow", ours, f"{statistics.median(ours) / statistics.median(theirs):.2f} of it; goal 0.5"
    )


def keys(folder):
    project = Project(folder).connect(files={"type": "files", "path": "."})
    project.write("rows.csv", "id,amount\n" + "".join(f"{n},{n % 97}\n" for n in range(1000)))
    operators = {}
    for branch in range(10):
        operators[f"b{branch}_0"] = {"type": "source", "connection": "files", "entity": "rows.csv"}
        for step in range(1, 20):
            own = (
                {"type": "filter", "condition": f"id <> {step}"}
                if step % 2
                else {"type": "expression", "derive": {"amount": "amount + 1"}}
            )
            operators[f"b{branch}_{step}"] = {"input": f"b{branch}_{step - 1}"} | own
    project.flow("big", operators)
    with Terminal(WORKBENCH, "open", "big", cwd=folder) as terminal:
        terminal.wait_for("rows")
        terminal.rest(1)
        # Each key is timed to the first redrawn box, ten times a second, while previews and plans follow behind.
        pairs = {"select": (RIGHT, LEFT), "move": (SHIFT_DOWN, "u"), "delete and undo": ("d", "u"), "zoom": ("+", "-")}
        terminal.send(RIGHT * 9).rest(1)
        for what, pair in pairs.items():
            seconds = []
            for key in pair * ROUNDS * 2:
                seconds.append(terminal.send(key).wait_for("┃"))
                terminal.rest(0.1)
            report(f"200 operators: {what}", seconds, "goal 30 ms")


def wide(folder):
    project = Project(folder).connect(files={"type": "files", "path": "."})
    names = [f"column_{n}" for n in range(1000)]
    rows = (",".join(str(row * n) for n in range(1000)) for row in range(500))
    project.write("wide.csv", "\n".join([",".join(names), *rows, ""]))
    project.flow("wide", {"rows": {"type": "source", "connection": "files", "entity": "wide.csv"}})
    with Terminal(WORKBENCH, "open", "wide", cwd=folder) as terminal:
        terminal.wait_for("1,000 columns")
        terminal.send("\t").rest(1)
        seconds = []
        for key in [RIGHT] * 30 + [END, HOME] * 3:
            seconds.append(terminal.send(key).wait_for("column_"))
            terminal.rest(0.05)
        report("1,000 columns: move sideways", seconds)


def preview(folder):
    with PostgresServer() as server:
        database = ScratchPostgres("postgres", server.url)
        database.execute(
            "create table big as select n as id, 'item ' || n as name, (n % 1000 / 7.0)::numeric(9, 2) as price, "
            "date '2020-01-01' + n % 1500 as day from generate_series(1, 6000000) n"
        )
        database.execute("analyze big")
        project = Project(folder).connect(db=database).flow("blank", {})
        source = {"type": "source", "connection": "db", "entity": "big"}
        derived = {"type": "expression", "input": "big", "derive": {"label": "concat('before_', id)"}}
        project.flow("big", {"big": source, "derived": derived})
        firsts, edits = [], []
        for _ in range(ROUNDS):
            with Terminal(WORKBENCH, "open", "blank", cwd=folder) as terminal:
                terminal.wait_for("to add a source")
                terminal.rest(2)
                terminal.send("\x0fbig").rest(0.3)
                firsts.append(terminal.send("\r").wait_for("item "))
                terminal.send(RIGHT).wait_for("before_")
                terminal.send("\rj").rest(0.3)
                for word in ("one", "two", "three"):
                    terminal.send(f"\r\x15upper('{word}_') || id").rest(0.7)
                    edits.append(terminal.send("\r").wait_for(f"{word.upper()}_"))
                    terminal.rest(0.3)
                terminal.send("uuu").rest(0.3)
        report("first preview of 6 million PostgreSQL rows", firsts, "goal 500 ms")
        report("preview after an edit", edits, "goal 100 ms")


def main():
    jobs = {job.__name__: job for job in (paint, keys, wide, preview)}
    subprocess.run([sys.executable, "-m", "compileall", "-q", "planner", "workbench", "tui"], check=True)
    for name in sys.argv[1:] or jobs:
        with tempfile.TemporaryDirectory() as folder:
            jobs[name](Path(folder))


if __name__ == "__main__":
    main()
