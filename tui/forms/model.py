"""A form's model is the record that it edits, with the record's shape and problems."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from textual.geometry import Region

from planner.diagnostics import Diagnostic, FieldPath
from tui.state.document import OpenDocument
from tui.widgets.lines import Line
from workbench.project.editing.requests import Data, value_at
from workbench.project.editing.shapes import Shape


@dataclass(frozen=True)
class FormModel:
    data: Data  # This is the whole file.
    at: FieldPath  # The record is at this path.
    shape: Shape
    keys: Sequence[str]  # The form shows these fields.
    apply: Callable[..., None]  # This takes the edit requests.
    problems: Sequence[tuple[FieldPath, Diagnostic]] = ()  # Each problem has its path below `at`.
    document: OpenDocument | None = None
    node: str | None = None
    is_saved: bool = True  # The data is saved in the workspace, so it may hold no secret.
    preview: Callable[[Data], list[Line]] | None = None  # It tells what the data would do.
    in_place: Region | None = None  # The value that is being edited is shown here.

    def nearest(self, path: FieldPath, *keys: str) -> Any:
        """Returns the value of one of these keys in the closest record around a path."""
        around = (value_at(self.data, (*path[:length], key)) for length in range(len(path), -1, -1) for key in keys)
        return next((value for value in around if isinstance(value, str)), None)
