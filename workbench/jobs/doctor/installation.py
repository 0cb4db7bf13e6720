"""This module checks the installation, its plug-ins and a workspace's connections."""

import platform
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module, metadata
from pathlib import Path
from typing import Literal

from planner.registry import BrokenPlugin
from workbench.base import layout
from workbench.base.cancellation import Cancellation
from workbench.base.errors import WorkbenchError
from workbench.base.secrets import redact
from workbench.plugin.discovery import PLUGINS
from workbench.project import OpenProject
from workbench.runtime.connection_check import ConnectionWarning, probe


@dataclass(frozen=True)
class Check:
    subject: str
    status: Literal["ok", "warning", "error"]
    detail: str


def examine_connection(
    root: Path, context: str | None, name: str, schema: str | None, cancellation: Cancellation
) -> Iterator[Check]:
    """With a schema, loads are tried in it."""
    yield _version()
    with OpenProject(root, context) as workspace:
        workspace.runtime().connectors[name]
        yield (connected := _connection(workspace, name))
        if schema is not None and connected.status == "ok":
            from workbench.jobs.doctor.writing import try_writes

            yield from try_writes(workspace, name, schema, context, cancellation)


def examine(root: Path, context: str | None) -> Iterator[Check]:
    yield _version()
    yield _java()
    yield _driver("duckdb", "duckdb", "DuckDB, files and previews")
    yield _driver("pyarrow", "pyarrow", "every transfer")
    yield from (check for type in PLUGINS.references for check in _plugin(type))
    yield _driver("pyspark", "pyspark", "Spark")
    if not (root / layout.SETTINGS_FILE).exists():
        yield Check("workspace", "warning", f"none in {root}. Name one with -C DIR to check its connections.")
        return
    try:
        with OpenProject(root, context) as workspace, ThreadPoolExecutor(8) as pool:
            workspace.runtime()
            yield Check("workspace", "ok", str(workspace.root))
            yield from pool.map(lambda name: _connection(workspace, name), workspace.connections())
            yield from (check for name in workspace.names("feed") for check in _feed(workspace, name))
    except WorkbenchError as error:
        yield Check("workspace", "error", redact(str(error)))


def _version() -> Check:
    return Check("Flow Workbench", "ok", f"{metadata.version('flow-workbench')}, on Python {platform.python_version()}")


def _java() -> Check:
    from workbench.runtime.spark.java import HOW_TO_GET_JAVA, find_java

    if home := find_java():
        return Check("Java", "ok", str(home))
    return Check("Java", "warning", f"not found, so what only Spark can compute will not run. {HOW_TO_GET_JAVA}")


def _plugin(type: str) -> list[Check]:
    try:
        plugin = PLUGINS[type]
    except BrokenPlugin as problem:
        return [Check(f"plug-in {type}", "error", str(problem))]
    return [_driver(module, distribution, plugin.title) for module, distribution in plugin.drivers.items()]


def _driver(module: str, distribution: str, use: str) -> Check:
    try:
        import_module(module)
    except ImportError as error:
        return Check(distribution, "error", f"does not load, and {use} needs it: {error}. Reinstall {distribution}.")
    return Check(distribution, "ok", f"{metadata.version(distribution)}, for {use}")


def _connection(workspace: OpenProject, name: str) -> Check:
    try:
        return Check(f"connection {name}", "ok", probe(workspace.runtime().connectors[name]))
    except WorkbenchError as error:
        return Check(
            f"connection {name}", "warning" if isinstance(error, ConnectionWarning) else "error", redact(str(error))
        )


def _feed(workspace: OpenProject, name: str) -> list[Check]:
    from workbench.jobs.feeds.running import examine_feed

    statuses: dict[str, Literal["ok", "warning", "error"]] = {"note": "ok", "warning": "warning", "error": "error"}
    return [Check(f"feed {name}", statuses[each.severity], redact(str(each))) for each in examine_feed(workspace, name)]
