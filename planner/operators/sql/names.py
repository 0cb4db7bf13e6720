"""This module resolves the names inside one SELECT."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from sqlglot import exp

from planner.columns.column import Column
from planner.columns.scope import Scope, by_name
from planner.diagnostics import Problem, suggest
from planner.expressions.parse import span_of
from planner.expressions.syntax import name_parts
from planner.relations import Relation

Found = tuple[Column, tuple[str, ...]]


class CannotLower(Exception):
    """The query may be right, but relations cannot say exactly what it does. The argument names the construct."""


def only_has(tree: exp.Expr, *keys: str) -> None:
    """Lowering is an allow-list: a clause that is not known here must never be dropped silently."""
    if unknown := [key for key, value in tree.args.items() if value and key not in keys]:
        raise CannotLower(unknown[0].strip("_").upper())


@dataclass(frozen=True)
class FromItem:
    aliases: tuple[str, ...]  # Their case is folded.
    scope: Scope


@dataclass(frozen=True)
class Names:
    tables: tuple[FromItem, ...] = ()
    columns: tuple[Column, ...] = ()  # `*` gives these columns, and bare names are looked up in them.
    outer: Names | None = None  # A subquery has the names of the query around it here.
    nullable: frozenset[Column] = frozenset()

    def over(self, relation: Relation) -> Names:
        """An outer join makes columns nullable that were not."""
        return replace(self, nullable=frozenset(column for column in relation.columns if column.nullable))

    def resolve(self, parts: tuple[str, ...], correlated: bool = False) -> Found:
        """With `correlated`, the name may be a column of the query around this one."""
        names: Names | None = self
        while names:
            if found := names.find(parts):
                if names is not self and not (correlated and names is self.outer):
                    raise CannotLower(f"the outer column {'.'.join(parts)} at this place of a subquery")
                return found
            names = names.outer
        if len(parts) > 1:
            fix = suggest(parts[0], (table.aliases[0] for table in self.tables), "tables")
            raise Problem(f"there is no column '{'.'.join(parts)}': '{parts[0]}' is no table here", fix)
        fix = suggest(parts[0], (column.name for column in self.columns), "columns")
        raise Problem(f"there is no column '{parts[0]}'", fix)

    def find(self, parts: tuple[str, ...]) -> Found | None:
        found = self._in_table(parts) or self._bare(parts) or self._upstream(parts)
        return found and (self.as_seen(found[0]), found[1])

    def as_seen(self, column: Column) -> Column:
        return replace(column, nullable=True) if not column.nullable and column in self.nullable else column

    @staticmethod
    def is_star(item: exp.Expr) -> bool:
        return isinstance(item, exp.Star) or (isinstance(item, exp.Column) and item.is_star)

    def starred(self, item: exp.Expr) -> list[Column]:
        """Returns the columns of `*`, `orders.*` or `* EXCEPT (a, b)`."""
        star, names = item if isinstance(item, exp.Star) else item.this, self
        only_has(star, "except_")
        if isinstance(item, exp.Column) and item.table:
            alias = ".".join(part.name for part in item.parts[:-1])
            if not (table := self.table(alias)):
                if self.find(tuple(alias.split("."))):
                    raise CannotLower("the fields of a struct as *")
                fix = suggest(alias, (table.aliases[0] for table in self.tables), "tables")
                raise Problem(f"there is no table '{alias}' here", fix, span=span_of(item))
            names = replace(self, tables=(table,), columns=table.scope.columns)
        dropped = [names.resolve(name_parts(name)) for name in star.args.get("except_") or ()]
        if any(fields for _, fields in dropped):
            raise CannotLower("EXCEPT with the field of a struct")
        return [self.as_seen(column) for column in names.columns if (column, ()) not in dropped]

    def table(self, alias: str) -> FromItem | None:
        return next((table for table in self.tables if alias.casefold() in table.aliases), None)

    @cached_property
    def _by_name(self) -> dict[str, list[Column]]:
        return by_name(self.columns)

    def _in_table(self, parts: tuple[str, ...]) -> Found | None:
        for at in (2, 1):
            if len(parts) > at and (table := self.table(alias := ".".join(parts[:at]))):
                if column := table.scope.get(parts[at]):
                    return column, parts[at + 1 :]
                if not self._bare(parts):
                    fix = suggest(parts[at], table.scope.names, "columns")
                    raise Problem(f"'{alias}' has no column '{parts[at]}'", fix)
        return None

    def _bare(self, parts: tuple[str, ...]) -> Found | None:
        name = parts[0]
        found = [column for column in self._by_name.get(name.casefold(), ()) if not parts[1:] or column.type.is_nested]
        owners = [table for table in self.tables if not parts[1:] and table.scope.get(name)]
        if len(found) > 1 and len(owners) == 1:
            return owners[0].scope.resolve(parts)
        if len(found) > 1:
            choices = " or ".join(f"{table.aliases[0]}.{name}" for table in owners)
            raise Problem(f"'{name}' is ambiguous", f"Write {choices}." if choices else None)
        return (found[0], parts[1:]) if found else None

    def _upstream(self, parts: tuple[str, ...]) -> Found | None:
        """`orders.id` resolves anywhere downstream of `orders`, here too, unless a query around has that table."""
        outer = self.outer
        while outer and not outer.table(parts[0]):
            outer = outer.outer
        if len(parts) < 2 or outer:
            return None
        found = [column for table in self.tables if (column := table.scope.qualified(parts[0], parts[1]))]
        if len(found) > 1:
            raise Problem(f"'{parts[0]}.{parts[1]}' is ambiguous", "Put a table of this query before the column.")
        return (found[0], parts[2:]) if found else None
