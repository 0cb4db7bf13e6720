"""This module finds where a server is and who logs in, from a connection's keys and its `url`."""

import ipaddress
import re
import ssl
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote

from workbench.base import secrets
from workbench.base.errors import RunError
from workbench.plugin.settings import ServerSettings

# People leave @, / and # unescaped in passwords, so the last @ ends one, unless it is in an option.
_URL = re.compile(
    r"(?:jdbc:)?(?P<scheme>\w+)(?:\+\w+)?://(?:(?![^@?]*:\d+/[^@]*\?\w+=)(?P<user>[^:/?]*)(?::(?P<password>.*))?@)?"
    r"(?:\[(?P<address>[^]]*)\]|(?P<host>[^:/?]*))(?::(?P<port>\d{1,5}))?(?:/(?P<database>[^?]*))?(?:\?(?P<options>.*))?",
    re.S,
)


@dataclass(frozen=True)
class Login:
    host: str | None
    port: int | None
    database: str | None
    user: str | None
    password: str | None = field(repr=False)
    options: dict[str, str] = field(repr=False)


def login_of(name: str, settings: ServerSettings, schemes: tuple[str, ...]) -> Login:
    url: dict[str, str] = {}
    options: dict[str, str] = {}
    if settings.url:
        found = _URL.fullmatch(settings.url.get_secret_value().strip())
        if not found or found["scheme"].lower() not in schemes:
            raise RunError(f"the url of '{name}' cannot be read", f"Write {schemes[0]}://USER:PASSWORD@HOST:PORT/NAME.")
        options = dict(parse_qsl((found["options"] or "").replace("+", "%2B")))
        url = {key: unquote(value) for key, value in found.groupdict().items() if value}
        url |= {key: options.pop(key) for key in ("host", "user", "password") if key in options}
    password = settings.password.get_secret_value() if settings.password else url.get("password")
    secrets.remember(password or "")
    return Login(
        host=settings.host or url.get("host") or url.get("address"),
        port=settings.port or (int(url["port"]) if "port" in url else None),
        database=settings.database or url.get("database"),
        user=settings.user or url.get("user"),
        password=password,
        options=options,
    )


def is_local(host: str) -> bool:
    """Tells whether a host is loopback or a Unix socket, where TLS has no network to guard."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost" or host.startswith("/")


def public_authorities() -> str:
    """Returns the system's file of certificate authorities, or certifi's where Python knows of none."""
    if found := ssl.get_default_verify_paths().cafile:
        return found
    import certifi

    return certifi.where()
