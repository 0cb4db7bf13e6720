"""The tabs that are forms: Details, a step's Configuration, and Parameters."""

from collections.abc import Callable, Iterable

from planner.diagnostics import FieldPath
from tui.forms.form import Form
from tui.forms.subject import Subject
from tui.panels.data import Data
from tui.panels.panel import Panel
from tui.state.sheet import Sheet
from tui.widgets.lines import Note
from workbench.project.editing.catalogue import file_shape, step_settings, system_values
from workbench.project.editing.shapes import Shape

_VALUES = ("parameters", "variables", "outputs")
_DRAWN = ("operators", "steps", "on_failure", "layout")


class Details(Panel):
    def __init__(self) -> None:
        note = Note()
        self.form = Form(note)
        super().__init__(self.form, note)

    def update(self, sheet: Sheet) -> None:
        if sheet.node:
            apart = ("type", "steps", *(step_settings() if sheet.kind == "pipeline" else ()))
            self.present_node(sheet, sheet.node, lambda key: key not in apart)
        else:
            shape = file_shape(sheet.kind).given(sheet.draft.data)
            keys = [key for key in {**shape.members(), **sheet.draft.data} if key not in _DRAWN]
            self.present(sheet, (), shape, keys if sheet.kind == "feed" else [k for k in keys if k not in _VALUES])

    def on_grid_moved(self) -> None:
        """The rows beside the form follow it to the column that an entry defines."""
        for panel in self.app.studio.tabs.shown:
            if isinstance(panel, Data) and (row := self.form.current):
                panel.reveal(str(row.path[-1]) if row.named else "")

    def present_node(self, sheet: Sheet, node: str, wanted: Callable[[str], bool]) -> None:
        shape = sheet.graph.shape(node)
        keys = [key for key in {**shape.members(), **sheet.graph.nodes[node]} if wanted(key)]
        if shape.model is None:  # its type is what is wrong with it
            types = Shape(choices=tuple(sheet.shapes), required=True)
            shape, keys = (
                Shape("record", members=lambda: {"type": types}),
                list({"type": None, **sheet.graph.nodes[node]}),
            )
        self.present(sheet, (*sheet.at, node), shape, keys, node)

    def present(self, sheet: Sheet, at: FieldPath, shape: Shape, keys: Iterable[str], node: str | None = None) -> None:
        keys = list(keys)
        problems = [(path, found) for path, found in sheet.problems_at(at) if not path or path[0] in keys]
        self.form.present(Subject(sheet.draft.data, at, shape, keys, self.app.desk.edit, problems, sheet, node))


class Configuration(Details):
    """How a step is run, and what it is given."""

    def update(self, sheet: Sheet) -> None:
        if sheet.node:
            self.present_node(sheet, sheet.node, lambda key: key in step_settings())
        else:
            super().update(sheet)


class Parameters(Details):
    def update(self, sheet: Sheet) -> None:
        shape = file_shape(sheet.kind)
        keys = [key for key in _VALUES if key in shape.members()]
        self.form.appendix = [(name, f"system, {type}") for name, type in system_values(sheet.kind).items()]
        self.present(sheet, (), shape, keys)
