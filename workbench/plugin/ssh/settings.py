"""This module holds the settings of an SSH login."""

from pydantic import Field, SecretStr

from planner.definition import Definition, OneOrMore


class SshLogin(Definition):
    """How to log in to an SSH server, and how to recognise it. Files are relative to the workspace."""

    user: str | None = None
    """Who logs in; your own user name by default."""
    password: SecretStr | None = None
    """The user's password. Without a password or a `key`, the SSH agent and the keys in `~/.ssh` are tried."""
    key: str | None = None
    """The private key's file."""
    passphrase: SecretStr | None = None
    """The passphrase of the private key."""
    host_key: OneOrMore[str] = ()
    """The server's fingerprint (`SHA256:...`) or public key. With it, no `known_hosts` file is read."""
    known_hosts: str | None = None
    """The file that lists the server's key; `~/.ssh/known_hosts` by default."""


class _SshAddress(Definition):
    host: str
    """The SSH server's name or address."""
    port: int = Field(22, ge=1, le=65535)
    """The SSH server's port."""


class SshSettings(SshLogin, _SshAddress):
    """An SSH server and the login to it."""
