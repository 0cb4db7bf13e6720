import pytest

from workbench.testing.harness import ConnectorHarness


@pytest.fixture
def connect():
    """Makes a Link to a scratch database or to settings, and closes it."""
    links = []

    def connect(database, **overrides):
        links.append(ConnectorHarness(getattr(database, "settings", database), **overrides))
        return links[-1]

    yield connect
    for link in links:
        link.connector.close()


@pytest.fixture
def link(database, connect):
    return connect(database)
