"""This module looks up `${env.NAME}`, `${file.PATH}` and `${keyring.SERVICE/USER}`, and masks secrets.

Each secret that is looked up is remembered, so that a message which repeats it can be cleaned.
"""

import html
import json
import os
import re
from base64 import b64encode
from collections.abc import Iterator
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus, unquote

from planner.diagnostics import Problem
from planner.templates import SETTINGS_SYNTAX, Placeholder

SECRET_NAME = re.compile(
    r"passw|pwd|passphrase|secret|token|credential|authorization|(api|access|account|private).?key", re.I
)
# Unlike the names above, these are sure to be those of secrets.
PASSWORD = re.compile(r"(?:client_|access_|api_?)?(?:password|pwd|secret|token)|api_?key", re.I)

# It must not match a host and port, as in h:80/?to=a@b.
_USER = r"://(?:(?<!http://)(?<!https://)|(?![^/:@\s]*:\d+[/?]))[^/:@\s]*:"
_WRITTEN_IN_URL = re.compile(rf"({_USER})(?!\$\{{)\S+(?=@)|(\b(?:{PASSWORD.pattern})=)(?!\$\{{)[^&;\s]+", re.I)
# `key=id` is no secret.
_IN_URL = re.compile(rf"{_USER}(\S+)@|(?:password|token|secret|key(?==[^&;\s]{{4}}))=([^&;\s]+)", re.I)
_KEY = re.compile(r"(?=.*[A-Z0-9])[\w:=-]{12,}")
_MIN_LENGTH = 4  # A shorter text is part of many words, so it is masked only where it stands alone.
_MIN_PART = 8  # A line of a key file, or a piece of base64, is masked from this length on.
_MIN_START = 16  # A secret that was cut short is masked if this many letters and digits are left.
_LETTER, _OTHERS = re.compile(r"[^\W_]"), re.compile(r"[\W_]+")
_known: set[str] = set()
_bare: set[str] = set()  # These are the secrets with only their letters and digits.
_short: set[str] = set()


def expand(text: str, root: Path, field: str = "", is_secret: bool = False) -> str:
    """Replaces the references in the value of `field`. Raises a Problem for one that leads nowhere."""

    def value(placeholder: Placeholder) -> str:
        source, name = placeholder.name.split(".", 1)
        found = _look_up(source, name, root)
        if is_secret or names_secret(placeholder.text, field):
            remember(found)
        return found

    expanded = SETTINGS_SYNTAX.fill(text, value)
    for found in _IN_URL.finditer(expanded):
        remember(unquote(found[1] or found[2]))
    return expanded


def is_marked(declaration: Any) -> bool:
    """Returns whether a parameter's YAML sets `secret` to any text that counts as true."""
    written = declaration.get("secret") if isinstance(declaration, dict) else None
    return str(written).lower() in ("true", "t", "yes", "y", "on", "1")


def names_secret(text: str, field: str = "") -> bool:
    """Returns whether the value of `field` refers to a secret, going by the names of the field and the reference."""
    named = (name.split(".", 1) for name in SETTINGS_SYNTAX.names(text))
    return any(  # PWD is the shell's folder, and not a password.
        source == "keyring" or SECRET_NAME.search(field if name == "PWD" else f"{field} {name}")
        for source, name in named
    )


def remember(secret: str) -> None:
    if len(secret) >= _MIN_LENGTH:
        _known.update(_spellings(secret))
    elif secret.strip():
        _short.update(_spellings(secret))
    if len(bare := _OTHERS.sub("", secret)) >= _MIN_PART and "://" not in secret:  # Many URLs start alike.
        _bare.update((bare, bare.lower()))  # A pattern of ILIKE is sent in lower case.


def forget() -> None:
    """Empties the registry of secrets, which is shared by the whole process."""
    for registry in (_known, _bare, _short):
        registry.clear()


def hide_in_url(text: str, mask: str = "***") -> str:
    """Hides a password or token that is written out. A reference to one stays."""
    return _WRITTEN_IN_URL.sub(rf"\1\2{mask}", text)


def remember_webhook(url: str) -> None:
    """Remembers the last part of a webhook's path, which is its password."""
    for key in filter(_KEY.fullmatch, url.partition("?")[0].rstrip("/").split("/")[3:][-1:]):
        remember(key)


def holds_secret(text: str) -> bool:
    """Returns whether the text holds a secret. A very short one cannot be told from any other value."""
    return any(secret in text for secret in _known.copy())


def redact(text: str) -> str:
    for secret in sorted(_known.copy(), key=len, reverse=True):
        text = text.replace(secret, "***")
    for secret in sorted(_short.copy(), key=len, reverse=True):
        text = re.sub(rf"(?<![\w*]){re.escape(secret)}(?![\w*])", "***", text)
    return _without_remains(text)


def traceback_of(error: BaseException) -> str:
    import traceback

    return redact("".join(traceback.format_exception(error)))


def hide_causes(error: BaseException) -> None:
    """Drops the errors that led to this one if they hold a secret, because a traceback would print them."""
    if (cause := error.__cause__ or error.__context__) and "***" in traceback_of(cause):
        error.__cause__ = error.__context__ = None


def _without_remains(text: str) -> str:
    """Hides a secret that was cut short, or whose signs were escaped in yet another way, as for LIKE."""
    letters = _OTHERS.sub("", text)
    for secret in _bare.copy():
        if (start := secret[:_MIN_START]) in letters:
            places = [letter.start() for letter in _LETTER.finditer(text)]
            for at in reversed([found.start() for found in re.finditer(start, letters)]):
                length = sum(takewhile(bool, map(eq, secret, letters[at : at + len(secret)])))
                text = f"{text[: places[at]]}***{text[places[at + length - 1] + 1 :]}"
                letters = letters[:at]  # An earlier match must end here.
            letters = _OTHERS.sub("", text)
    return text


def _spellings(secret: str) -> Iterator[str]:
    """Yields the secret as URLs, SQL, JSON, Python, HTML and base64 write it."""
    content = secret.encode(errors="surrogateescape")
    yield from (secret, html.escape(secret))
    for encoded in (quote(content), quote(content, safe=""), quote_plus(content)):
        yield from (encoded, re.sub("%..", lambda code: code[0].lower(), encoded))
    yield secret.replace("'", "''")
    yield from (secret.replace("\\", "\\\\").replace("'", escaped) for escaped in ("''", "\\'"))
    for quoted in (json.dumps(secret), json.dumps(secret, ensure_ascii=False), repr(secret), repr(content)[1:]):
        yield from (quoted[1:-1], quoted[1:-1].replace("/", "\\/"))
    parts = [line.strip() for line in secret.splitlines()]
    for shift in range(3):  # In base64, the characters at either end also depend on the text around the secret.
        parts.append(b64encode(bytes(shift) + content).decode()[shift and shift + 1 : (shift + len(content)) * 4 // 3])
    yield from (part for part in parts if len(part) >= _MIN_PART)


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
