"""This module holds the base models of the `connections` in workbench.yaml."""

from typing import Annotated, Literal

from pydantic import Field, SecretStr

from planner.applicability import RARE
from planner.definition import Definition
from workbench.plugin.ssh.settings import SshSettings

TlsMode = Literal["disable", "prefer", "require", "verify-ca", "verify-full"]


class ConnectionSettings(Definition):
    """The keys of a connection. A plug-in's model narrows `type` to a `Literal` of its own YAML type."""

    type: str


class Tls(Definition):
    """How the connection is encrypted. Files are relative to the workspace."""

    mode: TlsMode | None = None
    """`verify-full` by default; on this machine, only if there is a `ca`. Other modes check less, or nothing."""
    ca: str | None = None
    """The certificate authority's file. Without one, the `verify` modes trust the system's."""
    cert: str | None = None
    """The client's certificate file."""
    key: str | None = None
    """The client's private key file."""


class ServerSettings(ConnectionSettings):
    """The keys of a database that is reached across a network."""

    host: str | None = None
    """The server's name or address; `localhost` by default."""
    port: int | None = Field(None, ge=1, le=65535)
    """The database's usual port by default."""
    database: str | None = None
    """The database's name."""
    user: str | None = None
    """Who logs in."""
    password: SecretStr | None = None
    """Write `${env.NAME}`, `${file.PATH}` or `${keyring.SERVICE/USER}`."""
    url: SecretStr | None = None
    """All of the above in one. Keys beside it win."""
    connect_timeout: Annotated[int, RARE] = Field(10, ge=1)
    """Seconds to wait for the server to answer."""
    ssh: SshSettings | None = None
    """An SSH server to tunnel through. `host` and `port` are then as that server sees them."""


class DatabaseFileSettings(ConnectionSettings):
    """The keys of a database that is one file."""

    path: str
    """The file, relative to the workspace. The first write creates it."""
    lock_timeout: Annotated[float, RARE] = Field(300, ge=0)
    """Seconds to wait while another program has the file locked."""
