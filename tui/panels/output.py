"""This tab shows what a step gives to later steps, and the values from the latest run."""

from tui.panels.panel import Panel
from tui.state.document import OpenDocument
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


class OutputPanel(Panel):
    def __init__(self) -> None:
        self.grid = Grid()
        super().__init__(self.grid)

    def update(self, document: OpenDocument) -> None:
        path = document.path_to(document.node or "")
        declared = {**(document.review.outputs.get(document.node or "", {}) if document.review else {})}
        declared |= {f"SYS.{name}": type for name, type in STEP_VALUES.items()}
        values: dict[str, object] = {}
        if record := getattr(document.run and document.run.result, "steps", {}).get(path):
            fields = record.as_json()
            values = {f"SYS.{name.upper()}": value for name, value in fields.items()} | fields["outputs"]
            values |= {f"SYS.{name}": getattr(record, field) for name, field in _FIELDS.items()}
            values["SYS.RUN_ID"] = record.child or (document.run and document.run.result.id)
        rows = [
            [f"{document.node}.{name}", (str(type), "engine"), value_cell(values[name]) if name in values else ""]
            for name, type in declared.items()
        ]
        self.grid.fill(
            ["Output", "Type", "Latest run"], rows if document.node else [], "Select a step to see its outputs."
        )
        self.note.say("Later steps use these in expressions, and as ${NAME} in text." if document.node else "")
