"""The usual ways in which a reply says that there are more pages, for a connection whose `paging` is silent."""

import re
from collections.abc import Iterator
from typing import Any

from workbench.connectors.rest.client import Reply, shown
from workbench.errors import RunError

# Of a dotted path in lower case, without _ and -.
_NEXT = re.compile(
    r"(.*\.)?(has)?(more(available)?|continuation(token)?"
    r"|next(page|cursor|marker|offset|records)?(url|uri|link|token)?(\.(href|url|uri|link|after|offset))?)|offset"
)
_RECORDS = re.compile(r"(.*\.)?(x?total(count|size|results|items|records|elements|entries)?|count)")
_PAGES = re.compile(r"(.*\.)?(x?totalpages|lastpage|pagecount|pages)")


def usual_link(document: Any, records: list[Any], reply: Reply, is_first: bool) -> str | None:
    """Raises where there is more, but no link to it."""
    is_wrapper = isinstance(document, dict) and not (records and records[0] is document)
    said = [
        *(_scalars(document) if is_wrapper else ()),
        *(each for each in reply.headers.items() if each[0][:2] == "x-"),
    ]
    signs = []
    for path, value in said:
        key, text = re.sub("[_-]", "", path.removeprefix("x-").lower()), str(value)
        count = int(text) if re.fullmatch(r"[0-9]{1,18}", text) else 0
        if _NEXT.fullmatch(key) and value and text.lower() not in ("0", "false") and not (key == "offset" and count):
            if text.startswith(("http://", "https://", "/", "?")):
                return text
            signs.append(path)
        elif is_first and records and count > (len(records) if _RECORDS.fullmatch(key) else 1):
            signs += [path] if _RECORDS.fullmatch(key) or _PAGES.fullmatch(key) else []
    if signs:
        fix = "Say in the connection's `paging` how to ask for them, or set its type to none."
        raise RunError(f"'{signs[0]}' in the reply of {shown(reply.url)} shows that there are more pages", fix)
    return None


def _scalars(wrapper: dict[str, Any], prefix: str = "", depth: int = 3) -> Iterator[tuple[str, Any]]:
    for key, value in wrapper.items():
        if isinstance(value, dict):
            yield from _scalars(value, f"{prefix}{key}.", depth - 1) if depth else ()
        elif not isinstance(value, list):
            yield prefix + key, value
