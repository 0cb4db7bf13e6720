"""This module resolves the names by which an operator's columns can be reached downstream."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from planner.columns.column import Column
from planner.diagnostics import Problem, suggest
from planner.facts import TableColumn

Named = TypeVar("Named", Column, TableColumn)


@dataclass(frozen=True, eq=False)
class Scope:
    """A bare name is looked up here. `orders.id` is looked up in the ancestor `orders`, and followed from there."""

    columns: tuple[Column, ...]
    hidden: tuple[Column, ...] = ()  # These pass unseen, such as the second of two equated keys or a row's file.
    prefixed: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # A join made these names of each bare name.
    parents: tuple[Scope, ...] = ()
    successors: Mapping[Column, Column] = field(default_factory=dict)  # These took the place of a parent's columns.
    qualifiers: frozenset[str] = frozenset()  # These name this scope itself, with their case folded.
    known_qualifiers: frozenset[str] = frozenset()  # These name this scope or an ancestor.
    _traced: dict[tuple[str, str], tuple[Column, ...]] = field(default_factory=dict, init=False, repr=False)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def reachable(self) -> tuple[Column, ...]:
        return self.columns + self.hidden

    def get(self, name: str) -> Column | None:
        """Returns the column of this name, in any case. Raises where the name is ambiguous."""
        found = self._named(name)
        if len(found) > 1 or (not found and self.choices(name)):
            choices = [column.name for column in found] or self.choices(name)
            raise Problem(f"'{name}' is ambiguous", f"Write {' or '.join(choices)}.")
        return found[0] if found else None

    def named_like(self, name: str) -> list[Column]:
        """Returns the columns that have this name in any case."""
        return self._by_name.get(name.casefold(), [])

    def choices(self, name: str) -> list[str]:
        """Returns the columns that a join made of this bare name, and that are still here."""
        return [choice for choice in self.prefixed.get(name.casefold(), ()) if choice.casefold() in self._by_name]

    def column(self, name: str) -> Column:
        """Returns the column that a field names: as it is spelt, or with an operator's name before it."""
        found, rest = (whole, ()) if (whole := self.get(name)) else self.resolve(tuple(name.split(".")))
        if rest:
            raise Problem(f"'{name}' is a field of '{found.name}', not a column", "Derive a column from it first.")
        return found

    def resolve(self, parts: tuple[str, ...]) -> tuple[Column, tuple[str, ...]]:
        """Returns the column that a dotted name starts with, and the parts left over, which are struct fields."""
        splits = [at for at in (2, 1) if len(parts) > at and ".".join(parts[:at]).casefold() in self.known_qualifiers]
        for at in splits:
            if found := self.qualified(".".join(parts[:at]), parts[at]):
                return found, parts[at + 1 :]
        first = self._named(parts[0]) if splits else [column] if (column := self.get(parts[0])) else []
        if first and (len(parts) == 1 or first[0].type.is_nested):
            return first[0], parts[1:]
        if splits:
            raise self._not_from(".".join(parts[: splits[0]]), parts[splits[0]])
        raise self._unknown(parts)

    def qualified(self, qualifier: str, name: str) -> Column | None:
        found = self._trace(qualifier.casefold(), name)
        if len(found) > 1:
            fix = f"Write {' or '.join(column.name for column in found)}."
            raise Problem(f"'{qualifier}.{name}' is ambiguous: it arrives here more than once", fix)
        return found[0] if found else None

    def ancestor(self, qualifier: str) -> Scope | None:
        scope, wanted = self, qualifier.casefold()
        if wanted not in self.known_qualifiers:
            return None
        while wanted not in scope.qualifiers:
            scope = scope._parents_towards(wanted)[0]
        return scope

    def named(self, *qualifiers: str) -> Scope:
        """Returns this scope as an operator's output."""
        own = frozenset(qualifier.casefold() for qualifier in qualifiers)
        if self.qualifiers:
            return self.then(self.columns).named(*qualifiers)
        return replace(self, qualifiers=own, known_qualifiers=self.known_qualifiers | own)

    def then(
        self,
        columns: Iterable[Column],
        successors: Mapping[Column, Column] | None = None,
        hidden: Iterable[Column] | None = None,
    ) -> Scope:
        """Returns the scope after a step that gives these columns."""
        kept = self.hidden if hidden is None else tuple(hidden)
        return Scope(tuple(columns), kept, self.prefixed, (self,), successors or {}, frozenset(), self.known_qualifiers)

    def through(self, aliases: Mapping[Column, Column]) -> Scope:
        """Returns the same names for other columns."""

        def alias(column: Column) -> Column:
            return Column(column.name, column.type, column.nullable, column.native, aliases[column].id)

        return replace(
            self.then(map(alias, self.columns), aliases, map(alias, self.hidden)), qualifiers=self.qualifiers
        )

    @cached_property
    def _by_name(self) -> dict[str, list[Column]]:
        return by_name(self.columns)

    @cached_property
    def _by_id(self) -> dict[int, Column]:
        return {column.id: column for column in self.reachable}

    def _named(self, name: str) -> list[Column]:
        found = self.named_like(name)
        # A database may hold both "id" and "ID"; only then does the spelling decide.
        return found if len(found) < 2 else [column for column in found if column.name == name] or found

    def _parents_towards(self, qualifier: str) -> list[Scope]:
        """A join's own input goes before the same operator further up its other side."""
        direct = [parent for parent in self.parents if qualifier in parent.qualifiers]
        return direct or [parent for parent in self.parents if qualifier in parent.known_qualifiers]

    def _trace(self, qualifier: str, name: str) -> tuple[Column, ...]:
        key, pending = (qualifier, name), [self]
        while pending:
            scope = pending[-1]
            if key in scope._traced:
                pending.pop()
            elif qualifier in scope.qualifiers:
                choices = (column for choice in scope.choices(name) for column in scope._named(choice))
                scope._traced[key] = tuple(scope._named(name) or choices)
            elif waiting := [parent for parent in scope._parents_towards(qualifier) if key not in parent._traced]:
                pending.extend(waiting)
            else:
                before = (column for parent in scope._parents_towards(qualifier) for column in parent._traced[key])
                after = (scope._by_id.get(scope.successors.get(column, column).id) for column in before)
                scope._traced[key] = tuple(dict.fromkeys(filter(None, after)))
        return self._traced[key]

    def _not_from(self, qualifier: str, name: str) -> Problem:
        origin = self.ancestor(qualifier) or self
        if origin._named(name):
            fix = f"An operator after '{qualifier}' drops it. {suggest(name, self.names, 'columns')}"
            return Problem(f"'{qualifier}.{name}' does not get this far", fix)
        return Problem(f"'{qualifier}' has no column '{name}'", suggest(name, origin.names, "columns"))

    def _unknown(self, parts: tuple[str, ...]) -> Problem:
        name = ".".join(parts)
        if len(parts) == 1:
            return Problem(f"there is no column '{name}'", suggest(name, self.names, "columns"))
        if self._named(name):
            return Problem(f"there is no operator or struct '{parts[0]}'", f"For the column, write `{name}`.")
        fix = suggest(parts[0], sorted(self.known_qualifiers), "operators upstream")
        return Problem(f"there is no column '{name}': '{parts[0]}' is no operator upstream, nor a struct", fix)


def by_name(columns: Iterable[Named]) -> dict[str, list[Named]]:
    """Indexes columns by their names, with the case folded."""
    index: dict[str, list[Named]] = {}
    for column in columns:
        index.setdefault(column.name.casefold(), []).append(column)
    return index
