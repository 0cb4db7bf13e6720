import pytest


@pytest.fixture(autouse=True)
def own_preferences(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
