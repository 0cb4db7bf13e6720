import pytest

from tests.workbench.runtime.cdc.mirror import Mirror


@pytest.fixture
def mirror(project, database, duckdb_file):
    return Mirror(project, database, duckdb_file)


@pytest.fixture
def started(mirror):
    mirror.journal("start", "t", "--subscriber", "mart", "--all-rows")
    mirror.run()
    assert mirror.is_level()
    return mirror
