"""Whatever way a service pages, every record arrives once or the read stops. WORKBENCH_TEST_SERVICES sets how many."""

import os
import random
import time
from dataclasses import dataclass

import pytest

from tests.workbench.connectors.rest.test_rest import fetch, serve  # noqa: F401
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError

# ruff: noqa: F811
pytestmark = pytest.mark.slow
RECORDS = [{"id": number} for number in range(1, 26)]
ROWS = [(number,) for number in range(1, 26)]


def after(request):
    """Pages as Stripe does, and names the cursor in some other ways too."""
    at = int(request.query.get("after", 0))
    more, last = at + 10 < 25, at + 10
    return {"data": RECORDS[at:last], "has_more": more, "meta": {"after": last if more else None}} | (
        {"@odata.nextToken": last} if more else {}
    )


@pytest.mark.parametrize(
    "path",
    [
        "data[-1].id",
        "$.data[-1].id",
        "$.data[-1:].id",
        "@odata.nextToken",
        '"@odata.nextToken"',
        "$['@odata.nextToken']",
    ],
)
def test_paths_to_the_cursor(serve, fetch, path):
    assert fetch(serve(after), paging={"type": "cursor", "next": path, "parameter": "after"}) == ROWS


@pytest.mark.parametrize("type", ["cursor", "link"])
@pytest.mark.parametrize("path", ["after", "paging.cursor", "rows[-1].id", "$.rows[-1].id", "$..nothing", "data[-1"])
def test_a_path_that_matches_nothing_stops(serve, fetch, type, path):
    with pytest.raises(RunError, match=r"paging\.next"):
        fetch(serve(after), paging={"type": type, "next": path, "parameter": "after"})


@pytest.mark.parametrize("around", [{"has_more": True}, {"total": 25}, {"meta": {"cursor": "x"}}, {"done": False}])
def test_each_sign_of_more_rows_stops_a_cursor_that_is_not_found(serve, fetch, around):
    with pytest.raises(RunError, match="more pages"):
        fetch(serve(lambda _: {"data": RECORDS[:10]} | around), paging={"type": "cursor", "next": "cursor"})


@pytest.mark.parametrize("count", [3, 25])
@pytest.mark.parametrize("total", [None, "total", "count"])
def test_pages_that_are_counted_from_0(serve, fetch, count, total):
    def answer(request):
        records = RECORDS[:count][10 * int(request.query["page"]) :][:10]
        return {"data": records, total: count} if total else records

    with pytest.raises(RunError, match=r"paging\.start"):
        fetch(serve(answer), paging={"type": "page"}, options={"schema": {"id": "int"}})
    assert fetch(serve(answer), paging={"type": "page", "start": 0}) == ROWS[:count]


def test_a_total_that_is_no_count(serve, fetch):
    server = serve(lambda request: {"total": 990, "data": RECORDS[int(request.query["offset"]) :][:10]})
    with pytest.raises(RunError, match=r"'total' counts 990 records, of which 25 came.*check_total"):
        fetch(server, paging={"type": "offset"})
    assert fetch(server, paging={"type": "offset", "check_total": False}) == ROWS
    assert fetch(server, paging={"type": "offset", "start": 20}) == ROWS[20:]


def test_a_list_that_grows_while_it_is_read(serve, fetch):
    server = serve(lambda r: {"total": 24 + len(server.requests), "data": RECORDS[int(r.query["offset"]) :][:10]})
    assert fetch(server, paging={"type": "offset"}) == ROWS


def test_sentry_marks_the_link_to_an_empty_page(serve, fetch):
    def answer(request):
        at = int(request.query.get("cursor", 0))
        link = f'<?cursor={at + 10}>; rel="next"; results="{str(at + 10 < 25).lower()}"; cursor="{at + 10}"'
        return 200, RECORDS[at : at + 10], {"Link": f'<?cursor=0>; rel="previous"; results="false", {link}'}

    assert fetch(server := serve(answer)) == ROWS
    assert len(server.requests) == 3


def test_a_link_that_never_ends_and_is_not_marked(serve, fetch):
    def answer(request):
        at = int(request.query.get("at", 0))
        return {"data": {0: RECORDS[:10], 3: RECORDS[10:]}.get(at, []), "next": f"?at={at + 1}"}

    with pytest.raises(RunError, match=r"100 empty pages in a row.*paging\.empty_pages"):
        fetch(serve(answer))
    assert fetch(serve(answer), paging={"empty_pages": 3}) == ROWS


