"""These tabs are forms: Details, a step's Configuration, and Parameters."""

from collections.abc import Callable, Iterable

from planner.diagnostics import FieldPath
from tui.forms.form import Form
from tui.forms.model import FormModel
from tui.panels.data import DataPanel
from tui.panels.panel import Panel
from tui.panels.tabs import Tabs
from tui.state.document import OpenDocument
from tui.widgets.lines import Note
from workbench.jobs.editing.catalogue import file_shape, step_settings, system_values
from workbench.project.editing.shapes import Shape

_VALUES = ("parameters", "variables", "outputs")
_DRAWN = ("operators", "steps", "on_failure", "layout")


class DetailsPanel(Panel):
    def __init__(self) -> None:
        note = Note()
        self.form = Form(note)
        super().__init__(self.form, note)

    def update(self, document: OpenDocument) -> None:
        if document.node:
            apart = ("type", "steps", *(step_settings() if document.kind == "pipeline" else ()))
            self.present_node(document, document.node, lambda key: key not in apart)
        else:
            shape = file_shape(document.kind).given(document.draft.data)
            keys = [key for key in {**shape.members(), **document.draft.data} if key not in _DRAWN]
            self.present(
                document, (), shape, keys if document.kind == "feed" else [k for k in keys if k not in _VALUES]
            )

    def on_grid_moved(self) -> None:
        """Scrolls the rows beside the form to the column that the current entry defines."""
        for panel in self.query_ancestor(Tabs).shown:
            if isinstance(panel, DataPanel) and (row := self.form.current):
                panel.reveal(str(row.path[-1]) if row.named else "")

    def present_node(self, document: OpenDocument, node: str, wanted: Callable[[str], bool]) -> None:
        shape = document.graph.shape(node)
        keys = [key for key in {**shape.members(), **document.graph.nodes[node]} if wanted(key)]
        if shape.model is None:  # The node's type is unknown, so the form offers the types.
            types = Shape(choices=tuple(document.shapes), required=True)
            shape, keys = (
                Shape("record", members=lambda: {"type": types}),
                list({"type": None, **document.graph.nodes[node]}),
            )
        self.present(document, (*document.at, node), shape, keys, node)

    def present(
        self, document: OpenDocument, at: FieldPath, shape: Shape, keys: Iterable[str], node: str | None = None
    ) -> None:
        keys = list(keys)
        problems = [(path, found) for path, found in document.problems_at(at) if not path or path[0] in keys]
        self.form.present(
            FormModel(document.draft.data, at, shape, keys, self.app.state.edit, problems, document, node)
        )


class ConfigurationPanel(DetailsPanel):
    """The tab that sets how a step is run, and what it is given."""

    def update(self, document: OpenDocument) -> None:
        if document.node:
            self.present_node(document, document.node, lambda key: key in step_settings())
        else:
            super().update(document)


class ParametersPanel(DetailsPanel):
    def update(self, document: OpenDocument) -> None:
        shape = file_shape(document.kind)
        keys = [key for key in _VALUES if key in shape.members()]
        self.form.appendix = [(name, f"system, {type}") for name, type in system_values(document.kind).items()]
        self.present(document, (), shape, keys)
