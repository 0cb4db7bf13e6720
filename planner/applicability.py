"""These marks say when a field applies. Validation refuses by them, and a form leaves out what they rule out.

    mark: Annotated[ColumnName | None, When("mode", "merge"), On("database"), RARE] = None

The first paint of the screen imports this module, so it must not import pydantic.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any, Literal, TypeVar

if TYPE_CHECKING:
    from pydantic import BaseModel

ConnectionKind = Literal["database", "files", "tables", "rest"]


@dataclass(frozen=True)
class Condition:
    def is_met(self, values: Mapping[str, Any], kind: str | None) -> bool:
        """`values` are the record's fields, and `kind` is that of its connection, if that is known."""
        raise NotImplementedError


@dataclass(frozen=True, init=False)
class When(Condition):
    """Another field matches one of these patterns. Without any pattern, it only has to be set."""

    key: str
    patterns: tuple[str, ...]

    def __init__(self, key: str, *patterns: str) -> None:
        vars(self).update(key=key, patterns=patterns)

    def is_met(self, values: Mapping[str, Any], kind: str | None) -> bool:
        if not (value := values.get(self.key)):
            return False
        text = str(value).lower()
        return not self.patterns or "${" in text or any(fnmatchcase(text, pattern) for pattern in self.patterns)


@dataclass(frozen=True, init=False)
class Unless(Condition):
    """None of these other fields is set."""

    keys: tuple[str, ...]

    def __init__(self, *keys: str) -> None:
        vars(self).update(keys=keys)

    def is_met(self, values: Mapping[str, Any], kind: str | None) -> bool:
        return not any(values.get(key) for key in self.keys)


@dataclass(frozen=True, init=False)
class On(Condition):
    """The record's connection is of one of these kinds."""

    kinds: tuple[ConnectionKind, ...]

    def __init__(self, *kinds: ConnectionKind) -> None:
        vars(self).update(kinds=kinds)

    def is_met(self, values: Mapping[str, Any], kind: str | None) -> bool:
        return kind is None or kind in self.kinds


class Rare:
    """Few users set the field, so a form folds it away until it is asked for."""


RARE = Rare()

Kind = TypeVar("Kind", bound=Condition)


def unmet(record: BaseModel, type_: type[Kind], kind: str | None = None) -> Iterator[tuple[str, Kind]]:
    """Yields each field that is set although a condition of this type rules it out, with that condition."""
    fields = {field.alias or name: (field, getattr(record, name)) for name, field in type(record).model_fields.items()}
    values = {key: value for key, (_, value) in fields.items()}
    for key, (field, value) in fields.items():
        for mark in field.metadata:
            if isinstance(mark, type_) and value != field.default and not mark.is_met(values, kind):
                yield key, mark
