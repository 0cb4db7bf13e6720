"""Databases behind a real SSH server, which alone knows their host name."""

import os
import shutil
import socket
import ssl
import subprocess
import time
from types import SimpleNamespace

import pytest

from tests.support.certificates import certify
from tests.support.lines import SilentLine
from tests.support.pipelines import until
from tests.support.ssh import PASSWORD, SshServer
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, RunError
from workbench.base.threads import in_background

INSIDE = "db.inside.test"
on_each_driver = pytest.mark.parametrize("database", ["postgres", "mysql"], indirect=True)


@pytest.fixture
def ssh(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    with SshServer(names=[INSIDE]) as server:
        yield server


def behind(ssh, database, **login):
    return database.settings | {"host": INSIDE, "tls": {"mode": "disable"}, "ssh": ssh.settings(**login)}


@on_each_driver
def test_a_flow_reads_and_writes_over_one_login(project, database, ssh):
    database.create("a", {"n": "int", "text": "string"}, [(n, f"{n:0200}") for n in range(20_000)])
    source = {"type": "source", "connection": "db", "entity": "a", "pushdown": False}
    target = {"type": "target", "input": "a", "connection": "db", "entity": "b", "mode": "overwrite", "create": True}
    project.connect(db=behind(ssh, database, password=None, key=str(ssh.key))).flow("load", {"a": source, "b": target})
    project.open().run("load", engine="duckdb")
    assert database.rows("SELECT * FROM b ORDER BY n") == database.rows("SELECT * FROM a ORDER BY n")
    assert set(ssh.forwarded) == {(INSIDE, database.settings["port"])}
    assert len(ssh.connections) == 1


@pytest.mark.skipif(not shutil.which("ssh-agent"), reason="OpenSSH's client is not installed")
def test_the_agent_logs_in(postgres, ssh, connect, monkeypatch):
    monkeypatch.setenv("SSH_AUTH_SOCK", address := str(ssh.folder / "agent"))
    with subprocess.Popen(["ssh-agent", "-D", "-a", address], stdout=subprocess.DEVNULL) as agent:
        try:
            while not os.path.lexists(address) or subprocess.run(["ssh-add", ssh.key], capture_output=True).returncode:
                time.sleep(0.02)
            assert connect(behind(ssh, postgres, password=None)).read(query="SELECT 1 AS n") == [(1,)]
        finally:
            agent.terminate()


@on_each_driver
def test_a_cancel_stops_the_query_and_a_lost_tunnel_is_made_anew(database, ssh, connect):
    link, cancellation = connect(behind(ssh, database)), Cancellation()
    sleep, sleepers = {
        "postgres": ("SELECT pg_sleep(600)", "pg_stat_activity WHERE datname = '{}' AND wait_event = 'PgSleep'"),
        "mysql": ("SELECT SLEEP(600)", "information_schema.processlist WHERE db = '{}' AND state = 'User sleep'"),
    }[database.kind]
    sleepers = f"SELECT 1 FROM {sleepers.format(database.name)}"
    with link.session(cancellation) as session:
        query = in_background(session.fetch, sleep)
        while not database.rows(sleepers):
            time.sleep(0.02)
        cancellation.cancel()
        assert isinstance(query.exception(), Canceled)
    while database.rows(sleepers):
        time.sleep(0.02)
    with link.session() as session:
        ssh.stop()
        with pytest.raises(RunError, match="was lost"):
            session.ping()
    ssh.start()
    assert link.read(query="SELECT 1 AS n") == [(1,)]


@on_each_driver
def test_the_tunnels_own_port_is_no_part_of_what_a_database_is_known_by(database, ssh, connect):
    first, second = (connect(behind(ssh, database)).connector for _ in range(2))
    assert (first.system(), first.origin()) == (second.system(), second.origin())


def test_a_login_that_died_without_a_sign_is_replaced(postgres, ssh, connect):
    with SilentLine(SimpleNamespace(settings=ssh.settings())) as line:
        login = {"port": line.settings["port"], "known_hosts": None, "host_key": ssh.fingerprint}
        link = connect(behind(ssh, postgres, **login), connect_timeout=4)
        with link.session():
            line.silent.set()
            with pytest.raises(RunError, match="cannot connect"):
                link.connector.system()
            line.silent.clear()
            until(lambda: link.connector._tunnel.refusal)
            assert link.read(query="SELECT 1 AS n") == [(1,)]


@on_each_driver
def test_doctor_names_each_fault_and_no_secret(project, database, ssh, monkeypatch):
    monkeypatch.setenv("JUMP", PASSWORD)
    project.connect(
        good=behind(ssh, database, password="${env.JUMP}"),
        locked=behind(ssh, database, password="not-the-password"),
        stranger=behind(ssh, database, known_hosts=None),
        astray=behind(ssh, database) | {"host": "elsewhere.test"},
    )
    called = project.cli("doctor", "--json")
    found = {check["subject"].removeprefix("connection "): check["detail"] for check in called.json["checks"]}
    assert found["good"].startswith("connected to")
    assert "did not accept the password" in found["locked"]
    assert f"host_key: {ssh.fingerprint}" in found["stranger"]
    assert "the SSH server did not forward it" in found["astray"]
    assert PASSWORD not in called.out + called.err and "not-the-password" not in called.out + called.err


@on_each_driver
def test_the_leg_beyond_the_ssh_server_is_verified_by_default(database, ssh, connect):
    with pytest.raises(RunError, match="tls"):
        connect(behind(ssh, database), tls={}).connector.system()


def test_oracle_begins_tls_under_the_databases_own_name(ssh, connect, monkeypatch):
    """No Oracle server is at hand, so a bare TLS server stands in."""
    certify(ssh.folder, INSIDE, certify(ssh.folder, "ca"))
    monkeypatch.setenv("SSL_CERT_FILE", str(ssh.folder / "ca.crt"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(ssh.folder / f"{INSIDE}.crt", ssh.folder / f"{INSIDE}.key")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        settings = {"type": "oracle", "host": INSIDE, "port": listener.getsockname()[1], "database": "sales"}
        link = connect(settings, user="me", password="secret", ssh=ssh.settings())
        attempt = in_background(link.connector.system)
        with context.wrap_socket(listener.accept()[0], server_side=True) as client:
            assert b"(SERVICE_NAME=sales)" in client.recv(65536) + client.recv(65536)
    assert isinstance(attempt.exception(), RunError)
