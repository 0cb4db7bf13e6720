"""This module is the store for a folder on this machine."""

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG

from workbench.base.durable import flush, when_not_in_use
from workbench.connectors.files.stores.base import HIDDEN, Store
from workbench.plugin.files import StoredFile

_LONGEST_NAME = 255


class LocalStore(Store):
    def __init__(self, root: Path) -> None:
        self.root = root
        self.identity = str(root)
        self.scratch = root / HIDDEN

    def walk(self, folder: str, enter: Callable[[str], bool] | None) -> Iterator[StoredFile]:
        prefix = f"{folder}/" if folder else ""
        try:
            entries = list(os.scandir(self.root / folder))
        except (FileNotFoundError, NotADirectoryError):
            return
        for entry in entries:
            with suppress(FileNotFoundError):  # The file may have been moved since the listing.
                if entry.is_file():
                    yield _file(prefix + entry.name, os.stat(entry))  # noqa: PTH116  On Windows, an entry lacks its inode.
                elif enter and entry.is_dir() and enter(prefix + entry.name) and not self._loops(entry):
                    yield from self.walk(prefix + entry.name, enter)

    def _loops(self, entry: os.DirEntry[str]) -> bool:
        return entry.is_symlink() and Path(entry).parent.resolve().is_relative_to(Path(entry).resolve())

    def stat(self, path: str) -> StoredFile | None:
        try:
            status = (self.root / path).stat()
        except OSError as error:
            if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.EINVAL):  # Windows calls a wildcard invalid.
                return None
            raise
        return _file(path, status) if S_ISREG(status.st_mode) else None

    def is_folder(self, path: str) -> bool:
        return (self.root / path).is_dir()

    def local(self, path: str) -> Path | None:
        return self.root / path

    def download(self, path: str, target: Path) -> None:
        shutil.copyfile(self.root / path, target)

    def read(self, path: str) -> bytes | None:
        try:
            return (self.root / path).read_bytes()
        except FileNotFoundError:
            return None

    def check_writable(self, path: str) -> None:
        target = self.root / path
        folder = next(folder for folder in target.parents if os.path.lexists(folder))
        if target.is_dir() or not folder.is_dir():
            raise OSError(errno.EEXIST, "a folder and a file would have the same name", str(target))
        if not os.access(folder, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES), str(folder))
        if max(len(os.fsencode(name)) for name in Path(path).parts) > _LONGEST_NAME:
            raise OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG), path)

    def put(self, source: Path, path: str) -> None:
        flush(source)
        self._rename(source, self.root / path)

    def move(self, path: str, to: str, version: str = "") -> None:
        self._rename(self.root / path, self.root / to)

    def _rename(self, source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            shutil.copymode(target, source)  # A private file stays private.
        try:
            when_not_in_use(lambda: source.replace(target))
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            beside = target.with_name(f".{target.name}.tmp")  # The target's folder is on another disk.
            shutil.copy(source, beside)
            flush(beside)
            when_not_in_use(lambda: beside.replace(target))
            source.unlink()
        flush(target.parent)

    def delete(self, path: str) -> None:
        when_not_in_use(lambda: (self.root / path).unlink(missing_ok=True))
        for folder in Path(path).parents[:-1]:
            if "=" not in folder.name:
                break
            with suppress(OSError):  # The partition may still have files.
                (self.root / folder).rmdir()


def _file(path: str, status: os.stat_result) -> StoredFile:
    return StoredFile(path, status.st_size, status.st_mtime_ns, f"{status.st_ino}.{status.st_ctime_ns}")
