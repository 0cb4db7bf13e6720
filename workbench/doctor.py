"""Checks of the installation, and of a workspace's connections."""

import platform
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module, metadata
from pathlib import Path
from typing import Literal

from workbench.errors import WorkbenchError
from workbench.secrets import redact
from workbench.workspace import Workspace, layout

_DRIVERS = {  # by module: its distribution, and what needs it
    "duckdb": ("duckdb", "DuckDB, files and previews"),
    "pyarrow": ("pyarrow", "every transfer"),
    "psycopg": ("psycopg", "PostgreSQL"),
    "pymysql": ("pymysql", "MySQL and MariaDB"),
    "oracledb": ("oracledb", "Oracle"),
    "pyspark": ("pyspark", "Spark"),
}


@dataclass(frozen=True)
class Check:
    subject: str
    status: Literal["ok", "warning", "error"]
    detail: str


def examine(root: Path, context: str | None) -> Iterator[Check]:
    yield Check("Flow Workbench", "ok", f"{metadata.version('flow-workbench')}, on Python {platform.python_version()}")
    yield _java()
    yield from (_driver(module, *about) for module, about in _DRIVERS.items())
    if not (root / layout.SETTINGS_FILE).exists():
        yield Check("workspace", "warning", f"none in {root}. Name one with -C DIR to check its connections.")
        return
    try:
        with Workspace(root, context) as workspace, ThreadPoolExecutor(8) as pool:
            workspace.runtime()
            yield Check("workspace", "ok", str(workspace.root))
            yield from pool.map(lambda name: _connection(workspace, name), workspace.connections())
    except WorkbenchError as error:
        yield Check("workspace", "error", redact(str(error)))


def _java() -> Check:
    from workbench.execution.java import HOW_TO_GET_JAVA, find_java

    if home := find_java():
        return Check("Java", "ok", str(home))
    return Check("Java", "warning", f"not found, so what only Spark can compute will not run. {HOW_TO_GET_JAVA}")


def _driver(module: str, distribution: str, use: str) -> Check:
    try:
        import_module(module)
    except ImportError as error:
        return Check(distribution, "error", f"does not load, and {use} needs it: {error}. Reinstall {distribution}.")
    return Check(distribution, "ok", f"{metadata.version(distribution)}, for {use}")


def _connection(workspace: Workspace, name: str) -> Check:
    from workbench.connectors.files.settings import FilesSettings
    from workbench.connectors.rest.connector import RestConnector

    subject = f"connection {name}"
    try:
        connector, settings = workspace.runtime().connectors[name], workspace.connections()[name]
        if isinstance(connector, RestConnector):  # many a service has nothing at its base URL
            status = connector.client.request("GET", "", timeout=10).status
            if status in (401, 403):
                return Check(subject, "warning", f"its URL answers {status}. Check `auth`.")
            return Check(subject, "ok" if status < 500 else "warning", f"its URL answers {status}")
        is_local = isinstance(settings, FilesSettings) and "://" not in settings.path
        if is_local and not Path(folder := connector.system().identity.removeprefix("files:")).is_dir():
            return Check(subject, "warning", f"there is no folder {folder} yet")
        engine = connector.system().engine
        found = f"{engine} {'.'.join(map(str, engine.version))}, tables" if engine else "files"
        return Check(subject, "ok", f"{found}: {len(connector.entities()):,}")
    except WorkbenchError as error:
        return Check(subject, "error", redact(str(error)))
