"""A full screen covers the main one, and takes its keys from the action table as the main one does."""

from functools import partial

from tui.dialogs.dialog import Dialog
from tui.keys import Action, key_label
from tui.widgets.bar import BarItem


class FullScreen(Dialog[None]):
    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.add_class("full")

    def on_mount(self) -> None:
        self.draw_keys()

    def on_descendant_focus(self) -> None:
        self.draw_keys()

    def draw_keys(self) -> None:
        app = self.app

        def item(action: Action, label: str) -> BarItem:
            return BarItem(key_label(action.keys.split()[0]), label, partial(app.perform, action.id))

        actions = [action for action in app.actions(*app.scopes_in(self)) if action.keys]
        help = [item(action, "Help") for action in actions if action.id.endswith(".help")][:1]
        leave = BarItem("esc", "Back", self.action_abandon)
        self.bar.show([item(action, action.bar) for action in actions if action.bar], [*help, leave])