def django(request, lost=None):
    page = int(request.query.get("page", 1))
    if page not in (1, 2, 3) or page == lost:
        return 404, {"detail": "Invalid page."}, {}
    following = f"?page={page + 1}" if page < 3 else None
    return {"count": 25, "next": following, "previous": None, "results": RECORDS[10 * page - 10 :][:10]}


@pytest.mark.parametrize("type", ["page", "link"])
def test_a_404_ends_the_list_only_after_its_last_page(serve, fetch, type):
    assert fetch(serve(django), paging={"type": type}) == ROWS
    for lost in (1, 2, 3):
        with pytest.raises(RunError, match="404"):
            fetch(serve(lambda request, lost=lost: django(request, lost)), paging={"type": type})


@pytest.mark.parametrize(
    ("headers", "body", "least", "most"),
    [
        ({"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": 300}, "API rate limit exceeded", 200, 301),
        ({"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": -5}, "", 0.5, 0.5),
        ({"X-RateLimit-Remaining": "9", "Retry-After": "7"}, "", 7, 7),
        ({"X-RateLimit-Remaining": "9"}, "You have exceeded a secondary rate limit.", 60, 60),
    ],
)
def test_a_403_that_is_a_rate_limit_is_waited_for(serve, fetch, monkeypatch, headers, body, least, most):
    if "X-RateLimit-Reset" in headers:
        headers = headers | {"X-RateLimit-Reset": int(time.time()) + headers["X-RateLimit-Reset"]}
    waits, refusal = [], (403, {"message": body}, headers)
    monkeypatch.setattr(Cancellation, "sleep", lambda _, seconds: waits.append(seconds))
    assert fetch(serve(lambda _: RECORDS if waits else refusal)) == ROWS
    assert len(waits) == 1 and least <= waits[0] <= most
    for settings in ({"retries": 0}, {"max_wait": 0}):
        with pytest.raises(RunError, match="rate limit") as caught:
            fetch(serve(lambda _: refusal), **settings)
        assert "auth" not in str(caught.value)


def test_another_403_is_blamed_on_the_credentials(serve, fetch):
    server = serve(lambda _: (403, {"message": "No access"}, {"X-RateLimit-Remaining": "9"}))
    with pytest.raises(RunError, match="`auth`"):
        fetch(server)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"nodes": RECORDS, "links": [{"source": 1, "target": 2}]}, "nodes, links.*records"),
        ({"data": RECORDS, "errors": [{"message": "partial"}]}, "data, errors.*records"),
        (b'[{"id": 1, "id": 2}]', 'duplicate key "id"'),
        ({"data": RECORDS, "next": None, "meta": {"next_cursor": "x"}}, "next_cursor"),
        ({"id": "request 7", "data": RECORDS, "has_more": True}, "has_more"),
    ],
)
def test_a_reply_loses_no_part(serve, fetch, answer, message):
    with pytest.raises(RunError, match=message):
        fetch(serve(lambda _: answer))


def test_an_error_under_a_good_status_is_no_record(serve, fetch):
    pages = [{"data": RECORDS[:10], "next": "?p=2"}, {"ok": False, "error": "overloaded"}]
    with pytest.raises(RunError, match=r"without a list.*overloaded"):
        fetch(serve(lambda request: pages[bool(request.query)]))


def test_a_list_of_hyperlinks_leads_to_the_next_page(serve, fetch):
    def answer(request):
        at = int(request.query.get("at", 0))
        links = [{"rel": "self", "href": "?"}] + [{"rel": "next", "href": f"?at={at + 10}"}] * (at < 15)
        return {"items": RECORDS[at : at + 10], "hasMore": at < 15, "count": len(RECORDS[at : at + 10]), "links": links}

    assert fetch(serve(answer)) == ROWS
    assert fetch(serve(answer), paging={"next": "$.links[?@.rel == 'next'].href"}) == ROWS


