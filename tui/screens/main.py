"""The main screen has a tree on the left, the canvas above, tabs below, and one line of keys."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.screen import Screen
from textual.widget import Widget

from tui.canvas.view import NARROW
from tui.canvas.widget import Canvas
from tui.host import Host
from tui.keys import EVERYWHERE, Action, key_label
from tui.panels.explorer import Explorer
from tui.panels.tabs import Tabs
from tui.state.document import OpenDocument
from tui.state.formatting import Piece, pluralize, status_piece
from tui.widgets.bar import Bar, BarItem
from tui.widgets.painting import printable, style_of
from tui.widgets.titles import TitleTabs

_LOW = 32  # In a terminal with fewer lines, the canvas gives way to the tabs.
_LEAST_CANVAS, _LEAST_LOW_CANVAS = 12, 6  # These are heights in lines.


class MainScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = "Canvas"
    ALLOW_SELECT = False
    app: Host

    def __init__(self, follow: Callable[[OpenDocument], None]) -> None:
        """`follow` is told of the current document before each redraw."""
        super().__init__(id="_default")
        self._follow = follow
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
            self.app.state.open(name)
        elif self.tabs.click_at(*event.screen_offset):
            return
        if event.button == 3:
            self.app.perform("view.menu", event.screen_offset)

    def on_mouse_up(self) -> None:
        self.app.state.dragged = None

    @property
    def pane(self) -> Widget:
        """Returns the pane that has the focus."""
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
        app, document = self.app, self.app.state.current
        if document and app.imported.is_set():
            self._follow(document)
        self.canvas.hint = self._hint()
        self.canvas.show(document)
        self._fit_canvas()
        labels = {name: name + " ●" * each.draft.dirty for name, each in app.state.documents.items()}
        self.files.show(labels, document.name if document else None)
        if (status := self._status_pieces()) != self._status:
            self._status = status
            styled = (Text(printable(text), style_of(app, role)) for text, role in status)
            self.drawing.border_subtitle = Text(" · ").join(styled)
        self.explorer.follow(quick=True)
        self.tabs.show()
        self._draw_title()
        self._draw_keys()

    def _fit_canvas(self) -> None:
        """Gives the canvas the lines that its diagram needs, up to a good half, and leaves the rest to the tabs."""
        lines, scene = self.app.size.height, self.canvas.scene
        width, drawn = scene.size
        if lines < _LOW:
            wanted, most = max(_LEAST_LOW_CANVAS, drawn + 2 + (width > scene.room)), (lines - 2) // 2
        else:  # The spare lines take a node that is dropped below the others.
            wanted, most = max(_LEAST_CANVAS, drawn + 6), lines * 3 // 5
        height = None if self.maximised else min(wanted, most)
        if height != self._canvas_height:
            self._canvas_height = self.drawing.styles.height = height

    def _hint(self) -> list[Piece]:
        state = self.app.state
        if state.open_error and not state.current:
            return [(f"✗ {state.open_error}", "error")]
        id, what = (
            ("nodes.add", "to add a source") if state.current else ("files.new", "for a new flow, pipeline or feed")
        )
        keys = self.app.keymap.actions[id].keys.split()
        return [("Press ", "muted"), (key_label(keys[0]) if keys else "m", "key"), (f" {what}", "muted")]

    def _status_pieces(self) -> list[Piece]:
        if not (document := self.app.state.current):
            return []
        pieces: list[Piece] = [(f"in {document.path_to('')}", "key")] if document.path_to("") else []
        if document.run:
            pieces.append(status_piece(document.run.status))
        if not document.review:
            return [*pieces, ("checking…", "muted")]
        severities = [found.severity for found in document.review.diagnostics]
        pieces += [(pluralize(count, word), word) for word in ("error", "warning") if (count := severities.count(word))]
        if document.review.plan and document.review.plan.stages and "error" not in severities:
            pushdown = document.review.plan.pushdown
            pieces.append((f"{'no' if pushdown == 'none' else pushdown} pushdown", "muted"))
        return pieces

    def _draw_title(self) -> None:
        state, perform = self.app.state, self.app.perform
        left = [
            BarItem("", "Flow Workbench", partial(perform, "view.palette"), "heading"),
            BarItem("", state.root.name[:20]),
        ]
        buttons = {"files.new": "New", "files.open": "Open", "view.tree": "Tree", "running.operations": "Runs"}
        offered = {action.id for action in self.app.actions(*EVERYWHERE)}
        right = [BarItem("", label, partial(perform, id), "muted") for id, label in buttons.items() if id in offered]
        if state.opened:
            context = f"context: {(state.opened.context or 'default')[:16]}"
            role = "warning name" if state.opened.context else "muted"
            right.append(BarItem("", context, partial(perform, "connections.switch_context"), role))
        self.title_bar.show(left, right)

    def _draw_keys(self) -> None:
        app = self.app

        def item(action: Action, label: str) -> BarItem:
            return BarItem(key_label(next(iter(action.keys.split()), "")), label, partial(app.perform, action.id))

        scopes, facts = app.scopes_in(self), app.state.facts()
        reached = (
            a
            for a in app.actions(*scopes)
            if a.bar and (not a.keys or app.keymap.find(a.keys.split()[0], scopes, facts) is a)
        )
        urgent_first = sorted(reached, key=lambda action: action.when not in ("paused", "running", "resumable"))
        lasting = {"view.menu": "Menu", "view.help": "Help"}
        self.key_bar.show(
            [item(action, action.bar) for action in urgent_first],
            [item(app.keymap.actions[id], label) for id, label in lasting.items()],
        )
