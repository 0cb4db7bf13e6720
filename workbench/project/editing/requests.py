"""This module declares edits as values. Their result shares the unchanged data, which makes undo free."""

from dataclasses import dataclass
from typing import Any

from planner.diagnostics import Diagnostic, FieldPath
from workbench.base.errors import DefinitionError

Data = dict[str, Any]  # It holds dicts, lists, text and None, as a document does.


@dataclass(frozen=True)
class Put:
    """An edit that sets a value, and creates its parents. The index after a list's last item appends."""

    path: FieldPath
    value: Any
    after: str | None = None  # A new key follows this one. By default it comes last.


@dataclass(frozen=True)
class Drop:
    path: FieldPath


@dataclass(frozen=True)
class Rename:
    """An edit that renames a key and keeps its place."""

    path: FieldPath
    name: str


@dataclass(frozen=True)
class Shift:
    """An edit that moves a key or an item among its siblings."""

    path: FieldPath
    by: int


Request = Put | Drop | Rename | Shift


def value_at(data: Any, path: FieldPath) -> Any:
    """Returns the value at the path, or None if there is none."""
    for key in path:
        if isinstance(data, dict):
            data = data.get(key)
        elif isinstance(data, list) and isinstance(key, int) and key < len(data):
            data = data[key]
        else:
            return None
    return data


def applied(data: Data, *requests: Request) -> Data:
    for request in requests:
        if isinstance(request, Put) or _exists(data, request.path):
            data = _changed(data, request.path, request)
    return data


_Entries = list[tuple[str | int, Any]]


def _exists(data: Data, path: FieldPath) -> bool:
    return path[-1] in dict(_entries(value_at(data, path[:-1]), path[-1]))


def _entries(parent: Any, key: str | int) -> _Entries:
    if isinstance(key, int):  # Many fields take one item in place of a list of them.
        return list(enumerate(parent if isinstance(parent, list) else [parent] if parent else []))
    return list(parent.items()) if isinstance(parent, dict) else []


def _changed(parent: Any, path: FieldPath, request: Request) -> Any:
    key, entries = path[0], _entries(parent, path[0])
    if len(path) == 1:
        entries = _edit(entries, key, request)
    else:
        children = dict(entries)
        entries = list((children | {key: _changed(children.get(key), path[1:], request)}).items())
    return [value for _, value in entries] if isinstance(key, int) else dict(entries)


def _edit(entries: _Entries, key: str | int, request: Request) -> _Entries:
    keys = [name for name, _ in entries]
    match request:
        case Put() if key in keys:
            entries[keys.index(key)] = (key, request.value)
        case Put():
            entries.insert(keys.index(request.after) + 1 if request.after in keys else len(keys), (key, request.value))
        case Drop():
            del entries[keys.index(key)]
        case Rename():
            if request.name != key and request.name in keys:
                raise DefinitionError(Diagnostic(f"there is already a '{request.name}'", "Choose another name."))
            entries[keys.index(key)] = (request.name, dict(entries)[key])
        case Shift():
            entries.insert(max(0, keys.index(key) + request.by), entries.pop(keys.index(key)))
    return entries
