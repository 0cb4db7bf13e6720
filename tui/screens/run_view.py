"""This screen shows a run's steps on a timeline, and the counts, SQL and log of the step under the cursor."""

from datetime import datetime

from tui.screens.list_screen import ListScreen
from tui.state.formatting import clock, duration, status_mark, status_piece
from tui.widgets.grid import Cell, Heading
from tui.widgets.highlighting import highlighted
from tui.widgets.lines import Line, TextLines, split_lines
from workbench.runtime.history import RunRecord, StepRecord
from workbench.runtime.history.records import LogLine, now


class RunView(ListScreen):
    scope = "history"

    def __init__(self, id: str) -> None:
        self.lines = TextLines()
        super().__init__(f"Run {id}", self.lines)
        self.run_id = id
        self.logs: list[LogLine] = []

    async def load(self) -> None:
        history, id = self.app.state.workspace.history, self.run_id
        run, steps, self.logs, children = await self.app.in_thread(
            lambda _: (history.run(id), history.steps(id), history.logs(id), history.children(id))
        )
        started_by_steps = {step.child for step in steps}
        self.items = [run, *steps, *(child for child in children if child.id not in started_by_steps)]
        names = min(24, max(len(record.name) for record in self.items) + 4)
        width = max(10, self.app.size.width - names - 48)
        headings: list[Heading | str] = [
            Heading("Step", widest=24),
            "Type",
            "Status",
            Heading("Rows", right=True),
            Heading("Time", right=True),
            "Timeline",
        ]
        self.grid.fill(headings, [_cells(record, run, width) for record in self.items])
        self.on_grid_moved()

    def on_grid_moved(self) -> None:
        if self.items:
            self.lines.show(self._details(self.items[self.grid.row]))

    def _details(self, record: RunRecord | StepRecord) -> list[Line]:
        facts: dict[str, object] = {
            "started": clock(record.started),
            **{k: f"{v:,}" for k, v in record.counts.items() if v},
        }
        if isinstance(record, RunRecord):
            facts |= {
                "context": record.context,
                "comment": record.comment,
                **{f":{k}": v for k, v in record.parameters.items()},
            }
        else:
            facts |= {"attempts": record.attempts, "child run": record.child, **record.as_json()["outputs"]}
        lines: list[Line] = [
            [piece for name, value in facts.items() if value for piece in ((f"{name} ", "muted"), (f"{value}   ", ""))]
        ]
        lines += split_lines([(record.error, "error")]) if record.error else []
        for log in (log for log in self.logs if self.grid.row == 0 or log.step == record.name):
            head = [(f"{log.time.astimezone():%H:%M:%S} ", "muted"), (f"{log.step} " if log.step else "", "name")]
            if log.kind == "sql":
                lines += [head, *split_lines(highlighted(log.text, "duckdb"), "    ")]
            else:
                lines += split_lines([*head, (log.text, "warning" if log.kind in ("warning", "drift") else "")])
        return lines


def _cells(record: RunRecord | StepRecord, run: RunRecord, width: int) -> list[Cell]:
    begin, end = run.started or now(), run.finished or now()

    def cell_at(moment: datetime) -> int:
        return min(width - 1, int((moment - begin) / (end - begin) * width)) if end > begin else 0

    bar = ""
    if record.started:
        first = max(0, cell_at(record.started))
        bar = " " * first + "▆" * (cell_at(record.finished or end) - first + 1)
    is_step = isinstance(record, StepRecord)
    name = "  " * (record.name.count("/") + (record is not run)) + record.name.rpartition("/")[2]
    return [
        name + " ›" * bool(record.child if isinstance(record, StepRecord) else record is not run),
        (record.type if isinstance(record, StepRecord) else record.kind, "muted"),
        status_piece(record.status),
        f"{record.counts['rows']:,}" if record.counts.get("rows") else "",
        duration(record.seconds),
        (bar, status_mark(record.status)[1] if is_step else "guide"),
    ]
