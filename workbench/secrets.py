"""Values kept out of the workspace: `${env.NAME}`, `${file.PATH}` and `${keyring.SERVICE/USER}`.

Each secret that is looked up is remembered, so that a message which repeats it can be cleaned.
"""

import html
import json
import os
import re
from pathlib import Path
from urllib.parse import quote, quote_plus, unquote

from planner.diagnostics import Problem

REFERENCE = re.compile(r"\$\{(env|file|keyring)\.([^}]+)\}")
SECRET_NAME = re.compile(
    r"passw|pwd|passphrase|secret|token|credential|authorization|(api|access|account|private).?key", re.I
)

_IN_URL = re.compile(r"://[^/:@\s]*:([^\s]+)@|(?:password|token|secret|key)=([^&;\s]+)", re.I)
_MIN_LENGTH = 4  # hiding every "a" would garble a message, and tell the secret by its gaps
_MIN_LINE = 12
_known: set[str] = set()


def expand(text: str, root: Path, field: str = "", is_secret: bool = False) -> str:
    """Replaces the references in the value of `field`. Raises a Problem for one that leads nowhere."""

    def value(reference: re.Match[str]) -> str:
        source, name = reference.groups()
        found = _look_up(source, name, root)
        if is_secret or source == "keyring" or SECRET_NAME.search(f"{field} {name}"):
            remember(found)
        return found

    expanded = REFERENCE.sub(value, text)
    for found in _IN_URL.finditer(expanded):
        remember(unquote(found[1] or found[2]))
    return expanded


def remember(secret: str) -> None:
    if len(secret) >= _MIN_LENGTH:
        in_urls = quote(secret), quote(secret, safe=""), quote_plus(secret)
        in_sql = secret.replace("'", "''"), secret.replace("\\", "\\\\").replace("'", "\\'")
        quoted = (text[1:-1] for text in (json.dumps(secret), json.dumps(secret, ensure_ascii=False), repr(secret)))
        lines = (line.strip() for line in secret.splitlines() if len(line.strip()) >= _MIN_LINE)  # of a key file
        _known.update((secret, *in_urls, *in_sql, *quoted, *lines, html.escape(secret)))


def redact(text: str) -> str:
    for secret in sorted(_known.copy(), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text


def _look_up(source: str, name: str, root: Path) -> str:
    if source == "env":
        if name not in os.environ:
            raise Problem(f"the environment variable {name} is not set", f"Set it first: export {name}=...")
        return os.environ[name]
    if source == "file":
        try:
            return (root / Path(name).expanduser()).read_text("utf-8-sig").rstrip("\r\n")
        except (OSError, UnicodeError) as error:
            raise Problem(f"cannot read {name}: {getattr(error, 'strerror', 'it is not UTF-8 text')}") from None
    return _from_keyring(*name.rpartition("/")[::2])


def _from_keyring(service: str, user: str) -> str:
    import keyring.errors

    if not service:
        raise Problem(f"'{user}' names no keyring entry", "Write ${keyring.SERVICE/USER}.")
    try:
        found = keyring.get_password(service, user)
    except keyring.errors.KeyringError as error:
        raise Problem(f"cannot open the system keyring: {error}") from None
    if found is None:
        raise Problem(f"the keyring has nothing for {service}/{user}", f"Store it: keyring set {service} {user}")
    return found
