"""What a step gives to those after it, and the values from the latest run."""

from tui.panels.panel import Panel
from tui.state.sheet import Sheet
from tui.widgets.grid import Grid
from tui.widgets.values import value_cell
from workbench.jobs.pipelines.values import STEP_VALUES

_FIELDS = {
    "START_TIME": "started",
    "END_TIME": "finished",
    "DURATION": "seconds",
    "ATTEMPT": "attempts",
    "ERROR_MESSAGE": "error",
}


class Output(Panel):
    def __init__(self) -> None:
        self.grid = Grid()
        super().__init__(self.grid)

    def update(self, sheet: Sheet) -> None:
        path = sheet.path_to(sheet.node or "")
        declared = {**(sheet.review.outputs.get(sheet.node or "", {}) if sheet.review else {})}
        declared |= {f"SYS.{name}": type for name, type in STEP_VALUES.items()}
        values: dict[str, object] = {}
        if record := getattr(sheet.run and sheet.run.result, "steps", {}).get(path):
            fields = record.as_json()
            values = {f"SYS.{name.upper()}": value for name, value in fields.items()} | fields["outputs"]
            values |= {f"SYS.{name}": getattr(record, field) for name, field in _FIELDS.items()}
            values["SYS.RUN_ID"] = record.child or (sheet.run and sheet.run.result.id)
        rows = [
            [f"{sheet.node}.{name}", (str(type), "engine"), value_cell(values[name]) if name in values else ""]
            for name, type in declared.items()
        ]
        self.grid.fill(
            ["Output", "Type", "Latest run"], rows if sheet.node else [], "Select a step to see its outputs."
        )
        self.note.say("Later steps use these in expressions, and as ${NAME} in text." if sheet.node else "")
