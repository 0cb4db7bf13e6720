"""No secret reaches the output or the history, however a program or a service repeats it."""

import sys

import pytest

from tests.support.pipelines import Service, mark, marks, run, shell
from workbench.base import secrets
from workbench.jobs.pipelines import resume

pytestmark = pytest.mark.slow


def everything(project, called):
    project.close()
    stored = (path.read_bytes() for path in (project.root / ".workbench").rglob("*") if path.is_file())
    return called.out + called.err + b"".join(stored).decode(errors="replace")


def test_in_other_spellings_in_part_and_at_a_cut(project, monkeypatch):
    monkeypatch.setenv("API_TOKEN", token := "QQQQ \"é'\\ <&>  ZZZZ")
    monkeypatch.setenv("PRIVATE_KEY", "-----BEGIN\nQQQQQQQQQQQQ1\nQQQQQQQQQQQQ2")
    code = (
        "import os, json, html; t = os.environ['T']; print(repr(t), json.dumps(t, ensure_ascii=False), html.escape(t))"
    )
    with Service() as service:
        service.replies["/long"] = [(500, {"a": "x" * 178, "t": token})]
        steps = {
            "spelt": {"type": "command", "run": [sys.executable, "-c", code], "env": {"T": "${env.API_TOKEN}"}},
            "lines": shell('echo "$K" >&2; exit 1', env={"K": "${env.PRIVATE_KEY}"}),
            "cut": {"type": "rest", "url": f"{service.url}/long", "body": {"t": "${env.API_TOKEN}"}},
        }
        told = everything(project, project.pipeline("p", steps).cli("run", "p", "--json"))
    assert "spelt: '***' \"***\" ***" in told
    assert "QQQQ" not in told


def test_in_a_webhooks_url_a_header_and_a_logins_reply(project, monkeypatch):
    with Service() as service:
        monkeypatch.setenv("HOOK", f"{service.url}/services/QQQQ1234abcdefgh")
        monkeypatch.setenv("WHO", "QQQQ-who")
        service.replies = {"/login": [(200, {"access_token": "QQQQ-token"})], "/data": [(401, "QQQQ-who?"), (200, {})]}
        headers = {"X-Auth": "${env.WHO}", "X-Note": "${read.it}"}
        it = "get_json_object(login.SYS.RESPONSE_PAYLOAD, '$.access_token')"
        steps = {
            "hook": {"type": "rest", "url": "${env.HOOK}"},
            "login": {"type": "rest", "url": f"{service.url}/login"},
            "read": {"type": "expression", "after": "login", "derive": {"it": it}},
            "data": {"type": "rest", "after": "read", "url": f"{service.url}/data", "headers": headers},
        }
        called = project.pipeline("p", steps).cli("run", "p", "--json")
        assert project.cli("resume", called.json["id"]).status == 0
        assert service.received[-1].headers["x-note"] == "QQQQ-token"
        assert "QQQQ" not in everything(project, called)


def test_a_flows_record_keeps_no_secret_that_a_schedule_has_looked_up(project, sqlite):
    secrets.remember("QQQQ-token")
    sqlite.create("t", {"id": "int"})
    source = {"type": "source", "connection": "db", "entity": "t"}
    target = {"type": "target", "input": "s", "connection": "db", "entity": "t", "mode": "append"}
    project.connect(db=sqlite).flow("f", {"s": source, "t": target}, parameters={"key": {}})
    called = project.cli("run", "f", "-p", "key=QQQQ-token")
    assert called.status == 0
    assert "QQQQ" not in everything(project, called)


def test_a_truth_value_from_a_secret_masks_nothing(project):
    steps = {"d": {"type": "decision", "condition": "length(:key) > 3"}}
    run(project, steps, parameters={"key": {"secret": True, "default": "QQQQ"}})
    assert secrets.redact("true QQQQ") == "true ***"


def test_a_loop_runs_and_resumes_though_an_item_happens_to_hold_a_password(project):
    secrets.remember("test")
    inner = {"x": mark("${item}"), "y": shell("test ${item} = first -o -e go", after="x")}
    failed = run(project, {"loop": {"type": "for_each", "items": ["first", "latest"], "steps": inner}})
    (project.root / "go").touch()
    assert (resume(project.open(), failed.id).status, marks(project)) == ("SUCCESS", ["first", "latest"])


def test_a_short_secret_is_neither_shown_nor_stored(project, monkeypatch):
    monkeypatch.setenv("CARD_SECRET", "Q7Z")
    steps = {
        "e": {"type": "expression", "derive": {"copy": ":code"}},
        "say": shell('echo "it is $C."; exit 1', env={"C": "${env.CARD_SECRET}"}),
    }
    project.pipeline("p", steps, parameters={"code": {"default": "${env.CARD_SECRET}"}})
    told = everything(project, project.cli("run", "p", "--json"))
    assert "it is ***." in told
    assert "Q7Z" not in told


def test_a_value_that_looks_like_a_reference_is_not_looked_up(project, sqlite):
    sqlite.create("t", {"id": "int"}, [(1,)])
    copy = {"type": "copy", "source": "db", "entities": "t", "target": "db", "to": "u", "mode": "append"}
    call = {"parameters": {"note": "${env.HOME}"}}
    run(project.connect(db=sqlite), {"c": copy | {"derive": {"note": ":note"}}}, call, parameters={"note": {}})
    assert sqlite.rows("select note from u") == [("${env.HOME}",)]
