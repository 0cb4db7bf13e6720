"""This module follows a path into JSON. A path is dotted, JSONPath if it begins with `$`, or else JMESPath."""

import re
from typing import Any

from planner.diagnostics import Problem, suggest
from workbench.formats.inference.nested import JsonNumber

_DOTTED = re.compile(r"""(?:[^\[\]*?'"`|{}().]|\.(?!\.)|\[\d+\])*(?:\[\*\])?""")


class NoMatch(Problem):
    """The path is valid, but the document has nothing there."""


class _Real(float):
    """A number that a filter can compare, and that still knows its digits."""

    text: JsonNumber


def is_dotted(path: str) -> bool:
    """Returns whether the path only names keys and positions, as `data.items` and `$.pages.0.next` do."""
    return bool(_DOTTED.fullmatch(path))


def select(document: Any, path: str) -> Any:
    """Returns the value at a path, or the list of values if the path can match several."""
    if is_dotted(path):
        steps = re.sub(r"^\$(?=[.\[]|$)|\[\*\]|\]", "", path).replace("[", ".").split(".")
        return _walk(document, list(filter(None, steps)), path)
    return _json_path(document, path) if path.startswith("$") else _jmes_path(document, path)


def select_exactly(document: Any, path: str) -> Any:
    """Does what `select` does for a document whose numbers are kept as text, which a filter must see as numbers."""
    computes = "?" in path or "(" in path
    return _with_texts(select(_with_numbers(document), path)) if computes else select(document, path)


def _walk(value: Any, steps: list[str], path: str) -> Any:
    """A key may hold dots itself, as `@odata.nextLink` does."""
    if not steps:
        return value
    if isinstance(value, list) and steps[0].isdecimal() and int(steps[0]) < len(value):
        return _walk(value[int(steps[0])], steps[1:], path)
    keys = value if isinstance(value, dict) else {}
    for count in range(1, len(steps) + 1):
        if (key := ".".join(steps[:count])) in keys:
            return _walk(keys[key], steps[count:], path)
    raise NoMatch(f"has nothing at '{path}'", suggest(steps[0], keys, "keys there"))


def _json_path(document: Any, path: str) -> Any:
    import jsonpath

    try:
        query = jsonpath.compile(path)
        matches = query.findall(document) if isinstance(document, dict | list) else []
    except jsonpath.JSONPathError as error:
        raise _invalid(path, "JSONPath", error) from None
    if not matches and not _has_start(document, path):
        raise NoMatch(f"has nothing at '{path}'")
    if not (isinstance(query, jsonpath.JSONPath) and query.singular_query()):
        return matches
    if not matches:
        raise NoMatch(f"has nothing at '{path}'")
    return matches[0]


def _has_start(document: Any, path: str) -> bool:
    """Tells an empty list from a misspelt name, by the part of the path before its first wildcard or filter."""
    import jsonpath

    start = re.split(r"\[\s*[*?:]|\[-?\d*:|\.[.*]", path, maxsplit=1)[0]
    return isinstance(document, dict | list) and jsonpath.match(start, document) is not None


def _jmes_path(document: Any, path: str) -> Any:
    import jmespath

    try:
        found = jmespath.search(path, document)
    except jmespath.exceptions.JMESPathError as error:
        raise _invalid(path, "JMESPath", error) from None
    if found is None:
        raise NoMatch(f"has nothing at '{path}'")
    return found


def _invalid(path: str, language: str, error: Exception) -> Problem:
    cause = str(error).splitlines()[0].rstrip(":")[:120]
    fix = "A path that begins with $ is JSONPath, and any other is JMESPath."
    return Problem(f"cannot be searched with the {language} '{path}' ({cause})", fix)


def _with_numbers(value: Any) -> Any:
    match value:
        case dict():
            return {key: _with_numbers(item) for key, item in value.items()}
        case list():
            return list(map(_with_numbers, value))
        case JsonNumber() if value.lstrip("-").isdecimal():
            return int(value)
        case JsonNumber():
            real = _Real(value)
            real.text = value
            return real
    return value


def _with_texts(value: Any) -> Any:
    match value:
        case dict():
            return {key: _with_texts(item) for key, item in value.items()}
        case list():
            return list(map(_with_texts, value))
        case _Real():
            return value.text
        case int() | float() if not isinstance(value, bool):
            return JsonNumber(value)
    return value
