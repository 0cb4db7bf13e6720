"""The suites of every connector, on databases that SQLAlchemy reaches and that our own dialects do not help with."""

import pytest

from workbench.testing.conformance import ConformanceSuite
from workbench.testing.faults import FaultSuite
from workbench.testing.harness import Suite
from workbench.testing.load_modes import LoadModeSuite
from workbench.testing.types import TypeSuite

KNOWN = [f"sqlalchemy+{kind}" for kind in ("postgres", "mysql", "sqlite")]


@pytest.mark.parametrize("database", [*KNOWN, "clickhouse", "trino"], indirect=True)
@pytest.mark.extended
class TestConformance(ConformanceSuite):
    pass


@pytest.mark.parametrize("database", KNOWN, indirect=True)
class TestLoads(LoadModeSuite):
    pass


@pytest.mark.parametrize("database", KNOWN[:1], indirect=True)
class TestTypes(TypeSuite):
    pass


@pytest.mark.parametrize("database", KNOWN[:2], indirect=True)
class TestFaults(Suite):
    """The suite's other tests need a driver that can cancel, or a bulk path into a target."""

    test_a_late_failure_undoes_all = FaultSuite.test_a_constraint_that_the_last_row_breaks_undoes_all
