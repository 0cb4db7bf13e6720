"""Where a server is and who logs in, from a connection's keys and its `url`."""

import ipaddress
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote

from workbench import secrets
from workbench.connectors.base import DatabaseError
from workbench.connectors.settings import ServerSettings
from workbench.errors import RunError

# People leave @, / and # unescaped in passwords, so the last @ ends one, unless it is in an option.
_URL = re.compile(
    r"(?:jdbc:)?(?P<scheme>\w+)(?:\+\w+)?://(?:(?![^@?]*:\d+/[^@]*\?\w+=)(?P<user>[^:/?]*)(?::(?P<password>.*))?@)?"
    r"(?:\[(?P<address>[^]]*)\]|(?P<host>[^:/?]*))(?::(?P<port>\d{1,5}))?(?:/(?P<database>[^?]*))?(?:\?(?P<options>.*))?",
    re.S,
)
_TLS_FIX = (
    "Check its tls settings: `tls: {ca: FILE}` trusts a private authority, and `tls: {mode: disable}` goes without TLS."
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
    """Loopback or a Unix socket: no network lies between, so TLS has nothing to guard."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost" or host.startswith("/")


def unreachable(name: str, reason: str, tls_fix: str = _TLS_FIX) -> DatabaseError:
    if re.search("certificate|SSL|TLS|secure transport|no encryption", reason):
        fix = tls_fix
    elif re.search("password|denied|role |authentic|ORA-01017", reason, re.I):
        fix = "Check its user, password and database."
    elif re.search("database .* not exist|unknown database|not registered", reason, re.I):
        fix = "Check its database."
    else:
        fix = "Check its host and port, and that the server is running."
    return DatabaseError(secrets.redact(f"cannot connect to '{name}': {reason}"), fix, "connect")
