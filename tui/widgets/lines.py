"""These widgets show text, wrapped to the available width."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from rich.cells import cell_len, chop_cells
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tui.state.formatting import Piece
from tui.widgets.painting import painted, printable

Line = list[Piece]


class TextLines(ScrollView, can_focus=True):
    def __init__(self, lines: Iterable[Line] = (), **options: Any) -> None:
        super().__init__(**options)
        self.lines = list(lines)
        self._wrapped: list[Line] = []
        self._width: int | None = None

    @property
    def text(self) -> str:
        return "\n".join("".join(text for text, _ in line) for line in self.lines)

    def show(self, lines: Iterable[Line]) -> None:
        if (lines := list(lines)) != self.lines:
            self.lines = lines
            height, self._width = len(self._wrapped), None
            self._wrap(self.size.width)
            self.refresh(layout=height != len(self._wrapped))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._wrap(width)
        return len(self._wrapped)

    def on_resize(self) -> None:
        self._wrap(self.size.width)

    def _wrap(self, width: int) -> None:
        if width and width != self._width:
            self._width = width
            self._wrapped = [part for line in self.lines for part in wrapped(line, max(10, width - 2))]
            self.virtual_size = Size(0, len(self._wrapped))
            self.refresh()

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        return painted(self, [(" ", ""), *self._wrapped[y]] if y < len(self._wrapped) else [], self.size.width)


class Note(TextLines, can_focus=False):
    """A line or two under a pane."""

    def say(self, text: str, role: str = "muted") -> None:
        self.show([[(text, role)]])


def split_lines(pieces: Iterable[Piece], indent: str = "") -> list[Line]:
    lines: list[Line] = [[(indent, "")]]
    for text, role in pieces:
        first, *others = text.split("\n")
        lines[-1].append((first, role))
        lines += [[(indent, ""), (other, role)] for other in others]
    return lines


def wrapped(line: Line, width: int) -> Iterator[Line]:
    """Wraps a line. The later parts keep the first one's indentation."""
    line = [(printable(text), role) for text, role in line]
    whole = "".join(text for text, _ in line)
    if cell_len(whole) <= width:
        yield line
        return
    indent = " " * min(len(whole) - len(whole.lstrip()), width // 2)
    part: Line = []
    used = 0
    for text, role in line:
        for word in re.findall(r"\S+\s*|\s+", text):
            for chunk in chop_cells(word, width - len(indent)):
                if part and used + cell_len(chunk.rstrip()) > width:
                    yield part
                    part, used = [(indent, "")], len(indent)
                part.append((chunk, role))
                used += cell_len(chunk)
    yield part
