"""This module declares the settings of a connection to a folder."""

from typing import Annotated, Literal

from pydantic import SecretStr

from planner.applicability import RARE, When
from planner.formats import FileFormat
from workbench.plugin import ConnectionSettings
from workbench.plugin.ssh.settings import SshLogin

_IN_S3, _IN_A_CLOUD = When("path", "s3*://*"), When("path", "s3*://*", "az://*", "abfs*://*")


class FilesSettings(ConnectionSettings):
    """A folder of files, on disk, in an object store or on an SFTP server."""

    type: Literal["files"] = "files"
    path: str
    """A folder, relative to the workspace, or a URL such as `s3://bucket/prefix`, `az://container/prefix` or `sftp://host/folder`."""
    format: FileFormat | None = None
    """Defaults for the `format` of its sources."""
    endpoint: Annotated[str | None, _IN_A_CLOUD] = None
    """S3: the URL of a compatible store. Azure: the account's URL, where it is not the usual one."""
    region: Annotated[str | None, _IN_S3] = None
    """S3: the bucket's region."""
    access_key: Annotated[SecretStr | None, _IN_S3] = None
    """S3: the key's id. Without one, the usual AWS variables, files and roles are tried."""
    secret_key: Annotated[SecretStr | None, _IN_S3] = None
    """S3: the key's secret."""
    session_token: Annotated[SecretStr | None, _IN_S3, RARE] = None
    """S3: the token of temporary credentials."""
    anonymous: Annotated[bool, _IN_A_CLOUD] = False
    """S3 and Azure: read a public bucket or container without credentials."""
    ssh: Annotated[SshLogin | None, When("path", "sftp://*", "ssh://*")] = None
    """SFTP: how to log in, and how to recognise the server."""
    options: Annotated[dict[str, SecretStr], When("path", "*://*")] = {}
    """Azure: the account and its credentials. Other stores: the options of their fsspec file system."""
