"""Logging in to servers: URLs, TLS, rights, and errors that are clear and keep the password."""

import shutil
import socket
import traceback
import uuid
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest

from tests.support.connectors import columns_of, rows_of
from tests.support.servers import PASSWORD, USER, MySqlServer, PostgresServer, free_port
from workbench.connectors.registry import Connectors
from workbench.connectors.settings import PostgresSettings, SqliteSettings
from workbench.connectors.sql.login import login_of
from workbench.errors import DefinitionError, RunError

SERVERS = ["postgres", "mysql", "mariadb"]
ODD_PASSWORD = "p@ss/wörd#1 ?x"


@pytest.fixture
def viewer(database):
    """The settings of a user who may only read the table `t`."""
    user = f"viewer_{uuid.uuid4().hex[:8]}"
    database.create("t", {"n": "int primary key"}, [(1,)])
    database.execute("CREATE VIEW v AS SELECT * FROM t")
    if database.kind == "postgres":
        database.execute(
            f"CREATE USER {user} PASSWORD '{ODD_PASSWORD}'; REVOKE TEMP ON DATABASE {database.name} FROM public"
        )
    else:
        database.execute(f"CREATE USER {user} IDENTIFIED BY '{ODD_PASSWORD}'")
    database.execute(f"GRANT SELECT ON t TO {user}; GRANT SELECT ON v TO {user}")
    yield database.settings | {"user": user, "password": ODD_PASSWORD}
    database.execute(f"{f'DROP OWNED BY {user};' if database.kind == 'postgres' else ''} DROP USER {user}")


def failure(link):
    with pytest.raises(RunError) as raised:
        link.connector.system()
    return "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("database", SERVERS, indirect=True)
def test_reading_needs_only_the_right_to_read(viewer, link, connect):
    limited = connect(viewer)
    assert limited.read("t") == limited.read("v") == limited.read(query="SELECT n FROM t") == [(1,)]
    assert limited.connector.system().identity != link.connector.system().identity


@pytest.mark.parametrize("spell", [str, lambda password: quote(password, safe="")])
@pytest.mark.parametrize("database", SERVERS, indirect=True)
def test_a_url(database, viewer, connect, spell):
    url = f"{database.kind}://{viewer['user']}:{spell(ODD_PASSWORD)}@127.0.0.1:{viewer['port']}/{database.name}"
    assert connect({"type": database.engine, "url": url}).read("t") == [(1,)]
    message = failure(connect({"type": database.engine, "url": url.replace("x@", "y@")}))
    assert "Check its user, password" in message
    assert "ss/w" not in message and "ss%2F" not in message


@pytest.mark.parametrize(
    ("url", "parts"),
    [
        ("postgres://db", ("db", None, None, None, None, {})),
        ("postgresql+psycopg://me@[::1]:6000/a%20b", ("::1", 6000, "a b", "me", None, {})),
        (
            "jdbc:postgresql://db:1/x?user=me@corp&password=a+b&sslmode=require",
            ("db", 1, "x", "me@corp", "a+b", {"sslmode": "require"}),
        ),
        ("postgresql:///x?host=/run/postgresql", ("/run/postgresql", None, "x", None, None, {})),
    ],
)
def test_the_spellings_of_a_url(url, parts):
    assert tuple(vars(login_of("db", PostgresSettings(url=url), ("postgresql", "postgres"))).values()) == parts


def test_a_url_that_cannot_be_read_is_not_repeated(connect):
    message = failure(connect({"type": "postgres", "url": "mysql://me:" + "hunter2@127.0.0.1/x"}))
    assert "the url of 'db' cannot be read" in message and "hunter2" not in message


@pytest.mark.parametrize("type", ["postgres", "mysql", "oracle"])
def test_a_server_that_is_not_there(connect, type):
    settings = {"type": type, "host": "127.0.0.1", "database": "x", "user": "me", "password": ODD_PASSWORD}
    message = failure(connect(settings, port=free_port()))
    assert "cannot connect to 'db'" in message and "Check its host and port" in message


@pytest.mark.slow
@pytest.mark.parametrize("type", ["postgres", "mysql"])
def test_a_server_that_never_answers(connect, type):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings = {"type": type, "host": "127.0.0.1", "port": silent.getsockname()[1], "database": "x"}
        assert "Check its host and port" in failure(connect(settings, connect_timeout=1))


@pytest.mark.parametrize("database", SERVERS, indirect=True)
def test_a_database_that_is_not_there(database, connect):
    assert "Check its database" in failure(connect(database.settings | {"database": "nowhere"}))


def test_an_unknown_connection_gets_a_suggestion(tmp_path):
    with pytest.raises(DefinitionError, match="Did you mean 'shop'"):
        Connectors({"shop": SqliteSettings(path="shop.db")}, tmp_path)["shpo"]


def write_certificate(folder, name):
    """Signed by itself, for `localhost`."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name.from_rfc4514_string(f"CN={name}")
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False)
    pem = serialization.Encoding.PEM
    (folder / f"{name}.crt").write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    (folder / f"{name}.key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return str(folder / f"{name}.crt")


@pytest.mark.servers
@pytest.mark.parametrize("type", ["postgres", "mysql"])
def test_tls(connect, tmp_path, type):
    with PostgresServer() if type == "postgres" else MySqlServer() as server:
        ca, stranger = write_certificate(server.folder, "server"), write_certificate(tmp_path, "stranger")
        key = server.folder / "server.key"
        shutil.chown(key, server.folder.stat().st_uid)
        key.chmod(0o600)
        server.options = {
            "postgres": ("--ssl=on", f"--ssl_cert_file={ca}", f"--ssl_key_file={key}"),
            "mysql": (f"--ssl-cert={ca}", f"--ssl-key={key}"),
        }[type]
        server.stop()
        server.start()
        settings = {"type": type, "host": "localhost", "port": server.port, "user": USER, "password": PASSWORD}
        settings["database"] = type

        def is_encrypted(**overrides):
            sql = {
                "postgres": "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
                "mysql": "SELECT variable_value <> '' FROM performance_schema.session_status"
                " WHERE variable_name = 'Ssl_cipher'",
            }[type]
            with connect(settings, **overrides).reader() as reader:
                return rows_of(reader.read(sql, columns_of(ssl="boolean"))) == [(True,)]

        assert is_encrypted(tls={"ca": ca}) and is_encrypted(tls={"mode": "require"})
        assert is_encrypted(host="127.0.0.1", tls={"mode": "verify-ca", "ca": ca})
        assert not is_encrypted(tls={"mode": "disable"})
        for wrong in (
            {"tls": {"ca": stranger}},
            {"tls": {"mode": "verify-full"}},
            {"host": "127.0.0.1", "tls": {"ca": ca}},
            {"tls": {"ca": "missing.crt"}},
        ):
            assert "Check its tls settings" in failure(connect(settings, **wrong)), wrong


@pytest.mark.parametrize("database", ["postgres", "mariadb"], indirect=True)
def test_required_tls_never_falls_back(database, connect):
    assert "Check its tls settings" in failure(connect(database, tls={"mode": "require"}))
