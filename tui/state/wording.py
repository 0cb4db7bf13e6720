"""Messages and help are written for a file's text. These functions restate them for someone who sees a form."""

import re
from collections.abc import Iterable

from planner.diagnostics import Diagnostic

_RESTATED = (
    (r"'(\w+)' is missing", r"\1 needs a value"),
    (r"\b([Ww])rite `(\w+): ([^`]+)`", lambda hit: f"{'S' if hit[1] == 'W' else 's'}et {hit[2]} to {hit[3]}"),
    (r"`(\w+): ([\w.]+)`", r"\1 set to \2"),
    (r"^Remove it\.$", "Clear it."),
    (r"`", ""),
)


def for_form(text: str) -> str:
    for pattern, words in _RESTATED:
        text = re.sub(pattern, words, text)
    return text


def problem_text(found: Diagnostic) -> str:
    """Returns a problem's message and its fix."""
    return f"{for_form(found.message).rstrip('.')}. {for_form(found.fix or '')}".strip()


def place_text(path: Iterable[str | int | None]) -> str:
    """Returns a field's path, with the entries of lists counted from 1, as a form numbers them."""
    return ".".join(str(part + 1 if isinstance(part, int) else part) for part in path if part is not None)


def placed_problem(found: Diagnostic) -> str:
    return ": ".join(filter(None, (place_text((found.operator, *found.field)), problem_text(found))))
