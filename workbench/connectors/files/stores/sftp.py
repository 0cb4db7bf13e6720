"""This module is the store for SFTP. Its times count whole seconds and can be forged, so files have no version."""

from __future__ import annotations

import errno
import posixpath
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_IMODE, S_ISDIR, S_ISLNK, S_ISREG
from urllib.parse import urlsplit

import paramiko
from pydantic import ValidationError

from workbench.base.cancellation import grace_after_cancel
from workbench.base.errors import Canceled, RunError
from workbench.base.threads import in_background
from workbench.connectors.files.settings import FilesSettings
from workbench.connectors.files.stores import remote
from workbench.connectors.files.stores.leases import HeldLock, LockingStore
from workbench.connectors.files.stores.remote import SECOND
from workbench.plugin.files import StoredFile
from workbench.plugin.ssh.client import connect
from workbench.plugin.ssh.settings import SshSettings

_TRANSFERS = 4  # Each runs on a connection of its own, and servers allow a user only a few.
_LOGIN_SECONDS, _SILENCE_SECONDS = 15, 60
_FSSPEC_NAMES = {"username": "user", "key_filename": "key"}


class SftpStore(LockingStore):
    def __init__(self, settings: FilesSettings, root: Path, state: Path) -> None:
        super().__init__()
        self._login, self._workspace = _login(settings), root
        folder = "/" + settings.path.partition("://")[2].partition("/")[2].rstrip("/")
        self._root = "." + folder[2:] if f"{folder}/".startswith("/~/") else folder
        self._identify(f"sftp://{self._login.user or ''}@{self._login.host}:{self._login.port}{folder}", state)
        self._idle: list[tuple[paramiko.SSHClient, paramiko.SFTPClient]] = []
        self._slots = threading.Semaphore(_TRANSFERS)

    def walk(self, folder: str, enter: Callable[[str], bool] | None) -> Iterator[StoredFile]:
        with self._slots, self._session(folder) as sftp:
            return iter(list(self._walk(sftp, folder, enter)))

    def _walk(
        self, sftp: paramiko.SFTPClient, folder: str, enter: Callable[[str], bool] | None
    ) -> Iterator[StoredFile]:
        try:
            entries = sftp.listdir_attr(self._at(folder))
        except OSError:
            if self._is_folder(sftp, folder):
                raise
            return
        for entry in entries:
            path, is_link = posixpath.join(folder, entry.filename), S_ISLNK(entry.st_mode or 0)
            if "/" in entry.filename or not (found := self._status(sftp, path) if is_link else entry):
                continue
            if S_ISREG(found.st_mode or 0):
                yield _file(path, found)
            elif enter and S_ISDIR(found.st_mode or 0) and enter(path) and not (is_link and self._loops(sftp, path)):
                yield from self._walk(sftp, path, enter)

    def _loops(self, sftp: paramiko.SFTPClient, link: str) -> bool:
        here, there = (sftp.normalize(self._at(path)).rstrip("/") + "/" for path in (posixpath.dirname(link), link))
        return here.startswith(there)

    def stat(self, path: str) -> StoredFile | None:
        with self._slots, self._session(path) as sftp:
            found = self._status(sftp, path)
        return _file(path, found) if found and S_ISREG(found.st_mode or 0) else None

    def is_folder(self, path: str) -> bool:
        with self._slots, self._session(path) as sftp:
            return self._is_folder(sftp, path)

    def download(self, path: str, target: Path) -> None:
        with self._slots, self._session(path) as sftp:
            before = _file(path, sftp.stat(self._at(path)))
            with target.open("wb") as file:
                size = sftp.getfo(self._at(path), file)
            if before.size != size or before != _file(path, sftp.stat(self._at(path))):
                raise OSError("it changed while it was read")

    def read(self, path: str) -> bytes | None:
        with suppress(FileNotFoundError), self._slots, self._session(path) as sftp, sftp.open(self._at(path)) as file:
            file.prefetch()
            return file.read()
        return None

    def check_writable(self, path: str) -> None:
        """Only a trial tells whether the server lets this user write in a folder."""
        with self._slots, self._session(path) as sftp:
            folder = posixpath.dirname(path)
            while folder and not self._status(sftp, folder):
                folder = posixpath.dirname(folder)
            if self._is_folder(sftp, path) or not self._is_folder(sftp, folder):
                raise OSError(errno.EEXIST, "a folder and a file would have the same name")
            sftp.open(trial := self._at(posixpath.join(folder, f".workbench-{secrets.token_hex(4)}")), "wx").close()
            sftp.remove(trial)

    def put(self, source: Path, path: str) -> None:
        """Uploads under another name first, since an upload that is cut short leaves what it has."""
        self._check_locks()
        with self._slots, self._session(path) as sftp:
            self._make_folder(sftp, posixpath.dirname(path))
            sftp.put(str(source), self._at(f"{path}.draft"))
        self.move(f"{path}.draft", path)
        source.unlink()

    def move(self, path: str, to: str, version: str = "") -> None:
        self._check_locks()
        with self._slots, self._session(to) as sftp:
            if not (old := self._status(sftp, to)):
                self._make_folder(sftp, posixpath.dirname(to))
                return sftp.rename(self._at(path), self._at(to))
            with suppress(OSError):  # A private file stays private, where the server has permissions at all.
                sftp.chmod(self._at(path), S_IMODE(old.st_mode or 0o600))
            try:
                return sftp.posix_rename(self._at(path), self._at(to))
            except OSError as error:
                if error.errno or not self._status(sftp, path):
                    raise
            # The server lacks OpenSSH's extension. After a crash between these two, the recorded intent is finished.
            sftp.remove(self._at(to))
            return sftp.rename(self._at(path), self._at(to))

    def delete(self, path: str) -> None:
        self._check_locks()
        with self._slots, self._session(path) as sftp:
            with suppress(FileNotFoundError):
                sftp.remove(self._at(path))
            while "=" in posixpath.basename(path := posixpath.dirname(path)):
                with suppress(OSError):  # The partition still has files.
                    sftp.rmdir(self._at(path))

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[0].close()

    # A lock is a folder with one empty file, whose name is the lock's content. Renaming that file replaces the lock
    # only if nobody else has. These calls take no transfer slot, so that long transfers cannot hold up a renewal.

    def _read_lock(self, path: str) -> HeldLock | None:
        with suppress(FileNotFoundError), self._session(path) as sftp:
            return next((HeldLock(name, name) for name in sorted(sftp.listdir(self._at(path)))), None)
        return None

    def _write_lock(self, path: str, content: str, replacing: str | None) -> str:
        with self._session(path) as sftp:
            own = self._at(f"{path}/{content}")
            if replacing:
                sftp.rename(self._at(f"{path}/{replacing}"), own)
            else:
                self._make_folder(sftp, path)
                sftp.open(own, "wx").close()
            if sftp.listdir(self._at(path)) != [content]:  # A run that finds another run's file withdraws its own.
                sftp.remove(own)
                raise FileExistsError
        return content

    def _renew_lock(self, path: str, content: str, version: str) -> str:
        with self._session(path) as sftp:
            sftp.rename(self._at(f"{path}/{version}"), self._at(f"{path}/{content}"))
        return content

    def _remove_lock(self, path: str, version: str) -> None:
        with self._session(path) as sftp:
            sftp.remove(self._at(f"{path}/{version}"))

    @contextmanager
    def _session(self, path: str) -> Iterator[paramiko.SFTPClient]:
        """Lends a connection, since one cannot be shared between threads. Its errors are made to name the path."""
        client, sftp = self._connection()
        is_usable = False
        try:
            with _closed_after_a_cancel(client):
                yield sftp
            is_usable = True
        except (paramiko.SSHException, paramiko.SFTPError, EOFError, TimeoutError, UnicodeError) as error:
            raise OSError(f"{self._at(path)}: {str(error) or 'the server stopped answering'}") from None
        except OSError as error:
            is_usable = isinstance(error, FileNotFoundError | FileExistsError)
            raise type(error)(f"{error.filename or self._at(path)}: {error.strerror or error}") from None
        finally:
            self._idle.append((client, sftp)) if is_usable else client.close()

    def _connection(self) -> tuple[paramiko.SSHClient, paramiko.SFTPClient]:
        with suppress(IndexError):
            while True:
                client, sftp = self._idle.pop()
                if (channel := sftp.get_channel()) and not (channel.closed or channel.eof_received):
                    return client, sftp
                client.close()
        attempt, over = in_background(self._log_in), threading.Event()
        attempt.add_done_callback(lambda _: over.set())
        with grace_after_cancel(remote.PATIENCE_SECONDS, over.set):
            over.wait()
        if not attempt.done():  # A login cannot be interrupted, so it is left behind.
            attempt.add_done_callback(lambda late: None if late.exception() else late.result()[0].close())
            raise Canceled
        return attempt.result()

    def _log_in(self) -> tuple[paramiko.SSHClient, paramiko.SFTPClient]:
        client = connect(self._login, self._workspace, _LOGIN_SECONDS)
        try:
            sftp = client.open_sftp()
        except (paramiko.SSHException, EOFError, OSError):
            client.close()
            raise OSError(f"the SSH server {self._login.host} does not offer SFTP") from None
        sftp.sock.settimeout(_SILENCE_SECONDS)
        return client, sftp

    def _status(self, sftp: paramiko.SFTPClient, path: str) -> paramiko.SFTPAttributes | None:
        with suppress(FileNotFoundError):
            return sftp.stat(self._at(path))
        return None

    def _is_folder(self, sftp: paramiko.SFTPClient, path: str) -> bool:
        return (found := self._status(sftp, path)) is not None and S_ISDIR(found.st_mode or 0)

    def _make_folder(self, sftp: paramiko.SFTPClient, path: str) -> None:
        missing, folder = [], self._at(path)
        while folder not in ("", ".", "/"):
            with suppress(FileNotFoundError):
                sftp.stat(folder)
                break
            missing.append(folder)
            folder = posixpath.dirname(folder)
        for folder in reversed(missing):
            try:
                sftp.mkdir(folder)
            except OSError as error:
                try:
                    sftp.stat(folder)  # Another run may have made it just now.
                except OSError:
                    raise error from None

    def _at(self, path: str) -> str:
        return posixpath.join(self._root, path) if path else self._root


