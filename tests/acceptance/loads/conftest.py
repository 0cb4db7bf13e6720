"""Prints the totals of the histories. They travel in the tests' reports, so they add up over several processes."""

from collections import Counter

import pytest

from tests.acceptance.loads.sources import Database
from tests.support.workspace import Project


@pytest.fixture(scope="module")
def stage(module_scratch, tmp_path_factory):
    """A project, two workspaces on it and four databases, which all histories share because they are slow to make."""
    scratches = {f"{kind}_{role}": module_scratch(kind) for kind in ("postgres", "mysql") for role in ("shop", "mart")}
    project = Project(tmp_path_factory.mktemp("histories")).connect(**scratches)
    databases = {name: Database(scratch) for name, scratch in scratches.items()}
    yield project, [project.open(), project.open()], databases
    project.close()
    for database in databases.values():
        database.close()


def pytest_terminal_summary(terminalreporter):
    totals = Counter()
    for outcome in ("passed", "failed"):
        for report in terminalreporter.getreports(outcome):
            if played := dict(report.user_properties).get("history"):
                totals.update({"histories": 1, "failed": int(report.failed)} | played["counts"])
                for line in played["needless"]:
                    terminalreporter.write_line(line)
    if totals:
        names = ("histories", "failed", "refused flows", "runs", "compared", "stops", "needless stops", "full reads")
        terminalreporter.write_line(", ".join(f"{totals[name]:,} {name}" for name in (*names, "needless full reads")))
