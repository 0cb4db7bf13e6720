"""Logging in to a real SSH server, and refusing one whose key is not known."""

import asyncssh
import paramiko
import pytest

from tests.support.ssh import PASSWORD, SshServer
from workbench.base.errors import RunError
from workbench.plugin.ssh.client import connect
from workbench.plugin.ssh.settings import SshSettings


@pytest.fixture
def ssh(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    with SshServer(host_key_types=("ssh-ed25519", "ecdsa-sha2-nistp256")) as server:
        (server.files / "hello.txt").touch()
        yield server


def listing(ssh, **changes):
    with connect(SshSettings(**ssh.settings(**changes)), ssh.folder, 30) as client:
        return client.open_sftp().listdir("/")


def test_a_password_logs_in_to_a_server_that_is_listed_by_its_less_preferred_key(ssh):
    assert listing(ssh) == ["hello.txt"]


@pytest.mark.parametrize("kind", ["ssh-ed25519", "ecdsa-sha2-nistp256", "ssh-rsa"])
def test_a_key_logs_in(ssh, kind):
    ssh.authorized = [asyncssh.generate_private_key(kind)]
    ssh.authorized[0].write_private_key(ssh.folder / "mine")
    assert listing(ssh, password=None, key="mine") == ["hello.txt"]


def test_an_encrypted_key_needs_its_passphrase(ssh):
    ssh.client_key.write_private_key(ssh.key, passphrase="open sesame", rounds=1, ignore_few_rounds=True)
    assert listing(ssh, password=None, key="id_ed25519", passphrase="open sesame") == ["hello.txt"]
    for passphrase in (None, "not the one"):
        with pytest.raises(RunError, match="`passphrase`"):
            listing(ssh, password=None, key="id_ed25519", passphrase=passphrase)


def test_a_wrong_login_is_named_without_its_password(ssh):
    with pytest.raises(RunError, match="did not accept the password") as raised:
        listing(ssh, password=PASSWORD + "x")
    assert PASSWORD not in str(raised.value)
    with pytest.raises(RunError, match="did not accept the keys of the SSH agent"):
        listing(ssh, password=None)


def test_a_server_that_is_down_is_named(ssh):
    ssh.stop()
    with pytest.raises(RunError, match=f"cannot reach the SSH server 127.0.0.1, port {ssh.port}"):
        listing(ssh)


def test_an_unknown_host_key_is_refused_with_the_setting_that_accepts_it(ssh):
    with pytest.raises(RunError, match=r"not in ~/\.ssh/known_hosts") as raised:
        listing(ssh, known_hosts=None)
    assert f"`host_key: {ssh.fingerprint}`" in str(raised.value)
    assert listing(ssh, known_hosts=None, host_key=ssh.fingerprint) == ["hello.txt"]
    assert listing(ssh, known_hosts=None, host_key=ssh.host_keys[1].export_public_key().decode()) == ["hello.txt"]


def test_a_changed_host_key_is_refused(ssh):
    old = ssh.fingerprint
    ssh.change_host_key()
    for changes in ({}, {"host_key": old}):
        with pytest.raises(RunError, match="posing"):
            listing(ssh, **changes)


@pytest.mark.parametrize(
    ("lines", "is_trusted"),
    [
        ("# a comment\n\n@cert-authority *.example.com {key}\nother,[127.0.0.?]:{port} {key}", True),
        ("{hashed} {key}", True),
        ("127.0.0.1 {key}", False),
        ("*,![127.0.0.1]:{port} {key}", False),
        ("@cert-authority * {key}", False),
        ("[127.0.0.1]:{port} {key}\n@revoked * {key}", False),
    ],
)
def test_known_hosts_is_read_as_openssh_describes_it(ssh, lines, is_trusted):
    key = ssh.host_keys[0].export_public_key().decode().strip()
    hashed = paramiko.HostKeys.hash_host(f"[127.0.0.1]:{ssh.port}")
    ssh.known_hosts.write_text(lines.format(key=key, port=ssh.port, hashed=hashed))
    if is_trusted:
        assert listing(ssh) == ["hello.txt"]
    else:
        with pytest.raises(RunError, match="the host key of"):
            listing(ssh)
