"""Times the installed command in a pseudo-terminal of 160 by 48, from a key to the bytes that answer it.

python -m benchmarks.screen [paint] [keys] [wide] [tables] [preview]
"""

import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.databases import ScratchPostgres, ScratchSqlite
from tests.support.servers import PostgresServer
from tests.support.terminal import WORKBENCH, Terminal
from tests.support.workspace import Project
from workbench.project.creating import copy_sample
from workbench.testing.scratch import ScratchDuckDb

ROUNDS = 7
RIGHT, LEFT, SHIFT_DOWN, END, HOME = "\x1b[C", "\x1b[D", "\x1b[1;2B", "\x1b[F", "\x1b[H"
UP, DOWN, PAGE_DOWN = "\x1b[A", "\x1b[B", "\x1b[6~"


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
            repeated(terminal, f"200 operators: {what}", pair * ROUNDS * 2, "┃", "goal 30 ms")


def repeated(terminal, what, keys, text, goal=""):
    seconds = []
    for key in keys:
        seconds.append(terminal.send(key).wait_for(text))
        terminal.rest(0.1)
    report(what, seconds, goal)


def wide(folder):
    names = [f"column_{n}" for n in range(2000)]
    database = ScratchDuckDb(folder / "wide.duckdb")
    database.create("totals", dict.fromkeys(names, "bigint"))
    project = Project(folder).connect(files={"type": "files", "path": "."}, db=database)
    rows = (",".join(str(row * n) for n in range(len(names))) for row in range(500))
    project.write("wide.csv", "\n".join([",".join(names), *rows, ""]))
    operators = {
        "rows": {"type": "source", "connection": "files", "entity": "wide.csv"},
        "doubled": {"type": "expression", "input": "rows", "derive": {name: f"{name} * 2" for name in names}},
        "out": {"type": "target", "input": "doubled", "connection": "db", "entity": "totals", "mode": "append"},
    }
    project.flow("wide", operators)
    with Terminal(WORKBENCH, "open", "wide", cwd=folder) as terminal:
        report("2,000 columns: from launch to the first rows", [terminal.wait_for("2,000 columns")])
        terminal.send("\t").rest(3)
        repeated(terminal, "2,000 columns: move sideways", [RIGHT] * 30 + [END, HOME] * 3, "column_")
        terminal.send("\t\t").rest(0.5)
        report("2,000 columns: preview 2,000 expressions", [terminal.send(RIGHT).wait_for("2,000 columns")])
        report("2,000 columns: open their form", [terminal.send("\r").wait_for("derive")])
        terminal.rest(1)
        repeated(terminal, "2,000 columns: page through the form", [PAGE_DOWN] * 10, "column_")
        report("2,000 columns: open the expression editor", [terminal.send("\r").wait_for("Complete")])
        repeated(terminal, "2,000 columns: type, with completions", " + column_19", "column_")
        terminal.send("\r").rest(3)
        terminal.send("\t\t\t" + RIGHT + "]").rest(3)
        report("2,000 columns: open the mapping", [terminal.send("]").wait_for("by name")])
        terminal.send("\t").rest(1)
        repeated(terminal, "2,000 columns: page through the mapping", [PAGE_DOWN] * 10, "column_")
        report("2,000 columns: unmap one", [terminal.send("d").wait_for("1999 of 2000")])


def tables(folder):
    database = ScratchSqlite(folder / "many.db")
    with closing(database.connect()) as connection:
        connection.executescript(
            f"BEGIN; {''.join(f'CREATE TABLE table_{n:04} (id int);' for n in range(5000))} COMMIT"
        )
    Project(folder).connect(db=database).flow("many", {"rows": {"type": "source", "connection": "db"}})
    with Terminal(WORKBENCH, "open", "many", cwd=folder) as terminal:
        terminal.wait_for("error")
        terminal.send("\r").rest(1)
        report("5,000 tables: open the picker", [terminal.send("\r").wait_for("table_0005")])
        terminal.rest(0.5)
        repeated(terminal, "5,000 tables: search in it", "table_4321", "table_")
        terminal.send("\r").rest(1)
        terminal.send("\t\t" + DOWN * 6).rest(0.5)
        report("5,000 tables: unfold them in the tree", [terminal.send(RIGHT).wait_for("table_0005")])
        terminal.rest(1)
        repeated(terminal, "5,000 tables: page through the tree", [PAGE_DOWN] * 10, "table_")
        report("5,000 tables: unfold one's columns", [terminal.send(UP + RIGHT).wait_for("id bigint")])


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
    jobs = {job.__name__: job for job in (paint, keys, wide, tables, preview)}
    subprocess.run([sys.executable, "-m", "compileall", "-q", "planner", "workbench", "tui"], check=True)
    for name in sys.argv[1:] or jobs:
        with tempfile.TemporaryDirectory() as folder:
            jobs[name](Path(folder))


if __name__ == "__main__":
    main()
