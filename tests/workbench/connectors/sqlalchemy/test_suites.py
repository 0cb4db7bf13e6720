"""The suites of every connector, on databases that SQLAlchemy reaches and that our own dialects do not help with."""

import pytest

from workbench.testing.conformance import ConformanceSuite
from workbench.testing.load_modes import LoadModeSuite

KNOWN = [f"sqlalchemy+{kind}" for kind in ("postgres", "mysql", "sqlite")]


@pytest.mark.parametrize("database", [*KNOWN, "clickhouse", "trino"], indirect=True)
@pytest.mark.extended
class TestConformance(ConformanceSuite):
    pass


@pytest.mark.parametrize("database", KNOWN, indirect=True)
class TestLoads(LoadModeSuite):
    pass
