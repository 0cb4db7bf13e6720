"""This module is the store for Azure Blob Storage. Its client pages, retries, and reads each range by ETag."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import requests
from azure.core import MatchConditions
from azure.core.exceptions import AzureError, HttpResponseError
from azure.storage.blob import BlobClient, BlobPrefix, BlobProperties, BlobServiceClient, ExponentialRetry

from workbench.base import secrets
from workbench.base.errors import RunError
from workbench.base.scratch import temporary_folder
from workbench.connectors.files.settings import FilesSettings
from workbench.connectors.files.stores.aborting import StoreCall, abortable_call, make_abortable, raise_if_aborted
from workbench.connectors.files.stores.leases import HeldLock, LockingStore
from workbench.connectors.files.stores.remote import SECOND
from workbench.plugin.files import StoredFile

_URL = re.compile(
    r"\w+://(?P<container>[^/@]+)(?:@(?P<account>[^/.]+)\.(?:dfs|blob)\.(?P<cloud>[^/]+))?/?(?P<prefix>.*)"
)
_LOGINS = ("connection_string", "credential", "account_key", "sas_token", "client_id")
_ERRORS = {
    "BlobNotFound": FileNotFoundError,
    "BlobAlreadyExists": FileExistsError,
    "ConditionNotMet": FileExistsError,
    "AuthorizationPermissionMismatch": PermissionError,
    "AuthorizationResourceTypeMismatch": PermissionError,
    "AuthorizationFailure": PermissionError,
}
_CONCURRENCY = 4


class AzureStore(LockingStore):
    is_object_store = True

    def __init__(self, settings: FilesSettings, state: Path) -> None:
        super().__init__()
        if not (url := _URL.fullmatch(settings.path.rstrip("/"))):
            raise RunError("the path names no container", "Write it as az://CONTAINER/PREFIX.")
        self._prefix = url["prefix"] and f"{url['prefix']}/"
        with _as_os_errors():
            self._container = _service(settings, url).get_container_client(url["container"])
        self._identify(f"{self._container.url.partition('?')[0]}/{url['prefix']}".rstrip("/"), state)

    def walk(self, folder: str, enter: Callable[[str], bool] | None) -> Iterator[StoredFile]:
        prefix = self._prefix + (folder and f"{folder}/")
        with _as_os_errors():
            blobs = self._container.list_blobs(prefix, include=["metadata"]) if enter else self._blobs_in(prefix)
            files = [_file(blob.name.removeprefix(self._prefix), blob) for blob in blobs if not _is_marker(blob)]
        return (file for file in files if self._is_reached(file.path, folder, enter))

    def _blobs_in(self, prefix: str) -> Iterator[BlobProperties]:
        for entry in self._container.walk_blobs(prefix, include=["metadata"]):
            if not isinstance(entry, BlobPrefix):
                yield entry
            elif entry.name == f"{prefix}/":  # A doubled slash makes no subfolder.
                yield from self._blobs_in(f"{prefix}/")

    def stat(self, path: str) -> StoredFile | None:
        with suppress(FileNotFoundError), _as_os_errors():
            blob = self._blob(path).get_blob_properties()
            return None if _is_marker(blob) else _file(path, blob)
        return None

    def is_folder(self, path: str) -> bool:
        with _as_os_errors():
            return any(self._container.list_blob_names(name_starts_with=f"{self._prefix}{path}/", results_per_page=1))

    def download(self, path: str, target: Path, version: str = "") -> None:
        with _as_os_errors() as call, target.open("wb") as file:
            self._blob(path).download_blob(decompress=False, **_in_parallel(call), **_only(version)).readinto(file)

    def read(self, path: str) -> bytes | None:
        with suppress(FileNotFoundError), _as_os_errors():
            return self._blob(path).download_blob().readall()
        return None

    def put(self, source: Path, path: str) -> None:
        self._check_locks()
        with _as_os_errors() as call, source.open("rb") as file:
            self._blob(path).upload_blob(file, overwrite=True, **_in_parallel(call))
        source.unlink()

    def move(self, path: str, to: str, version: str = "") -> None:
        """The content passes through this machine, because Azure's own copy shows an empty blob until it ends."""
        with temporary_folder() as folder:
            self.download(path, Path(folder, "blob"), version)
            self.put(Path(folder, "blob"), to)
        with suppress(FileExistsError):  # What has replaced that version stays.
            self.delete(path, version)

    def delete(self, path: str, version: str = "") -> None:
        self._check_locks()
        with suppress(FileNotFoundError), _as_os_errors():
            self._blob(path).delete_blob(delete_snapshots="include", **_only(version))

    def close(self) -> None:
        self._container.close()

    def _read_lock(self, path: str) -> HeldLock | None:
        with suppress(FileNotFoundError), _as_os_errors():
            held = self._blob(path).download_blob()
            return HeldLock(held.properties.etag.strip('"'), held.readall().decode())
        return None

    def _write_lock(self, path: str, content: str, replacing: str | None) -> str:
        with _as_os_errors():
            written = self._blob(path).upload_blob(content.encode(), overwrite=bool(replacing), **_only(replacing))
        return str(written["etag"]).strip('"')

    def _remove_lock(self, path: str, version: str) -> None:
        with _as_os_errors():
            self._blob(path).delete_blob(**_only(version))

    def _blob(self, path: str) -> BlobClient:
        return self._container.get_blob_client(self._prefix + path)


