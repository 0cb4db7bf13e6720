"""Runs the workbench's suites on the sandbox."""

from contextlib import closing
from uuid import uuid4

import duckdb
import pytest
from planner.types import Kind
from workbench.testing.conformance import ConformanceSuite
from workbench.testing.faults import FaultSuite
from workbench.testing.load_modes import LoadModeSuite
from workbench.testing.scratch import ScratchDatabase
from workbench.testing.types import TypeSuite


class ScratchSandbox(ScratchDatabase):
    types = {Kind.BINARY: "blob", Kind.TIMESTAMP_NTZ: "timestamp", Kind.TIMESTAMP: "timestamptz"}
    least_share = 0.9

    def __init__(self):
        self.settings = {"type": "sandbox", "database": f"test_{uuid4().hex}"}

    def connect(self):
        return duckdb.connect(f":memory:{self.settings['database']}")


@pytest.fixture
def database():
    scratch = ScratchSandbox()
    with closing(scratch.connect()):  # The database lasts while this connection is open.
        yield scratch


class TestSandbox(ConformanceSuite, TypeSuite, LoadModeSuite, FaultSuite):
    pass
