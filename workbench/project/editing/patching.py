"""This module rewrites a YAML text to hold new data, and keeps every character that need not change.

A round-trip dump keeps comments, but respaces, refolds and reindents the whole file. So the changed parts are spliced
into the old text instead, at the positions that the parser reports.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import yaml
from yaml import events

from workbench.project.editing.requests import Data
from workbench.project.editing.yaml_text import entry, inline, quoted

_COMMENTS_THEN_DASH = re.compile(r"(?:\s|#.*)*(?=-)")
_REST_OF_LINE = re.compile(r"[ \t]*(?:#.*)?")
_COMMENT = re.compile(r"[ \t]*#.*\n[ \t]*")


@dataclass
class _Span:
    start: int
    end: int
    event: Any
    entries: list["_Entry"] = field(default_factory=list)

    @property
    def is_block(self) -> bool:
        return isinstance(self.event, events.CollectionStartEvent) and not self.event.flow_style

    @property
    def has_alias(self) -> bool:
        return isinstance(self.event, events.AliasEvent) or any(entry.value.has_alias for entry in self.entries)


@dataclass
class _Entry:
    start: int  # This is the offset of its key or dash.
    end: int  # In a block, this lies past the comment on its last line.
    key: _Span | None
    value: _Span


def patched(text: str, old: Data, new: Data, careful: bool = False) -> str:
    """Returns `text`, which holds `old`, with the new data. `careful` expands aliases and avoids literal blocks."""
    stream = yaml.parse(text, yaml.CBaseLoader)
    first = next((event for event in stream if isinstance(event, events.NodeEvent)), None)
    root = _read(text, first, stream) if first else None
    if root and root.entries and new:
        patch = _Patch(text, careful, _indent_step(text, root))
        return text[: root.start] + patch.collection(root, old, new) + text[root.end :]
    before, after = (text[: root.start], text[root.end :]) if root else (text, "")
    lines = "".join(entry(inline(key), value, 0, literals=not careful) + "\n" for key, value in new.items())
    return (before.rstrip() + "\n" if before.strip() else "") + lines + after.lstrip()


def _read(text: str, event: Any, stream: Iterator[Any]) -> _Span:
    span = _Span(event.start_mark.index, event.end_mark.index, event)
    if not isinstance(event, events.CollectionStartEvent):
        span.end = span.start + len(text[span.start : span.end].rstrip(" \t\n"))
        return span
    position = span.end - (span.is_block and text[span.end - 1 : span.end] == "-")
    while not isinstance(child := next(stream), events.CollectionEndEvent):
        key = _read(text, child, stream) if isinstance(event, events.MappingStartEvent) else None
        value = _read(text, next(stream) if key else child, stream)
        dash = _COMMENTS_THEN_DASH.match(text, position) if span.is_block else None
        start = key.start if key else dash.end() if dash else value.start
        if value.start == value.end:  # No value was written, and the parser points at whatever comes next.
            colon = re.compile(r"[ \t]*:?").match(text, key.end) if key else None
            value.start = value.end = colon.end() if colon else start + 1
        rest = _REST_OF_LINE.match(text, value.end) if span.is_block else None
        position = rest.end() if rest else value.end
        span.entries.append(_Entry(start, position, key, value))
    span.end = position if span.is_block or not child.end_mark else child.end_mark.index
    return span


def _column(text: str, index: int) -> int:
    return index - text.rfind("\n", 0, index) - 1


def _indent_step(text: str, root: _Span) -> int:
    nested = (entry.value.entries[0] for entry in root.entries if entry.value.is_block)
    return next((_column(text, first.start) for first in nested if first.key), 2) or 2


@dataclass
class _Patch:
    text: str
    careful: bool
    step: int

    def collection(self, span: _Span, old: Any, new: Any) -> str:
        text, entries = self.text, span.entries
        keyed = isinstance(new, dict)
        names = [getattr(entry.key.event, "value", None) if entry.key else n for n, entry in enumerate(entries)]
        olds = [(name, old.get(name) if keyed else old[name]) for name in names]
        news = list(new.items() if keyed else enumerate(new))
        inherits = "<<" in names and "<<" not in old and not self.careful
        if inherits:  # What a merge key brings in stays unwritten.
            news = [(key, item) for key, item in news if key in names or repr(old.get(key)) != repr(item)]
            news.insert(names.index("<<"), ("<<", None))

        indent = _column(text, entries[0].start)
        gaps = [text[before.end : after.start] for before, after in pairwise(entries)]
        if span.is_block:
            usual = "\n" * (1 + bool(gaps and all("\n\n" in gap for gap in gaps))) + " " * indent
        else:
            usual = next((gap for gap in reversed(gaps) if "#" not in gap), ", ")
        gaps.insert(0, usual)

        parts: list[str] = []
        origins = _origins(olds, news, keyed)
        done = 0
        for (key, item), origin in zip(news, origins, strict=True):
            gap = usual
            if origin is None:
                body = self.spelled(span, inline(key, not span.is_block) if keyed else None, item, indent)
            else:
                parts.append(self.orphans(span, [gaps[n] for n in range(done, origin) if n not in origins], parts))
                done, gap = max(done, origin), gaps[origin]
                renamed = str(key) if keyed and key != olds[origin][0] else None
                body = self.entry(span, entries[origin], renamed, olds[origin][1], item, indent)
            if len(parts) <= (origin is not None):  # The first entry needs no gap, but a comment there stays.
                gap = "".join(_COMMENT.findall(gap)).lstrip(" " if span.is_block else "")
                gap = gap.rstrip() + "\n" + " " * indent if gap else ""
            parts.append(gap + body)
        parts.append(self.orphans(span, [gaps[n] for n in range(done, len(gaps)) if n not in origins], parts))
        return text[span.start : entries[0].start] + "".join(parts) + text[entries[-1].end : span.end]

    def orphans(self, span: _Span, gaps: list[str], before: list[str]) -> str:
        """Returns the comment lines above the entries that are gone, since they may be about more than one entry."""
        lines = "".join(gap.rstrip() for gap in gaps if "#" in gap and span.is_block)
        if lines and not before:
            return lines.lstrip() + "\n" + " " * _column(self.text, span.entries[0].start)
        return lines

    def spelled(self, span: _Span, key: str | None, value: Any, indent: int) -> str:
        if span.is_block:
            return entry(key, value, indent, self.step, not self.careful)
        return inline(value, True) if key is None else f"{key}: {inline(value, True)}"

    def entry(self, span: _Span, place: _Entry, renamed: str | None, old: Any, new: Any, indent: int) -> str:
        text, value = self.text, place.value
        key = text[place.start : place.key.end] if place.key else None
        key = key if renamed is None else inline(renamed, not span.is_block)
        head = (key or "") + text[place.key.end if place.key else place.start : value.start]
        tail = text[value.end : place.end]
        if repr(old) == repr(new) and not (self.careful and value.has_alias):
            return head + text[value.start : place.end]
        if value.entries and new and type(old) is type(new):
            return head + self.collection(value, old, new) + tail
        spelled = self.spelled(span, key, new, indent)
        if isinstance(old, str) and isinstance(new, str) and value.start < value.end and "\n" not in spelled:
            scalar = quoted(new) if text[value.start] == '"' else inline(new, not span.is_block)
            anchor = f"&{value.event.anchor} " if text[value.start] == "&" else ""
            return head + anchor + scalar + tail
        comment = _COMMENT.search(text, place.key.end if place.key else place.start, value.start + 1)
        first, newline, rest = spelled.partition("\n")
        return first + (tail or (comment[0].rstrip() if comment and span.is_block else "")) + newline + rest


def _origins(olds: list[tuple[Any, Any]], news: list[tuple[Any, Any]], keyed: bool) -> list[int | None]:
    """Returns the old entry whose text each new one takes over: a similar one, or else the one in its place."""
    alike: dict[str, list[int]] = {}
    for index, (key, item) in enumerate(olds):
        alike.setdefault(repr(key if keyed else item), []).append(index)
    likes = (alike.get(repr(key if keyed else item)) for key, item in news)
    origins = [found.pop(0) if found else None for found in likes]
    place = 0
    for index, (_, item) in enumerate(news):
        if origins[index] is None and place < len(olds) and place not in origins and _is_similar(olds[place][1], item):
            origins[index] = place
        if (origin := origins[index]) is not None:
            place = origin + 1
    return origins


def _is_similar(old: Any, new: Any) -> bool:
    return type(old) is type(new) and not (isinstance(old, dict) and old.get("type") != new.get("type"))
