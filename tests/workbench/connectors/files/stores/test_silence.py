"""A cancel ends a run whose store has gone silent."""

import json
import re
from types import SimpleNamespace

import pytest

from tests.support.lines import SilentLine
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled
from workbench.base.threads import in_background
from workbench.connectors.files.stores import remote

# Each client's own limit on silence is a minute or more.
pytestmark = [pytest.mark.servers, pytest.mark.timeout(55, func_only=True)]


class CountingLine(SilentLine):
    """Goes silent once a connection has carried `grace` bytes, whatever they are."""

    def passed(self, chunks):
        carried = 0
        for is_from_client, data in chunks:
            if (carried := carried + len(data)) > self.grace:
                self.silent.set()
            if self.silent.is_set():
                self._closed.wait()
                return
            yield is_from_client, data


@pytest.fixture(params=["bucket", "container", "sftp_folder"])
def far(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def line(far, project, monkeypatch):
    monkeypatch.setattr(remote, "PATIENCE_SECONDS", 0.2)
    settings = json.dumps(far.settings)
    address, port = re.search(r"127\.0\.0\.1:(\d+)", settings).group(0, 1)
    with CountingLine(SimpleNamespace(settings={"port": int(port)})) as line:
        through = json.loads(settings.replace(address, f"127.0.0.1:{line.settings['port']}"))
        project.connect(far=through, near={"type": "files", "path": "near"})
        yield line


@pytest.mark.parametrize(
    ("source", "target", "grace"), [("far", "near", 0), ("far", "near", 200_000), ("near", "far", 200_000)]
)
def test_a_cancel_ends_the_wait(project, far, line, source, target, grace):
    content = "n,text\n" + "".join(f"{n},{'x' * 100}\n" for n in range(5000))
    far.put("in.csv", content)
    (project.root / "near").mkdir()
    (project.root / "near/in.csv").write_text(content)
    rows = {"type": "source", "connection": source, "entity": "in.csv"}
    out = {"type": "target", "input": "rows", "connection": target, "entity": "out.csv", "mode": "overwrite"}
    project.flow("load", {"rows": rows, "out": out})
    line.grace, cancellation, workspace = grace, Cancellation(), project.open()
    run = in_background(workspace.run, "load", cancellation=cancellation)
    run.add_done_callback(lambda _: line.silent.set())
    line.silent.wait()
    cancellation.cancel()
    assert isinstance(run.exception(), Canceled) or "either its old rows or the new ones" in str(run.exception())
    assert "out.csv" not in far.listing()
