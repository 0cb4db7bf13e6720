"""This module is the store for S3 and its kin. The client pages, retries, follows regions and aborts failed uploads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import boto3
from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore import UNSIGNED
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from pydantic import SecretStr
from s3transfer.exceptions import RetriesExceededError, S3DownloadFailedError
from s3transfer.manager import TransferManager

from workbench.base.errors import RunError
from workbench.base.threads import thread_pool
from workbench.connectors.files.settings import FilesSettings
from workbench.connectors.files.stores.aborting import abortable_call, make_abortable, raise_if_aborted
from workbench.connectors.files.stores.leases import HeldLock, LockingStore
from workbench.connectors.files.stores.remote import SECOND
from workbench.plugin.files import StoredFile

_TRANSFER = TransferConfig(multipart_threshold=16 << 20, max_concurrency=8, preferred_transfer_client="classic")
_ERRORS = {
    "403": PermissionError,
    "AccessDenied": PermissionError,
    "412": FileExistsError,
    "404": FileNotFoundError,
    "NoSuchKey": FileNotFoundError,
    "PreconditionFailed": FileExistsError,
    "ConditionalRequestConflict": FileExistsError,
}


class S3Store(LockingStore):
    is_object_store = True

    def __init__(self, settings: FilesSettings, state: Path) -> None:
        super().__init__()
        self._bucket, _, prefix = settings.path.partition("://")[2].strip("/").partition("/")
        if "@" in self._bucket + (settings.endpoint or ""):
            raise RunError("the store's address holds credentials", "Give them as `access_key` and `secret_key`.")
        self._prefix = prefix and f"{prefix}/"
        url = urlsplit(settings.path)
        self._identify(f"{settings.endpoint or ''} {url.scheme}://{url.netloc}{url.path.rstrip('/')}".strip(), state)
        with _as_os_errors():
            self._client = _client(settings)

    def walk(self, folder: str, enter: Callable[[str], bool] | None) -> Iterator[StoredFile]:
        try:
            with _as_os_errors():
                objects = self._objects(self._prefix + (folder and f"{folder}/"), is_deep=enter is not None)
                files = [
                    _file(each["Key"].removeprefix(self._prefix), each["Size"], each)
                    for each in objects
                    if not each["Key"].endswith("/")  # Such a key marks a folder.
                ]
        except PermissionError as error:
            raise PermissionError(f"a folder or a pattern needs the right s3:ListBucket. {error}") from None
        return (file for file in files if self._is_reached(file.path, folder, enter))

    def _objects(self, prefix: str, is_deep: bool) -> Iterator[dict[str, Any]]:
        pages, depth = self._client.get_paginator("list_objects_v2"), {} if is_deep else {"Delimiter": "/"}
        for page in pages.paginate(Bucket=self._bucket, Prefix=prefix, **depth):
            yield from page.get("Contents", ())
            if {"Prefix": f"{prefix}/"} in page.get("CommonPrefixes", ()):  # A doubled slash makes no subfolder.
                yield from self._objects(f"{prefix}/", is_deep)

    def stat(self, path: str) -> StoredFile | None:
        try:
            with _as_os_errors():
                headers = self._client.head_object(**self._object(path))
        except FileNotFoundError:
            return None
        except PermissionError:  # The reply to a HEAD has no body that would say more.
            causes = "the keys are wrong, they lack s3:GetObject, or it is missing and they lack s3:ListBucket"
            raise PermissionError(f"access to {path} is denied: {causes}") from None
        return _file(path, headers["ContentLength"], headers)

    def is_folder(self, path: str) -> bool:
        with _as_os_errors():
            listing = self._client.list_objects_v2(Bucket=self._bucket, Prefix=f"{self._prefix}{path}/", MaxKeys=1)
        return bool(listing.get("Contents"))

    def download(self, path: str, target: Path) -> None:
        """Each range is asked for by ETag, so an object that is replaced meanwhile fails, and is never mixed."""
        with _as_os_errors(), self._transfers() as transfers:
            transfers.download(self._bucket, self._prefix + path, str(target)).result()

    def read(self, path: str) -> bytes | None:
        with suppress(FileNotFoundError), _as_os_errors():
            return bytes(self._client.get_object(**self._object(path))["Body"].read())
        return None

    def put(self, source: Path, path: str) -> None:
        with self._changing(), self._transfers() as transfers:
            transfers.upload(str(source), self._bucket, self._prefix + path).result()
        source.unlink()

    def move(self, path: str, to: str, version: str = "") -> None:
        """There is no rename, but a copy appears whole, also one of over 5 GB that is made in parts."""
        only = {"CopySourceIfMatch": f'"{version}"'} if version else {}
        with self._changing(), self._transfers() as transfers:
            transfers.copy(self._object(path), self._bucket, self._prefix + to, only).result()
        if not version:
            self.delete(path)
        elif (now := self.stat(path)) and now.version == version:  # Not every store heeds the condition below.
            self._delete_version(path, version)

    def _delete_version(self, path: str, version: str) -> None:
        try:
            with suppress(FileNotFoundError, FileExistsError), self._changing():
                self._client.delete_object(IfMatch=f'"{version}"', **self._object(path))
        except OSError as error:
            if "NotImplemented" not in str(error):
                raise
            self.delete(path)

    def delete(self, path: str) -> None:
        with suppress(FileNotFoundError), self._changing():
            self._client.delete_object(**self._object(path))

    def _read_lock(self, path: str) -> HeldLock | None:
        with suppress(FileNotFoundError), _as_os_errors():
            held = self._client.get_object(**self._object(path))
            return HeldLock(held["ETag"], held["Body"].read().decode())
        return None

    def _write_lock(self, path: str, content: str, replacing: str | None) -> str:
        condition = {"IfMatch": replacing} if replacing else {"IfNoneMatch": "*"}
        with _as_os_errors():
            return str(self._client.put_object(Body=content.encode(), **self._object(path), **condition)["ETag"])

    def _remove_lock(self, path: str, version: str) -> None:
        with _as_os_errors():
            self._client.delete_object(**self._object(path))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._check_locks()
        with _as_os_errors():
            yield

    def _transfers(self) -> TransferManager:
        """Returns a manager whose threads know the call that they belong to, so that a cancel reaches them."""
        return TransferManager(self._client, _TRANSFER, executor_cls=lambda max_workers: thread_pool(max_workers))

    def _object(self, path: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + path}


def _client(settings: FilesSettings) -> Any:
    endpoint = settings.endpoint
    checksums = "when_required" if endpoint else "when_supported"  # Many other stores refuse the newer checksums.
    client = boto3.Session().client(
        "s3",
        endpoint_url=endpoint if not endpoint or "://" in endpoint else f"https://{endpoint}",
        region_name=settings.region,
        aws_access_key_id=_revealed(settings.access_key),
        aws_secret_access_key=_revealed(settings.secret_key),
        aws_session_token=_revealed(settings.session_token),
        config=Config(
            signature_version=UNSIGNED if settings.anonymous else None,
            connect_timeout=10,
            max_pool_connections=32,
            retries={"mode": "standard", "total_max_attempts": 5},
            request_checksum_calculation=checksums,
            response_checksum_validation=checksums,
        ),
    )
    client.meta.events.register("before-send.s3", raise_if_aborted)
    pools = client._endpoint.http_session._pool_classes_by_scheme  # botocore has no public way to its connections.
    for scheme, pool in pools.items():
        pools[scheme] = type(pool.__name__, (pool,), {})
        make_abortable(pools[scheme])
    return client


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        with abortable_call():
            yield
    except ClientError as error:
        raise _ERRORS.get(error.response.get("Error", {}).get("Code"), OSError)(str(error)) from None
    except (BotoCoreError, Boto3Error, RetriesExceededError, S3DownloadFailedError, ValueError) as error:
        raise OSError(str(error)) from None


def _file(path: str, size: int, facts: dict[str, Any]) -> StoredFile:
    """The time is cut to whole seconds, so that a listing agrees with a header."""
    return StoredFile(path, size, int(facts["LastModified"].timestamp()) * SECOND, facts["ETag"].strip('"'))


def _revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
