"""Who is told of what, through a real web server, a real command and a real mail server on this machine."""

import email
import email.policy
import json
import socket
import ssl
from contextlib import contextmanager

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.certificates import certify
from tests.support.pipelines import WORKBENCH, Service, copying, fail, ok, shell
from workbench.runtime.history import new_run
from workbench.runtime.history.records import now

SECRET = 'hunter2 "swordfish" é'


@pytest.fixture
def told(project, sqlite):
    """Gives the documents that the webhook has got since the last call."""
    sqlite.create("t", {"id": "int"}, [(1,)])
    with Service() as service:
        project.connect(db=sqlite, landing={"type": "files", "path": "in"}).configure(notify={"webhook": service.url})

        def documents(*keys):
            found, service.received = [json.loads(request.body) for request in service.received], []
            return [tuple(document[key] for key in keys or ("event", "kind", "name", "status")) for document in found]

        yield documents


def notifying(project, **more):
    return project.configure(notify=project.settings["notify"] | more)


def test_every_kind_of_run_is_told_of_once(project, told):
    project.flow("good", copying("t", "u")).flow("bad", copying("missing", "u")).write("in/a.csv", "id\nx\n")
    project.pipeline("inner", {"a": {"type": "flow", "flow": "good"}, "b": fail(after="a")})
    project.pipeline("outer", {"call": {"type": "pipeline", "pipeline": "inner"}})
    location, table = {"connection": "landing", "entity": "*.csv"}, {"connection": "db", "entity": "t"}
    project.feed("stock", {"type": "load", "location": location, "table": table})
    project.json("run", "good")
    for call in ("run bad", "run outer", "feed run-once stock", "copy landing:a.csv db:t --mode append"):
        assert project.cli(*call.split()).status
    assert told() == [
        ("failure", "flow", "bad", "INVALID"),
        ("failure", "pipeline", "outer", "ERROR"),
        ("failure", "feed", "stock", "ERROR"),
        ("failure", "copy", "landing:a.csv → db:t", "ERROR"),
    ]
    [run] = project.json("history", "--name", "outer")["runs"]
    project.cli("resume", run["id"])
    assert told("run", "error") == [(run["id"], run["error"])]


@pytest.mark.parametrize(
    ("file", "text", "kind"),
    [
        ("pipelines/x.yaml", "steps: {a: {type: flow, flow: gone}}", "pipeline"),
        ("flows/x.yaml", "operators: [", "flow"),
        ("flows/other.yaml", "", "flow"),
        ("feeds/x.yaml", "type: lod", "feed"),
    ],
)
def test_an_invalid_definition_is_told_of(project, told, file, text, kind):
    project.write(file, text)
    assert project.cli(*(["feed", "run-once"] if kind == "feed" else ["run"]), "x").status == 2
    project.cli("validate")
    assert told() == [("failure", kind, "x", "INVALID")]


def test_broken_settings_and_a_state_out_of_reach_are_told_of(project, told):
    project.flow("f", copying("t", "u")).configure(schedules={"s": {"run": "f"}}).cli("run", "f")
    assert "exactly one of `cron`" in told("text")[0][0]
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        ops = {"type": "postgres", "host": "127.0.0.1", "port": unused.getsockname()[1], "database": "ops"}
        project.connect(ops=ops).configure(schedules={}, state={"connection": "ops"}).cli("run", "f")
    assert told("status", "run") == [("ERROR", None)]


def test_a_killed_run_is_told_of_by_the_first_to_notice(project, told):
    project.open().history.save_run(run := new_run("flow", "f", started=now()))
    project.json("history"), project.json("history")
    assert told("status", "run") == [("INTERRUPTED", run.id)]


def test_drift_below_a_pipeline_success_and_holds(project, told, sqlite):
    project.flow("f", copying("t", "u")).pipeline("p", {"a": {"type": "flow", "flow": "f"}}).json("run", "p")
    sqlite.execute("alter table t add column extra int")
    project.json("run", "p")
    [(event, name, text)] = told("event", "name", "text")
    assert (event, name, "extra" in text) == ("drift", "p", True)
    held = notifying(project, events=["success", "held"]).json("run", "f", "--hold")
    project.json("commit", held["id"])
    assert told("event", "run") == [("held", held["id"]), ("success", held["id"])]


