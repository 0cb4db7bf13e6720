"""An editing dialog holds more than a line of typing, so Esc asks before it throws changes away."""

from typing import Any

from tui.dialogs.dialog import Answer, Dialog
from tui.dialogs.picker import Choice, Picker


class EditingDialog(Dialog[Answer]):
    HOLDS_WORK = True
    go = "Apply"  # This labels the key that accepts the dialog.

    @property
    def is_changed(self) -> bool:
        raise NotImplementedError

    def action_accept(self) -> Any:
        raise NotImplementedError

    def action_abandon(self) -> None:
        if self.is_changed:
            self.app.start(self._confirm())
        else:
            super().action_abandon()

    async def _confirm(self) -> None:
        offered = [
            Choice("Keep editing", lambda: None),
            Choice(self.go, self.action_accept),
            Choice("Discard the changes", super().action_abandon),
        ]
        (await self.app.ask(Picker("Your changes have not been applied", offered, numbered=True)))()
