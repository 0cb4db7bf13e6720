"""A format from another package, found by its entry point in a process of its own."""

import json
import os
import subprocess
import sys

import pytest

DECLARATION = '''
from planner.definition import Definition
from planner.format_plugins import Format


class FeatherOptions(Definition):
    batch_rows: int = 1000
    """Feather: the number of rows in a batch."""


FEATHER = Format((".feather",), "feather_io:read", "feather_io:write", FeatherOptions, has_types=True)
'''
FUNCTIONS = """
import pyarrow as pa

from workbench.formats.tables.arrow_table import from_batches
from workbench.plugin.arrow import arrow_schema


def read(request):
    table = pa.ipc.open_file(request.path).read_all()
    return from_batches(request, table.schema, table.to_batches())


def write(path, columns, batches, format):
    table = pa.Table.from_batches(batches, arrow_schema(columns))
    with pa.ipc.new_file(path, table.schema) as writer:
        writer.write_table(table, format.batch_rows)
"""
FLOW = """
operators:
  rows: {{type: source, connection: data, entity: {}}}
  out: {{type: target, input: rows, connection: data, entity: {}, mode: overwrite, format: {{{}}}}}
"""
ROWS = "id,name\n1,Ann\n2,\n3,Zoë\n"


@pytest.fixture
def workbench(tmp_path):
    files = {
        "site/feather_format.py": DECLARATION,
        "site/feather_io.py": FUNCTIONS,
        "site/feather_format-1.dist-info/METADATA": "Name: feather-format\nVersion: 1\n",
        "site/feather_format-1.dist-info/entry_points.txt": (
            "[flow_workbench.formats]\nfeather = feather_format:FEATHER\nbroken = not_installed:FORMAT\n"
        ),
        "workbench.yaml": "connections:\n  data: {type: files, path: data}\n",
        "data/people.csv": ROWS,
        "flows/there.yaml": FLOW.format("people.csv", "people.feather", "batch_rows: 2"),
        "flows/back.yaml": FLOW.format("people.feather", "copy.csv", ""),
        "flows/broken.yaml": FLOW.format("people.csv", "people.out", "type: broken"),
        "flows/wrong.yaml": FLOW.format("people.csv", "people.feather", "batch_rows: many"),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")

    def run(*arguments):
        command = [sys.executable, "-c", "from tui.main import main; raise SystemExit(main())", *arguments]
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)

    return run


def test_a_flow_writes_and_reads_an_outside_format(workbench, tmp_path):
    import pyarrow as pa

    for flow in ("there", "back"):
        done = workbench("run", flow)
        assert done.returncode == 0, done.stderr
    written = pa.ipc.open_file(tmp_path / "data/people.feather")
    assert (written.num_record_batches, written.read_all()["id"].to_pylist()) == (2, [1, 2, 3])
    assert (tmp_path / "data/copy.csv").read_text(encoding="utf-8") == ROWS


def test_its_options_are_validated_and_described(workbench):
    refused = workbench("validate", "wrong")
    assert refused.returncode
    assert "expected a whole number, not 'many'" in refused.stdout + refused.stderr

    shown = workbench("schema", "flow")
    options = json.loads(shown.stdout)["$defs"]["FileFormat"]["properties"]
    assert options["batch_rows"]["description"] == "Feather: the number of rows in a batch."
    assert '"feather"' in json.dumps(options["type"])


def test_a_broken_format_stops_only_the_flows_that_name_it(workbench):
    refused = workbench("validate", "broken")
    assert "not_installed:FORMAT, does not load" in refused.stdout + refused.stderr
