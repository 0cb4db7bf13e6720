"""Logins and names on Azure's emulator."""

from datetime import UTC, datetime, timedelta

import pytest
from azure.storage.blob import generate_container_sas

from tests.support.files import Folder
from tests.support.stores import ACCOUNT, ACCOUNT_KEY, Container
from workbench.base.errors import RunError

pytestmark = pytest.mark.servers


def at_endpoint(server, container, **options):
    endpoint = f"{server.endpoint}/{ACCOUNT}"
    return {"path": f"abfs://{container.name}/data", "endpoint": endpoint, "options": options}


def test_a_key_and_a_token_that_may_only_read(tmp_path, azure_server, container):
    container.put("a.csv", "n\n1\n")
    expiry = datetime.now(UTC) + timedelta(hours=1)
    token = generate_container_sas(ACCOUNT, container.name, ACCOUNT_KEY, permission="r", expiry=expiry)
    for login in ({"account_name": ACCOUNT, "account_key": ACCOUNT_KEY}, {"sas_token": token}):
        store = Folder(tmp_path, **at_endpoint(azure_server, container, **login))
        assert store.read("a.csv").rows == [(1,)]
        assert "sig=" not in store.connector.system().identity
    with pytest.raises(RunError, match="cannot list the files of landing: Authorization"):
        store.read("*.csv")


def test_a_wrong_key_or_container_is_named(tmp_path, azure_server, container):
    wrong = {"options": {"connection_string": azure_server.connection_string(key="d3JvbmcgZW5vdWdo")}}
    for change, cause in ((wrong, "Auth"), ({"path": "az://missing"}, "ContainerNotFound")):
        with pytest.raises(RunError, match=cause) as caught:
            Folder(tmp_path, **container.settings | change).read("a.csv")
        assert "d3JvbmcgZW5vdWdo" not in str(caught.value)


def test_two_accounts_with_a_container_of_one_name_are_two_places(project, azure_server, container, sqlite):
    other = Container(azure_server, "other", container.name)
    sqlite.create("rows", {"n": "int"}, [(1,)])
    targets = {
        name: {"type": "target", "input": "rows", "connection": name, "entity": f"{name}.csv", "mode": "overwrite"}
        for name in ("a", "b")
    }
    project.connect(db=sqlite, a=container.settings, b=other.settings)
    project.flow("f", {"rows": {"type": "source", "connection": "db", "entity": "rows"}, **targets}).json("run", "f")
    assert (container.listing(), other.listing()) == (["a.csv"], ["b.csv"])


def test_a_blob_that_stands_for_a_folder_is_no_file(tmp_path, container):
    container.client.upload_blob("data/in", b"", metadata={"hdi_isfolder": "true"})
    container.client.upload_blob("data/in/below", b"", metadata={"hdi_isfolder": "true"})
    container.put("in/below/a.csv", "n\n1\n")
    assert Folder(tmp_path, **container.settings).read("in").rows == [(1,)]
