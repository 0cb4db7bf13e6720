"""The main screen: a tree on the left, the canvas above, tabs below, and one line of keys."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.screen import Screen
from textual.widget import Widget

from tui.canvas.widget import NARROW, Canvas
from tui.explorer import Explorer
from tui.keys import EVERYWHERE, Action, key_label
from tui.panels.tabs import Tabs
from tui.state.words import counted, status_piece
from tui.widgets.bar import Bar, Item
from tui.widgets.painting import Piece, printable, style_of
from tui.widgets.titles import TitleTabs

if TYPE_CHECKING:
    from tui.app import WorkbenchApp

_LOW = 32  # lines of the terminal under which the canvas gives way to the tabs
_LEAST_CANVAS, _LEAST_LOW_CANVAS = 16, 6  # lines


class Studio(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = "Canvas"
    ALLOW_SELECT = False
    app: WorkbenchApp

    def __init__(self) -> None:
        super().__init__(id="_default")
        self.title_bar, self.key_bar = Bar(id="title"), Bar(id="keys")
        self.explorer, self.canvas, self.tabs = Explorer(), Canvas(), Tabs()
        self.drawing = Container(self.canvas, id="drawing", classes="pane focused")
        self.files = TitleTabs(self.drawing)
        self.maximised: Widget | None = None
        self.tree_wanted: bool | None = None
        self._canvas_height: int | None = None
        self._status: list[Piece] | None = None

    def compose(self) -> ComposeResult:
        yield self.title_bar
        with Horizontal():
            yield self.explorer
            with Vertical(id="work"):
                yield self.drawing
                yield self.tabs
        yield self.key_bar

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())
        self.arrange_panes()
        self._draw()

    def on_resize(self) -> None:
        self.arrange_panes()
        self.call_after_refresh(self.redraw)

    def on_descendant_focus(self) -> None:
        if self.maximised and self.pane is not self.maximised:
            self.maximised = None
            self.arrange_panes()
        for pane in (self.explorer, self.drawing, self.tabs):
            pane.set_class(pane is self.pane, "focused")
        self._draw_keys()

    def on_click(self, event: events.Click) -> None:
        if name := self.files.at(*event.screen_offset):
            self.app.desk.open(name)
        elif self.tabs.click_at(*event.screen_offset):
            return
        if event.button == 3:
            self.app.perform("view.menu", event.screen_offset)

    def on_mouse_up(self) -> None:
        self.app.desk.dragged = None

    @property
    def pane(self) -> Widget:
        """The one that has the focus."""
        chain = self.focused.ancestors_with_self if self.focused else ()
        return next((pane for pane in (self.explorer, self.tabs) if pane in chain), self.drawing)

    def arrange_panes(self) -> None:
        size, only = self.app.size, self.maximised
        wanted = size.width >= NARROW if self.tree_wanted is None else self.tree_wanted
        self.explorer.display = only is self.explorer or (wanted and not only)
        self.explorer.set_class(only is self.explorer, "alone")
        self.query_one("#work").display = only is not self.explorer
        self.drawing.display = only is not self.tabs
        self.tabs.display = only is not self.drawing
        self.set_class(size.height < _LOW, "low")
        self._fit_canvas()

    def redraw(self) -> None:
        if self.is_mounted:
            self._draw()

    def _draw(self) -> None:
        app, sheet = self.app, self.app.desk.current
        if sheet and app.upkeep.imported.is_set():
            app.upkeep.follow(sheet)
        self.canvas.hint = self._hint()
        self.canvas.show(sheet)
        self._fit_canvas()
        labels = {name: name + " ●" * each.draft.dirty for name, each in app.desk.sheets.items()}
        self.files.show(labels, sheet.name if sheet else None)
        if (status := self._status_pieces()) != self._status:
            self._status = status
            styled = (Text(printable(text), style_of(app, role)) for text, role in status)
            self.drawing.border_subtitle = Text(" · ").join(styled)
        self.explorer.follow(quick=True)
        self.tabs.show()
        self._draw_title()
        self._draw_keys()

    def _fit_canvas(self) -> None:
        """A low diagram leaves its room to the tabs."""
        lines, scene = self.app.size.height, self.canvas.scene
        if lines < _LOW:
            wanted, room = max(_LEAST_LOW_CANVAS, scene.tops[-1] + 2), (lines - 2) * 2 // 5
        else:
            wanted, room = max(_LEAST_CANVAS, scene.tops[-1] + 4), lines // 2 - 1
        height = wanted if wanted < room and (scene.slots or lines >= _LOW) and not self.maximised else None
        if height != self._canvas_height:
            self._canvas_height = self.drawing.styles.height = height

    def _hint(self) -> list[Piece]:
        desk = self.app.desk
        if desk.trouble and not desk.current:
            return [(f"✗ {desk.trouble}", "error")]
        id, what = (
            ("nodes.add", "to add a source") if desk.current else ("files.new", "for a new flow, pipeline or feed")
        )
        keys = self.app.keymap.actions[id].keys.split()
        return [("Press ", "muted"), (key_label(keys[0]) if keys else "m", "key"), (f" {what}", "muted")]

    def _status_pieces(self) -> list[Piece]:
        if not (sheet := self.app.desk.current):
            return []
        pieces: list[Piece] = [(f"in {sheet.path_to('')}", "key")] if sheet.path_to("") else []
        if sheet.run:
            pieces.append(status_piece(sheet.run.status))
        if not sheet.review:
            return [*pieces, ("checking…", "muted")]
        severities = [found.severity for found in sheet.review.diagnostics]
        pieces += [(counted(count, word), word) for word in ("error", "warning") if (count := severities.count(word))]
        if sheet.review.plan and sheet.review.plan.stages and "error" not in severities:
            pushdown = sheet.review.plan.pushdown
            pieces.append((f"{'no' if pushdown == 'none' else pushdown} pushdown", "muted"))
        return pieces

    def _draw_title(self) -> None:
        desk, perform = self.app.desk, self.app.perform
        left = [Item("", "Flow Workbench", partial(perform, "view.palette"), "heading"), Item("", desk.root.name[:20])]
        buttons = {"files.new": "New", "files.open": "Open", "view.tree": "Tree", "running.operations": "Runs"}
        offered = {action.id for action in self.app.actions(*EVERYWHERE)}
        right = [Item("", label, partial(perform, id), "muted") for id, label in buttons.items() if id in offered]
        if desk.opened:
            context = f"context: {(desk.opened.context or 'default')[:16]}"
            role = "warning name" if desk.opened.context else "muted"
            right.append(Item("", context, partial(perform, "connections.switch_context"), role))
        self.title_bar.show(left, right)

    def _draw_keys(self) -> None:
        app = self.app

        def item(action: Action, label: str) -> Item:
            return Item(key_label(next(iter(action.keys.split()), "")), label, partial(app.perform, action.id))

        scopes, facts = app.scopes_in(self), app.desk.facts()
        reached = (
            a
            for a in app.actions(*scopes)
            if a.bar and (not a.keys or app.keymap.find(a.keys.split()[0], scopes, facts) is a)
        )
        lasting = {"view.menu": "Menu", "view.help": "Help"}
        self.key_bar.show(
            [item(action, action.bar) for action in reached],
            [item(app.keymap.actions[id], label) for id, label in lasting.items()],
        )
