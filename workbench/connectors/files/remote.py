"""S3 and compatible stores, through Arrow's client; any other store, through fsspec."""

import hashlib
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit

from pyarrow import fs
from pydantic import SecretStr

from workbench.connectors.files.settings import FilesSettings
from workbench.connectors.files.stores import File
from workbench.errors import RunError

_BLOCK = 8 << 20
_SECOND = 10**9
_LARGEST_COPY = 5 * 10**9  # that S3 makes by itself in one request


class RemoteStore:
    def __init__(self, settings: FilesSettings, state: Path) -> None:
        url = urlsplit(settings.path)
        if url.scheme in ("s3", "s3a"):
            self._system, self._root = _s3(settings), settings.path.partition("://")[2].strip("/")
        else:
            self._system, self._root = _through_fsspec(settings)
        host = url.netloc.rpartition("@")[2]
        self.identity = f"{settings.endpoint or ''} {url.scheme}://{host}{url.path.rstrip('/')}".strip()
        self.scratch = state / "uploads" / hashlib.sha256(self.identity.encode()).hexdigest()[:16] / "staging"

    def walk(self, folder: str, enter: Callable[[str], bool] | None) -> Iterator[File]:
        selector = fs.FileSelector(self._at(folder), allow_not_found=True, recursive=enter is not None)
        for info in self._system.get_file_info(selector):
            path = info.path.removeprefix(self._root).lstrip("/")
            parts = path.split("/")
            between = ("/".join(parts[:end]) for end in range(folder.count("/") + 1 + bool(folder), len(parts)))
            if info.is_file and (enter is None or all(map(enter, between))):
                yield _file(path, info)

    def stat(self, path: str) -> File | None:
        if not isinstance(self._system, fs.S3FileSystem):
            info = self._system.get_file_info(self._at(path))
            return _file(path, info)._replace(version=str(info.mtime_ns)) if info.is_file else None
        try:
            with self._system.open_input_file(self._at(path)) as file:  # asks only for its headers
                size, headers = file.size(), file.metadata()
        except FileNotFoundError:
            return None
        modified = int(datetime.fromisoformat(headers["Last-Modified"].decode()).timestamp())
        return File(path, size, modified * _SECOND, headers["ETag"].decode().strip('"'))

    def local(self, path: str) -> Path | None:
        return None

    def download(self, path: str, target: Path) -> None:
        with self._system.open_input_stream(self._at(path), compression=None) as source, target.open("wb") as out:
            while block := source.read(_BLOCK):
                out.write(block)

    def read(self, path: str) -> bytes | None:
        try:
            with self._system.open_input_stream(self._at(path), compression=None) as source:
                return bytes(source.read())
        except FileNotFoundError:
            return None

    def make_way(self, path: str) -> None:
        """Keys never stand in each other's way."""

    def put(self, source: Path, path: str) -> None:
        self._make_folder(path)
        with source.open("rb") as file, self._system.open_output_stream(self._at(path), compression=None) as out:
            while block := file.read(_BLOCK):
                out.write(block)
        source.unlink()

    def move(self, path: str, to: str) -> None:
        self._make_folder(to)
        if (self._system.get_file_info(self._at(path)).size or 0) <= _LARGEST_COPY:
            self._system.move(self._at(path), self._at(to))
            return
        self.scratch.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.scratch.parent) as folder:
            self.download(path, Path(folder, "copy"))
            self.put(Path(folder, "copy"), to)
        self.delete(path)

    def delete(self, path: str) -> None:
        with suppress(FileNotFoundError):
            self._system.delete_file(self._at(path))

    def _make_folder(self, path: str) -> None:
        if not isinstance(self._system, fs.S3FileSystem):
            self._system.create_dir(self._at(path.rpartition("/")[0]))

    def _at(self, path: str) -> str:
        return f"{self._root}/{path}".rstrip("/")


def _s3(settings: FilesSettings) -> fs.FileSystem:
    return fs.S3FileSystem(
        access_key=_revealed(settings.access_key),
        secret_key=_revealed(settings.secret_key),
        session_token=_revealed(settings.session_token),
        anonymous=settings.anonymous,
        region=settings.region,
        endpoint_override=settings.endpoint,
        connect_timeout=10,
        request_timeout=60,
        allow_delayed_open=True,  # a small file is then one request
    )


def _through_fsspec(settings: FilesSettings) -> tuple[fs.FileSystem, str]:
    import fsspec

    try:
        system, root = fsspec.url_to_fs(
            settings.path, **{key: _revealed(value) for key, value in settings.options.items()}
        )
    except (ImportError, ValueError) as error:
        fix = "Install the store's fsspec package, for example with `pip install 'flow-workbench[gcs]'`."
        raise RunError(f"cannot open a {urlsplit(settings.path).scheme}:// path: {error}", fix) from None
    return fs.PyFileSystem(fs.FSSpecHandler(system)), root.rstrip("/")


def _revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def _file(path: str, info: fs.FileInfo) -> File:
    return File(path, info.size or 0, (info.mtime_ns or 0) // _SECOND * _SECOND)  # as exact as a header tells it
