"""Secrets are never shown or stored, state is private, looking runs nothing, and users' text stays text."""

import json
import os
import ssl
import stat
import subprocess
import sys
import threading
import traceback
import uuid
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, quote_plus

import pytest

from tests.support.pipelines import Service
from tests.workbench.connectors.databases.test_tls import certify
from workbench import WorkbenchError, Workspace
from workbench.base.scratch import scratch_folder

WORKBENCH = Path(sys.executable).with_name("workbench")
SECRETS = {
    "SHOP_PASSWORD": "zq7 p@ss/w:rd",
    "WRONG_PASSWORD": "zq7 wr@ng/one",
    "API_TOKEN": "zq7-t0ken+/=",
    "CRM": "zq7-in-a-header",
    "PIN": "zq7-given-pin",
}


class Tattler(BaseHTTPRequestHandler):
    """Refuses every request, and repeats all of it."""

    def do_GET(self):
        body = f"refused {self.path} {self.headers}".encode()
        self.send_response(403)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def api():
    with ThreadingHTTPServer(("127.0.0.1", 0), Tattler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def user(postgres):
    name = f"user_{uuid.uuid4().hex[:8]}"
    postgres.create("orders", {"id": "int"}, [(1,), (2,)])
    postgres.execute(f"create role {name} login password '{SECRETS['SHOP_PASSWORD']}'; grant all on orders to {name}")
    yield name
    postgres.execute(f"drop owned by {name}; drop role {name}")


def copy(connection, entity="orders", **more):
    out = {"type": "target", "input": "rows", "connection": "files", "entity": "out.csv", "mode": "overwrite"}
    return {"rows": {"type": "source", "connection": connection, "entity": entity}, "out": out} | more


def test_no_secret_is_shown_or_stored(project, postgres, user, api):
    server = postgres.settings | {"user": user}
    project.connect(
        shop=server | {"password": "${env.SHOP_PASSWORD}"},
        wrong={"type": "postgres", "url": "${env.WRONG_URL}"},
        api={"type": "rest", "url": api, "auth": {"type": "bearer", "token": "${env.API_TOKEN}"}},
        basic={"type": "rest", "url": api, "auth": {"type": "basic", "user": "a", "password": "${env.API_TOKEN}"}},
        header={"type": "rest", "url": api, "headers": {"X-Caller": "${env.CRM}"}},
        files={"type": "files", "path": "."},
    )
    pin = {"pin": {"secret": True}}
    pinned = {"type": "filter", "input": "rows", "condition": "cast(id as string) <> :pin"}
    good = copy("shop", pinned=pinned)
    good["out"]["input"] = "pinned"
    project.flow("good", good, parameters=pin)
    for name in ("wrong", "api", "basic", "header"):
        project.flow(name, copy(name))
    steps = {
        **{name: {"type": "flow", "flow": name} for name in ("good", "wrong", "api", "basic", "header")},
        "hook": {"type": "rest", "url": api + "/?key=${env.API_TOKEN}&pin=${pin}"},
        "echo": {"type": "command", "run": ["sh", "-c", "echo $SHOP_PASSWORD; exit 1"], "after": "good"},
        "cast": {"type": "sql", "connection": "shop", "statement": "select cast(:pin as int)"},
    }
    project.pipeline("all", steps, parameters=pin)
    url = f"postgresql://{user}:{quote(SECRETS['WRONG_PASSWORD'], safe='')}@127.0.0.1:{server['port']}/postgres"
    shown = {}

    def call(*arguments):
        environment = os.environ | SECRETS | {"WRONG_URL": url}
        done = subprocess.run([WORKBENCH, *arguments], cwd=project.root, env=environment, capture_output=True)
        shown[arguments[:2], arguments[-1][:6]] = done.stdout + done.stderr
        assert b"unexpected" not in done.stderr
        return done

    given = ("-p", f"pin={SECRETS['PIN']}")
    assert call("run", "good", *given, "--json").returncode == 0
    assert call("explain", "good", *given).returncode == call("publish", "good").returncode == 0
    assert call("validate").returncode == 2
    assert call("doctor").returncode == 1
    run = json.loads(call("run", "all", *given, "-v", "--json").stdout)
    assert [name for name, step in run["steps"].items() if step["status"] == "SUCCESS"] == ["good"]
    assert b"refused" in call("history", run["id"], "--json").stdout

    stored = {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}
    forms = [b"zq7", b64encode(f"a:{SECRETS['API_TOKEN']}".encode())]
    assert all("zq7" in quote_plus(secret) for secret in SECRETS.values())
    assert [place for place, content in (shown | stored).items() if any(form in content for form in forms)] == []


def test_an_error_in_python_holds_no_secret(project, postgres):
    query = {"type": "source", "connection": "shop", "query": "select cast(:pin as int) as n"}
    project.connect(shop=postgres).flow("f", {"rows": query}, parameters={"pin": {"secret": True}})
    with pytest.raises(WorkbenchError, match=r"integer.*\*\*\*") as raised:
        project.open().preview("f", at="rows", parameters={"pin": SECRETS["PIN"]})
    assert "zq7" not in str(raised.value)


def test_no_traceback_holds_a_secret(project, monkeypatch):
    monkeypatch.setenv("PIN", SECRETS["PIN"])
    project.write("code.py", "import os\ndef fail(frame): raise ValueError(os.environ['PIN'])\n")
    python = {"type": "python", "input": "rows", "function": "code.py:fail", "schema": {"a": "bigint"}}
    flow = copy("files", "in.csv", python=python)
    flow["out"]["input"] = "python"
    project.connect(files={"type": "files", "path": "."}).write("in.csv", "a\n1\n")
    project.flow("f", flow, parameters={"pin": {"secret": True, "default": "${env.PIN}"}})
    project.pipeline("p", {"f": {"type": "flow", "flow": "f"}})
    for name in ("f", "p"):
        with pytest.raises(WorkbenchError, match=r"\*\*\*") as raised:
            project.open().run(name)
        assert "zq7" not in "".join(traceback.format_exception(raised.value))

    monkeypatch.setenv("WORKBENCH_DEBUG", "1")
    monkeypatch.setattr(Workspace, "run", lambda *_, **__: int(os.environ["PIN"]))
    called = project.cli("run", "f", "--json")
    assert "Traceback" in called.err
    assert "zq7" not in called.out + called.err


def test_a_flows_default_can_come_from_the_environment(project, monkeypatch):
    flow = copy("files", "in.csv", noted={"type": "expression", "input": "rows", "derive": {"note": ":note"}})
    project.connect(files={"type": "files", "path": "."}).write("in.csv", "a\n1\n")
    project.flow("f", flow, parameters={"note": {"default": "${env.NOTE}"}})
    assert "parameters.note.default: the environment variable NOTE" in project.cli("run", "f").err
    monkeypatch.setenv("NOTE", "from outside")
    assert project.json("preview", "f", "--at", "noted")["rows"] == [[1, "from outside"]]


@pytest.mark.slow
def test_https_is_verified(project, tmp_path):
    certify(tmp_path, "localhost"), certify(tmp_path, "stranger")
    own, stranger = str(tmp_path / "localhost.crt"), str(tmp_path / "stranger.crt")
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(own, tmp_path / "localhost.key")
    service = Service()
    service.socket = context.wrap_socket(service.socket, server_side=True)
    service.replies["/orders"] = [(200, [{"id": 1}])]
    url = f"https://localhost:{service.server_port}"
    project.connect(files={"type": "files", "path": "."}).flow("f", copy("api"))
    with service:
        for wrong in ({}, {"ca_file": stranger}, {"ca_file": own, "url": url.replace("localhost", "127.0.0.1")}):
            assert "CERTIFICATE_VERIFY" in project.connect(api={"type": "rest", "url": url} | wrong).cli("run", "f").err
        assert "CERTIFICATE_VERIFY" in project.pipeline("p", {"a": {"type": "rest", "url": url}}).cli("run", "p").err
        assert service.calls == []
        assert project.connect(api={"type": "rest", "url": url, "ca_file": own}).json("run", "f")["rows_written"] == 1


def test_temporary_files_are_private():
    assert stat.S_IMODE(scratch_folder().stat().st_mode) == 0o700


def test_state_is_private_whatever_the_umask(project):
    project.connect(files={"type": "files", "path": "."}).flow("f", copy("files", "in.csv")).write("in.csv", "a\n1\n")
    before = os.umask(0)
    try:
        project.json("run", "f")
    finally:
        os.umask(before)
    assert stat.S_IMODE((project.root / ".workbench").stat().st_mode) == 0o700
    (project.root / ".workbench").chmod(0o755)
    project.json("run", "f")
    assert stat.S_IMODE((project.root / ".workbench").stat().st_mode) == 0o700


@pytest.mark.parametrize("mode", ["overwrite", "append"])
def test_a_private_file_stays_private_when_it_is_written(project, mode):
    flow = copy("files", "in.csv")
    flow["out"]["mode"] = mode
    project.connect(files={"type": "files", "path": "."}).flow("f", flow).write("in.csv", "a\n1\n")
    (out := project.write("out.csv", "a\n2\n")).chmod(0o600)
    project.json("run", "f")
    assert (out.read_text().split()[-1], stat.S_IMODE(out.stat().st_mode)) == ("1", 0o600)


def test_looking_runs_none_of_the_workspaces_code(project):
    ran = project.root / "ran"
    project.write("code.py", f"open({str(ran)!r}, 'w').close()\ndef same(frame): return print('hello') or frame\n")
    project.write("in.csv", "a\n1\n")
    python = {"type": "python", "input": "rows", "function": "code.py:same", "schema": {"a": "bigint"}}
    flow = copy("files", "in.csv", python=python)
    flow["out"]["input"] = "python"
    project.connect(files={"type": "files", "path": "."}).flow("f", flow)
    project.pipeline("p", {"touch": {"type": "command", "run": ["touch", str(ran)]}})
    for arguments in (["validate"], ["explain", "f"], ["doctor"], ["publish", "p"]):
        project.json(*arguments)
    assert not ran.exists()
    called = project.cli("run", "f", "--json")
    assert (called.json["status"], "hello" in called.err, ran.exists()) == ("SUCCESS", True, True)


def test_text_is_never_markup_or_a_terminal_escape(project):
    odd = "[bold]x[/red] :smile: \x1b[2J"
    shown = r"[bold]x[/red] :smile: \x1b[2J"
    project.write("in.csv", f"{odd},n\n{odd},1\n")
    keep = {"type": "filter", "input": "rows", "condition": f"`{odd}` = '{odd}'"}
    flow = copy("files", "in.csv", **{odd: keep})
    flow["out"]["input"] = odd
    project.connect(files={"type": "files", "path": "."}).flow("f", flow).flow("wrong", copy("files", odd))
    project.pipeline("p", {"say": {"type": "command", "run": ["echo", odd]}})
    calls = [["preview", "f", "--at", odd], ["explain", "f"], ["run", "f", "-v"], ["validate"], ["run", "p"]]
    for arguments in (*calls, ["run", "f", "-v", "--comment", odd], ["history"]):
        called = project.cli(*arguments)
        assert shown in called.out + called.err, arguments
        assert "\x1b" not in called.out + called.err
    assert project.json("preview", "f", "--at", odd)["rows"] == [[odd, 1]]
