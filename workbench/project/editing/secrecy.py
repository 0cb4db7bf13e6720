"""This module finds the secret fields. They take only a reference, and a value written by hand is not shown."""

from planner.diagnostics import FieldPath, Problem
from planner.templates import PIPELINE_SYNTAX
from workbench.base.errors import RunError
from workbench.base.secrets import SECRET_NAME, hide_in_url, is_marked, remember
from workbench.project.editing.requests import Data, value_at
from workbench.project.editing.shapes import Shape

_MASK = "••••••"
_KEYRING_SERVICE = "flow-workbench"


def is_secret(data: Data, path: FieldPath, shape: Shape) -> bool:
    """Returns whether a field is secret. A URL is not, and a header or an option is only if its name says so."""
    key = str(path[-1])
    if key == "default":
        return is_marked(value_at(data, path[:-1]))
    if key.endswith("url") or shape.choices or shape.holds not in (None, "secret"):
        return False
    return (shape.holds == "secret" and len(path) == 1) or SECRET_NAME.search(key) is not None


def shown(data: Data, path: FieldPath, shape: Shape) -> str:
    text = value_at(data, path)
    if not isinstance(text, str):
        return ""
    return _MASK if is_secret(data, path, shape) and not PIPELINE_SYNTAX.names(text) else hide_in_url(text, _MASK)


def refuse_password(text: str) -> None:
    if hide_in_url(text, _MASK) != text:
        raise Problem("a password is never saved in the workspace", "Write ${env.NAME} in its place.")


def store_in_keyring(user: str, secret: str) -> str:
    """Stores a secret in the keyring, and returns the reference to it."""
    import keyring.errors

    remember(secret)
    try:
        keyring.set_password(_KEYRING_SERVICE, user, secret)
    except keyring.errors.KeyringError:
        raise RunError("this machine has no keyring to keep it in", "Use an environment variable or a file.") from None
    return f"${{keyring.{_KEYRING_SERVICE}/{user}}}"
