"""This plug-in reads and writes folders of files, on disk, in an object store or on an SFTP server."""

from workbench.connectors.files.settings import FilesSettings
from workbench.plugin import Plugin

PLUGIN = Plugin(title="files", settings=FilesSettings, connector="workbench.connectors.files.connector:FilesConnector")
