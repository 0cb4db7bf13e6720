"""Whether a connection answers, for the doctor and the screen."""

from pathlib import Path

from workbench.base.errors import RunError
from workbench.plugin.connector import Connector


class Doubtful(RunError):
    """It may be wrong, or only not ready yet."""


def probe(connector: Connector) -> str:
    """Connects, and says to what."""
    system = connector.system()
    if system.kind == "rest":
        return _call(connector)
    if (folder := Path(system.identity.removeprefix("files:"))).is_absolute() and not (
        system.dialect or folder.is_dir()
    ):
        raise Doubtful(f"there is no folder {folder} yet")
    count = len(connector.entities())
    if not system.dialect:
        return f"found {count:,} {'entity' if count == 1 else 'entities'}"
    version = ".".join(map(str, system.dialect.version))
    return f"connected to {system.dialect} {version}, with {count:,} table{'s' * (count != 1)}"


def _call(connector: Connector) -> str:
    """Many a service has nothing at its base URL, so a 404 is an answer."""
    from workbench.plugin.http.client import HttpService

    assert isinstance(connector, HttpService)
    status = connector.http_client().request("GET", "", timeout=10).status
    if status in (401, 403) or status >= 500:
        raise Doubtful(f"its URL answers {status}", "Check `auth`." if status < 500 else None)
    return f"its URL answers {status}"
