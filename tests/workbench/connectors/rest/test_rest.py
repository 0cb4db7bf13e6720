"""REST sources, against a server on loopback."""

import json
import threading
from base64 import b64encode
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from tests.support.files import read
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, RunError
from workbench.base.scratch import scratch_folder
from workbench.connectors.rest.connector import RestConnector
from workbench.connectors.rest.settings import RestSettings
from workbench.plugin.http import client

pytestmark = pytest.mark.slow
RECORDS = [{"id": number} for number in range(5)]
ROWS = [(number,) for number in range(5)]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.route = urlsplit(self.path).path
        self.query = dict(parse_qsl(urlsplit(self.path).query))
        self.form = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        self.server.requests.append(self)
        answer = self.server.answer(self)
        status, body, headers = answer if isinstance(answer, tuple) else (200, answer, {})
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    servers = []

    def start(answer):
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        server.answer, server.requests, server.url = answer, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def fetch(tmp_path):
    def run(server, entity="items", options=None, **settings):
        connector = RestConnector("api", RestSettings(url=f"{server.url}/v1", **settings), tmp_path)
        before = set(scratch_folder().glob("rest-*"))
        try:
            return read(connector, entity, **options or {}).rows
        finally:
            connector.close()
            assert set(scratch_folder().glob("rest-*")) <= before

    return run


def paged(style):
    def answer(request):
        assert (request.route, request.query["kind"]) == ("/v1/items", "a b")
        at = 2 * (int(request.query["page"]) - 1) if style == "page" else int(request.query.get("at", 0))
        following = f"?kind=a+b&at={at + 2}" if at < 3 else None
        body = {"data": {"items": RECORDS[at : at + 2]}}
        body |= {"body": {"next": following}, "cursor": {"meta": {"after": following and at + 2}}}.get(style, {})
        return 200, body, {"Link": f'<{following}>; rel="next"'} if style == "header" and following else {}

    return answer


@pytest.mark.parametrize(
    ("style", "paging"),
    [
        ("header", {}),
        ("body", {}),
        ("body", {"next": "next"}),
        ("cursor", {"type": "cursor", "next": "meta.after", "parameter": "at"}),
        ("page", {"type": "page", "size": 100}),  # the service gives fewer than were asked for
        ("offset", {"type": "offset", "parameter": "at"}),
    ],
)
def test_every_page_is_read_once(serve, fetch, style, paging):
    server = serve(paged(style))
    assert fetch(server, "items?kind=a b", paging=paging, records="data.items") == ROWS
    assert len({request.path for request in server.requests}) == len(server.requests)


@pytest.mark.parametrize(
    ("answer", "settings", "message"),
    [
        ({"items": RECORDS, "has_more": True}, {}, "has_more.*more pages.*paging"),
        (RECORDS, {"paging": {"type": "page"}}, "same page twice"),
        ({"items": RECORDS, "next": "/v1/items"}, {}, "in a circle"),
        ({"items": RECORDS, "cursor": "a"}, {"paging": {"type": "cursor", "next": "cursur"}}, "Did you mean 'cursor'"),
        ({"items": RECORDS}, {"records": "item"}, "nothing at 'item'.*'items'"),
        (b"<html>", {}, "not JSON"),
        (b"[" * 100_000, {}, "deeper than 64"),
        ((404, {"error": "no such list"}, {}), {}, "404 Not Found.*no such list"),
        ((503, {}, {"Retry-After": "0"}), {"retries": 2}, "503"),
        ((429, {}, {"Retry-After": "86400"}), {}, "wait of 86,400 seconds"),
        ((302, {}, {"Location": "/v1/items"}), {}, "redirects more than"),
    ],
    ids=range(11),
)
def test_rows_are_never_missed_in_silence(serve, fetch, answer, settings, message):
    with pytest.raises(RunError, match=message):
        fetch(serve(lambda _: answer), **settings)


