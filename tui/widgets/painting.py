"""This module gives text the theme's style for its roles. No text on the screen is ever read as markup."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.strip import Strip
from textual.widget import Widget

from tui.state.formatting import Piece

# Each role has a colour and a background, which are theme variables, and attributes.
_ROLES = {
    "pane": ("foreground", "background", ""),
    "plain": ("foreground", "", ""),
    "muted": ("foreground-muted", "", ""),
    "guide": ("foreground-disabled", "", ""),
    "name": ("", "", "bold"),
    "null": ("foreground-muted", "", "italic"),
    "selected": ("text-accent", "", ""),
    "key": ("text-accent", "", "bold"),
    "heading": ("text-primary", "", "bold"),
    "engine": ("text-primary", "", ""),
    "running": ("text-primary", "", "bold"),
    "success": ("text-success", "", ""),
    "warning": ("text-warning", "", ""),
    "error": ("text-error", "", ""),
    "note": ("foreground-muted", "", ""),
    "wrong": ("text-error", "", "underline"),
    "keyword": ("text-primary", "", "bold"),
    "function": ("text-primary", "", ""),
    "string": ("text-success", "", ""),
    "number": ("text-warning", "", ""),
    "parameter": ("text-accent", "", "italic"),
    "chip": ("", "panel", ""),
    "cursor": ("block-cursor-foreground", "block-cursor-background", ""),
    "resting": ("", "block-cursor-blurred-background", ""),
}
# A theme has too few colours to tell kinds of nodes and databases apart, so these degrees of hue are fitted to it.
_HUES = {"blue": 210, "purple": 270, "teal": 178, "pink": 325, "yellow": 48, "green": 125}
_ROLES |= {hue: (hue, "", "") for hue in _HUES} | {f"on-{hue}": ("", f"{hue}-tint", "") for hue in _HUES}
_CONTROLS = {chr(code): chr(ord("␀") + code) for code in range(32)} | {"\n": "↵", "\t": "→"}


def style_of(app: App[Any], roles: str) -> Style:
    return _style(app, app.theme, roles)


@lru_cache(maxsize=1024)
def _style(app: App[Any], theme: str, roles: str) -> Style:
    variables = app.get_css_variables()

    def colour(name: str, over: Color) -> Color:
        hue, _, is_tint = name.partition("-")
        if hue in _HUES:
            pure = Color.from_hsl(_HUES[hue] / 360, 0.65, 0.68 if app.current_theme.dark else 0.33)
            return over.blend(pure, 0.25) if is_tint else pure
        value = variables[name]
        return over.get_contrast_text() if value.startswith("auto") else over + Color.parse(value.split()[0])

    style, behind = Style(), Color.parse(variables["background"])
    for role in roles.split():
        text, background, attributes = _ROLES[role]
        if background:
            behind = colour(background, behind)
            style += Style(bgcolor=behind.rich_color)
        style += Style.parse(attributes) + Style(color=colour(text, behind).rich_color if text else None)
    return style


def painted(widget: Widget, pieces: Iterable[Piece], width: int, behind: str = "pane") -> Strip:
    app, theme = widget.app, widget.app.theme
    segments = [Segment(text, _style(app, theme, f"{behind} {roles}")) for text, roles in pieces if text]
    return Strip(segments).adjust_cell_length(width, _style(app, theme, behind))


def printable(text: str) -> str:
    """Returns the text on one line, without any character that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else _CONTROLS.get(char, "·") for char in text)


def fit(text: str, width: int) -> str:
    """Pads or cuts the text to exactly `width` cells."""
    text = printable(text[: 4 * width + 4])
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, max(0, width - 1)) + "…"


def fit_pieces(pieces: Iterable[Piece], width: int) -> list[Piece]:
    fitted = []
    for text, roles in pieces:
        if width <= 0:
            break
        size = min(width, cell_len(printable(text[: 4 * width + 4])))
        fitted.append((fit(text, size) if size else "", roles))
        width -= size
    return [*fitted, (" " * width, "")]
