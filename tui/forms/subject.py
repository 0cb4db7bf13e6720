"""What a form edits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from planner.diagnostics import Diagnostic, FieldPath
from tui.state.sheet import Sheet
from workbench.project.editing.requests import Data, value_at
from workbench.project.editing.shapes import Shape


@dataclass(frozen=True)
class Subject:
    data: Data  # the whole file
    at: FieldPath  # of the record in it
    shape: Shape
    keys: Sequence[str]  # the fields to show
    apply: Callable[..., None]  # takes requests
    problems: Sequence[tuple[FieldPath, Diagnostic]] = ()  # each with its path below `at`
    sheet: Sheet | None = None
    node: str | None = None
    is_saved: bool = True  # into the workspace, where no secret may go

    def nearest(self, path: FieldPath, *keys: str) -> Any:
        """The value of one of these keys, in the closest record around a path."""
        around = (value_at(self.data, (*path[:length], key)) for length in range(len(path), -1, -1) for key in keys)
        return next((value for value in around if isinstance(value, str)), None)
