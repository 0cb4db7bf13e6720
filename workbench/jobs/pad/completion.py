"""This module completes a query over all connections: tables after FROM and JOIN, and elsewhere their columns.

A query that is being typed seldom parses, so its tables are found by their place after those two words.
"""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from planner.diagnostics import Problem
from planner.sql.identifiers import split_name
from planner.types import quoted
from workbench.base.errors import WorkbenchError
from workbench.jobs.browsing.rows import Origin, Rows
from workbench.jobs.editing.completion import Completion, Vocabulary
from workbench.project import OpenProject

_KEYWORDS = """
    select, from, where, group by, order by, having, limit, join, left join, on, using, as, and, or, not, is null,
    is not null, between, case, when, then, else, end, distinct, union all, with, desc, over, partition by, qualify
"""
_WORDS = [word.strip() for word in _KEYWORDS.split(",")]
_PART = r'(?:\w+|`[^`\n]*`|"[^"\n]*")'
_NOT_AN_ALIAS = r"(?!(?:where|join|left|right|full|inner|cross|on|using|group|order|limit|union|having|natural)\b)"
_MENTION = re.compile(rf"\b(?:from|join)\s+({_PART}(?:\.{_PART})*)(?:\s+(?:as\s+)?{_NOT_AN_ALIAS}(\w+))?", re.I)
_TABLE_PLACE = re.compile(rf"\b(?:from|join)\s+((?:{_PART}\.)*(?:\w*|`[^`\n]*))\Z", re.I)
_MOST = 200


class Lookup(NamedTuple):
    """A question to a connection: for its entities, or for the columns of one of them."""

    connection: str
    entity: str | None = None


@dataclass
class Completer:
    """It completes from what it knows, and names what it would like to know. Only `learn` waits on a connection."""

    workspace: OpenProject
    known: dict[Lookup, list[Completion]] = field(default_factory=dict)

    def complete(
        self, before: str, after: str, connection: str | None, native: bool
    ) -> tuple[str, list[Completion], list[Lookup]]:
        """Returns the unfinished word, what may replace it, and the lookups that could add to that."""
        names = self.workspace.connection_names()
        home, connections = connection or names.default, [] if native else list(names.names)
        if place := _TABLE_PLACE.search(before):
            word = place[1]
            named = [name for name in connections if word.casefold().startswith(f"{quoted(name)}.".casefold())]
            wanted = [Lookup(name) for name in named or connections or filter(None, [home])]
            offered = [
                Completion(
                    table.text if each.connection == home and not named else f"{prefix}{table.text}", table.detail
                )
                for each in wanted
                for prefix in [f"{quoted(each.connection)}."]
                for table in self.known.get(each, ())
            ]
            found = Vocabulary(offered, is_native=True).complete(word.replace("`", "").rpartition("/")[2])[1]
        else:
            tables = dict(_mentions(before + after, home, connections))
            wanted = list(tables.values())
            word, found = self._in_expression(before, tables, native)
        return word, found[:_MOST], [each for each in dict.fromkeys(wanted) if each not in self.known]

    def learn(self, lookup: Lookup) -> list[Completion]:
        """Returns the answer for `known`. A connection that is down, or a table that is none, completes nothing."""
        with suppress(WorkbenchError, Problem):
            if lookup.entity is not None:
                columns = Rows(self.workspace, Origin.of_table(lookup.connection, lookup.entity)).columns()
                return [Completion(quoted(column.name), str(column.type)) for column in columns]
            connector = self.workspace.runtime().connectors[lookup.connection]
            parts = split_name if connector.system().kind == "database" else lambda name: (name,)
            return [Completion(".".join(map(quoted, parts(name))), lookup.connection) for name in connector.entities()]
        return []

    def _in_expression(self, before: str, tables: dict[str, Lookup], native: bool) -> tuple[str, list[Completion]]:
        typed = re.split(r"[^\w.`]", before)[-1]
        qualifier, dot, _ = typed.rpartition(".")
        values = [
            Completion(f"{alias}.{column.text}" if dot else column.text, f"{column.detail}  {alias}")
            for alias, lookup in tables.items()
            if not dot or alias.casefold() == qualifier.casefold()
            for column in self.known.get(lookup, ())
        ]
        case = str.upper if typed.isupper() else str
        values += [Completion(case(word), "", "keyword") for word in _WORDS if word.startswith(typed.lower())]
        return Vocabulary(values, self.workspace.settings.functions, native).complete(before)


def _mentions(query: str, home: str | None, connections: list[str]) -> list[tuple[str, Lookup]]:
    """Returns each table that the query names, under its alias or its own name."""
    spellings, found = {name.casefold(): name for name in connections}, []
    for mention in _MENTION.finditer(query):
        first, *rest = path = split_name(mention[1]) or ("",)
        connection, entity = (
            (spellings[first.casefold()], rest) if rest and first.casefold() in spellings else (home, path)
        )
        if connection and entity[0]:
            found.append((mention[2] or entity[-1], Lookup(connection, ".".join(entity))))
    return found
