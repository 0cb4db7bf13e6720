"""Which tables and files a loader takes, and what each is called in the target."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename

from planner.columns.patterns import pattern, verbatim
from planner.diagnostics import Problem, suggest
from planner.dialects.native.names import spell_name, split_name
from planner.facts import Entity
from planner.formats import COMPRESSION_ENDINGS, FORMAT_ENDINGS, FileFormat, is_folder
from workbench.connectors.base import Connector
from workbench.loaders.definition import Loader

_OWN_TABLE = re.compile(r"workbench_(ledger$|(new_)?[0-9a-f]{12})", re.I)  # the ledger, and what a run has staged


@dataclass(frozen=True)
class Match:
    entity: str  # as the source knows it
    pattern: str  # that chose it
    name: str  # as the pattern saw it
    stem: str  # without schema, folder or ending


@dataclass
class Chooser:
    loader: Loader
    source: Connector
    target: Connector

    def groups(self) -> dict[str, list[Match]]:
        """By the target's name."""
        excluded = {match.entity for text in self.loader.exclude for match in self._matches(text)}
        groups: dict[str, dict[str, Match]] = {}
        spellings: dict[str, str] = {}
        for index, text in enumerate(self.loader.entities):
            if not (matches := list(self._matches(text))):
                message = f"nothing in '{self.loader.source}' matches '{text}'"
                raise Problem(message, suggest(text, self._entities, "names"), field=("entities", index))
            for match in matches:
                if match.entity not in excluded:
                    name = self._target_name(match)
                    groups.setdefault(spellings.setdefault(name.casefold(), name), {})[match.entity] = match
                    excluded.add(match.entity)
        for name, group in groups.items():
            if len(group) > 1 and (self._kind != "files" or any(map(is_folder, group))):
                message = f"{' and '.join(map(repr, group))} would be written to one target, '{name}'"
                raise Problem(message, "Put a wildcard's $1 or $2 in `to`, or copy them apart.", field=("to",))
        return {name: list(group.values()) for name, group in groups.items()}

    @cached_property
    def _kind(self) -> str:
        return self.source.system().kind

    @cached_property
    def _entities(self) -> list[str]:
        return self.source.entities()

    def _matches(self, text: str) -> Iterator[Match]:
        if pattern(text).is_exact:
            # Left to its own load to find, so that one missing table does not hold back the others.
            known = next((name for name in self._entities if name.casefold() == text.casefold()), text)
            entity = text if text in self._entities else known
            yield Match(entity, text, text, split_name(entity)[-1] if self._kind == "database" else _stem(entity))
        elif self._kind == "database":
            yield from self._tables(text)
        else:
            yield from self._files(text)

    def _tables(self, text: str) -> Iterator[Match]:
        """A pattern without a dot looks only at the tables that need no schema."""
        for entity in self._entities:
            path = split_name(entity)
            if not pattern(text.rpartition(".")[2]).matches(path[-1]) or _OWN_TABLE.match(path[-1]):
                continue
            if "." in text and len(path) == 1 and (table := self.source.describe(Entity(self.loader.source, entity))):
                path = table.path[-2:]
            if ("." in text) == (len(path) > 1) and pattern(text).matches(name := ".".join(path)):
                yield Match(entity, text, name, path[-1])

    def _files(self, text: str) -> Iterator[Match]:
        """A pattern that ends in `/` matches folders, each of which is one source."""
        files = getattr(self.source, "files", None)
        if files is None:
            raise Problem(f"the paths of '{self.loader.source}' cannot be listed", "Name each of them.")
        flat = text.replace("**/", "*").replace("**", "*")
        paths = [file.path for file in files(f"{text}**/*" if is_folder(text) else text)]
        if is_folder(text):
            paths = ["/".join(path.split("/")[: text.count("/")]) + "/" for path in paths]
        for path in dict.fromkeys(paths):
            if (self.loader.format or is_folder(path) or _has_ending(path)) and pattern(flat).matches(path):
                yield Match(path, flat, path, _stem(path))

    def _target_name(self, match: Match) -> str:
        def filled(template: str) -> str:
            try:
                return pattern(match.pattern).rename(match.name, template.replace("$0", verbatim(match.stem))) or ""
            except Problem as problem:
                raise problem.within("to") from None

        if self.target.system().kind == "database":
            return spell_name(tuple(map(filled, self.loader.to.split("."))))
        if is_folder(self.loader.to) or _has_ending(self.loader.to):
            return filled(self.loader.to)
        return filled(self.loader.to) + (self.loader.target_format or FileFormat()).ending


def _has_ending(name: str) -> bool:
    return _stem(name) != basename(name)


def _stem(path: str) -> str:
    name = basename(path.rstrip("/"))
    for endings in (COMPRESSION_ENDINGS.values(), FORMAT_ENDINGS.values()):
        if name.lower().endswith(tuple(ending for known in endings for ending in known)):
            name = name.rpartition(".")[0]
    return name
