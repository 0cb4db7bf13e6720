"""This plug-in reads and writes Delta Lake tables, on disk or on S3. The library `deltalake` makes the commits."""

from workbench.connectors.delta.settings import DeltaSettings
from workbench.plugin import Plugin

PLUGIN = Plugin(
    title="Delta Lake",
    settings=DeltaSettings,
    connector="workbench.connectors.delta.connector:DeltaConnector",
    extra="delta",
)
