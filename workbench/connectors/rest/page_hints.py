"""This module finds the usual hints that a reply has more pages, whatever the connection's `paging` is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from workbench.plugin.http.client import Reply

# These match a dotted path in lower case, without _ and -.
_MORE = re.compile(r"(.*\.)?((has)?(more(available|results|items|records|pages)?|next(page)?)|(is)?truncated)")
_LAST = re.compile(r"(.*\.)?((is)?last(page)?|done|endofstream)")
_NEXT = re.compile(
    r"(.*[.:])?(has)?(more(available)?|continuation(token)?"
    r"|next(page|cursor|marker|offset|records)?(url|uri|link|token)?(\.(href|url|uri|link|after|offset))?)|offset"
)
_RECORDS = re.compile(r"(.*[.:])?((wp)?total(count|size|results|items|records|elements|entries|rows)?|count)")
_PAGES = re.compile(r"(.*\.)?((wp)?totalpages|lastpage|pagecount|pages|nbpages)")


@dataclass
class PageHints:
    """What one reply says about the rest of its list. Each hint is named by its path in the reply, or by its header."""

    link: str | None = None  # This is the URL of the next page.
    flag: str | None = None  # This hint says outright that there is more, as `has_more: true` does.
    # This hint names a next page, as `next_cursor` does. Some services send it on the last page too.
    pointer: str | None = None
    is_last: bool = False
    records: dict[str, int] = field(default_factory=dict)  # These hints count all records.
    pages: dict[str, int] = field(default_factory=dict)  # These hints count all pages.


def hints_in(reply: Reply, document: Any, records: list[Any]) -> PageHints:
    found = PageHints(link=reply.next, pointer=reply.next and "Link", is_last=reply.is_last)
    is_record = bool(records) and records[0] is document
    has_empty_pointer = False
    for path, value in (*plain_values(document, records), *_headers(reply)):
        key, text = re.sub("[_-]", "", path.removeprefix("x-").lower()), str(value).lower()
        count = int(text) if re.fullmatch(r"[0-9]{1,18}", text) else None
        if text in ("true", "false") and (_MORE.fullmatch(key) or _LAST.fullmatch(key)):
            if (text == "true") != bool(_MORE.fullmatch(key)):
                found.is_last = True
            elif not (is_record and _LAST.fullmatch(key)):
                found.flag = found.flag or path
        elif _NEXT.fullmatch(key) and not (key == "offset" and count is not None):
            if value and text not in ("0", "false"):
                found.pointer = found.pointer or path
                found.link = found.link or (value if text.startswith(("http://", "https://", "/", "?")) else None)
            elif key != "offset":
                has_empty_pointer = True
        elif count is not None and (_RECORDS.fullmatch(key) or _PAGES.fullmatch(key)) and not is_record:
            (found.records if _RECORDS.fullmatch(key) else found.pages)[path] = count
    if reply.is_last:
        found.link = found.pointer = None
    found.is_last = (found.is_last or (has_empty_pointer and not found.pointer)) and not found.flag
    return found


def plain_values(document: Any, records: list[Any]) -> Iterator[tuple[str, Any]]:
    """Yields the values around the records. A reply that is one record may still hold a page of a list."""

    def inside(wrapper: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
        if records and wrapper is records[0] and not any(map(_is_table, wrapper.values())):
            return
        for key, value in wrapper.items():
            if isinstance(value, dict):
                yield from inside(value, f"{prefix}{key}.", depth - 1) if depth else ()
            elif not isinstance(value, list):
                yield prefix + key, value
            elif key.endswith("links"):
                links = (each for each in value if isinstance(each, dict) and each.get("rel") == "next")
                yield from ((f"{prefix}{key}.next", each.get("href")) for each in links)

    return inside(document, "", 3) if isinstance(document, dict) else iter(())


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _headers(reply: Reply) -> Iterator[tuple[str, str]]:
    yield from (each for each in reply.headers.items() if each[0].startswith("x-"))
    if found := re.fullmatch(r"(?!bytes).*/(\d+)", reply.headers.get("content-range", "")):
        yield "content-range.total", found[1]
