"""This package has one module for each kind of place that holds files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.base.errors import RunError
from workbench.base.layout import state_folder
from workbench.connectors.files.settings import FilesSettings
from workbench.connectors.files.stores.base import Store
from workbench.connectors.files.stores.local import LocalStore


def open_store(settings: FilesSettings, root: Path) -> Store:
    """Imports only the store that is needed, since their libraries are slow to import and most are extras."""
    scheme, is_url, _ = settings.path.partition("://")
    if not is_url:
        return LocalStore((root / Path(settings.path).expanduser()).resolve())
    if scheme in ("s3", "s3a"):
        from workbench.connectors.files.stores.s3 import S3Store

        return S3Store(settings, state_folder(root))
    if scheme in ("az", "abfs", "abfss"):
        with _needing_extra("azure"):
            from workbench.connectors.files.stores.azure import AzureStore

            return AzureStore(settings, state_folder(root))
    if scheme in ("sftp", "ssh"):
        with _needing_extra("sftp"):
            from workbench.connectors.files.stores.sftp import SftpStore

        return SftpStore(settings, root, state_folder(root))
    from workbench.connectors.files.stores.other import FsspecStore

    return FsspecStore(settings, state_folder(root))


@contextmanager
def _needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        fix = f"Install it: pip install 'flow-workbench[{extra}]'"
        raise RunError(f"this store needs the package {error.name}", fix) from None
