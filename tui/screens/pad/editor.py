"""The pad's editor offers completions in a list at the cursor."""

from contextlib import suppress
from functools import partial

from textual.app import ComposeResult
from textual.widget import Widget

from planner.diagnostics import Problem
from tui.forms.expression import CodeArea
from tui.host import Host
from tui.widgets.grid import Grid, Heading
from tui.widgets.lines import Note
from workbench.jobs.editing.completion import Completion, Vocabulary
from workbench.jobs.pad.completion import Completer, Lookup
from workbench.jobs.pad.statements import Statement, settings_of, statement_at

_LIST_ROWS, _LIST_WIDTH = 6, 48


class SqlEditor(Widget):
    app: Host

    def __init__(self, text: str, completer: Completer) -> None:
        super().__init__()
        self.area = CodeArea(text, compact=True, show_line_numbers=True, highlight_cursor_line=False)
        self.area.cursor_blink = False
        self.list, self.signature = Grid(always_highlighted=True), Note()
        self.list.can_focus = self.list.display = False
        self.completer = completer
        self.offered: list[Completion] = []
        self._word = ""
        self._closed_at: tuple[str, int] | None = (text, len(text))  # The list stays closed at this text and cursor.
        self._listed_at: tuple[str, int] | None = None
        self._asked: set[Lookup] = set()

    def compose(self) -> ComposeResult:
        yield self.area
        yield self.signature
        yield self.list

    def on_mount(self) -> None:
        self.area.move_cursor(self.area.document.end)

    @property
    def statement(self) -> Statement:
        return statement_at(self.area.text, *map(self._index, self.area.selection))

    @property
    def is_offering(self) -> bool:
        self.suggest()
        return bool(self.list.display)

    def replace_text(self, text: str) -> None:
        """Replaces the whole text, as one step of undo."""
        self.area.replace(text, (0, 0), self.area.document.end)
        self.area.move_cursor(self.area.document.end)
        self.close_list()

    def close_list(self) -> None:
        self._closed_at, self.list.display = self._place, False

    def complete(self) -> None:
        row, column = self.area.cursor_location
        self.area.replace(self.offered[self.list.row].text, (row, column - len(self._word)), (row, column))
        self.close_list()

    def on_text_area_changed(self) -> None:
        self.suggest()

    def on_text_area_selection_changed(self) -> None:
        if self._listed_at and self._listed_at[0] == self.area.text and self._listed_at != self._place:
            self.close_list()  # Moving through a text offers nothing, so that the arrows go on moving.

    def on_descendant_blur(self) -> None:
        self.close_list()

    def on_grid_clicked(self) -> None:
        self.complete()

    def suggest(self, again: bool = False) -> None:
        text, cursor = place = self._place
        only_moved = self._listed_at is not None and self._listed_at[0] == text and self._listed_at != place
        if only_moved:
            self.close_list()
        if place == self._listed_at and not again:
            return
        self._listed_at, self.offered = place, []
        with suppress(Problem):  # The header is being written.
            statement = statement_at(text, cursor, cursor)
            if cursor >= statement.start:
                self._offer(text[statement.start : cursor], statement.query[cursor - statement.start :])
        self.list.display = bool(self.offered) and place != self._closed_at

    @property
    def _place(self) -> tuple[str, int]:
        return self.area.text, self._index(self.area.cursor_location)

    def _index(self, location: tuple[int, int]) -> int:
        return int(self.area.document.get_index_from_location(location))  # type: ignore[attr-defined]

    def _offer(self, before: str, after: str) -> None:
        connection, native = settings_of(self.area.text)
        word, found, wanted = self.completer.complete(before, after, connection, native)
        self.signature.say(
            Vocabulary([], self.completer.workspace.settings.functions, native).signature(before), "function"
        )
        for lookup in set(wanted) - self._asked:
            self._asked.add(lookup)
            self.app.start(self._learn(lookup))
        is_wanted = word or before.lower().rstrip(" ").endswith(("from", "join"))
        if not is_wanted or word[:1].isdigit() or any(each.text.casefold() == word.casefold() for each in found[:1]):
            return
        self._word, offered = word, found
        self.offered = offered
        self.list.show(
            [Heading(widest=30), Heading()],
            len(offered),
            lambda row, column: (offered[row].detail, "muted") if column else (offered[row].text, offered[row].role),
        )
        x, y = self.area.cursor_screen_offset - self.region.offset
        self.list.styles.offset = (max(0, min(x - len(word) - 1, self.size.width - _LIST_WIDTH)), y + 1)
        self.list.styles.width, self.list.styles.height = _LIST_WIDTH, min(len(offered), _LIST_ROWS)
        self.list.go(0)

    async def _learn(self, lookup: Lookup) -> None:
        self.completer.known[lookup] = await self.app.in_thread(partial(self._ask, lookup))
        if self.is_attached:
            self.suggest(again=True)

    def _ask(self, lookup: Lookup, cancellation: object) -> list[Completion]:
        return self.completer.learn(lookup)
