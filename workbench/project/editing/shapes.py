"""This module describes a model's fields to an editor: as records, lists, maps, and text with choices or a meaning."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from planner.applicability import Condition
from planner.diagnostics import FieldPath


@dataclass(frozen=True)
class Shape:
    kind: Literal["text", "list", "map", "record", "either"] = "text"
    holds: str | None = None  # This is the meaning of the text, or of a map's keys.
    choices: tuple[str, ...] = ()
    parts: tuple["Shape", ...] = ()  # These are the item of a list or a map, or the alternatives.
    members: Callable[[], Mapping[str, "Shape"]] = field(default=dict)  # It is lazy, since models may recurse.
    model: Any = None  # A record has this model.
    help: str = ""
    required: bool = False
    default: str = ""
    kinds: tuple[str, ...] = ()  # These narrow what the text holds.
    conditions: tuple[Condition, ...] = ()  # The field applies only while all of these are met.
    is_rare: bool = False

    @property
    def is_boolean(self) -> bool:
        return self.choices == ("true", "false")

    def applies(self, key: str, record: Any, connection_kind: str | None) -> bool:
        """Returns whether a field of this record has a meaning, given the values of the others."""
        members = self.members()
        if not (key in members and members[key].conditions):
            return True
        defaults = {name: member.default for name, member in members.items() if member.choices}
        values = defaults | (record if isinstance(record, dict) else {})
        return all(condition.is_met(values, connection_kind) for condition in members[key].conditions)

    def given(self, value: Any) -> "Shape":
        """Returns the alternative that a value has taken. One item may stand for a list, and text for a record."""
        if self.kind == "text" and isinstance(value, dict | list):
            return replace(self, kind="map" if isinstance(value, dict) else "list", parts=(self,))
        if self.kind != "either" or value is None:
            return self

        def fit(part: Shape) -> tuple[bool, bool, int]:
            kinds = (
                ("map", "record") if isinstance(value, dict) else ("list",) if isinstance(value, list) else ("text",)
            )
            keys = value if isinstance(value, dict) else {}
            tag = part.members().get("type", Shape())
            return part.kind in kinds, keys.get("type") in tag.choices, len(keys.keys() & part.members().keys())

        return replace(max(self.parts, key=fit), help=self.help, required=self.required, default=self.default)

    def child(self, key: str | int) -> "Shape":
        if self.kind == "list" and isinstance(key, str):
            return self.parts[0].child(key)
        return self.parts[0] if self.kind in ("list", "map") else self.members().get(str(key), Shape())

    def texts(self, value: Any, path: FieldPath = ()) -> Iterator[tuple[FieldPath, "Shape", str]]:
        """Yields every text in a value, with its shape."""
        shape = self.given(value)
        if isinstance(value, str):
            yield path, shape.parts[0].given(value) if shape.kind == "list" else shape, value
        elif value:
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from shape.child(key).texts(item, (*path, key))
