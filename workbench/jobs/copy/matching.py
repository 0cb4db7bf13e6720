"""This module finds the tables and files that a loader copies, and names their targets."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename

from planner.columns.patterns import pattern, verbatim
from planner.diagnostics import Problem, suggest
from planner.facts import Entity, Table
from planner.formats import COMPRESSION_ENDINGS, FORMAT_ENDINGS, FileFormat, is_folder
from planner.sql.identifiers import spell_name, split_name
from workbench.base.errors import RunError
from workbench.jobs.copy.definition import Loader
from workbench.plugin.connector import Connector, Database
from workbench.plugin.files import FileSystem

# These are the ledger, the state, the journals' changes, the tables beside a target, and those of staged rows.
_OWN_TABLE = re.compile(
    r"workbench_(ledger$|state_\w+$|journal_\w*_[0-9a-f]{8}$|(new_|seen_|spark_)?[0-9a-f]{12})", re.I
)


@dataclass(frozen=True)
class EntityMatch:
    entity: str  # The source knows it by this name.
    pattern: str  # This pattern matched it.
    name: str  # The pattern was matched against this name.
    stem: str  # This is the name without its schema, folder or ending.

    @property
    def is_named(self) -> bool:
        """Returns whether the user gave its exact name, rather than a wildcard that matches it."""
        return self.pattern == self.name and pattern(self.pattern).is_exact


@dataclass
class EntityMatcher:
    loader: Loader
    source: Connector
    target: Connector
    tell: Callable[[str], object]  # It is told why a match is left out.

    def groups(self, to_write: bool = True) -> dict[str, list[EntityMatch]]:
        """Returns the matches, grouped by the name of their target. A view is no target `to_write`."""
        excluded = {match.entity for text in self.loader.exclude for match in self.matches(text)}
        groups: dict[str, dict[str, EntityMatch]] = {}
        spellings: dict[str, str] = {}
        for index, text in enumerate(self.loader.entities):
            if not (matches := list(self.matches(text))):
                message = f"nothing in '{self.loader.source}' matches '{text}'"
                raise Problem(message, suggest(text, self._entities, "names"), field=("entities", index))
            for match in matches:
                if match.entity not in excluded:
                    name = self._target_name(match)
                    groups.setdefault(spellings.setdefault(name.casefold(), name), {})[match.entity] = match
                    excluded.add(match.entity)
        for name, group in groups.items():
            if len(group) > 1 and (not isinstance(self.source, FileSystem) or any(map(is_folder, group))):
                message = f"{' and '.join(map(repr, group))} would be written to one target, '{name}'"
                raise Problem(message, "Put a wildcard's $1 or $2 in `to`, or copy them apart.", field=("to",))
        return self._each_row_once({name: list(group.values()) for name, group in groups.items()}, to_write)

    def _each_row_once(self, groups: dict[str, list[EntityMatch]], to_write: bool) -> dict[str, list[EntityMatch]]:
        """Leaves out the matches of a wildcard that would write some table's rows a second time."""
        if all(group[0].is_named for group in groups.values()):
            return groups
        sources = {
            name: describe_table(self.source, self.loader.source, each[0].entity) for name, each in groups.items()
        }
        targets = {name: describe_table(self.target, self.loader.target, name) for name in groups}
        read = {table.path: table for table in sources.values() if table}
        kept = {}
        for name, group in groups.items():
            source, target = sources[name], targets[name]
            if group[0].is_named:
                kept[name] = group
            elif to_write and target and (target.is_view or _OWN_TABLE.match(target.path[-1])):
                kind = "a view" if target.is_view else "a table of Flow Workbench's own"
                self.tell(f"'{group[0].entity}' is left out, because '{name}' is {kind} in {self.loader.target}")
            elif source and (parent := _parent_with_the_same_columns(source, read)):
                self.tell(f"'{group[0].entity}' is left out, because '{parent.path[-1]}' holds its rows")
            else:
                kept[name] = group
        written = {table.path: name for name in kept if (table := targets[name])}
        for name in written.values() if to_write else ():
            if (table := targets[name]) and (parents := [written[path] for path in table.ancestors if path in written]):
                message = f"the rows of '{name}' are also rows of '{parents[0]}' in {self.loader.target}"
                raise Problem(message, "Leave one of the two out with `exclude`.", field=("entities",))
        return kept

    @cached_property
    def _entities(self) -> list[str]:
        return self.source.entities()

    def matches(self, text: str) -> Iterator[EntityMatch]:
        if pattern(text).is_exact:
            # A missing table is left for its own load to report, so that it does not hold back the others.
            known = next((name for name in self._entities if name.casefold() == text.casefold()), text)
            entity = text if text in self._entities else known
            is_table = self.source.system().kind in ("database", "tables")
            stem = _last_name(entity, self.source) if is_table else _stem(entity)
            yield EntityMatch(entity, text, text, stem)
        elif isinstance(self.source, Database):
            yield from self._tables(text)
        elif self.source.system().kind == "tables":
            found = (entity for entity in self._entities if pattern(text).matches(entity))
            yield from (EntityMatch(entity, text, entity, _last_name(entity, self.source)) for entity in found)
        else:
            yield from self._files(text)

    def _tables(self, text: str) -> Iterator[EntityMatch]:
        """Yields the matching tables. A pattern without a dot matches only the tables that need no schema."""
        for entity in self._entities:
            path = split_name(entity)
            if not pattern(text.rpartition(".")[2]).matches(path[-1]) or _OWN_TABLE.match(path[-1]):
                continue
            if "." in text and len(path) == 1 and (table := self.source.describe(Entity(self.loader.source, entity))):
                path = table.path[-2:]
            if ("." in text) == (len(path) > 1) and pattern(text).matches(name := ".".join(path)):
                yield EntityMatch(entity, text, name, path[-1])

    def _files(self, text: str) -> Iterator[EntityMatch]:
        """Yields the matching files. A pattern that ends in `/` matches folders, each of which is one source."""
        if not isinstance(self.source, FileSystem):
            raise Problem(f"the paths of '{self.loader.source}' cannot be listed", "Name each of them.")
        flat = text.replace("**/", "*").replace("**", "*")
        paths = [file.path for file in self.source.files(f"{text}**/*" if is_folder(text) else text)]
        if is_folder(text):
            paths = ["/".join(path.split("/")[: text.count("/")]) + "/" for path in paths]
        for path in dict.fromkeys(paths):
            if (self.loader.format or is_folder(path) or _has_ending(path)) and pattern(flat).matches(path):
                yield EntityMatch(path, flat, path, _stem(path))

    def _target_name(self, match: EntityMatch) -> str:
        def filled(template: str) -> str:
            try:
                return pattern(match.pattern).rename(match.name, template.replace("$0", verbatim(match.stem))) or ""
            except Problem as problem:
                raise problem.within("to") from None

        if isinstance(self.target, Database):
            return spell_name(tuple(map(filled, self.loader.to.split("."))))
        if self.target.system().kind == "tables" or is_folder(self.loader.to) or _has_ending(self.loader.to):
            return filled(self.loader.to)
        return filled(self.loader.to) + (self.loader.target_format or FileFormat()).ending


