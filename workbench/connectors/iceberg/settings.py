"""This module declares the keys of a connection to an Iceberg catalog."""

from typing import Annotated, Literal

from pydantic import Field

from workbench.plugin.settings import ConnectionSettings


class IcebergSettings(ConnectionSettings):
    """An Iceberg catalog, which has the connection's name. An entity is `namespace.table`."""

    type: Literal["iceberg"] = "iceberg"
    catalog: Annotated[dict[str, str], Field(min_length=1, repr=False)]
    """PyIceberg's properties, such as `type`, `uri`, `warehouse` and `s3.endpoint`."""
