"""This module declares the keys of a connection to Delta Lake tables."""

from typing import Annotated, Literal

from pydantic import SecretStr, field_validator

from planner.applicability import RARE, When
from workbench.plugin.settings import ConnectionSettings

_IN_S3 = When("path", "s3://*")


class DeltaSettings(ConnectionSettings):
    """A folder of Delta Lake tables. An entity is a table's folder in it."""

    type: Literal["delta"] = "delta"
    path: str
    """A folder, relative to the workspace, or `s3://bucket/prefix`."""
    endpoint: Annotated[str | None, _IN_S3] = None
    """The URL of a store that is compatible with S3. It must have conditional writes."""
    region: Annotated[str | None, _IN_S3] = None
    """The bucket's region."""
    access_key: Annotated[SecretStr | None, _IN_S3] = None
    """The key's id. Without one, the usual AWS variables and roles are tried."""
    secret_key: Annotated[SecretStr | None, _IN_S3] = None
    """The key's secret."""
    session_token: Annotated[SecretStr | None, _IN_S3, RARE] = None
    """The token of temporary credentials."""

    @field_validator("path")
    @classmethod
    def _is_reachable(cls, path: str) -> str:
        if "://" in path and not path.startswith("s3://"):
            raise ValueError("Delta Lake tables can be in a folder or in s3://")
        return path
