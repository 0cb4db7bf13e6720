"""A workspace written from dicts or YAML text, and the command run in this process."""

import contextlib
import io
import json
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

from tui.main import main
from workbench import Workspace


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


def as_yaml(content):
    """JSON is YAML, and its double quotes leave every expression as it is."""
    if isinstance(content, str):
        return textwrap.dedent(content).lstrip("\n")
    return json.dumps(content, indent=2, default=str, ensure_ascii=False)


class Project:
    """Writes the files. `open()` gives the Workspace, and `cli(...)` runs the command in it."""

    def __init__(self, root):
        self.root = Path(root)
        self.settings = {"format": 1, "connections": {}}
        self._opened = []
        self.configure()

    def configure(self, **settings):
        """Sets top-level keys of workbench.yaml."""
        self.settings |= settings
        self.write("workbench.yaml", self.settings)
        return self

    def connect(self, **connections):
        """Each is a dict of settings, or a scratch database."""
        added = {name: getattr(value, "settings", value) for name, value in connections.items()}
        return self.configure(connections=self.settings["connections"] | added)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else as_yaml(content).encode())
        return file

    def flow(self, name, operators, **rest):
        """From the whole file's text, or from its operators and its other top-level keys."""
        return self._define("flows", name, "operators", operators, rest)

    def pipeline(self, name, steps, **rest):
        return self._define("pipelines", name, "steps", steps, rest)

    def feed(self, name, content):
        self.write(f"feeds/{name}.yaml", content)
        return self

    def open(self, context=None):
        self._opened.append(Workspace(self.root, context))
        return self._opened[-1]

    def cli(self, *arguments):
        return cli("-C", self.root, *arguments)

    def json(self, *arguments):
        """The document of a command that must succeed."""
        called = self.cli(*arguments, "--json")
        assert called.status == 0, called.err
        return called.json

    def close(self):
        for workspace in self._opened:
            workspace.close()

    def _define(self, folder, name, section, content, rest):
        self.write(f"{folder}/{name}.yaml", content if isinstance(content, str) else {**rest, section: content})
        return self


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path / "workspace")
    yield made
    made.close()
