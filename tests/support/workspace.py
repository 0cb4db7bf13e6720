"""A workspace written from dicts or YAML text, and the command run in this process."""

import contextlib
import io
import json
from dataclasses import dataclass

import pytest

from tui.main import main
from workbench.testing.scratch import ScratchWorkspace


@dataclass
class Called:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    return Called(status, out.getvalue(), err.getvalue())


class Project(ScratchWorkspace):
    """Also writes pipelines and feeds, and runs the command in the workspace."""

    def pipeline(self, name, steps, **rest):
        self.write(f"pipelines/{name}.yaml", steps if isinstance(steps, str) else {**rest, "steps": steps})
        return self

    def feed(self, name, content):
        self.write(f"feeds/{name}.yaml", content)
        return self

    def cli(self, *arguments):
        return cli("-C", self.root, *arguments)

    def json(self, *arguments):
        """The document of a command that must succeed."""
        called = self.cli(*arguments, "--json")
        assert called.status == 0, called.err
        return called.json


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path / "workspace")
    yield made
    made.close()
