import pytest

from tests.support.lakes import LAKES


@pytest.fixture(params=LAKES)
def lake(request, project, sqlite, tmp_path):
    """The connection `lake`, beside the SQLite database `shop`."""
    made = LAKES[request.param](tmp_path / "lake")
    project.connect(lake=made.settings, shop=sqlite)
    return made


@pytest.fixture
def load(project, lake):
    """Runs a flow from a table of `shop` into the lake's table `t`, and returns its counts."""

    def run(mode, table="src", source=None, listener=lambda event: None, **target):
        rows = {"type": "source", "connection": "shop", "entity": table, **(source or {})}
        out = {"type": "target", "input": "rows", "connection": "lake", "entity": f"{lake.prefix}t", "create": True}
        project.flow("load", {"rows": rows, "out": out | {"mode": mode, **target}})
        counts = project.open().run("load", listener=listener).targets["out"]
        return counts.inserts, counts.updates, counts.deletes

    return run
