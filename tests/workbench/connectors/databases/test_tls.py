"""Each TLS setting, on servers with certificates of a private authority."""

import shutil
import socket
import ssl

import certifi
import pytest

from tests.support.certificates import certify
from tests.support.servers import PASSWORD, USER, MySqlServer, PostgresServer
from tests.support.ssh import SshServer
from workbench.base.errors import RunError
from workbench.testing.harness import ConnectorHarness

REMOTE = "db.test"
_IS_ENCRYPTED = {
    "postgres": "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
    "mysql": "SELECT variable_value <> '' FROM performance_schema.session_status WHERE variable_name = 'Ssl_cipher'",
}


@pytest.fixture(autouse=True)
def every_name_leads_to_loopback(monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest, **named: resolve("127.0.0.1", *rest, **named))


class Secured:
    def __init__(self, type, server):
        self.type, self.server = type, server
        self.settings = {"type": type, "host": REMOTE, "port": server.port, "database": type}
        self.settings |= {"user": USER, "password": PASSWORD}

    def outcome(self, sql=None, **overrides):
        link = ConnectorHarness(self.settings, self.server.folder, **overrides)
        try:
            with link.session() as session:
                return (
                    session.execute(sql)
                    if sql
                    else ["plain", "encrypted"][session.fetch(_IS_ENCRYPTED[self.type])[0][0]]
                )
        except RunError as error:
            assert "mode: disable" not in str(error)
            hints = {"tls: {ca: FILE}": "refused", "tls: {mode: verify-ca, ca: FILE}": "misnamed"}
            return next((outcome for hint, outcome in hints.items() if hint in str(error)), str(error))
        finally:
            link.connector.close()


@pytest.fixture(scope="module", params=["postgres", "mysql"])
def secured(request):
    class Certified({"postgres": PostgresServer, "mysql": MySqlServer}[request.param]):
        def initialize(self):
            super().initialize()
            authority = certify(self.folder, "ca")
            for name, issuer in ((REMOTE, authority), ("certified", authority), ("stranger", None)):
                certify(self.folder, name, issuer)
            ca, cert, key = (self.folder / name for name in ("ca.crt", f"{REMOTE}.crt", f"{REMOTE}.key"))
            shutil.chown(key, self.folder.stat().st_uid)
            rules = self.write("hba", "hostssl all certified all cert\nhost all tester all scram-sha-256\n")
            self.options = {
                "postgres": (
                    "--ssl=on",
                    f"--ssl_ca_file={ca}",
                    f"--ssl_cert_file={cert}",
                    f"--ssl_key_file={key}",
                    f"--hba_file={rules}",
                ),
                "mysql": (f"--ssl-ca={ca}", f"--ssl-cert={cert}", f"--ssl-key={key}"),
            }[request.param]

    with Certified() as server:
        yield Secured(request.param, server)


@pytest.mark.servers
def test_each_mode(secured):
    cases = [
        (REMOTE, {}, "refused"),
        (REMOTE, {"ca": "ca.crt"}, "encrypted"),
        (REMOTE, {"ca": "stranger.crt"}, "refused"),
        (REMOTE, {"ca": "missing.crt"}, "refused"),
        (REMOTE, {"cert": "certified.crt", "key": "certified.key"}, "refused"),
        ("other.test", {"ca": "ca.crt"}, "misnamed"),
        ("127.0.0.1", {"ca": "ca.crt"}, "misnamed"),
        ("other.test", {"mode": "verify-ca", "ca": "ca.crt"}, "encrypted"),
        (REMOTE, {"mode": "verify-ca", "ca": "stranger.crt"}, "refused"),
        (REMOTE, {"mode": "require"}, "encrypted"),
        (REMOTE, {"mode": "require", "ca": "stranger.crt"}, "refused"),
        (REMOTE, {"mode": "prefer"}, "encrypted"),
        (REMOTE, {"mode": "disable"}, "plain"),
        ("localhost", {}, "encrypted" if secured.type == "postgres" else "plain"),
        ("127.0.0.1", {"mode": "verify-full"}, "refused"),
    ]
    assert [(host, tls, secured.outcome(host=host, tls=tls)) for host, tls, _ in cases] == cases


@pytest.mark.servers
def test_the_systems_authorities_and_a_urls_options(secured, monkeypatch):
    ca, url = secured.server.folder / "ca.crt", f"{secured.server.scheme}://{REMOTE}?"
    mode, authority = (
        ("sslmode=disable", "sslrootcert") if secured.type == "postgres" else ("ssl-mode=DISABLED", "ssl-ca")
    )
    assert secured.outcome(url=url + mode) == "plain"
    assert secured.outcome(url=f"{url}{authority}={ca}") == "encrypted"
    monkeypatch.setenv("SSL_CERT_FILE", str(ca))
    assert secured.outcome() == "encrypted"


@pytest.mark.servers
def test_certifi_serves_where_python_has_no_file_of_authorities(secured, monkeypatch):
    nothing = ssl.get_default_verify_paths()._replace(cafile=None)
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: nothing)
    monkeypatch.setattr(certifi, "where", lambda: str(secured.server.folder / "ca.crt"))
    assert secured.outcome() == "encrypted"
    if secured.type == "postgres":
        assert secured.outcome(url=f"postgresql://{REMOTE}?sslrootcert=system") == "encrypted"


@pytest.mark.servers
def test_through_a_tunnel_the_certificate_must_name_the_database(secured):
    with SshServer(names=[REMOTE, "other.test"]) as ssh:
        assert secured.outcome(ssh=ssh.settings(), tls={"ca": "ca.crt"}) == "encrypted"
        assert secured.outcome(ssh=ssh.settings(), tls={"ca": "ca.crt"}, host="other.test") == "misnamed"
        assert secured.outcome(ssh=ssh.settings()) == "refused"


@pytest.mark.servers
def test_a_clients_certificate(secured):
    account = "" if secured.type == "postgres" else " REQUIRE X509; GRANT SELECT ON *.* TO certified"
    assert secured.outcome(f"CREATE USER certified{account}", tls={"ca": "ca.crt"}) == 0
    login = {"user": "certified", "password": ""}
    files = {"cert": "certified.crt", "key": "certified.key"}
    assert secured.outcome(**login, tls={"ca": "ca.crt", **files}) == "encrypted"
    assert secured.outcome(**login, tls={"ca": "ca.crt"}) != "encrypted"


@pytest.mark.parametrize("overrides", [{"host": REMOTE}, {"tls": {"mode": "require"}}])
@pytest.mark.parametrize("database", ["postgres", "mariadb"], indirect=True)
def test_a_server_without_tls_is_not_talked_to_in_plain_text(database, connect, overrides):
    with pytest.raises(RunError, match="mode: disable"):
        connect(database, **overrides).connector.system()


@pytest.mark.parametrize(
    ("settings", "protocol"),
    [({"host": REMOTE}, "tcps"), ({"host": REMOTE, "tls": False}, "tcp"), ({}, "tcp"), ({"tls": True}, "tcps")],
)
def test_oracles_protocol(settings, protocol):
    assert ConnectorHarness({"type": "oracle", "database": "x", **settings}).connector.parameters().protocol == protocol
