"""Every kind of store, each on a throw-away server on loopback.

A place is an empty folder in a store. Its `settings` make a connection to it, and `put`, `get` and `listing` reach it
without the product. No connection here lacks credentials, because a cloud's client would then go looking for some.
"""

import base64
import os
import uuid

import pytest

from tests.support.programs import from_conda_forge, from_npm
from tests.support.servers import USER
from tests.support.storage import StorageServer

ACCOUNT, ACCOUNT_KEY = "tester", base64.b64encode(b"a key for the emulator").decode()


class AzuriteServer(StorageServer):
    """Microsoft's emulator of Azure Blob Storage."""

    scheme = "azure"

    def initialize(self):
        self.node = from_conda_forge("nodejs=22")
        self.program = from_npm("azurite@3.37", self.node) / "node_modules/.bin/azurite-blob"
        self.environment |= {"AZURITE_ACCOUNTS": f"{ACCOUNT}:{ACCOUNT_KEY};other:{ACCOUNT_KEY}"}

    def command(self):
        return (
            *(self.node / "bin/node", self.program, "--blobHost", "127.0.0.1", "--blobPort", str(self.port)),
            *("--disableTelemetry", "--skipApiVersionCheck", "--inMemoryPersistence", "--silent"),
        )

    def connection_string(self, account=ACCOUNT, key=ACCOUNT_KEY):
        address = f"DefaultEndpointsProtocol=http;BlobEndpoint={self.endpoint}/{account}"
        return f"{address};AccountName={account};AccountKey={key}"


class OpenSshServer(StorageServer):
    """OpenSSH, which serves only SFTP. It has a list of users of its own, so no account of the system can log in."""

    scheme = "sftp"

    def initialize(self):
        self.prefix = from_conda_forge("openssh", "nss_wrapper")
        user, group = self.user.get("user", os.geteuid()), self.user.get("group", os.getegid())
        self.environment |= {
            "LD_PRELOAD": str(self.prefix / "lib/libnss_wrapper.so"),
            "NSS_WRAPPER_PASSWD": str(self.write("passwd", f"{USER}:x:{user}:{group}::{self.folder}:/bin/sh\n")),
            "NSS_WRAPPER_GROUP": str(self.write("group", f"{USER}:x:{group}:\n")),
        }
        for key in ("host_key", "user_key"):
            self.run(self.prefix / "bin/ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)

    def command(self):
        settings = (
            *(f"ListenAddress 127.0.0.1:{self.port}", f"HostKey {self.folder}/host_key", "PidFile none"),
            *(f"AuthorizedKeysFile {self.folder}/user_key.pub", "StrictModes no", "PasswordAuthentication no"),
            *("Subsystem sftp internal-sftp -u 0", "ForceCommand internal-sftp -u 0", "DisableForwarding yes"),
            "PerSourcePenalties no",
        )
        return (self.prefix / "bin/sshd", "-D", "-e", "-f", self.write("sshd_config", "\n".join(settings)))

    @property
    def login(self):
        host_key = (self.folder / "host_key.pub").read_text()
        return {"user": USER, "key": str(self.folder / "user_key"), "host_key": host_key.strip()}


class Container:
    def __init__(self, server, account=ACCOUNT, name=None):
        from azure.storage.blob import BlobServiceClient

        self.name, text = name or uuid.uuid4().hex, server.connection_string(account)
        self.client = BlobServiceClient.from_connection_string(text).create_container(self.name)
        self.settings = {"type": "files", "path": f"az://{self.name}/data", "options": {"connection_string": text}}

    def put(self, path, content):
        self.client.upload_blob(f"data/{path}", content.encode(), overwrite=True)

    def get(self, path):
        return self.client.download_blob(f"data/{path}").readall().decode()

    def listing(self):
        return sorted(name.removeprefix("data/") for name in self.client.list_blob_names())


class Directory:
    """A folder on this machine, which a server may serve. Every file gets the same time, as `cp -p` can arrange."""

    def __init__(self, folder, **settings):
        self.folder, self.settings = folder, {"type": "files", "path": str(folder)} | settings
        self._make(folder)

    def put(self, path, content):
        file = self.folder / path
        self._make(file.parent)
        file.write_text(content)
        os.utime(file, (1_700_000_000, 1_700_000_000))

    def get(self, path):
        return (self.folder / path).read_text()

    def listing(self):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*") if path.is_file())

    def _make(self, folder):
        """The server may run as another user."""
        if not folder.exists():
            self._make(folder.parent)
            folder.mkdir()
            folder.chmod(0o777)


@pytest.fixture(scope="session")
def azure_server():
    with AzuriteServer() as server:
        yield server


@pytest.fixture(scope="session")
def sftp_server():
    with OpenSshServer() as server:
        yield server


@pytest.fixture
def container(azure_server):
    return Container(azure_server)


@pytest.fixture
def sftp_folder(sftp_server):
    folder = sftp_server.folder / uuid.uuid4().hex
    return Directory(folder, path=f"sftp://127.0.0.1:{sftp_server.port}{folder}", ssh=sftp_server.login)


@pytest.fixture(
    params=["local", "fsspec", *(pytest.param(kind, marks=pytest.mark.servers) for kind in ("s3", "azure", "sftp"))]
)
def place(request, tmp_path):
    """Each kind of store in turn."""
    if request.param == "local":
        return Directory(tmp_path / "place")
    if request.param == "fsspec":
        return Directory(tmp_path / "place", path=f"file://{tmp_path}/place")
    return request.getfixturevalue({"s3": "bucket", "azure": "container", "sftp": "sftp_folder"}[request.param])
