"""Stores that are not on this machine: what they have in common, and those that fsspec knows."""

import hashlib
import posixpath
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import SecretStr

from workbench.connectors.files.settings import FilesSettings
from workbench.connectors.files.stores import HIDDEN, File
from workbench.errors import RunError

_BLOCK = 8 << 20
_SECOND = 10**9


class RemoteStore:
    def __init__(self, settings: FilesSettings, state: Path) -> None:
        url = urlsplit(settings.path)
        host = url.netloc.rpartition("@")[2]
        self.identity = f"{settings.endpoint or ''} {url.scheme}://{host}{url.path.rstrip('/')}".strip()
        self.scratch = state / "uploads" / hashlib.sha256(self.identity.encode()).hexdigest()[:16] / "staging"

    def local(self, path: str) -> Path | None:
        return None

    def make_way(self, path: str) -> None:
        """Keys never stand in each other's way."""

    def exclusive(self, owner: str) -> AbstractContextManager[None]:
        return nullcontext()

    @staticmethod
    def _is_reached(path: str, folder: str, enter: Callable[[str], bool] | None) -> bool:
        """Whether a walk would enter all the folders down to a file that a flat listing gave."""
        parts = path.split("/")
        between = ("/".join(parts[:end]) for end in range(folder.count("/") + 1 + bool(folder), len(parts)))
        return enter is None or all(map(enter, between))


class FsspecStore(RemoteStore):
    def __init__(self, settings: FilesSettings, state: Path) -> None:
        import fsspec
        from pyarrow import fs

        super().__init__(settings, state)
        options = {key: revealed(value) for key, value in settings.options.items()}
        try:
            system, root = fsspec.url_to_fs(settings.path, **options)
        except (ImportError, ValueError) as error:
            fix = "Install the store's fsspec package, for example with `pip install 'flow-workbench[gcs]'`."
            raise RunError(f"cannot open a {urlsplit(settings.path).scheme}:// path: {error}", fix) from None
        self._system, self._root = fs.PyFileSystem(fs.FSSpecHandler(system)), root.rstrip("/")

    def walk(self, folder: str, enter: Callable[[str], bool] | None) -> Iterator[File]:
        from pyarrow.fs import FileSelector

        selector = FileSelector(self._at(folder), allow_not_found=True, recursive=enter is not None)
        for info in self._system.get_file_info(selector):
            path = info.path.removeprefix(self._root).lstrip("/")
            if info.is_file and self._is_reached(path, folder, enter):
                yield _file(path, info.size, info.mtime_ns)

    def stat(self, path: str) -> File | None:
        info = self._system.get_file_info(self._at(path))
        return _file(path, info.size, info.mtime_ns)._replace(version=str(info.mtime_ns)) if info.is_file else None

    def download(self, path: str, target: Path) -> None:
        before = self.stat(path)
        with self._system.open_input_stream(self._at(path), compression=None) as source, target.open("wb") as out:
            shutil.copyfileobj(source, out, _BLOCK)
        if self.stat(path) != before:
            raise OSError(f"{path} changed while it was read")

    def read(self, path: str) -> bytes | None:
        with suppress(FileNotFoundError), self._system.open_input_stream(self._at(path), compression=None) as source:
            return bytes(source.read())
        return None

    def put(self, source: Path, path: str) -> None:
        """By way of a hidden name, since a write that is cut short leaves what it has."""
        draft = f"{HIDDEN}/draft-{secrets.token_hex(8)}"
        self._system.create_dir(self._at(HIDDEN))
        with source.open("rb") as file, self._system.open_output_stream(self._at(draft), compression=None) as out:
            shutil.copyfileobj(file, out, _BLOCK)
        self.move(draft, path)
        source.unlink()

    def move(self, path: str, to: str) -> None:
        self._system.create_dir(self._at(posixpath.dirname(to)))
        self._system.move(self._at(path), self._at(to))

    def delete(self, path: str) -> None:
        with suppress(FileNotFoundError):
            self._system.delete_file(self._at(path))

    def _at(self, path: str) -> str:
        return f"{self._root}/{path}".rstrip("/")


def revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def _file(path: str, size: int | None, modified: int | None) -> File:
    return File(path, size or 0, (modified or 0) // _SECOND * _SECOND)  # as exact as any store tells it
