"""The `connections` of workbench.yaml."""

from typing import Annotated, Literal, Self

from pydantic import Field, SecretStr, model_validator

from planner.definition import Definition
from workbench.connectors.files.settings import FilesSettings
from workbench.connectors.rest.settings import RestSettings
from workbench.plugin.ssh.settings import SshSettings

TlsMode = Literal["disable", "prefer", "require", "verify-ca", "verify-full"]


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


class ServerSettings(Definition):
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
    connect_timeout: int = Field(10, ge=1)
    """Seconds to wait for the server to answer."""
    ssh: SshSettings | None = None
    """An SSH server to tunnel through. `host` and `port` are then as that server sees them."""


class PostgresSettings(ServerSettings):
    """A PostgreSQL database."""

    type: Literal["postgres"] = "postgres"
    tls: Tls = Tls()
    """Encryption."""


class MySqlSettings(ServerSettings):
    """A MySQL or MariaDB database."""

    type: Literal["mysql"] = "mysql"
    tls: Tls = Tls()
    """Encryption."""

    @model_validator(mode="after")
    def _has_a_database(self) -> Self:
        if not (self.database or self.url):
            raise ValueError("'database' is missing")
        return self


class OracleSettings(ServerSettings):
    """An Oracle database. `database` is its service name, or with a `wallet` and no `host`, an alias in there."""

    type: Literal["oracle"] = "oracle"
    tls: bool | None = None
    """Connect by TCPS, and verify the server. That is the default with a wallet, and for any host but this machine."""
    wallet: str | None = None
    """The folder of an unzipped wallet, with `ewallet.pem` and `tnsnames.ora`."""
    wallet_password: SecretStr | None = None
    """The password that the wallet was downloaded with."""


class FileSettings(Definition):
    path: str
    """The file, relative to the workspace. The first write creates it."""
    lock_timeout: float = Field(300, ge=0)
    """Seconds to wait while another program has the file locked."""


class SqliteSettings(FileSettings):
    """A SQLite file."""

    type: Literal["sqlite"] = "sqlite"


class DuckDbSettings(FileSettings):
    """A DuckDB file."""

    type: Literal["duckdb"] = "duckdb"


ConnectionSettings = Annotated[
    PostgresSettings | MySqlSettings | OracleSettings | SqliteSettings | DuckDbSettings | FilesSettings | RestSettings,
    Field(discriminator="type"),
]