@dataclass
class Service:
    """A list of records in a random style of paging."""

    count: int
    size: int
    style: str  # how a page is asked for
    first: int  # the number of the first page
    signs: list  # what a reply says about the rest
    past_end: str  # the answer to a page that does not exist
    broken: int | None  # the offset of a page that is missing

    def __call__(self, request):
        number = int(request.query.get("page", self.first)) - self.first
        at = number * self.size if self.style == "page" else int(request.query.get("at", 0))
        last = max(self.count - 1, 0) // self.size * self.size
        if at == self.broken or (self.past_end == "404" and (at < 0 or (at and at >= self.count))):
            return 404, {"detail": "Invalid page."}, {}
        at = min(max(at, 0), last) if self.past_end == "clamped" else at
        records = [{"id": n + 1} for n in range(at, min(at + self.size, self.count)) if at >= 0]
        more, end = at + self.size < self.count, at + self.size
        said = {
            "flag": {"has_more": more},
            "last": {"last": not more},
            "total": {"meta": {"total": self.count}},
            "count": {"count": self.count},
            "page count": {"count": len(records)},
            "pages": {"total_pages": last // self.size + 1},
        }
        body = {"data": records}
        for sign in self.signs:
            body |= said.get(sign, {})
        headers = {"X-Total-Count": self.count} if "header" in self.signs else {}
        match self.style:
            case "link header":
                headers |= {"Link": f'<?at={end}>; rel="next"'} if more else {}
            case "marked link":
                headers["Link"] = f'<?at={end}>; rel="next"; results="{str(more).lower()}"'
            case "link":
                body["paging"] = {"next": f"?at={end}" if more else None}
            case "cursor":
                body |= {"info": {"next_cursor": end}} if more else {}
        return 200, records if list(body) == ["data"] else body, headers

    @property
    def paging(self):
        return {
            "page": {"type": "page"} | ({} if self.first else {"start": 0}),
            "offset": {"type": "offset", "parameter": "at"},
            "cursor": {"type": "cursor", "parameter": "at", "next": "info.next_cursor"},
            "last id": {"type": "cursor", "parameter": "at", "next": "(data || @)[-1].id"},
        }.get(self.style, {})

    @property
    def tells_its_end(self):
        return bool(set(self.signs) - {"page count", "count"})


@pytest.mark.parametrize("seed", range(int(os.environ.get("WORKBENCH_TEST_SERVICES", 30))))
def test_random_services(serve, fetch, seed):
    pick = random.Random(seed)
    count, size = pick.choice([1, 5, 12, 13, 20]), pick.choice([1, 4, 5])
    style = pick.choice(["page", "page", "page", "offset", "cursor", "last id", "link", "link header", "marked link"])
    signs = pick.sample(["flag", "last", "total", "count", "page count", "pages", "header"], pick.randrange(3))
    past_end = pick.choice(["empty", "404", "clamped"] if style == "page" else ["empty", "404"])
    broken = size if count > 2 * size and pick.random() < 0.15 else None
    service = Service(count, size, style, pick.randrange(2), signs, past_end, broken)
    server, expected = serve(service), [(n + 1,) for n in range(count)]

    def outcome(paging):
        try:
            return fetch(server, paging=paging, options={"schema": {"id": "int"}})
        except RunError:
            return None

    is_unclear = not service.tells_its_end and (past_end == "clamped" or (past_end, style) == ("404", "last id"))
    assert outcome(service.paging) in ([None] if broken else [expected, None] if is_unclear else [expected]), service
    mistakes = [service.paging | {"next": "meta.nothing"}] if style in ("cursor", "link", "link header") else []
    mistakes += [{"type": "page"}, {"type": "offset", "parameter": "skip"}]
    mistakes += [{}, {"type": "cursor", "next": "nothing"}] if service.tells_its_end else []
    for paging in mistakes:
        assert outcome(paging) in (expected, None), (paging, service)


@pytest.mark.parametrize(
    ("count", "around", "paging"),
    [
        (10, {}, {"next": "cursor"}),
        (7, {}, {"next": "cursor", "size": 7}),
        (7, {"scroll_id": "x"}, {"next": "cursor"}),
        (7, {}, {"next": "rows[-1].id"}),
    ],
)
def test_a_first_page_that_may_not_be_the_last(serve, fetch, count, around, paging):
    with pytest.raises(RunError, match=r"paging\.next"):
        fetch(serve(lambda _: {"data": RECORDS[:count]} | around), paging={"type": "cursor"} | paging)


@pytest.mark.parametrize(
    ("count", "around", "paging"),
    [(7, {}, {}), (10, {}, {"size": 50}), (10, {"cursor": None}, {}), (10, {"total": 10}, {})],
)
def test_a_list_of_one_page(serve, fetch, count, around, paging):
    server = serve(lambda _: {"data": RECORDS[:count]} | around)
    assert fetch(server, paging={"type": "cursor", "next": "cursor"} | paging) == ROWS[:count]
