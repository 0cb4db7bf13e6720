"""This module finds the installed connectors by their entry points, the built-in ones too."""

from functools import cache
from typing import Any

from planner.diagnostics import Problem
from planner.registry import Registry
from planner.sql.dialect import Dialect
from workbench.plugin.declaration import Plugin

PLUGINS = Registry("flow_workbench.connectors", Plugin, "type")


@cache
def dialect_named(name: str, version: tuple[int, ...] = (), traits: frozenset[str] = frozenset()) -> Dialect:
    """Returns a dialect by the name under which it is stored, which is `spark` or the type of its connections."""
    from planner.dialects.spark import SparkDialect

    dialect = SparkDialect if name == SparkDialect.name else PLUGINS[name].dialect
    if dialect is None:
        raise Problem(f"a {name} connection is not a database")
    return dialect(version, traits)


def with_native_types(stored: Any) -> Any:
    """Gives each native type back what its dialect derives from it, since that is not stored."""
    from planner.columns.column import NativeType
    from planner.incremental.stored_form import json_of

    if isinstance(stored, list):
        return list(map(with_native_types, stored))
    if not isinstance(stored, dict):
        return stored
    if stored.keys() >= {"engine", "declaration"}:
        return dialect_named(stored["engine"]).types.annotated(json_of(NativeType).validate_python(stored))
    return {key: with_native_types(value) for key, value in stored.items()}
