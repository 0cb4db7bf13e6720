"""Ctrl+C while the program is still loading its libraries."""

import subprocess
import sys

import pytest

# Like many a library, the finder turns whatever interrupts it into an error of its own.
_PROGRAM = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell has its background jobs ignore it.
class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except BaseException as error:
                raise ImportError("the library is broken") from error
sys.meta_path.insert(0, Finder())
from tui.main import main
sys.exit(main())
"""


@pytest.mark.parametrize("module", ["workbench", "typer", "pydantic", "sqlglot"])
def test_it_ends_as_canceled_without_a_traceback(project, module):
    project.pipeline("slow", {"pause": {"type": "wait", "duration": "10m"}})
    command = [sys.executable, "-c", _PROGRAM.format(module=module), "-C", project.root, "run", "slow"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 1
    assert "error: canceled" in done.stderr
    assert "Traceback" not in done.stderr
