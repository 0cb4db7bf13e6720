"""This plug-in reads REST services."""

from workbench.connectors.rest.settings import RestSettings
from workbench.plugin import Plugin

PLUGIN = Plugin(
    title="REST services", settings=RestSettings, connector="workbench.connectors.rest.connector:RestConnector"
)