def test_only_the_named_contexts(project, told):
    notifying(project, contexts="prod").configure(contexts={"prod": {}}).pipeline("p", {"a": fail()})
    project.cli("run", "p"), project.cli("run", "p", "--context", "prod")
    assert told("context") == [("prod",)]


def test_a_report_that_fails_changes_no_outcome_and_stops_no_other(project, told):
    notifying(project, events="success", command=["sh", "-c", "echo noise; echo no pager >&2; exit 3"])
    called = project.pipeline("p", {"a": ok()}).cli("run", "p", "--json")
    assert (called.status, called.json["status"], told("event")) == (0, "SUCCESS", [("success",)])
    reason = "could not tell of the success by command: sh exited with status 3: no pager"
    assert reason in called.err and reason in project.cli("history", called.json["id"], "--logs").out


@pytest.mark.slow
def test_a_command_whose_own_run_fails_is_not_started_again(project):
    project.configure(notify={"command": [WORKBENCH, "run", "p"]}).pipeline("p", {"a": fail()}).cli("run", "p")
    assert len(project.json("history")["runs"]) == 2


@contextmanager
def mail_server(folder, tls):
    class Handler:
        async def handle_DATA(self, server, session, envelope):
            message = email.message_from_bytes(envelope.content, policy=email.policy.default)
            inbox.append((envelope.rcpt_tos, session.auth_data, message))
            return "250 OK"

    certify(folder, "localhost", certify(folder, "ca"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "localhost.crt", folder / "localhost.key")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, inbox = free.getsockname()[1], []
    server = Controller(
        Handler(),
        "127.0.0.1",
        port,
        **{"starttls": {"tls_context": context}, "implicit": {"ssl_context": context}, None: {}}[tls],
        authenticator=lambda *given: AuthResult(success=True, auth_data=given[-1].password.decode()),
        auth_require_tls=False,
    )
    server.start()
    try:
        yield (
            {"to": ["a@example.com", "b@example.com"], "from": "etl@example.com", "port": port}
            | ({"tls": tls} if tls else {}),
            inbox,
        )
    finally:
        server.stop()


@pytest.mark.parametrize("tls", ["starttls", "implicit"])
def test_email(project, monkeypatch, tls):
    monkeypatch.setenv("SMTP", "mail-pass-1")
    project.pipeline("p", {"a": shell("echo no >&2; echo Bcc: c@example.com >&2; exit 1")})
    with mail_server(project.root, tls) as (settings, inbox):
        settings |= {"user": "etl", "password": "${env.SMTP}"}
        assert "certificate verify failed" in project.configure(notify={"email": settings}).cli("run", "p").err
        id = project.configure(notify={"email": settings | {"ca": "ca.crt"}}).cli("run", "p", "--json").json["id"]
    [(recipients, password, message)] = inbox
    assert (recipients, password) == (settings["to"], "mail-pass-1")
    assert message["Subject"].startswith("[failure] pipeline p: ") and f"run: {id}" in message.get_content()


def test_no_secret_reaches_any_of_them_or_the_log(project, told, monkeypatch):
    monkeypatch.setenv("API_TOKEN", SECRET)
    step = shell('echo "denied: $T" >&2; exit 1', env={"T": "${token}"})
    project.pipeline("p", {"a": step}, parameters={"token": {"default": "${env.API_TOKEN}"}})
    with mail_server(project.root, None) as (settings, inbox), Service() as hook:
        hook.replies = {"/services/T0KEN0123456789": [(400, {})]}
        project.configure(notify={"webhook": f"{hook.url}/services/T0KEN0123456789"})
        log = notifying(project, email=settings, command=["sh", "-c", "cat > told"]).cli(
            "--log-format=json", "run", "p"
        )
    texts = [hook.received[0].body, (project.root / "told").read_text(), inbox[0][2].get_content(), log.err]
    assert all("denied: ***" in text for text in texts)
    assert "could not tell of the failure by webhook" in log.err
    assert not [text for text in (*texts, str(inbox[0][2]["Subject"])) if "swordfish" in text or "T0KEN" in text]
