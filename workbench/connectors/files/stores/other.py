"""This module is the store for any other fsspec system. Its files may appear in part, and it has no locks."""

import posixpath
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import datetime
from glob import has_magic
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import fsspec

from workbench.base.errors import RunError
from workbench.base.secrets import redact
from workbench.connectors.files.settings import FilesSettings
from workbench.connectors.files.stores.remote import SECOND, RemoteStore
from workbench.plugin.files import StoredFile


class FsspecStore(RemoteStore):
    def __init__(self, settings: FilesSettings, state: Path) -> None:
        url = urlsplit(settings.path)
        self._identify(f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path.rstrip('/')}", state)
        options = {key: value.get_secret_value() for key, value in settings.options.items()}
        try:
            self._system, root = fsspec.url_to_fs(settings.path, **options)
        except Exception as error:  # Each package raises errors of its own kinds.
            fix = "Check its `options`, and install the fsspec package of that store, such as gcsfs for gs://."
            raise RunError(redact(f"cannot open a {url.scheme}:// path: {error}"), fix) from None
        self._root = root.rstrip("/")
        # Only the asynchronous file systems can be called from several threads at once.
        self._lock: AbstractContextManager[object] = nullcontext() if self._system.async_impl else threading.RLock()

    def walk(self, folder: str, enter: Callable[[str], bool] | None) -> Iterator[StoredFile]:
        entries = []
        with suppress(FileNotFoundError, NotADirectoryError), self._fresh() as system:
            entries = system.ls(self._at(folder), detail=True)
        for entry in entries:
            name = entry["name"].rstrip("/").lstrip("/")
            if name == self._at(folder).lstrip("/"):  # A file, or a folder's marker, lists as itself.
                continue
            path = posixpath.join(folder, posixpath.basename(name))
            if entry["type"] != "directory":
                yield _file(path, entry)
            elif enter and enter(path):
                yield from self.walk(path, enter)

    def stat(self, path: str) -> StoredFile | None:
        with suppress(FileNotFoundError, NotADirectoryError), self._fresh() as system:
            entry = system.info(self._at(path))
            return None if entry["type"] == "directory" else _file(path, entry)
        return None

    def is_folder(self, path: str) -> bool:
        with self._fresh() as system:
            return bool(system.isdir(self._at(path)))

    def download(self, path: str, target: Path) -> None:
        before = self.stat(path)
        with self._fresh() as system:
            system.get_file(self._at(path), str(target))
        if self.stat(path) != before:
            raise OSError(f"{path} changed while it was read")

    def read(self, path: str) -> bytes | None:
        with suppress(FileNotFoundError), self._fresh() as system:
            return bytes(system.cat_file(self._at(path)))
        return None

    def put(self, source: Path, path: str) -> None:
        """Uploads under another name first, since an upload that is cut short leaves what it has."""
        with self._fresh() as system:
            system.makedirs(self._at(posixpath.dirname(path)), exist_ok=True)
            system.put_file(str(source), self._at(f"{path}.draft"))
        self.move(f"{path}.draft", path)
        source.unlink()

    def move(self, path: str, to: str, version: str = "") -> None:
        with self._fresh() as system:
            system.makedirs(self._at(posixpath.dirname(to)), exist_ok=True)
            if has_magic(self._at(path)):  # fsspec's `mv` would take the name for a pattern.
                system.cp_file(self._at(path), self._at(to))
                system.rm_file(self._at(path))
            else:
                system.mv(self._at(path), self._at(to))

    def delete(self, path: str) -> None:
        with suppress(FileNotFoundError), self._fresh() as system:
            system.rm_file(self._at(path))

    @contextmanager
    def _fresh(self) -> Iterator[Any]:
        """Yields the file system without its cached listings, which another program may have outdated."""
        with self._lock, _as_os_errors():
            self._system.invalidate_cache()
            yield self._system

    def _at(self, path: str) -> str:
        return f"{self._root}/{path}".rstrip("/") or "/"


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """Each package raises errors of its own kinds."""
    try:
        yield
    except OSError:
        raise
    except Exception as error:
        raise OSError(str(error) or type(error).__name__) from None


def _file(path: str, entry: Mapping[str, Any]) -> StoredFile:
    modified = entry.get("mtime")
    seconds = modified.timestamp() if isinstance(modified, datetime) else modified
    version = entry.get("generation") or entry.get("etag") or entry.get("ETag") or ""
    return StoredFile(
        path, entry["size"] or 0, int(seconds) * SECOND if isinstance(seconds, int | float) else 0, str(version)
    )
