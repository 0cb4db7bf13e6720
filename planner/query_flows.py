"""This module turns one query into the operators of an ordinary flow, for SQL files and for queries typed ad hoc."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from planner.definition import ConnectionName, Definition, OneOrMore
from planner.diagnostics import Problem, suggest
from planner.expressions.parse import parse_query
from planner.operators.sql.references import stored_tables
from planner.sql.identifiers import Path, spell_name, split_name

QUERY, CHECKS, TARGET = "query", "checks", "target"  # These name the operators that are not sources of tables.


class QueryHeader(Definition):
    """The YAML in the first comment of a SQL file."""

    connection: ConnectionName | None = None
    """The connection of the target, and of the tables that the query names without one."""
    native: bool = False
    """The query is in the connection's own SQL, and runs there as written."""
    target: dict[str, Any] = {}
    """Any fields of a target. By default the flow overwrites a table of its own name, which it has made."""
    mode: str | None = None
    """Short for the target's `mode`."""
    sources: dict[str, dict[str, Any]] = {}
    """More fields of a source, such as `incremental` or `format`, by the table's name in the query."""
    checks: dict[str, Any] = {}
    """The rules of a `check` operator. A row that breaks one fails the run."""
    description: str | None = None
    """What the flow is for."""
    parameters: dict[str, Any] = {}
    """Values that a run may set, by name."""
    tags: OneOrMore[str] = ()
    """Words by which `workbench build` selects flows."""
    engine: dict[str, Any] = {}
    """Overrides the workspace's engine settings."""


@dataclass(frozen=True)
class ConnectionNames:
    """A workspace's connections, which tell `connection.table` from `schema.table`."""

    names: Collection[str]
    default: str | None = None


@dataclass
class QueryFlow:
    """The definition of a flow, as a YAML file would give it."""

    data: dict[str, Any]
    offsets: dict[str, int] = field(default_factory=dict)  # The query first names each source at this character.


def query_flow(
    query: str, header: QueryHeader, connections: ConnectionNames | None, table: str | None = None
) -> QueryFlow:
    """Returns the flow of a query. It writes `table` unless the header names another, and nothing if that is None.

    Without `connections`, the first part of every longer name is taken for a connection.
    """
    connection = header.connection or (connections.default if connections else None)
    sources = _Sources(connection, connections)
    main: dict[str, Any]
    if header.native:
        main = {"type": "source", "connection": sources.required("`native` SQL"), "query": query}
    else:
        tables = {spell_name(path): sources.add(path, offset) for path, offset in _mentions(query)}
        main = {"type": "sql", "tables": tables, "query": query}
    rules = {name: sources.in_rule(rule) for name, rule in header.checks.items()}
    operators: dict[str, dict[str, Any]] = {**sources.operators, QUERY: main}
    for name, fields in header.sources.items():
        operators[QUERY if header.native and name == QUERY else sources.named(name)].update(fields)
    if rules:
        operators[CHECKS] = {"type": "check", "input": QUERY, "rules": rules}
    if table is not None:
        given = {key: value for key, value in ({"mode": header.mode} | header.target).items() if value is not None}
        operators[TARGET] = {
            "connection": given.get("connection") or sources.required("the target"),
            "entity": spell_name((table,)),
            "create": True,
            **({} if "mode" in given else {"mode": "overwrite", "owned": True}),
            **given,
            "type": "target",
            "input": f"{CHECKS}.passed" if rules else QUERY,
        }
    rest = {key: value for key in ("description", "parameters", "tags", "engine") if (value := getattr(header, key))}
    return QueryFlow(rest | {"operators": operators}, sources.offsets)


@lru_cache(4096)
def _mentions(query: str) -> tuple[tuple[Path, int], ...]:
    try:
        tables = stored_tables(parse_query(query))
    except Problem:  # The `sql` operator reports this, with its place.
        return ()
    return tuple((tuple(part.name for part in each.parts), each.parts[0].meta.get("start", 0)) for each in tables)


class _Sources:
    """One source for each table, however often and in whichever way the query names it."""

    def __init__(self, connection: str | None, connections: ConnectionNames | None) -> None:
        self._connection, self._connections = connection, connections
        self._names: dict[tuple[str | None, str], str] = {}
        self.operators: dict[str, dict[str, Any]] = {}
        self.offsets: dict[str, int] = {}

    def required(self, subject: str) -> str | None:
        if self._connection is None and self._connections is not None:
            fix = "Give the query a `connection`, or set `default_connection` in workbench.yaml."
            raise Problem(f"{subject} has no connection", f"{fix} {_choices(self._connections.names)}")
        return self._connection

    def add(self, path: Path, offset: int | None = None) -> str:
        connection, entity = self._place(path)
        if (key := (connection, entity.casefold())) not in self._names:
            self._names[key] = name = self._free_name(path[1:] if connection == path[0] and path[1:] else path, path)
            self.operators[name] = {"type": "source", "connection": connection, "entity": entity}
            self.offsets |= {} if offset is None else {name: offset}
        return self._names[key]

    def in_rule(self, rule: Any) -> Any:
        """In a rule, `exists` names a table."""
        if isinstance(rule, Mapping) and isinstance(rule.get("exists"), str) and (path := split_name(rule["exists"])):
            return {**rule, "exists": self.add(path)}
        return rule

    def named(self, text: str) -> str:
        connection, entity = self._place(split_name(text) or (text,))
        if name := self._names.get((connection, entity.casefold())) or (text in self.operators and text):
            return name
        fix = suggest(text, self.operators, "tables")
        raise Problem(f"the query reads no table '{text}'", fix, field=("sources", text))

    def _place(self, path: Path) -> tuple[str | None, str]:
        names = self._connections.names if self._connections else path[:1]
        spellings = {name.casefold(): name for name in names} | {name: name for name in names}
        if path[1:] and (connection := spellings.get(path[0]) or spellings.get(path[0].casefold())):
            return connection, _entity(path[1:])
        if self._connection is None and self._connections is not None:
            if path[1:]:
                raise Problem(f"there is no connection '{path[0]}'", suggest(path[0], names, "connections"))
            fix = f"Write CONNECTION.{path[0]}, or give the query a `connection`. {_choices(names)}"
            raise Problem(f"the table '{path[0]}' has no connection", fix)
        return self._connection, _entity(path)

    def _free_name(self, *paths: Path) -> str:
        taken = {QUERY, CHECKS, TARGET, *map(str.casefold, self.operators)}
        names = [re.sub(r"\W+", "_", "_".join(path)).strip("_") or "source" for path in paths]
        names += (f"{names[0]}_{number}" for number in range(2, len(taken) + 3))
        return next(name for name in names if name.casefold() not in taken)


def _entity(path: Path) -> str:
    """One part in backticks is the whole name, as that of a file is."""
    return path[0] if len(path) == 1 else spell_name(path)


def _choices(names: Iterable[str]) -> str:
    return f"The connections are: {', '.join(names) or 'none'}."
