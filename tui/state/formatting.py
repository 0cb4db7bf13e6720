"""These functions word states and amounts. Wherever there is a colour, there is a glyph too."""

from datetime import datetime

from tui.state.diagram import Tone

Piece = tuple[str, str]  # A piece is a text and its roles, separated by spaces. A later role wins.

SEVERITIES: dict[str, tuple[str, Tone]] = {"error": ("✗", "error"), "warning": ("!", "warning"), "note": ("i", "muted")}

_LEVEL_SECONDS = 60
_STATUSES: dict[str, tuple[str, Tone]] = {
    "SUCCESS": ("✓", "success"),
    "RUNNING": ("►", "running"),
    "SKIPPED": ("–", "muted"),
    "CANCELED": ("■", "warning"),
    "INTERRUPTED": ("■", "warning"),
    "HELD": ("‖", "warning"),
    "PAUSED": ("‖", "warning"),
    "WAITING": ("…", "muted"),
}


def status_mark(status: str) -> tuple[str, Tone]:
    return _STATUSES.get(status, ("✗", "error"))


def status_piece(status: str) -> Piece:
    glyph, tone = status_mark(status)
    return f"{glyph} {status}", tone


def feed_state(state: str, running: bool) -> Piece:
    if running:
        return "► running", "running"
    return ("● started", "success") if state == "started" else ("○ stopped", "muted")


def lag(seconds: float | None) -> Piece:
    """Says how far a replica is behind its source."""
    if seconds is None:
        return "not copied yet", "muted"
    return f"{duration(seconds)} behind", "success" if seconds < _LEVEL_SECONDS else "warning"


def pluralize(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if round(count) == 1 else 's'}"


def short_count(count: int) -> str:
    return f"{count:,}" if count < 10**5 else f"{count // 1000}k" if count < 10**6 else f"{count / 10**6:.1f}M"


def clock(moment: datetime | None) -> str:
    """Formats a moment in the user's own time zone."""
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}" if moment else ""


def rough_duration(seconds: float) -> str:
    """Formats an estimate or a lag, without digits that would mean nothing."""
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds:.2f} s" if seconds < 60 else f"{int(seconds // 60)} min {int(seconds % 60)} s"
