"""A connection to a folder."""

from typing import Literal

from pydantic import SecretStr

from planner.definition import Definition
from planner.formats import FileFormat


class FilesSettings(Definition):
    """A folder of files, on disk or in an object store."""

    type: Literal["files"] = "files"
    path: str
    """A folder, relative to the workspace, or a URL such as `s3://bucket/prefix`."""
    format: FileFormat | None = None
    """Defaults for the `format` of its sources."""
    endpoint: str | None = None
    """S3: the URL of a compatible store."""
    region: str | None = None
    """S3: the bucket's region."""
    access_key: SecretStr | None = None
    """S3: the key's id. Without one, the usual AWS variables, files and roles are tried."""
    secret_key: SecretStr | None = None
    """S3: the key's secret."""
    session_token: SecretStr | None = None
    """S3: the token of temporary credentials."""
    anonymous: bool = False
    """S3: read a public bucket without credentials."""
    options: dict[str, SecretStr] = {}
    """Other stores: the options of their fsspec file system."""