def _service(settings: FilesSettings, url: re.Match[str]) -> BlobServiceClient:
    """The options and their variables have the names that adlfs gives them, which is what most users have set."""
    options = {key: value.get_secret_value() for key, value in settings.options.items()}
    has_login = any(key in options for key in _LOGINS)
    for key in ("account_name", "client_secret", "tenant_id", "anon", *(() if has_login else _LOGINS)):
        options.setdefault(key, os.environ.get(f"AZURE_STORAGE_{key.upper()}", ""))
    for key in ("credential", "account_key", "sas_token", "client_secret"):
        secrets.remember(options.get(key, ""))
    tuning: dict[str, Any] = {"retry_policy": _Retry(0, 2, retry_total=4, random_jitter_range=1)}
    tuning |= {"session": _session(), "raw_request_hook": raise_if_aborted}
    if text := options.get("connection_string"):
        return BlobServiceClient.from_connection_string(text, **tuning)
    account = url["account"] or options["account_name"]
    if not (account or settings.endpoint):
        raise RunError("the Azure account is not named", "Give `account_name` or `connection_string` under `options`.")
    host = options.get("account_host") or f"{account}.blob.{url['cloud'] or 'core.windows.net'}"
    is_anonymous = settings.anonymous or options["anon"].lower() in ("true", "1", "t")
    credential = None if is_anonymous else _credential(account, options)
    return BlobServiceClient(settings.endpoint or f"https://{host}", credential, **tuning)


class _Adapter(requests.adapters.HTTPAdapter):
    def cert_verify(self, conn: Any, *arguments: Any, **options: Any) -> None:
        """Every request passes its pool here first, even if that is a proxy's pool."""
        make_abortable(conn)
        super().cert_verify(conn, *arguments, **options)


class _Retry(ExponentialRetry):
    def get_backoff_time(self, settings: dict[str, Any]) -> float:
        raise_if_aborted()
        return super().get_backoff_time(settings)


def _session() -> requests.Session:
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, _Adapter())
    return session


def _in_parallel(call: StoreCall) -> dict[str, Any]:
    """Returns the arguments for a transfer on several threads, which a cancel must reach."""
    return {"max_concurrency": _CONCURRENCY, "raw_request_hook": call.join}


def _credential(account: str, options: dict[str, str]) -> Any:
    if key := options.get("account_key"):
        return {"account_name": account, "account_key": key} if account else key
    if text := options.get("credential") or options.get("sas_token"):
        return text
    from azure.identity import ClientSecretCredential, DefaultAzureCredential

    if options.get("client_id") and options["client_secret"]:
        return ClientSecretCredential(options["tenant_id"], options["client_id"], options["client_secret"])
    return DefaultAzureCredential()


def _only(version: str | None) -> dict[str, Any]:
    """Returns the arguments that make a request fail unless the blob has this version."""
    return {"etag": f'"{version}"', "match_condition": MatchConditions.IfNotModified} if version else {}


@contextmanager
def _as_os_errors() -> Iterator[StoreCall]:
    try:
        with abortable_call() as call:
            yield call
    except HttpResponseError as error:
        code = getattr(error, "error_code", None) or ""
        code = getattr(code, "value", code)
        raise _ERRORS.get(code, OSError)(f"{code} {str(error).splitlines()[0]}".strip()) from None
    except (AzureError, ValueError) as error:
        raise OSError(str(error)) from None


def _is_marker(blob: BlobProperties) -> bool:
    """Returns whether an empty blob stands for a folder, as in an account with a hierarchical namespace."""
    metadata = {key.lower(): value for key, value in (blob.metadata or {}).items()}
    return blob.name.endswith("/") or "true" in (metadata.get("hdi_isfolder"), metadata.get("is_directory"))


def _file(path: str, blob: BlobProperties) -> StoredFile:
    return StoredFile(path, blob.size, int(blob.last_modified.timestamp()) * SECOND, blob.etag.strip('"'))