def test_limits_on_pages_and_size(serve, fetch, monkeypatch):
    server = serve(lambda request: [request.query])
    with pytest.raises(RunError, match="more than 3 pages"):
        fetch(server, paging={"type": "page", "max_pages": 3})
    monkeypatch.setattr(client, "MAX_REPLY", 1)
    with pytest.raises(RunError, match="more than the limit"):
        fetch(server)


def test_retry_after_is_waited_for(serve, fetch, monkeypatch):
    waits, answers = [], [(429, {}, {"Retry-After": "7"}), (503, {}, {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"})]
    monkeypatch.setattr(Cancellation, "sleep", lambda _, seconds: waits.append(seconds))
    server = serve(lambda _: answers.pop(0) if answers else b'[{"price": 12345678901234567.89}]')
    assert (fetch(server), waits) == ([(Decimal("12345678901234567.89"),)], [7, 0])


def test_bearer_and_basic(serve, fetch):
    server = serve(lambda request: [{"sent": request.headers["Authorization"]}])
    assert fetch(server, auth={"type": "bearer", "token": "abc123"}) == [("Bearer abc123",)]
    basic = "Basic " + b64encode("ann:pässword".encode()).decode()
    assert fetch(server, auth={"type": "basic", "user": "ann", "password": "pässword"}) == [(basic,)]


def test_an_oauth_token_is_renewed_when_it_is_refused(serve, fetch):
    tokens = iter(("expired-token", "fresh-token"))

    def answer(request):
        if request.route == "/token":
            known = request.form.get("client_secret") == "client-secret" and request.form["scope"] == "read"
            return {"access_token": next(tokens), "expires_in": 60} if known else (401, {}, {})
        return RECORDS if request.headers["Authorization"] == "Bearer fresh-token" else (401, {}, {})

    server = serve(answer)
    auth = {"token_url": f"{server.url}/token", "client_id": "me", "client_secret": "client-secret", "scope": "read"}
    assert fetch(server, auth={"type": "oauth", **auth}) == ROWS


@pytest.mark.parametrize("how", ["redirect", "next page"])
def test_another_host_gets_no_credentials(serve, fetch, how):
    other = serve(lambda _: RECORDS)
    cookie = {"Set-Cookie": "session=hush-hush"}
    away = (
        (307, {}, {"Location": other.url} | cookie)
        if how == "redirect"
        else (200, {"a": [], "next": other.url}, cookie)
    )
    own = serve(lambda request: away if request.route == "/moved" else (301, {}, {"Location": "/moved"}))
    assert fetch(own, auth={"type": "bearer", "token": "hush-hush"}, headers={"X-Api-Key": "hush-hush"}) == ROWS
    assert [str(request.headers).count("hush-hush") for request in (*own.requests, *other.requests)] == [2, 2, 0]


def test_an_error_repeats_no_secret(serve, fetch):
    server = serve(lambda request: (401, {"bad": request.headers["Authorization"]}, {}))
    with pytest.raises(RunError, match=r"401.*Bearer \*\*\*") as caught:
        fetch(server, "items?key=in-the-query", auth={"type": "bearer", "token": "in-the-header"})
    assert "in-the" not in str(caught.value)


def test_a_request_can_be_canceled(serve):
    cancellation, released = Cancellation(), threading.Event()
    server = serve(lambda _: cancellation.cancel() or released.wait(30))
    with pytest.raises(Canceled):
        client.Client().request("GET", server.url, cancellation=cancellation)
    released.set()


def test_a_flow_asks_once_for_each_run(serve, project, sqlite):
    server = serve(lambda _: [{"id": len(server.requests)}])
    source = {"type": "source", "connection": "api", "entity": "items"}
    target = {"type": "target", "input": "a", "connection": "db", "entity": "t", "mode": "append", "create": True}
    project.connect(api={"type": "rest", "url": server.url}, db=sqlite).flow("f", {"a": source, "b": target})
    project.flow("locked", {"a": source | {"schema": {"id": "int"}, "drift": False}, "b": target})
    workspace = project.open()
    assert not [problem for problem in workspace.validate("locked") if problem.severity == "error"]
    for name in ("f", "f", "locked", "locked"):
        workspace.run(name)
    assert sqlite.rows("SELECT id FROM t") == [(1,), (2,), (3,), (4,)]


@pytest.mark.parametrize("value", ["2024-01-31 10:00+01:00", "a&b=c#d", "../100%25?/é", ".."])
def test_a_parameter_stays_one_part_of_the_url(serve, project, value):
    server = serve(lambda _: RECORDS)
    source = {"type": "source", "connection": "api", "entity": "${start}/${v}/items?q=${v}&last=1"}
    project.connect(api={"type": "rest", "url": server.url})
    project.flow("f", {"a": source}, parameters={"start": {"type": "string"}, "v": {"type": "string"}})
    project.json("preview", "f", "--at", "a", "-p", "start=v1/shops", "-p", f"v={value}")
    request = server.requests[0]
    assert list(map(unquote, request.route.split("/"))) == ["", "v1", "shops", value, "items"]
    assert request.query == {"q": value, "last": "1"}


def api_flow(project, server, derived):
    project.connect(api={"type": "rest", "url": server.url}, here={"type": "files", "path": "out"}).flow(
        "f",
        {
            "rows": {"type": "source", "connection": "api", "entity": "items"},
            "more": {"type": "expression", "input": "rows", "derive": {"more": derived}},
            "out": {"type": "target", "input": "more", "connection": "here", "entity": "a.csv", "mode": "append"},
        },
    )


def test_a_quiet_day_has_the_columns_of_the_last_reply(project, serve):
    server = serve(lambda request: [{"id": 1, "Unit `x`": {"a b": [1.5]}, "none": None}])
    api_flow(project, server, "id + 1")
    assert project.json("run", "f")["rows_written"] == 1
    server.answer = lambda request: {"data": []}
    assert project.json("run", "f")["rows_written"] == 0


@pytest.mark.parametrize("command", ["validate", "explain"])
def test_only_a_run_or_a_missing_column_needs_every_page(project, serve, command):
    server = serve(lambda request: [{"id": 2, "late": 3}] if request.query else {"next": "?p=2", "data": [{"id": 1}]})
    api_flow(project, server, "id + 1")
    assert (project.cli(command, "f").status, len(server.requests)) == (0, 1)
    project.json("run", "f")
    assert (project.root / "out/a.csv").read_text() == "id,late,more\n1,,2\n2,3,3\n"
    api_flow(project, server, "late + 1")
    assert project.cli(command, "f").status == 0


@pytest.mark.parametrize(
    "more", [{"nextRecordsUrl": "/v1/items?p=2"}, {"paging": {"next": {"after": "7", "link": "?p=2"}}, "total": 5}]
)
def test_a_link_is_followed_wherever_it_usually_stands(serve, fetch, more):
    server = serve(lambda request: {"data": RECORDS[2:], "total": 5} if request.query else {"data": RECORDS[:2]} | more)
    assert fetch(server) == ROWS


@pytest.mark.parametrize(
    ("more", "headers"),
    [
        ({"response_metadata": {"next_cursor": "abc"}}, {}),
        ({"NextToken": "abc"}, {}),
        ({"offset": "itrX/recY"}, {}),
        ({"startAt": 0, "total": 9}, {}),
        ({"meta": {"total_pages": 2}}, {}),
        ({}, {"X-Total-Count": "9"}),
        ({}, {"X-Next-Page": "2"}),
    ],
)
def test_the_first_page_never_passes_for_the_whole(serve, fetch, more, headers):
    server = serve(lambda request: (200, {"data": RECORDS} | more, headers))
    with pytest.raises(RunError, match="more pages"):
        fetch(server)
    assert fetch(server, paging={"type": "none"}) == ROWS


def test_a_whole_list_needs_no_paging(serve, fetch):
    said = {"total": 5, "offset": 0, "has_more": False, "next": None, "pages": 1, "next_update": "soon"}
    assert fetch(serve(lambda request: {"data": RECORDS} | said)) == ROWS
