"""Logging in to servers: URLs, TLS, rights, and errors that are clear and keep the password."""

import socket
import traceback
import uuid
from urllib.parse import quote

import pytest

from tests.support.servers import free_port
from workbench.base.errors import DefinitionError, RunError
from workbench.connectors.postgres import PostgresSettings
from workbench.connectors.sqlite import SqliteSettings
from workbench.plugin.registry import Connectors
from workbench.plugin.sql.login import login_of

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
