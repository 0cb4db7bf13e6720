"""This module turns a value and its shape into the rows of a form."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from planner.diagnostics import FieldPath
from workbench.project.editing.shapes import Shape


@dataclass(frozen=True)
class FormRow:
    path: FieldPath
    shape: Shape
    value: Any
    depth: int = 0
    named: bool = False  # The user chose the row's key, and may change it.
    lone_in: Shape | None = None  # The value is the only item of a list of this shape.

    @property
    def label(self) -> str:
        key = self.path[-1]
        return "  " * self.depth + (f"{key + 1}." if isinstance(key, int) else key)

    @property
    def is_link(self) -> bool:
        return (self.shape.parts[0] if self.shape.kind == "list" else self.shape).holds == "input"

    @property
    def is_on(self) -> bool:
        """Returns the state of a boolean."""
        return str(self.value or self.shape.default).lower() in ("true", "yes", "on", "1")

    @property
    def is_missing(self) -> bool:
        return self.shape.required and not self.value


def sort_fields(shape: Shape, record: Any, keys: Iterable[str], kind: str | None) -> tuple[list[str], list[str]]:
    """Returns the fields that always show, and the rare ones. A field that does not apply shows only if it is set."""
    usual, rare = list[str](), list[str]()
    for key in keys:
        if isinstance(record, dict) and key in record:
            usual.append(key)
        elif shape.applies(key, record, kind):
            (rare if shape.child(key).is_rare else usual).append(key)
    return usual, rare


def rows_of(shape: Shape, value: Any, at: FieldPath, keys: Iterable[str]) -> Iterator[FormRow]:
    """Yields a row for each of these fields. Nested fields get a row only if they are set or required."""
    for key in keys:
        yield from _rows(FormRow((*at, key), shape.child(key), value.get(key) if isinstance(value, dict) else None))


def _rows(row: FormRow) -> Iterator[FormRow]:
    value, shape = row.value, row.shape.given(row.value)
    if shape.kind == "list" and value and not isinstance(value, list):  # One item may be written without its list.
        row = replace(row, lone_in=shape)
        shape = replace(shape.parts[0].given(value), help=shape.help, required=shape.required)
    yield replace(row, shape=shape)
    if isinstance(value, list):
        children: dict[Any, Any] = dict(enumerate(value))
    elif isinstance(value, dict):
        children = value | {
            key: None for key, member in shape.members().items() if member.required and key not in value
        }
    else:
        return
    for key, item in children.items():
        child = shape.child(key)
        child = child if shape.kind == "record" else replace(child, help=shape.help)
        yield from _rows(FormRow((*row.path, key), child, item, row.depth + 1, named=shape.kind == "map"))
