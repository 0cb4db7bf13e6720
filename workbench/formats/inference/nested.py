"""This module parses JSON with its numbers as written, and infers the types of its arrays and structs."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from itertools import chain, repeat
from json.encoder import encode_basestring
from typing import Any

from planner import types
from planner.formats import FileFormat
from planner.types import BIGINT, STRING, DataType, Kind
from workbench.formats.inference.profile import ColumnProfile

MAX_DEPTH = 64
_MOST_FIELDS = 1_000  # An object with more keys is a map of data, and stays JSON text.
_VOID, _STRING, _ARRAY, _MAP = Kind.VOID, Kind.STRING, Kind.ARRAY, Kind.MAP  # An enum's members are slow to look up.
_PLAIN = FileFormat.model_construct(decimal=".", date_order="ymd")


class JsonNumber(str):
    """A JSON number as it was written, since a float would lose digits."""

    __slots__ = ()


class TooDeep(Exception):
    pass


class AmbiguousJson(ValueError):
    """The text is JSON, but programs disagree about what it holds."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        for key, value in pairs:
            if dumps(value) != dumps(members[key]):
                raise AmbiguousJson(f"an object has the duplicate key {dumps(key[:60])}, with different values")
    return members


DECODER = json.JSONDecoder(
    parse_int=JsonNumber, parse_float=JsonNumber, parse_constant=JsonNumber, object_pairs_hook=_object, strict=False
)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_PAIR_OR_BACKSLASH = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\\\")


def loads(text: str) -> Any:
    """Reads JSON, and keeps each number as its text."""
    value, end = DECODER.raw_decode(text) if text[:1] == "{" else (None, 0)  # This spares `decode` its two searches.
    if not end or text[end:].strip(" \t\r\n"):
        value = DECODER.decode(text)
    if "\\u" in text and _SURROGATE.search(text) and _SURROGATE.search(_PAIR_OR_BACKSLASH.sub("", text)):
        raise AmbiguousJson("a string holds half of a character, such as \\ud83d without its pair")
    return value


def dumps(value: Any) -> str:
    kind = type(value)
    if kind is str:
        return encode_basestring(value)
    if kind is dict:
        return "{" + ",".join([f"{encode_basestring(key)}:{dumps(item)}" for key, item in value.items()]) + "}"
    if kind is list:
        return "[" + ",".join(map(dumps, value)) + "]"
    return str(value) if kind is JsonNumber else "null" if value is None else "true" if value else "false"


def as_text(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else dumps(value)


def inferable(classes: Collection[type]) -> tuple[Kind, ...] | None:
    """A format that tells numbers from text is believed: "12" stays text, and only a date is looked for in it."""
    present = set(classes) - {type(None)}
    if present == {JsonNumber}:
        return Kind.DECIMAL, Kind.DOUBLE
    return (Kind.DATE, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP) if present == {str} else None


class NestedProfile:
    """A summary of the values seen at one place in a series of documents."""

    def __init__(self, typed: bool, depth: int = 0) -> None:
        """In documents that are not `typed`, which is XML, every value is text and a list of one looks like none."""
        if depth > MAX_DEPTH:
            raise TooDeep
        self.typed, self.depth = typed, depth
        self.classes: set[type] = set()
        self.fields: dict[str, NestedProfile] = {}
        self.element: NestedProfile | None = None
        self.profile = ColumnProfile(_PLAIN, kinds=(Kind.DECIMAL, Kind.BOOLEAN, *[Kind.DOUBLE] * typed))

    def observe(self, values: Sequence[Any]) -> None:
        classes = set(map(type, values)) - {type(None)}
        if not self.typed:
            if list in classes:
                self.classes.add(list)
                values = [item for value in values for item in (value if isinstance(value, list) else [value])]
            values = [value for value in values if value != ""]  # An empty element may be of any shape.
            classes = set(map(type, values)) - {type(None)}
        self.classes |= classes
        if dict in classes and (len(self.fields) <= _MOST_FIELDS or not self.depth):
            for key, each in _by_key([value for value in values if isinstance(value, dict)]).items():
                if key not in self.fields:
                    self.fields[key] = NestedProfile(self.typed, self.depth + 1)
                self.fields[key].observe(each)
        if list in classes:
            self.element = self.element or NestedProfile(self.typed, self.depth + 1)
            self.element.observe([item for value in values if isinstance(value, list) for item in value])
        if classes - {dict, list} and (self.depth > 1 or not self.typed):
            plain = (as_text(value) for value in values if not isinstance(value, dict | list))
            self.profile.observe(values if classes <= {str, JsonNumber} else plain)

    @property
    def type(self) -> DataType:
        """Returns the inferred type. Values of mixed shapes stay JSON text."""
        classes = self.classes if self.typed else self.classes - {list}
        type = self._type_of(classes)
        return types.array(type) if classes != self.classes else type

    @property
    def outgrows_type(self) -> bool:
        """Returns whether JSON printed from the type could differ from the input, as an absent key does from null."""
        if not self.typed or not self.classes:
            return False
        if self.classes == {list} and self.element:
            return self.element.outgrows_type
        is_respelt = self.depth > 1 and self.classes == {JsonNumber} and self.type != BIGINT
        return dict in self.classes or len(self.classes) > 1 or is_respelt

    def _type_of(self, classes: Collection[object]) -> DataType:
        if classes == {list} and self.element:
            return types.array(self.element.type)
        if classes == {dict}:
            distinct = {name.casefold() for name in self.fields if name and name.isprintable()}
            is_struct = 0 < len(distinct) == len(self.fields) <= _MOST_FIELDS
            return types.struct({name: shape.type for name, shape in self.fields.items()}) if is_struct else STRING
        if dict in classes or list in classes or (self.typed and str in classes):
            return STRING
        field = self.profile.field("", conventions=".")
        return field.type if field.value_format in (None, "number.", "boolean") and not field.padded else STRING


def _by_key(objects: list[dict[str, Any]]) -> dict[str, list[Any]]:
    keys = dict.fromkeys(chain.from_iterable(objects))
    # If most have most keys, a pass for each key is quicker.
    if len(keys) * len(objects) <= 2 * sum(map(len, objects)):
        return {key: list(map(dict.get, objects, repeat(key))) for key in keys}
    members = defaultdict(list)
    for key, member in chain.from_iterable(map(dict.items, objects)):
        members[key].append(member)
    return members


def fitted(value: Any, type: DataType, check: bool) -> Any:
    """Returns the value in exactly a type's shape, with text for leaves, for DuckDB to cast. Raises ValueError."""
    kind = type.kind
    if value is None or kind is _VOID or (value == "" and kind is not _STRING):
        return None
    if not type.children:
        text = value if isinstance(value, str) else dumps(value)
        if check and kind is not _STRING and _leaf(type).observe([text]):
            raise ValueError(value)
        return text
    if kind is _ARRAY:
        return [fitted(item, type.children[0], check) for item in (value if isinstance(value, list) else [value])]
    if not isinstance(value, dict):
        raise ValueError(value)
    if kind is _MAP:
        return {
            fitted(key, type.children[0], check): fitted(item, type.children[1], check) for key, item in value.items()
        }
    if check:
        folded = {key.casefold(): item for key, item in value.items()}
        value = {name: value.get(name, folded.get(name.casefold())) for name in type.names}
    return {name: fitted(value.get(name), child, check) for name, child in zip(type.names, type.children, strict=False)}


@cache
def _leaf(type: DataType) -> ColumnProfile:
    profile = ColumnProfile(_PLAIN, type)
    profile.candidates = dict(list(profile.candidates.items())[:1])
    return profile