@contextmanager
def _closed_after_a_cancel(client: paramiko.SSHClient) -> Iterator[None]:
    """The block's result is not trusted once the connection was cut, since it takes some errors for answers."""
    is_cut = threading.Event()

    def cut() -> None:
        is_cut.set()
        client.close()

    try:
        with grace_after_cancel(remote.PATIENCE_SECONDS, cut):
            yield
    finally:
        if is_cut.is_set():
            raise Canceled from None


def _login(settings: FilesSettings) -> SshSettings:
    """Gathers the login from `options`, which have fsspec's names, from the URL, and from `ssh`."""
    options = {_FSSPEC_NAMES.get(key, key): value.get_secret_value() for key, value in settings.options.items()}
    try:
        url = urlsplit(settings.path)
        in_url = {"host": url.hostname, "port": url.port, "user": url.username, "password": url.password}
        given = options | {key: value for key, value in in_url.items() if value}
        given |= settings.ssh.model_dump(exclude_unset=True) if settings.ssh else {}
        return SshSettings.model_validate({key: given[key] for key in SshSettings.model_fields if key in given})
    except (ValidationError, ValueError):
        raise RunError("the path names no host and port", "Write it as sftp://HOST:PORT/FOLDER.") from None


def _file(path: str, status: paramiko.SFTPAttributes) -> StoredFile:
    return StoredFile(path, status.st_size or 0, (status.st_mtime or 0) * SECOND)
