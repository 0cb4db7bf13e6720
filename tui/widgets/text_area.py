"""This text area shows no character that a terminal would obey."""

from rich.text import Text
from textual.widgets import TextArea

from tui.widgets.painting import printable


class PlainArea(TextArea):
    def get_line(self, line_index: int) -> Text:
        parts = self.document.get_line(line_index).split("\t")
        return Text("\t".join(map(printable, parts)), end="", no_wrap=True)
