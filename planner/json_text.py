"""This module sends a value from a JSON source to a target that takes JSON, as the text that it was.

The flow sees objects as structs, which give every row every key, with null for an absent one. A target is therefore
given `to_json` of the column, and `keep_spellings` later puts the source's own text in the place of that call.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from planner.columns.column import Column
from planner.expressions.nodes import Expr, substitute
from planner.facts import TableColumn
from planner.formats import FORMATS, JSON_TEXT
from planner.relations import Relation
from planner.source_text import comes_from_json, to_json
from planner.sql.native_types import family
from planner.types import STRING
from planner.writes.load import Load, MappedColumn

Named = TypeVar("Named", Column, TableColumn)


@dataclass
class JsonTexts:
    """The columns of one target that arrive as JSON text."""

    rows: Relation
    format: str | None  # Only a file target has a format.
    compared: str  # This is the target's `where` and key, whose columns must keep their types.
    _values: dict[Column, Expr] = field(default_factory=dict)
    _filled: set[str] = field(default_factory=set)

    def paired(self, source: Column, target: TableColumn) -> tuple[Column, TableColumn]:
        """Gives a stand-in for the source's text, and a target that takes it, or else the two as they are."""
        if not (self._takes_text(source, target) and comes_from_json(source, self.rows)):
            return source, target
        text = Column(source.name, STRING, native=JSON_TEXT if self._is_json_file else None)
        self._values[text] = to_json(source)
        self._filled.add(target.name)
        return text, replace(target, type=STRING)

    def resolved(self, value: Expr) -> Expr:
        """Replaces the stand-ins in an expression."""
        return substitute(value, self._values) if self._values else value

    def retyped(self, load: Load) -> Load:
        """Gives a file its columns of text. Stored objects are text too, so that a merge leaves them as they are."""
        if self.format is None:
            return load
        stored = load.table.columns if self._is_json_file and load.rewrites_files else ()
        filled = {each.target.name for each in load.fields}
        kept = (each for each in stored if each.type.is_nested or (each.from_json and each.name not in filled))
        names = self._filled | {each.name for each in kept if not self._is_compared(each)}
        native = JSON_TEXT if self._is_json_file else None

        def changed(columns: Iterable[Named]) -> tuple[Named, ...]:
            return tuple(replace(each, type=STRING, native=native) if each.name in names else each for each in columns)

        targets = changed(each.target for each in load.fields)
        return replace(
            load,
            table=replace(load.table, columns=changed(load.table.columns)),
            schema=replace(load.schema, added=changed(load.schema.added)),
            fields=tuple(MappedColumn(each.column, target) for each, target in zip(load.fields, targets, strict=True)),
        )

    @property
    def _is_json_file(self) -> bool:
        return self.format is not None and FORMATS[self.format].embeds_json

    def _takes_text(self, source: Column, target: TableColumn) -> bool:
        if not (source.type.is_nested or source.type == STRING):
            return False
        if self.format is None:
            return family(target) == "json" or (source.type.is_nested and target.type == STRING)
        is_printed = self._is_json_file or (source.type.is_nested and FORMATS[self.format].prints_nested_as_json)
        return is_printed and not self._is_compared(target)

    def _is_compared(self, column: TableColumn) -> bool:
        return column.type.is_nested and bool(re.search(rf"(?i)\b{re.escape(column.name)}\b", self.compared))
