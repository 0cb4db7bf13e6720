"""S3 and compatible stores. Its client pages, retries, follows a bucket's region, and aborts a failed upload."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import boto3
from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore import UNSIGNED
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from s3transfer.exceptions import S3DownloadFailedError

from workbench.connectors.files.remote import RemoteStore, revealed
from workbench.connectors.files.settings import FilesSettings
from workbench.connectors.files.stores import HIDDEN, File
from workbench.errors import RunError

_TRANSFER = TransferConfig(multipart_threshold=16 << 20, max_concurrency=8, preferred_transfer_client="classic")
_LOCK = f"{HIDDEN}/lock"
_RENEWAL, _EXPIRY, _GLANCE = 10.0, 60.0, 0.25  # seconds
_ERRORS = {
    "404": FileNotFoundError,
    "NoSuchKey": FileNotFoundError,
    "PreconditionFailed": FileExistsError,
    "ConditionalRequestConflict": FileExistsError,
}


class S3Store(RemoteStore):
    def __init__(self, settings: FilesSettings, state: Path) -> None:
        super().__init__(settings, state)
        self._bucket, _, prefix = settings.path.partition("://")[2].strip("/").partition("/")
        if "@" in self._bucket + (settings.endpoint or ""):
            raise RunError("the store's address holds credentials", "Give them as `access_key` and `secret_key`.")
        self._prefix = prefix and f"{prefix}/"
        self._lock_is_lost = False
        with _as_os_errors():
            self._client = _client(settings)

    def walk(self, folder: str, enter: Callable[[str], bool] | None) -> Iterator[File]:
        prefix, depth = self._prefix + (folder and f"{folder}/"), {} if enter else {"Delimiter": "/"}
        with _as_os_errors():
            for page in self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=prefix, **depth
            ):
                for each in page.get("Contents", ()):
                    path = each["Key"].removeprefix(self._prefix)
                    if not each["Key"].endswith("/") and self._is_reached(path, folder, enter):  # no folder's marker
                        yield _file(path, each["Size"], each)

    def stat(self, path: str) -> File | None:
        with suppress(FileNotFoundError), _as_os_errors():
            headers = self._client.head_object(**self._object(path))
            return _file(path, headers["ContentLength"], headers)
        return None

    def download(self, path: str, target: Path) -> None:
        """Each range is asked for by ETag, so an object that is replaced meanwhile fails, and is never mixed."""
        with _as_os_errors():
            self._client.download_file(Filename=str(target), Config=_TRANSFER, **self._object(path))

    def read(self, path: str) -> bytes | None:
        with suppress(FileNotFoundError), _as_os_errors():
            return bytes(self._client.get_object(**self._object(path))["Body"].read())
        return None

    def put(self, source: Path, path: str) -> None:
        with self._changing():
            self._client.upload_file(str(source), Config=_TRANSFER, **self._object(path))
        source.unlink()

    def move(self, path: str, to: str) -> None:
        """There is no rename, but a copy appears whole, also one of over 5 GB that is made in parts."""
        with self._changing():
            self._client.copy(self._object(path), Config=_TRANSFER, **self._object(to))
        self.delete(path)

    def delete(self, path: str) -> None:
        with suppress(FileNotFoundError), self._changing():
            self._client.delete_object(**self._object(path))

    @contextmanager
    def exclusive(self, owner: str) -> Iterator[None]:
        """The lock is an object that is only ever written on a condition, and renewed while it is held."""
        tag, released = self._take_lock(owner), threading.Event()
        self._lock_is_lost = False

        def renew(tag: str) -> None:
            while not released.wait(_RENEWAL):
                try:
                    tag = self._write_lock(owner, IfMatch=tag)
                except OSError:
                    self._lock_is_lost = True
                    return

        (renewer := threading.Thread(target=renew, args=(tag,), daemon=True)).start()
        try:
            yield
        finally:
            released.set()
            renewer.join()
            with suppress(OSError):  # it expires
                self.delete(_LOCK)
            self._lock_is_lost = False

    def _take_lock(self, owner: str) -> str:
        """From the owner's own dead run at once, and from another's once it is no longer renewed."""
        seen, since, condition = None, 0.0, {"IfNoneMatch": "*"}
        while True:
            with suppress(FileExistsError, FileNotFoundError):
                return self._write_lock(owner, **condition)
            condition = {"IfNoneMatch": "*"}
            with suppress(FileNotFoundError), _as_os_errors():
                held = self._client.get_object(**self._object(_LOCK))
                if held["ETag"] != seen:
                    seen, since = held["ETag"], time.monotonic()
                if held["Body"].read().startswith(f"{owner} ".encode()) or time.monotonic() - since > _EXPIRY:
                    condition = {"IfMatch": held["ETag"]}
                else:
                    time.sleep(_GLANCE)

    def _write_lock(self, owner: str, **condition: str) -> str:
        body = f"{owner} {secrets.token_hex(8)}".encode()  # a new ETag each time
        with _as_os_errors():
            return str(self._client.put_object(Body=body, **self._object(_LOCK), **condition)["ETag"])

    @contextmanager
    def _changing(self) -> Iterator[None]:
        if self._lock_is_lost:
            raise OSError("the lock on the folder could not be renewed, so another run may be writing there")
        with _as_os_errors():
            yield

    def _object(self, path: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + path}


def _client(settings: FilesSettings) -> Any:
    endpoint = settings.endpoint
    checksums = "when_required" if endpoint else "when_supported"  # many other stores refuse the newer ones
    return boto3.Session().client(
        "s3",
        endpoint_url=endpoint if not endpoint or "://" in endpoint else f"https://{endpoint}",
        region_name=settings.region,
        aws_access_key_id=revealed(settings.access_key),
        aws_secret_access_key=revealed(settings.secret_key),
        aws_session_token=revealed(settings.session_token),
        config=Config(
            signature_version=UNSIGNED if settings.anonymous else None,
            connect_timeout=10,
            max_pool_connections=32,
            retries={"mode": "standard", "total_max_attempts": 5},
            request_checksum_calculation=checksums,
            response_checksum_validation=checksums,
        ),
    )


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        raise _ERRORS.get(error.response.get("Error", {}).get("Code"), OSError)(str(error)) from None
    except (BotoCoreError, Boto3Error, S3DownloadFailedError, ValueError) as error:
        raise OSError(str(error)) from None


def _file(path: str, size: int, facts: dict[str, Any]) -> File:
    """In whole seconds, as a header tells the time; a listing is more exact."""
    return File(path, size, int(facts["LastModified"].timestamp()) * 10**9, facts["ETag"].strip('"'))
