"""Preferences are the user's own theme and keys, which belong to no workspace."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from planner.diagnostics import Diagnostic, suggest
from tui.keys import ACTIONS
from workbench.project.document import Document
from workbench.project.editing.requests import Put, applied


@dataclass(frozen=True)
class Preferences:
    theme: str = "textual-dark"
    keys: dict[str, str] = field(default_factory=dict)


def preferences_path() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "flow-workbench" / "screen.yaml"


def read_preferences(themes: list[str]) -> Preferences:
    document = _document()
    theme, keys = document.data.get("theme") or Preferences.theme, document.data.get("keys") or {}
    ids = [action.id for action in ACTIONS]
    for key in document.data.keys() - {"theme", "keys"}:
        raise document.error(Diagnostic(f"unknown key '{key}'", suggest(key, ("theme", "keys"), "keys"), field=(key,)))
    if theme not in themes:
        raise document.error(
            Diagnostic("there is no such theme", suggest(str(theme), themes, "themes"), field=("theme",))
        )
    if not isinstance(keys, dict):
        raise document.error(Diagnostic("expected actions and their keys", "Write `nodes.add: +`.", field=("keys",)))
    for id in keys.keys() - ids:
        raise document.error(Diagnostic(f"there is no action '{id}'", suggest(id, ids, "actions"), field=("keys", id)))
    spelled = {
        id: " ".join(map(str, bound)) if isinstance(bound, list) else str(bound or "") for id, bound in keys.items()
    }
    return Preferences(theme, spelled)


def remember_theme(theme: str) -> None:
    from workbench.project.editing.saving import rewritten, save

    document = _document()
    save(rewritten(document, applied(document.data, Put(("theme",), theme))))


def _document() -> Document:
    path = preferences_path()
    return Document.load(path) if path.exists() else Document.parse("", path)
