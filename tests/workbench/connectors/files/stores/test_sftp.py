"""Logins, and servers that differ from OpenSSH."""

import asyncssh
import pytest

from tests.support.files import Folder
from tests.support.pipelines import copying
from tests.support.ssh import PASSWORD, USER, SshServer
from workbench.base.errors import RunError

pytestmark = pytest.mark.slow
TYPES = {"n": "bigint"}


def settings(server, **login):
    ssh = {key: value for key, value in server.settings(**login).items() if key not in ("host", "port")}
    return {"type": "files", "path": f"sftp://127.0.0.1:{server.port}/", "ssh": ssh}


@pytest.fixture
def server():
    with SshServer() as server:
        (server.files / "a.csv").write_text("n\n1\n")
        yield server


def test_a_wrong_password_and_a_host_key_that_is_unknown_or_changed_stop_the_run(project, server, sqlite):
    source = {"rows": {"type": "source", "connection": "drop", "entity": "a.csv"}}
    project.connect(shop=sqlite).flow("f", copying("", "arrived", "shop") | source)

    def error(**login):
        called = project.connect(drop=settings(server, **login)).cli("run", "f")
        assert called.status == 1 and "not-the-password" not in called.err
        return called.err

    assert "did not accept the password" in error(password="not-the-password")
    assert f"host_key: {server.fingerprint}" in error(known_hosts=str(project.write("no_hosts", "")))
    server.change_host_key()
    assert "Another machine may be posing as it" in error()
    project.connect(drop=settings(server, host_key=server.fingerprint)).json("run", "f")
    assert sqlite.rows("SELECT n FROM arrived") == [(1,)]


def test_the_options_of_fsspec_and_a_login_in_the_url_are_understood(tmp_path, server, monkeypatch):
    (tmp_path / ".ssh").mkdir()
    (tmp_path / ".ssh/known_hosts").write_text(server.known_hosts.read_text())
    monkeypatch.setenv("HOME", str(tmp_path))
    for given in (
        {"path": "sftp://127.0.0.1/", "options": {"username": USER, "password": PASSWORD, "port": str(server.port)}},
        {"path": f"ssh://{USER}@127.0.0.1:{server.port}", "options": {"key_filename": str(server.key)}},
        {"path": f"sftp://{USER}:{PASSWORD}@127.0.0.1:{server.port}/~/"},
    ):
        store = Folder(tmp_path, **given)
        assert store.read("*.csv").rows == [(1,)]
        assert PASSWORD not in store.connector.system().identity


def test_a_connection_that_was_dropped_is_made_again(tmp_path, server):
    store = Folder(tmp_path, **settings(server))
    assert store.read("a.csv").rows == [(1,)]
    server.stop()
    for client, _ in store.connector.store._idle:
        client.get_transport().join()
    server.start()
    assert store.read("a.csv").rows == [(1,)]


class Restricted(asyncssh.SFTPServer):
    """Like many managed servers, it cannot rename over a file or set permissions. Its folder `closed` takes no file."""

    def posix_rename(self, *_):
        raise asyncssh.SFTPOpUnsupported("unsupported")

    setstat = posix_rename

    def open(self, path, *more):
        if b"closed/" in path:
            raise asyncssh.SFTPPermissionDenied("Permission denied")
        return super().open(path, *more)


def test_a_server_with_few_abilities(tmp_path):
    with SshServer(sftp=Restricted) as server:
        (server.files / "closed").mkdir()
        store = Folder(tmp_path, **settings(server))
        with pytest.raises(RunError, match=r"closed/a\.csv: Permission denied"):
            store.write("closed/a.csv", TYPES, [(0,)])
        for number in (1, 2):
            store.write("a.csv", TYPES, [(number,)])
        assert [(file.name, file.read_text()) for file in server.files.rglob("*") if file.is_file()] == [
            ("a.csv", "n\n2\n")
        ]


def test_links_are_followed_but_not_in_circles(tmp_path, sftp_folder):
    sftp_folder.put("in/a.csv", "n\n1\n")
    for name, target in {"b.csv": "a.csv", "up": "..", "broken.csv": "nowhere"}.items():
        (sftp_folder.folder / "in" / name).symlink_to(target)
    store = Folder(tmp_path, **sftp_folder.settings)
    assert [file.path for file in store.connector.files("**/*.csv")] == ["in/a.csv", "in/b.csv"]
    store.connector.close()
