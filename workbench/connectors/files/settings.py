"""This module declares the settings of a connection to a folder."""

from typing import Literal

from pydantic import SecretStr

from planner.formats import FileFormat
from workbench.plugin import ConnectionSettings
from workbench.plugin.ssh.settings import SshLogin


class FilesSettings(ConnectionSettings):
    """A folder of files, on disk, in an object store or on an SFTP server."""

    type: Literal["files"] = "files"
    path: str
    """A folder, relative to the workspace, or a URL such as `s3://bucket/prefix`, `az://container/prefix` or `sftp://host/folder`."""
    format: FileFormat | None = None
    """Defaults for the `format` of its sources."""
    endpoint: str | None = None
    """S3: the URL of a compatible store. Azure: the account's URL, where it is not the usual one."""
    region: str | None = None
    """S3: the bucket's region."""
    access_key: SecretStr | None = None
    """S3: the key's id. Without one, the usual AWS variables, files and roles are tried."""
    secret_key: SecretStr | None = None
    """S3: the key's secret."""
    session_token: SecretStr | None = None
    """S3: the token of temporary credentials."""
    anonymous: bool = False
    """S3 and Azure: read a public bucket or container without credentials."""
    ssh: SshLogin | None = None
    """SFTP: how to log in, and how to recognise the server."""
    options: dict[str, SecretStr] = {}
    """Azure: the account and its credentials. Other stores: the options of their fsspec file system."""