def _last_name(entity: str, source: Connector) -> str:
    return split_name(entity)[-1] if isinstance(source, Database) else re.split("[./]", entity)[-1]


def keyed_tables(database: Database, connection: str, texts: Sequence[str], tell: Callable[[str], object]) -> list[str]:
    """Returns the tables that are named, and those with a primary key that a wildcard matches."""
    loader = Loader.model_construct(source=connection, target=connection, entities=tuple(texts), to="$0")
    matcher, found = EntityMatcher(loader, database, database, tell), []
    for text in texts:
        if not (matches := list(matcher.matches(text))):
            raise RunError(f"nothing in '{connection}' matches '{text}'", suggest(text, database.entities(), "tables"))
        tables = {match: describe_table(database, connection, match.entity) for match in matches}
        paths = {table.path: table for table in tables.values() if table}
        for match, table in tables.items():
            if match.is_named:
                found.append(text)
            elif not (table and table.primary_key):
                tell(f"'{match.entity}' is left out, because it has no primary key")
            elif not _parent_with_the_same_columns(table, paths):
                found.append(match.entity)
    if not found:
        raise RunError(f"no table of '{connection}' that matches has a primary key")
    return list(dict.fromkeys(found))


def describe_table(connector: Connector, connection: str, name: str) -> Table | None:
    """Returns the table, or None if it is missing or the connection is not a database."""
    with suppress(RunError):  # The table's own load will meet the fault again, and the other loads go on.
        return connector.describe(Entity(connection, name)) if isinstance(connector, Database) else None
    return None


def _parent_with_the_same_columns(table: Table, others: dict[tuple[str, ...], Table]) -> Table | None:
    parents = (others[path] for path in table.ancestors if path in others)
    return next((parent for parent in parents if len(parent.columns) == len(table.columns)), None)


def _has_ending(name: str) -> bool:
    return _stem(name) != basename(name)


def _stem(path: str) -> str:
    name = basename(path.rstrip("/"))
    for endings in (COMPRESSION_ENDINGS.values(), FORMAT_ENDINGS.values()):
        if name.lower().endswith(tuple(ending for known in endings for ending in known)):
            name = name.rpartition(".")[0]
    return name
