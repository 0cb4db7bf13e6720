"""Keeps secrets off the screen and out of the workspace: a secret field takes only a reference."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from planner.diagnostics import FieldPath, Problem
from tui.dialogs.picker import Choice, Picker
from tui.dialogs.prompt import Prompt
from workbench.errors import RunError
from workbench.secrets import SECRET_NAME, remember
from workbench.workspace.editing.shapes import Shape

if TYPE_CHECKING:
    from tui.app import WorkbenchApp

_IN_URL = re.compile(
    r"(://[^/:@\s]*:|\b(?:password|pwd|token|secret|api_?key)=)(?!\$\{)([^\s]+(?=@)|[^&;\s/@]+(?![^&;\s]))", re.I
)
_KEYRING_SERVICE = "flow-workbench"


def is_secret(path: FieldPath, shape: Shape) -> bool:
    """A URL may be written out, without its password. So may a header or an option, unless its name says otherwise."""
    if (key := str(path[-1])).endswith("url") or shape.choices:
        return False
    return (shape.holds == "secret" and len(path) == 1) or (
        shape.holds in (None, "secret") and bool(SECRET_NAME.search(key))
    )


def masked(path: FieldPath, shape: Shape, text: str) -> str:
    return "••••••" if is_secret(path, shape) and "${" not in text else _without_password(text)


def refuse_password(text: str) -> None:
    if _without_password(text) != text:
        raise Problem("a password is never saved in the workspace", "Write ${env.NAME} in its place.")


async def ask_secret(app: WorkbenchApp, path: FieldPath) -> str:
    key = "_".join(map(str, path[-2:]))
    places = [
        Choice("An environment variable", "env", "${env.NAME}"),
        Choice("A file", "file", "${file.PATH}"),
        Choice("The system keyring", "keyring", "type it now"),
        Choice("Text around a reference", "text", "Bearer ${env.TOKEN}"),
    ]
    match await app.ask(Picker(f"Where is the {path[-1]} kept?", places, note="It is never saved in the workspace.")):
        case "env":
            name = await app.ask(Prompt("Variable", re.sub(r"\W", "_", key).upper(), check=_is_name))
            return f"${{env.{name}}}"
        case "file":
            return f"${{file.{await app.ask(Prompt('File', note='Its whole content is the secret.'))}}}"
        case "text":
            return await app.ask(Prompt(str(path[-1]), check=_has_reference))
    secret, user = await app.ask(Prompt(str(path[-1]), secret=True)), f"{app.desk.root.name}.{key}"
    remember(secret)
    await app.in_thread(lambda _: _store(user, secret))
    return f"${{keyring.{_KEYRING_SERVICE}/{user}}}"


def _without_password(text: str) -> str:
    return _IN_URL.sub(lambda found: found[0] if _is_port(found) else f"{found[1]}••••••", text)


def _is_port(found: re.Match[str]) -> bool:
    return found[1].startswith(":") and found.string[found.end() : found.end() + 1] != "@"


def _is_name(text: str) -> None:
    if not text.isidentifier():
        raise Problem("give the variable's name, not its value", "A name is letters, digits and underscores.")


def _has_reference(text: str) -> None:
    if "${" not in text:
        raise Problem("there is no ${...} in this", "Write ${env.NAME} for the secret part.")


def _store(user: str, secret: str) -> None:
    import keyring.errors

    try:
        keyring.set_password(_KEYRING_SERVICE, user, secret)
    except keyring.errors.KeyringError:
        raise RunError("this machine has no keyring to keep it in", "Use an environment variable or a file.") from None
