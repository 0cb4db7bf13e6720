"""A full screen has the main screen's help and menu."""

from tui.commands.view import help, menu

__all__ = ["help", "menu"]
