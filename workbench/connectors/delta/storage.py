"""This module opens the folder or bucket of a connection, both for Arrow and for the library."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pyarrow.fs import FileSystem, LocalFileSystem, S3FileSystem

from workbench.connectors.delta.settings import DeltaSettings


@dataclass(frozen=True)
class Storage:
    settings: DeltaSettings
    root: Path

    @property
    def is_local(self) -> bool:
        return "://" not in self.settings.path

    @cached_property
    def location(self) -> str:
        path = self.settings.path
        return (self.root / Path(path).expanduser()).resolve().as_posix() if self.is_local else path.rstrip("/")

    @cached_property
    def options(self) -> dict[str, str]:
        """Returns the library's storage options."""
        given, endpoint = self.settings, self.settings.endpoint
        keys = {"access_key_id": given.access_key, "secret_access_key": given.secret_key, "token": given.session_token}
        options = {name: value.get_secret_value() for name, value in keys.items() if value}
        options |= {"region": given.region} if given.region else {}
        return options | (
            {"endpoint": endpoint, "allow_http": str(endpoint[:5] == "http:").lower()} if endpoint else {}
        )

    @cached_property
    def system(self) -> FileSystem:
        if self.is_local:
            return LocalFileSystem()
        names = {"access_key_id": "access_key", "secret_access_key": "secret_key", "token": "session_token"}
        names |= {"region": "region", "endpoint": "endpoint_override"}
        return S3FileSystem(**{names[key]: value for key, value in self.options.items() if key in names})

    def locate(self, url: str) -> tuple[FileSystem, str]:
        return self.system, url.removeprefix("s3://").removeprefix("file://")
