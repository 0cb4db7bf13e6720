"""This module reads YAML as dicts, lists and text, with every value's line. A scalar is typed later, by its field.

The tree is built from libyaml's events, so the limits apply before anything recurses or expands.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import yaml

from planner.diagnostics import FieldPath, Problem
from workbench.project import yaml_mistakes

MAX_BYTES = 4_000_000
MAX_DEPTH = 50
MAX_VALUES = 200_000  # They are counted with every alias expanded.

_TOO_DEEP = f"the file is nested more than {MAX_DEPTH} deep"


@dataclass(slots=True)
class Node:
    value: "str | list[Node] | dict[str, Node] | None"  # It is None where nothing was written.
    line: int  # Lines count from 1. In a mapping, this is the key's line.
    style: str = ""  # A scalar has its quote or block mark here, or nothing if it is plain. A file's query has `sql`.
    size: int = 1
    depth: int = 0

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: child.plain() for key, child in self.value.items()}
        return [child.plain() for child in self.value] if isinstance(self.value, list) else self.value

    def children(self) -> dict[str | int, "Node"]:
        if isinstance(self.value, list):
            return dict(enumerate(self.value))
        return dict(self.value.items()) if isinstance(self.value, dict) else {}

    def walk(self, path: FieldPath = ()) -> Iterator[tuple[FieldPath, "Node"]]:
        yield path, self
        for key, child in self.children().items():
            yield from child.walk((*path, key))


@lru_cache(64)  # One run looks at its file several times.
def read_yaml(text: str) -> Node:
    """Parses the text. It raises a Problem, with the line, for text that is not YAML or that YAML would change."""
    lines = text.split("\n")
    try:
        return _Reader(text, lines).document()
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # libyaml looks ahead, and can meet its own limit first.
            raise Problem(_TOO_DEEP, line=error.problem_mark and error.problem_mark.line + 1) from None
        raise yaml_mistakes.unreadable(error, lines) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise Problem("the file holds a control character", "Save it as plain text.", line=line) from None


class _Reader:
    def __init__(self, text: str, lines: list[str]) -> None:
        self._events: Iterator[Any] = yaml.parse(text, yaml.CBaseLoader)
        self._lines = lines
        self._anchors: dict[str, Node] = {}
        self._values = 0

    def document(self) -> Node:
        root = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(self._events), (), bracketed=False)
                if root and node.value is not None:
                    raise Problem("a file holds one document", "Remove the '---' above this.", line=node.line)
                root = node if node.value is not None else root
        return root or Node({}, 1)

    def _node(self, event: Any, path: FieldPath, bracketed: bool) -> Node:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            if (known := self._anchors.get(str(event.anchor))) is None:
                raise yaml_mistakes.unknown_alias(event, self._lines, path)
            self._count(known.size, len(path) + known.depth, line)
            return Node(known.value, line, known.style, known.size, known.depth)
        if event.tag is not None:
            raise yaml_mistakes.tagged(event, self._lines, path, bracketed)
        before = self._values
        self._count(1, len(path), line)
        if isinstance(event, yaml.ScalarEvent):
            if not event.style:
                yaml_mistakes.check_plain(event, self._lines, path, bracketed)
            node = Node(event.value if event.value or event.style else None, line, event.style or "")
        else:
            inside = self._sequence if isinstance(event, yaml.SequenceStartEvent) else self._mapping
            node = Node(inside(path, bool(event.flow_style)), line)
            node.size = self._values - before
            node.depth = 1 + max((child.depth for child in node.children().values()), default=0)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _sequence(self, path: FieldPath, bracketed: bool) -> list[Node]:
        items: list[Node] = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.append(self._node(event, (*path, len(items)), bracketed))
        return items

    def _mapping(self, path: FieldPath, bracketed: bool) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key = self._node(event, path, bracketed)
            if not isinstance(key.value, str):
                raise Problem("a key must be text", "Put it in double quotes.", field=path, line=key.line)
            value = self._node(next(self._events), (*path, key.value), bracketed)
            value.line = key.line
            if key.value == "<<" and not key.style:
                merged = _merged(value, path) | merged
            elif key.value in own:
                message = f"'{key.value}' stands twice, here and on line {own[key.value].line}"
                raise Problem(message, "Rename or remove one.", field=path, line=key.line)
            else:
                own[key.value] = value
        return merged | own

    def _count(self, values: int, depth: int, line: int) -> None:
        self._values += values
        if depth > MAX_DEPTH:
            raise Problem(_TOO_DEEP, line=line)
        if self._values > MAX_VALUES:
            message = f"the file holds more than {MAX_VALUES:,} values, with its aliases expanded"
            raise Problem(message, "Split it, or move the data into a table or file.", line=line)


def _merged(node: Node, path: FieldPath) -> dict[str, Node]:
    merged: dict[str, Node] = {}
    for part in node.value if isinstance(node.value, list) else [node]:
        if not isinstance(part.value, dict):
            raise Problem("'<<' takes a mapping, or a list of them", field=path, line=node.line)
        merged = part.value | merged
    return merged
