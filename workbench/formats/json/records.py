"""This module finds the records in a JSON document, and asks where a choice would leave something out."""

import re
from collections.abc import Iterator
from typing import Any

from planner.diagnostics import Problem
from workbench.formats.inference.nested import JsonNumber
from workbench.formats.json.paths import select_exactly
from workbench.formats.tables.records import describes_export, listing

_IDENTIFIER = re.compile(
    r"(?!request|trace|correlation|batch|export|next|last|page|total|_?scroll|cursor)(\w+(_id|Id|_no|_number|Number)|id|ID|Id)"
)  # An object that only wraps records has no such key.
_USUAL_LIST = re.compile(r"\b(data|records|results|rows|value|features)$")
_COUNT = re.compile(r"(?:(?<![a-z])(?:total|count)|Total|Count)(?![a-z])")
_NO_RECORDS = ("errors", "warnings", "links", "_links", "meta")
_ABOUT_PAGE = re.compile(r"(?i)(.*\.)?_?((response_?)?meta(data)?|pag(e|ing|eable|ination)|query|request|sort)\b.*")
_NAME_ONE = "Name the records as `format: {records: PATH}`, or use `records: $` for the whole as one row."


def records_in(document: Any, path: str | None, is_page: bool = False) -> list[Any]:
    """Without a path, the records are a list itself, the one list of objects that an object wraps, or the object."""
    found = document if path is None else select_exactly(document, path)
    if path is None and isinstance(found, dict) and not any(map(_IDENTIFIER.fullmatch, found)):
        lists = _candidates(found)
        filled = [key for key, value in lists.items() if value]
        is_empty_list = lists and (is_page or len(found) == 1 or any(map(_is_usual, lists)))
        if filled or is_empty_list:
            name = (filled or list(lists))[0]
            _check_nothing_is_lost(found, name, is_page)
            return lists[name]
    return found if isinstance(found, list) else [] if found is None else [found]


def members(wrapper: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Returns the lists and plain values of an object and of the objects in it, by their dotted paths."""
    for key, value in wrapper.items():
        if isinstance(value, dict):
            yield from members(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _candidates(wrapper: dict[str, Any], prefix: str = "") -> dict[str, list[Any]]:
    """Returns the lists that hold objects or nothing, at the top or else one level down."""
    lists = {
        prefix + key: value
        for key, value in wrapper.items()
        if isinstance(value, list) and all(isinstance(first, dict) for first in value[:1]) and key not in _NO_RECORDS
    }
    for key, value in wrapper.items() if not lists and not prefix else ():
        lists |= _candidates(value, f"{key}.") if isinstance(value, dict) and key not in _NO_RECORDS else {}
    return lists


def _check_nothing_is_lost(wrapper: dict[str, Any], name: str, is_page: bool) -> None:
    """The plain values around a page describe the reply. Around a file's list they may be data."""
    if wrapper.get("type") == "FeatureCollection":  # GeoJSON defines these as describing the file.
        wrapper = {key: value for key, value in wrapper.items() if key not in ("name", "crs", "bbox")}
    if wrapper.keys() >= {"current_page", "per_page"}:  # Laravel says so where its page starts and ends.
        wrapper = {key: value for key, value in wrapper.items() if key not in ("from", "to", "path")}
    filled = {path: value for path, value in members(wrapper) if value not in (None, "", [])}
    others = [
        path
        for path, value in filled.items()
        if isinstance(value, list) and path != name and not _is_about_paging(path, value, is_page)
    ]
    if others:
        names = [path for path in filled if path == name or path in others] if name in filled else [name, *others]
        raise Problem(f"has several lists of records: {listing(names)}", _NAME_ONE)
    if is_page:
        return
    plain = {path: value for path, value in filled.items() if not isinstance(value, list)}
    if lost := [path for path, value in plain.items() if not _is_about_list(path, value, name, filled.get(name, []))]:
        raise Problem(f"has values beside the list '{name}', which its rows would lack: {listing(lost)}", _NAME_ONE)


def _is_about_list(path: str, value: Any, name: str, records: list[Any]) -> bool:
    """Returns whether a value beside the list `name` only counts its records or describes the export."""
    steps = path.split(".")
    steps = steps[1:] if name.startswith(f"{steps[0]}.") else steps
    if type(value) is JsonNumber and _COUNT.search(steps[-1]):
        own_name = re.escape(name.rpartition(".")[2].removesuffix("s"))
        is_count = value == str(len(records)) or (value.isdigit() and re.search(f"(?i){own_name}", steps[-1]))
        if is_count or not value.isdigit():  # A total with a fraction is an amount.
            return bool(is_count) or any(map(describes_export, steps[:-1]))
    return any(map(describes_export, steps))


def _is_about_paging(path: str, values: list[Any], is_page: bool) -> bool:
    is_hyperlinks = path.endswith("links") and all(
        isinstance(each, dict) and each.keys() & {"href", "url"} and each.keys() & {"rel", "label"} for each in values
    )
    is_in_object = "." in path or not isinstance(values[0], dict)
    return is_hyperlinks or (is_page and is_in_object and bool(_ABOUT_PAGE.fullmatch(path)))


def _is_usual(name: str) -> bool:
    return bool(_USUAL_LIST.search(name)) or name.rpartition(".")[2] == "items"
