"""This plug-in reads and writes Iceberg tables, through any catalog of PyIceberg, which makes the commits."""

from workbench.connectors.iceberg.settings import IcebergSettings
from workbench.plugin import Plugin

PLUGIN = Plugin(
    title="Iceberg",
    settings=IcebergSettings,
    connector="workbench.connectors.iceberg.connector:IcebergConnector",
    extra="iceberg",
)
