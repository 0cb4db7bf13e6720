"""This module goes through a service's pages, and stops with an error rather than miss or repeat one."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import httpx

from planner.diagnostics import Problem
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.connectors.rest.page_hints import PageHints, hints_in, plain_values
from workbench.connectors.rest.settings import RestSettings
from workbench.formats.inference.nested import MAX_DEPTH, AmbiguousJson, dumps, loads
from workbench.formats.json.paths import NoMatch, select_exactly
from workbench.formats.json.records import records_in
from workbench.plugin.http.client import Client, Reply, shown

_MOST_EMPTY = 100
_NO_SUCH_PAGE = (400, 404, 416, 422)
_POSITION = re.compile(r"(?i)\$?(page|offset|skip|start|cursor|after|starting_after)")
_CURSOR = re.compile(r"(?i).*(cursor|token|after|continu|marker|bookmark|scroll|resume).*")
_USUAL_SIZES = (10, 20, 25, 30)  # Multiples of 50 are usual too.
_CHECK = "Check the connection's `paging`."


@dataclass(frozen=True, slots=True)
class _Page:
    reply: Reply
    document: Any
    records: list[Any]
    hints: PageHints

    @property
    def is_one_record(self) -> bool:
        return bool(self.records) and self.records[0] is self.document


@dataclass
class _Counts:
    """The counts of what has been read, and the smallest totals that replies gave, since a list may grow meanwhile."""

    records: int = 0
    pages: int = 0
    empty_pages: int = 0  # These are the empty pages since the last record.
    total_records: dict[str, int] = field(default_factory=dict)
    total_pages: dict[str, int] = field(default_factory=dict)
    longest: int = 0

    def add(self, page: _Page) -> None:
        if page.records or not self.records:  # Past the end, some services give a total of 0.
            for known, said in ((self.total_records, page.hints.records), (self.total_pages, page.hints.pages)):
                known.update({path: min(count, known.get(path, count)) for path, count in said.items()})
        self.records, self.pages = self.records + len(page.records), self.pages + 1
        self.empty_pages = 0 if page.records else self.empty_pages + 1
        self.longest = max(self.longest, len(page.records))

    @property
    def shortfall(self) -> str | None:
        """Describes a total that has not been reached."""
        pages = max(self.pages - self.empty_pages, 1)
        for totals, read, unit in ((self.total_records, self.records, "records"), (self.total_pages, pages, "pages")):
            for path, total in totals.items():
                if total > read:
                    return f"'{path}' counts {total:,} {unit}, of which {read:,} came"
        return None

    @property
    def is_whole(self) -> bool:
        """Tells whether a total has been reached. A `count` may be that of one page, so it must exceed every page."""
        totals = self.total_records.items()
        counted = any(
            total == self.records and (total > self.longest or "total" in path.lower()) for path, total in totals
        )
        return not self.shortfall and (counted or self.pages - self.empty_pages in self.total_pages.values())


class Pages:
    """An iterator over the pages of one list, which yields the records of each."""

    def __init__(
        self, client: Client, settings: RestSettings, path: str, records_path: str | None, cancellation: Cancellation
    ) -> None:
        self._client, self._retries, self._cancellation = client, settings.retries, cancellation
        self._paging = paging = settings.paging
        self._records_path, self._parameter = records_path, paging.parameter or paging.type
        self._is_counted = paging.type in ("page", "offset")
        self._position = int(paging.type == "page") if paging.start is None else paging.start
        url = client.url(path)
        self._first = url.copy_set_param(paging.size_parameter, paging.size) if paging.size else url
        given = (text for name, text in url.params.items() if name == self._parameter or _POSITION.fullmatch(name))
        self._starts_midway = self._position > 1 or (not self._is_counted and bool(set(given) - {"", "0", "1"}))
        self._asked: set[httpx.URL] = set()
        self._counts = _Counts()

    def __iter__(self) -> Iterator[list[Any]]:
        page = self._parsed(self._get(self._at(self._position) if self._is_counted else self._first).check())
        self._counts.add(page)
        yield page.records
        if self._paging.type == "none":
            return
        missed_page_0 = self._has_page_0(page)
        while (url := self._next_url(page)) and (following := self._page_after(page, url)):
            self._counts.add(page := following)
            yield page.records
        self._check_end(page, missed_page_0)

    def _at(self, position: int | str) -> httpx.URL:
        return self._first.copy_set_param(self._parameter, position)

    def _get(self, url: httpx.URL) -> Reply:
        self._asked.add(url)
        return self._client.request("GET", url, retries=self._retries, cancellation=self._cancellation)

    def _parsed(self, reply: Reply) -> _Page:
        subject = f"the reply of {shown(reply.url)}"
        try:
            document = loads(reply.text) if reply.text.strip() else None
            records = [] if document is None else records_in(document, self._records_path, is_page=True)
        except json.JSONDecodeError:
            kind = reply.headers.get("content-type", "an unnamed type")
            raise RunError(f"{shown(reply.url)} answered with {kind} that is not JSON") from None
        except AmbiguousJson as error:
            raise RunError(f"in {subject}, {error}") from None
        except RecursionError:
            raise RunError(f"{subject} is nested deeper than {MAX_DEPTH} levels") from None
        except Problem as problem:
            raise RunError(f"{subject} {problem.diagnostic.message}", problem.diagnostic.fix) from None
        return _Page(reply, document, records, hints_in(reply, document, records))

    def _has_page_0(self, first: _Page) -> bool:
        """Tells whether pages start at 0. A service that counts from 1 refuses page 0, leaves it empty or repeats 1."""
        has_total = any("total" in path.lower() for path in first.hints.records) and self._paging.check_total
        if self._paging.type != "page" or self._paging.start is not None or has_total:
            return False
        reply = self._get(self._at(0))
        if reply.status in (*_NO_SUCH_PAGE, 500):
            return False
        reply.check()
        try:
            page = self._parsed(reply)
        except RunError:  # The service has complained about the number, under a good status.
            return False
        is_list = bool(page.records) and not page.is_one_record
        return is_list and set(map(_identity, page.records)).isdisjoint(map(_identity, first.records))

    def _next_url(self, page: _Page) -> httpx.URL | None:
        paging, counts = self._paging, self._counts
        if page.reply.is_last or counts.empty_pages == paging.empty_pages:
            return None
        if not page.records and not page.hints.flag and counts.is_whole:
            return None
        if self._is_counted:
            self._position += 1 if paging.type == "page" else len(page.records)
            is_gap = paging.type == "page" and (page.hints.flag or paging.empty_pages)
            return self._at(self._position) if page.records or is_gap else None
        if not (found := self._named_next(page, paging.next) if paging.next else page.hints.link):
            if page.hints.pointer and not paging.next and not page.hints.is_last:
                raise _more_pages(page, page.hints.pointer)
            return None
        return self._at(found) if paging.type == "cursor" else page.reply.leads_to(found)

    def _named_next(self, page: _Page, path: str) -> str | None:
        """The last page may leave the key out, but then nothing else in it may point to a next one."""
        try:
            found = select_exactly(page.document, path)
            if found == [] and "[" in path:
                raise NoMatch(f"has nothing at '{path}'")
        except Problem as problem:
            fix = problem.diagnostic.fix
            if isinstance(problem, NoMatch) and not (self._counts.pages == 1 and "Did you mean" in (fix or "")):
                elsewhere = page.hints.pointer or _same_key_elsewhere(page, path) if page.records else None
                fix = (
                    f"'{elsewhere}' in it shows that there are more pages."
                    if elsewhere
                    else self._why_maybe_more(page, path)
                )
                if not fix or page.hints.is_last:
                    return None
            message = f"the reply of {shown(page.reply.url)} {problem.diagnostic.message} for `paging.next`"
            raise RunError(message, fix) from None
        found = found[0] if isinstance(found, list) and len(found) == 1 else found
        if found and not isinstance(found, str):
            raise RunError(f"'{path}' in the reply is neither a URL nor a cursor", "Check `paging.next`.")
        return found or None

    def _why_maybe_more(self, page: _Page, path: str) -> str | None:
        """Says why a first page, in which the path finds nothing, may not be the only one."""
        count, size = len(page.records), self._paging.size
        if self._counts.pages > 1 or not count or page.is_one_record or self._counts.is_whole:
            return None
        if page.hints.flag or (self._counts.shortfall and self._paging.check_total and not self._starts_midway):
            return None  # `_check_end` will name that hint.
        if "[-1" in path:
            return "The page has a last record, so correct the path."
        values = plain_values(page.document, page.records)
        if cursor := next((key for key, value in values if type(value) is str and value and _CURSOR.match(key)), None):
            return f"'{cursor}' in it may lead to more pages. Correct the path, or set `paging.type` to none."
        asked = page.reply.url.params.get(self._paging.size_parameter, "")
        size = size or (int(asked) if asked.isdecimal() else None)
        if count == size or ((count in _USUAL_SIZES or count % 50 == 0) and (not size or count > size)):
            fix = "Correct the path, or if they are the whole list, set `paging.size` to a larger number."
            return f"Its {count:,} records look like a full page. {fix}"
        return None

    def _page_after(self, before: _Page, url: httpx.URL) -> _Page | None:
        """Returns the next page, or None if the service refuses a page past its last or repeats itself."""
        paging, place = self._paging, shown(url)
        is_past_end = before.hints.is_last or self._counts.is_whole
        if url in self._asked:
            if is_past_end or not before.records:  # Some services end by handing out their last cursor again.
                return None
            raise RunError(f"the pages of {place} lead in a circle", _CHECK)
        if self._counts.pages == paging.max_pages:
            raise RunError(f"{place} has more than {paging.max_pages:,} pages", "Raise `paging.max_pages`.")
        if self._counts.empty_pages == _MOST_EMPTY and not paging.empty_pages:
            if is_past_end:
                return None
            fix = "Set `paging.empty_pages` to the number of empty pages that end the list."
            raise RunError(f"{place} gave {_MOST_EMPTY} empty pages in a row, and names yet another", fix)
        reply = self._get(url)
        if reply.status in _NO_SUCH_PAGE and (is_past_end or self._ends_at_404(before, reply)):
            return None
        page = self._parsed(reply.check())
        if page.records and page.records == before.records:
            if is_past_end:
                return None
            raise RunError(f"{place} gave the same page twice", _CHECK)
        if page.is_one_record and not before.is_one_record:
            if is_past_end or not any(page.document.values()):
                return None
            raise RunError(f"{place} answered a later page without a list: {reply.excerpt}", "Run again.")
        return page

    def _ends_at_404(self, before: _Page, reply: Reply) -> bool:
        """Where no reply says how long the list is, a missing page is its end if the next one is missing too."""
        hints = before.hints
        if reply.status != 404 or not self._is_counted or hints.flag or hints.pointer or self._counts.shortfall:
            return False
        return self._get(self._at(self._position + (self._paging.type == "page" or len(before.records)))).status == 404

    def _check_end(self, last: _Page, missed_page_0: bool) -> None:
        place = shown(last.reply.url)
        if last.hints.flag and self._counts.empty_pages != self._paging.empty_pages:
            raise _more_pages(last, last.hints.flag)
        start = "If its pages are counted from 0, set `paging.start: 0`. " if self._paging.type == "page" else ""
        if self._paging.check_total and not self._starts_midway and (shortfall := self._counts.shortfall):
            fix = f"{start}Say in `paging` how to ask for them, or set `check_total: false` there if that is no count."
            raise RunError(f"the reply of {place} shows that there are more pages: {shortfall}", fix)
        if missed_page_0 and not self._counts.is_whole:
            fix = "Set `paging.start` to the number of the first page, 0 or 1."
            raise RunError(f"{place} has a page 0, with other records than page 1", fix)


def _more_pages(page: _Page, hint: str) -> RunError:
    fix = "Say in the connection's `paging` how to ask for them (see `paging.next`), or set its type to none."
    return RunError(f"'{hint}' in the reply of {shown(page.reply.url)} shows that there are more pages", fix)


def _same_key_elsewhere(page: _Page, path: str) -> str | None:
    """Finds a value that is named as the path's last key is, but stands at another level."""
    key = ["", *re.findall(r"\w+", path)][-1]
    values = plain_values(page.document, page.records)
    return next((place for place, value in values if value and place.rpartition(".")[2] == key), None)


def _identity(record: Any) -> str:
    """A record may change between two requests, but its id does not."""
    return dumps(record.get("id") or record if isinstance(record, dict) else record)
