"""This module finds the installed connectors by their entry points, the built-in ones too."""

from functools import cache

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
