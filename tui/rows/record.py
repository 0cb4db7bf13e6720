"""This dialog shows one row as a record: a line for each column, and for each part of a nested value."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from rich.text import Text
from textual.binding import Binding
from textual.widget import Widget

from planner.types import DataType
from tui.dialogs.dialog import Dialog
from tui.rows.paged import PagedRows
from tui.widgets.grid import Cell, Grid, Heading
from tui.widgets.lines import TextLines, split_lines
from tui.widgets.painting import printable
from tui.widgets.values import value_cell
from workbench.jobs.browsing.values import parts_of, value_text

_DEEPEST = 20
_LONGEST = 100_000  # The text under the record shows this many characters of a value.


class _Field(NamedTuple):
    depth: int
    name: str
    value: Any
    type: str
    parts: int


class RecordDialog(Dialog[None]):
    BINDINGS = [
        Binding("enter,q", "abandon"),
        Binding("left_square_bracket", "step(-1)"),
        Binding("right_square_bracket", "step(1)"),
        Binding("y", "copy"),
        Binding("Y", "copy_row"),
    ]
    KEYS = {"left_square_bracket": "Previous row", "right_square_bracket": "Next row", "y": "Copy", "Y": "Copy as JSON"}
    KEYS |= {"escape": "Close"}

    def __init__(self, source: PagedRows) -> None:
        super().__init__("")
        self.source = source
        self.grid, self.whole = Grid(always_highlighted=True), TextLines()
        self.fields: list[_Field] = []

    def body(self) -> Iterable[Widget]:
        return (self.grid, self.whole)

    def on_mount(self) -> None:
        self._present()
        tops = [at for at, field in enumerate(self.fields) if not field.depth]
        self.call_after_refresh(self.grid.go, tops[self.source.shown[self.source.grid.column]])

    def clicked_outside(self) -> None:
        self.action_abandon()

    def on_grid_moved(self) -> None:
        value = self.fields[self.grid.row].value
        self.whole.show(split_lines([("∅ NULL", "null") if value is None else (value_text(value)[:_LONGEST], "")]))

    def action_step(self, by: int) -> None:
        if self.source.pager and self.source.pager.has(row := self.source.grid.row + by):
            self.source.grid.go(row)
            self._present()

    def action_copy(self) -> None:
        value = self.fields[self.grid.row].value
        self.app.copy_to_clipboard("" if value is None else value_text(value))
        self.app.tell("Copied the value")

    def action_copy_row(self) -> None:
        self.app.copy_to_clipboard(value_text({field.name: field.value for field in self.fields if not field.depth}))
        self.app.tell("Copied the row")

    def _present(self) -> None:
        pager, row = self.source.pager, self.source.grid.row
        assert pager is not None
        columns = ((column.name, pager.value(row, at), column.type) for at, column in enumerate(pager.columns))
        fields = self.fields = list(_unfolded(columns, 0))

        def cell(row: int, column: int) -> Cell:
            depth, name, value, type, parts = fields[row]
            if column < 2:
                return (type, "muted") if column else ("  " * depth + name, "" if depth else "name")
            return (f"▾ {parts:,}", "guide") if parts else value_cell(value)

        self.box.border_title = Text(printable(f"{self.source.subject}: row {row + 1:,}"))
        self.grid.styles.height = min(len(fields), max(3, self.app.size.height - 11))
        self.grid.show([Heading(widest=30), Heading(widest=16), Heading()], len(fields), cell)
        self.grid.go()


def _unfolded(entries: Iterable[tuple[str, Any, DataType]], depth: int, in_text: bool = False) -> Iterator[_Field]:
    """The parts of a JSON text have no types of their own."""
    for name, value, type in entries:
        parts = list(parts_of(value, type)) if depth < _DEEPEST else []
        yield _Field(depth, name, value, "" if in_text else type.kind if type.is_nested else str(type), len(parts))
        yield from _unfolded(parts, depth + 1, in_text or isinstance(value, str))
