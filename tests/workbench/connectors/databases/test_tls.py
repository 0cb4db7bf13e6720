"""Each TLS setting, on servers with certificates of a private authority."""

import shutil
import socket
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.connectors import Link
from tests.support.servers import PASSWORD, USER, MySqlServer, PostgresServer
from workbench.errors import RunError

REMOTE = "db.test"
_IS_ENCRYPTED = {
    "postgres": "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
    "mysql": "SELECT variable_value <> '' FROM performance_schema.session_status WHERE variable_name = 'Ssl_cipher'",
}


@pytest.fixture(autouse=True)
def every_name_leads_to_loopback(monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest, **named: resolve("127.0.0.1", *rest, **named))


def certify(folder, name, issuer=None):
    """Writes NAME.crt and NAME.key. Without an issuer it is an authority."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name.from_rfc4514_string(f"CN={name}")
    signer, signing_key = issuer or (subject, key)
    builder = (
        x509.CertificateBuilder(signer, subject, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.BasicConstraints(issuer is None, None), True)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), False)
    )
    pem = serialization.Encoding.PEM
    (folder / f"{name}.crt").write_bytes(builder.sign(signing_key, hashes.SHA256()).public_bytes(pem))
    (folder / f"{name}.key").touch(0o600)
    (folder / f"{name}.key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return subject, key


class Secured:
    def __init__(self, type, server):
        self.type, self.server = type, server
        self.settings = {"type": type, "host": REMOTE, "port": server.port, "database": type}
        self.settings |= {"user": USER, "password": PASSWORD}

    def outcome(self, sql=None, **overrides):
        link = Link(self.settings, self.server.folder, **overrides)
        try:
            with link.session() as session:
                return (
                    session.execute(sql)
                    if sql
                    else ["plain", "encrypted"][session.fetch(_IS_ENCRYPTED[self.type])[0][0]]
                )
        except RunError as error:
            return "refused" if "tls: {ca: FILE}" in str(error) and "mode: disable" in str(error) else str(error)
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
        ("other.test", {"ca": "ca.crt"}, "refused"),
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
    assert Link({"type": "oracle", "database": "x", **settings}).connector.parameters().protocol == protocol
